// Buttons and forms. An element names what it does in data-do or data-submit.

import { act, actHavingSeen, answerAll, attach, attempt, discard, goToTerminal, send, toggle, undoOffer } from "./answer.js";
import { ignoreSecondClicks } from "./clicks.js";
import { accept, commentHere, commentOnAnchor, commentOnLines, drop, goByComment, repeat, strike } from "./comments.js";
import { around, byId, find, findAll, focusOnceUnfolded, messageOf, takesText } from "./dom.js";
import { mockups } from "./embeds.js";
import { saveFields, takeUp, typedIn } from "./fields.js";
import { toggleLane } from "./list.js";
import { look, view } from "./live.js";
import { backToList, closeDialogs, closeMenus, dialog, focusField, onScreen, onward, openReview, openThread, setFilter } from "./navigate.js";
import { say } from "./notices.js";
import { openOutline, outlineTarget } from "./outline.js";
import { openPalette } from "./palette.js";
import { needSession, openPrompt, reveal, setSplit, showMore, showWhole, startThread, takeRound, toggleFold, toggleRead } from "./review.js";
import { intend, standSent, toggleStanding } from "./stand.js";

/** @param {EventTarget | null} target */
const threadAround = (target) => around(target, "[data-thread]")?.dataset.thread ?? onScreen().thread;

/** @param {HTMLElement} element */
const optionAround = (element) => around(element, "[data-option]")?.dataset.option;

export const toggleZen = () => document.body.classList.toggle("zen");

/** @param {boolean} another whether what follows is a paragraph of its own */
export function writeNote(another) {
  needSession();
  if (find("[data-only-teammates]")) throw new Error("Teammates get only what you send on their questions.");
  focusField("note");
  const note = byId("note");
  if (another && takesText(note) && /\S$/.test(note.value)) takeUp(note, `${note.value}\n\n`);
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  await navigator.clipboard.writeText(text);
  say(`Copied ${what}.`);
}

export async function copyLocation() {
  const location = find("#location")?.innerText;
  if (!location) throw new Error("This thread has no location.");
  await copy(location, location);
}

/** @param {string} thread */
function pickImages(thread) {
  const picker = /** @type {HTMLInputElement} */ (byId("image-picker"));
  picker.dataset.target = thread;
  picker.click();
}

/** @param {HTMLElement} element */
const boxAround = (element) => around(element, ".comment") ?? element;

/** @typedef {Record<string, (element: HTMLElement, data: DOMStringMap) => unknown>} Clicks */

/** @type {Clicks} */
const clicks = {
  comment: (_, { anchor = "" }) => commentOnAnchor(anchor),
  "comment-lines": () => commentHere(),
  suggest: () => commentOnLines("suggest"),
  strike: () => strike(),
  "leave-comment": () => (byId("reader").focus({ preventScroll: true }), saveFields().then(() => look({ comment: "" }))),
  "drop-comment": (element) => drop(boxAround(element)),
  accept: (element) => accept(boxAround(element)),
  repeat: (element) => repeat(boxAround(element)),
  go: (_, { toBox = "" }) => reveal(document.getElementById(toBox)),
  "go-heading": (_, { heading }) => reveal(find(`#round [data-from="${heading}"]`)),
  "go-entry": (_, { entry }) => reveal(outlineTarget(Number(entry))),
  mockup: async (element, { act: what = "", value = "" }) => (await mockups()).perform(what, value, element),
  intend: (element) => intend(element),
  outline: () => openOutline(),
  fold: (element) => toggleFold(element),
  read: (element) => toggleRead(element),
  more: (element) => showMore(element),
  take: () => takeRound(),
  unified: () => setSplit(false),
  split: () => setSplit(true),
  "show-changes": () => showWhole(false),
  "show-whole": () => showWhole(true),
  "start-review": () => openPrompt("start"),
  ask: () => openPrompt("ask"),
  "next-comment": (_, { among }) => goByComment(1, among),
  open: (element) => openThread(threadAround(element)),
  back: backToList,
  onward,
  zen: toggleZen,
  "clear-filter": () => setFilter(""),
  pick: (_, { number }) => actHavingSeen({ do: "pick", number: Number(number) }),
  reword: (_, { number }) => actHavingSeen({ do: "reword", number: Number(number) }).then(() => focusField("reply")),
  mark: (element, { status = "" }) => act({ do: "mark", status: element.ariaPressed === "true" ? "" : status }),
  stand: toggleStanding,
  "reopen-session": () => act({ do: "reopen-session" }),
  look: () => actHavingSeen({ do: "look" }),
  "accept-fix": () => toggle("resolved"),
  lane: (element) => toggleLane(around(element, ".lane") ?? element),
  include: (element, { key, rev }) => act({ do: "include", thread: threadAround(element), key, seen: Number(rev) }),
  "drop-words": (element, { key }) => act({ do: "jot", thread: threadAround(element), key, text: "" }),
  terminal: goToTerminal,
  discard: (element) => discard(threadAround(element)),
  all: (_, { number = "0", status = "" }) => answerAll({ number: Number(number), status }),
  recommend: (element) => act({ do: "recommend", option: optionAround(element) }),
  "bring-back": (element) => act({ do: "bring-back", option: optionAround(element) }),
  "pick-image": (element) => pickImages(threadAround(element)),
  detach: (element, { asset, address: url }) => act({ do: "detach", thread: threadAround(element), image: { asset, url } }),
  "copy-location": copyLocation,
  note: () => writeNote(false),
  review: openReview,
  send: (element) => once(element, send),
  sessions: () => openPalette("sessions"),
  help: () => dialog("help").showModal(),
  close: closeDialogs,
};

/** @type {WeakSet<HTMLElement>} */
const busy = new WeakSet();

/**
 * Runs task unless the element's last one is still under way, as in a double click.
 * @param {HTMLElement} element
 * @param {() => Promise<unknown>} task
 */
async function once(element, task) {
  if (busy.has(element)) return;
  busy.add(element);
  await task().finally(() => busy.delete(element));
}

/** @type {Record<string, (form: HTMLFormElement, values: Record<string, FormDataEntryValue>) => Promise<unknown>>} */
const submits = {
  eliminate: (form, { text }) => act({ do: "eliminate", option: optionAround(form), text }).then(() => say("Eliminated.", undoOffer())),
  "add-option": (_, { text, detail }) => act({ do: "add-option", text, detail }),
  stand: (_, { text }) => standSent(text),
  "start-review": (_, { text }) => startThread("start-review", text),
  ask: (_, { text }) => startThread("ask", text),
  "attach-url": (form, { url }) => act({ do: "attach", thread: threadAround(form), image: { url } }),
};

/** @param {HTMLFormElement} form */
export function submit(form) {
  return once(form, async () => {
    const problem = find(".problem", form);
    try {
      await submits[form.dataset.submit ?? ""](form, Object.fromEntries(new FormData(form)));
    } catch (error) {
      if (!problem) throw error;
      return problem.replaceChildren(messageOf(error).replaceAll("`", ""));
    }
    form.closest("details")?.removeAttribute("open");
    for (const input of findAll("input, textarea", form).filter(takesText)) {
      input.value = "";
      input.blur();
      if (input.isConnected && "field" in input.dataset) typedIn(input);
    }
  });
}

/** @type {Set<Promise<unknown>>} the clicks that are still at work, which keys must wait for */
export const clicking = new Set();

/**
 * Does what a click asks for. Keys wait meanwhile, so that they land in the field that it opens.
 * @param {() => unknown} task
 */
export function onBehalfOfClick(task) {
  /** @type {Promise<unknown>} */
  const work = attempt(task).then(() => clicking.delete(work));
  clicking.add(work);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const { target } = event;
  if (!(target instanceof Element)) return;
  closeMenus(target);
  if (target instanceof HTMLDialogElement) target.close(); // Only its backdrop is the dialog itself.
  // A diagram is made from an agent's text, so nothing in it may pass for a button.
  const element = around(target, ".canvas") ? null : around(target, "[data-do]");
  if (element && !(element instanceof HTMLAnchorElement && (event.metaKey || event.ctrlKey || event.shiftKey))) {
    event.preventDefault();
    onBehalfOfClick(() => clicks[element.dataset.do ?? ""](element, element.dataset));
  }
  const unfolding = around(target, "summary")?.parentElement;
  if (unfolding?.matches(".inline, .menu")) focusOnceUnfolded(unfolding, "input");
}

function startImages() {
  const picker = /** @type {HTMLInputElement} */ (byId("image-picker"));
  picker.addEventListener("change", () => {
    void attempt(() => attach(picker.files ?? [], picker.dataset.target ?? onScreen().thread));
    picker.value = "";
  });
  document.addEventListener("paste", (event) => {
    const { files = [], types = [] } = event.clipboardData ?? {};
    // Office programs put a picture of the copied text beside the text, which is what was meant.
    const isText = takesText(event.target) && types.some((type) => type === "text/rtf");
    if (files.length === 0 || isText) return;
    event.preventDefault();
    void attempt(() => attach(files, threadAround(event.target)));
  });
  /** @param {DragEvent} event */
  const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.dataset.drop = threadAround(event.target) ? "thread" : "note";
  });
  document.addEventListener("dragleave", () => delete document.body.dataset.drop);
  document.addEventListener("drop", (event) => {
    delete document.body.dataset.drop;
    if (!carriesFiles(event)) return;
    event.preventDefault();
    void attempt(() => attach(event.dataTransfer?.files ?? [], threadAround(event.target)));
  });
}

export function startPointer() {
  ignoreSecondClicks();
  // The button shows only while its field has the focus, so it must not take that before the click.
  document.addEventListener("mousedown", (event) => around(event.target, ".comment .done") && event.preventDefault());
  document.addEventListener("click", onClick);
  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    event.preventDefault();
    void attempt(() => submit(form));
  });
  document.addEventListener("focusin", ({ target }) => {
    // A comment stays open while it is being rewritten from nothing.
    const anchor = takesText(target) && target.dataset.anchor;
    if (anchor && anchor !== view.comment) void look({ comment: anchor });
  });
  byId("filter").addEventListener("input", ({ target }) => void (takesText(target) && setFilter(target.value)));
  dialog("review").addEventListener("close", () => void (dialog("review").open || look({ review: false })));
  addEventListener("popstate", () => document.body.classList.toggle("reading", /\/T\d+$/.test(location.pathname)));
  startImages();
}
