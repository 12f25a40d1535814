// Keeps the text fields and the drafts on disk in step. What is typed is held in
// the browser's storage until the mirror has saved it, and no update touches it meanwhile.

import { around, findAll, messageOf, recall, remember, takesText } from "../page/dom.js";
import { offerInBanner, say, trouble } from "../page/notices.js";
import { burst } from "../page/typing.js";
import { inTurn, postAction, unreachable } from "./api.js";
import { decided, inbox, session, view } from "./live.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/**
 * Text that the mirror does not have yet.
 * @typedef {object} Unsaved
 * @property {string} session
 * @property {string} thread
 * @property {string} anchor
 * @property {string} jot
 * @property {string} text
 * @property {string} from the text that it was typed over
 * @property {number} seen the thread's revision that had been seen
 * @property {string} [beside] for the inbox's note, the thread that was open
 * @property {string} [burst] that of the key or the click which opened the field
 * @property {string} [tried] the text of a save that got no answer, and so may have been made
 */

const saveAfter = 150;
const retryAfter = 2000;

/** @type {Map<string, Unsaved>} */
const unsaved = new Map();
/** @type {WeakMap<Field, string>} the saved text that each field shows */
const bases = new WeakMap();
/** The clocks of the newest update, and of this tab's last write in each session. An update from before that write is not believed. */
const clocks = { drawn: 0, written: /** @type {Map<string, number>} */ (new Map()) };
/** @type {WeakSet<Field>} the fields that show a text to start from, which is nothing to save until it is changed */
const prefilled = new WeakSet();
let timer = 0;
/** The burst in which the field with the focus was opened. */
let openedIn = "";

/**
 * Returns the thread whose agent gets a note that is written in the inbox.
 * @param {string} thread what is written on, which is "" for the note
 */
export const noteBeside = (thread) => (inbox && !thread ? view.thread : "");

/** @param {Field} field */
function placeOf(field) {
  const { anchor = "", jot = "" } = field.dataset;
  const { thread = "" } = around(field, "[data-thread]")?.dataset ?? {};
  return { session, thread, anchor, jot, seen: decided.seen, beside: noteBeside(thread), burst: openedIn };
}

/** @param {{session: string, thread: string, anchor: string, jot: string}} place */
const keyOf = ({ session, thread, anchor, jot }) => `unsaved:${session}:${thread}#${anchor}#${jot}`;

const allFields = () => findAll("[data-field]").filter(takesText);

/**
 * Sets a field's text, and keeps the caret by the same words.
 * @param {Field} field
 * @param {string} text
 */
function show(field, text) {
  const old = field.value;
  if (old === text) return;
  const shift = old && text.endsWith(old) ? text.length - old.length : 0;
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  field.value = text;
  if (field === document.activeElement && start < old.length) field.setSelectionRange(start + shift, end + shift);
}

/**
 * Gives every field its text after an update.
 * @param {number} [clock] the update's
 * @param {boolean} [afresh] whether it is a connection's first
 */
export function refreshFields(clock = clocks.drawn, afresh = false) {
  clocks.drawn = clock;
  if (afresh) clocks.written.clear();
  for (const field of allFields()) {
    const typed = unsaved.get(keyOf(placeOf(field)));
    const isNew = !bases.has(field);
    if (typed) {
      show(field, typed.text);
      bases.set(field, typed.from);
    } else if (isNew || (field.dataset.jot ? field !== document.activeElement : clock >= (clocks.written.get(session) ?? 0))) {
      const saved = JSON.parse(field.dataset.text ?? '""');
      if (saved || !prefilled.has(field)) show(field, saved);
      bases.set(field, saved);
    }
  }
  if (afresh) void saveFields();
}

/**
 * @param {Field} field an empty one
 * @param {string} text
 */
export function prefill(field, text) {
  prefilled.add(field);
  field.value = text;
}

/**
 * Puts text in a field as if it had been typed.
 * @param {Field} field
 * @param {string} text
 */
export function takeUp(field, text) {
  field.value = text;
  typedIn(field);
}

/**
 * Offers the words that an undo took back from a field, if there are any.
 * @param {Field} field
 */
function offerUndone(field) {
  if (field.dataset.undone) say("You undid some words here.", { label: "Bring them back (Ctrl-y)", run: () => bringBack(field) });
}

/** @param {Field} field */
export function bringBack(field) {
  takeUp(field, (prefilled.has(field) ? "" : field.value) + JSON.parse(field.dataset.undone ?? '""'));
  delete field.dataset.undone;
  field.focus();
}

async function copyUnsaved() {
  await navigator.clipboard.writeText([...unsaved.values()].map(({ text }) => text).filter(Boolean).join("\n\n"));
  say("Copied your unsaved text.");
}

/**
 * Notes that a field's text has changed.
 * @param {Field} field
 */
export function typedIn(field) {
  prefilled.delete(field);
  const place = placeOf(field);
  const key = keyOf(place);
  const typed = Object.assign(unsaved.get(key) ?? { ...place, from: bases.get(field) ?? "" }, { text: field.value });
  unsaved.set(key, typed);
  remember(key, JSON.stringify(typed));
  saveSoon(saveAfter);
}

/** @param {number} delay */
function saveSoon(delay) {
  timer ||= setTimeout(saveFields, delay);
}

const copyOffer = { label: "Copy my unsaved text", run: () => void copyUnsaved().catch((error) => say(messageOf(error))) };

/** Saves all that is typed, and reports whether it could. */
export function saveFields() {
  clearTimeout(timer);
  timer = 0;
  return inTurn(async () => {
    let problem = "";
    for (const [key, typed] of [...unsaved]) {
      try {
        if (typed.tried !== undefined) await save(key, typed);
        if (unsaved.has(key)) await save(key, typed);
      } catch (error) {
        problem = messageOf(error);
      }
    }
    trouble("saving", problem && problem !== unreachable ? `Your text is kept in this browser. ${problem}` : "");
    offerInBanner(problem ? copyOffer : undefined);
    if (unsaved.size > 0) saveSoon(problem ? retryAfter : saveAfter);
    return !problem;
  });
}

/**
 * @param {string} key
 * @param {Unsaved} typed
 */
async function save(key, typed) {
  // The same write a second time changes nothing, and then it is known what the rest was typed over.
  const { anchor, jot, from, seen, beside, tried: text = typed.text } = typed;
  const thread = `${typed.session}/${typed.thread}`;
  remember(key, JSON.stringify(Object.assign(typed, { tried: text })));
  const outcome = await postAction(jot ? { do: "jot", thread, key: jot, text } : { do: "edit", thread, anchor, from, text, seen, beside, burst: typed.burst }).catch((error) => {
    if (messageOf(error) !== unreachable) delete typed.tried;
    throw error;
  });
  delete typed.tried;
  const typedMore = typed.text !== text;
  if (!jot) {
    // Another view's words may have been joined to these. They show once the typing pauses.
    typed.from = typedMore ? text : outcome.text;
    if (!typedMore) typed.text = outcome.text;
    clocks.written.set(typed.session, outcome.clock);
  }
  refreshFields();
  if (!typedMore) unsaved.delete(key);
  remember(key, typedMore ? JSON.stringify(typed) : null);
  if (!jot) refreshFields();
}

export function startFields() {
  for (const text of recall(inbox ? "unsaved:" : `unsaved:${session}:`)) {
    // An older page did not note the session. Its text waits for that session's own page.
    const typed = { from: "", session: inbox ? "" : session, ...JSON.parse(text) };
    if (typed.session) unsaved.set(keyOf(typed), typed);
  }
  refreshFields();
  document.addEventListener("input", ({ target }) => {
    if (takesText(target) && "field" in target.dataset) typedIn(target);
  });
  document.addEventListener("focusin", ({ target }) => {
    openedIn = burst.id;
    if (takesText(target) && !burst.staged) offerUndone(target);
  });
  document.addEventListener("visibilitychange", () => void saveFields());
}
