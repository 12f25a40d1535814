// Takes key presses in turn. A key's work takes a round trip to the mirror, so keys that come meanwhile
// wait: "1", "e" and a sentence, typed fast, each land where they were meant to.
//
// Words that were meant for another window are made harmless by the pane's two rules, which read no language.
// A key that cannot be undone waits a moment, and a further character cancels it. That, or a character
// that is no key, mutes input until a pause. Whatever the start of the sentence staged, one undo takes back.

import { bindings, isLetter, placeOf, spell, withKeys } from "./bindings.js";
import { clicking } from "./clicks.js";
import { messageOf, takesText } from "./dom.js";
import { hush, say } from "./notices.js";

/** @typedef {{key: string, name: string, types: boolean, at: number, repeat: boolean}} Press key is the event's, and name as the bindings spell it */

/**
 * @typedef {object} Command
 * @property {(times: number) => unknown} run is told how often its key was pressed while it waited
 * @property {string} [waits] the name of its binding, if it cannot be undone
 */

/**
 * @typedef {object} Page
 * @property {(press: Press) => Command | undefined | null} commandFor is undefined for no key, and null for one of the browser's own
 * @property {() => Parameters<typeof say>[1]} [undoOffer]
 */

/** @type {Page} */
let page;
/** @type {Press[]} */
const queue = [];
let working = false;

/** Word is set once its keys are not all the same, and staged once they have made something to undo. */
const fresh = () => ({ id: Math.random().toString(36).slice(2, 10), word: false, muted: false, staged: false, last: /** @type {Press | undefined} */ (undefined) });

/** The keys since the last pause. The mirror gets its id with each action, and takes those of one back together. */
export let burst = fresh();

/** Reports whether an earlier key or click has not yet had its whole effect. */
export const atWork = () => working || clicking.size > 0;

/** @param {string} text */
export const insert = (text) => document.execCommand("insertText", false, text); // The one way that the field's own undo knows of.

/** @param {Press} press */
const endsWord = ({ name }) => name === "enter" || name === "backspace";

/** @param {string} why */
function mute(why) {
  burst.muted = true;
  const offer = burst.staged ? page.undoOffer?.() : undefined;
  say(`${why} ${withKeys(bindings.stray[Number(burst.staged)])} Typing is ignored until you pause.`, offer);
}

/**
 * Takes note of a key whose turn has come, and reports whether it is muted.
 * @param {Press} press
 */
function hear(press) {
  const { last, muted } = burst;
  // A sentence ends with Enter or Esc at the latest.
  if (last && (press.at - last.at >= bindings.pause || (["enter", "esc"].includes(last.name) && !muted))) burst = fresh();
  burst.word ||= Boolean(burst.last) && burst.last?.name !== press.name;
  burst.last = press;
  if (!burst.muted || press.types || endsWord(press)) return burst.muted;
  burst.muted = false; // No sentence has such a key.
  hush();
  return press.name === "esc";
}

/**
 * Runs a command that cannot be undone, unless its key turns out to be part of a word.
 * @param {Command} command
 * @param {string} binding
 * @param {Press} press
 */
async function afterAMoment(command, binding, press, times = 1) {
  const until = press.at + bindings.moment;
  // If a busy machine has held the page up, the next letter may have been typed in time and not yet been read.
  // That has a limit, since in a tab that has been left every timer is late.
  for (let end = until, looked = press.at; queue.length === 0; looked = performance.now()) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    if (performance.now() - looked > 10 + bindings.stall) end = Math.max(end, performance.now() + bindings.stall);
    if (performance.now() >= Math.min(end, press.at + bindings.pause)) break;
  }
  const next = queue[0]?.at < until ? queue[0] : undefined;
  if (next && binding !== "choose" && placeOf(next.name, binding)) {
    burst.last = queue.shift();
    return afterAMoment(command, binding, next, times + 1);
  }
  if (next && ((next.types && !/\d/.test(next.name) && !placeOf(next.name, "choose")) || (endsWord(next) && burst.word))) {
    return mute(`More was typed straight after ${press.key}, so that key did nothing.`);
  }
  await command.run(times);
  burst = fresh();
}

/**
 * Returns what a key does where the focus now is, or nothing to leave it to the browser. It is asked once for each key.
 * @param {Press} press
 * @returns {(() => unknown) | undefined}
 */
function effectOf(press) {
  if (hear(press)) return () => {};
  const command = page.commandFor(press);
  if (command === undefined && press.types) {
    return () => mute(`“${press.key}” is no key here.`);
  }
  if (!command) return undefined;
  return async () => {
    if (!burst.staged) hush(); // What the burst has staged stays said.
    try {
      await (command.waits ? afterAMoment(command, command.waits, press) : command.run(1));
    } catch (error) {
      // A letter that is refused is no key here either.
      (isLetter(press.key) && !takesText(document.activeElement) ? mute : say)(messageOf(error).replaceAll("`", ""));
    }
  };
}

/**
 * Does what the browser would have done with a key that had to wait.
 * @param {Press} press
 */
function typeLate({ key, types }) {
  if (!takesText(document.activeElement)) return;
  if (key === "Backspace") document.execCommand("delete");
  else if (types || key === "Enter") insert(types ? key : "\n");
}

/** @param {() => unknown} [effect] */
async function work(effect) {
  working = true;
  await effect?.();
  await Promise.all(clicking);
  for (let press = queue.shift(); press; press = queue.shift()) {
    const next = effectOf(press);
    if (next) await next();
    else typeLate(press);
    await Promise.all(clicking);
  }
  working = false;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  // Safari ends a composition before its Enter arrives, and marks that only with this code.
  if (event.isComposing || event.keyCode === 229 || event.metaKey) return;
  // Tab, Home, End, the page keys and the sideways arrows stay the browser's.
  if (!/^(.|Enter|Escape|Backspace|Delete|Arrow(Up|Down)|F\d+)$/u.test(event.key)) return;
  const press = { key: event.key, ...spell(event), at: event.timeStamp, repeat: event.repeat };
  if (atWork() && (!press.name.startsWith("ctrl+") || Object.values(bindings.keys).flat().includes(press.name) && !takesText(document.activeElement))) {
    event.preventDefault();
    if (!press.repeat) queue.push(press);
    if (!working) void work();
    return;
  }
  const effect = effectOf(press);
  if (!effect) return;
  event.preventDefault();
  void (working ? effect() : work(effect));
}

/** @param {Page} shown */
export function startTyping(shown) {
  page = shown;
  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerdown", () => (burst = fresh()));
}
