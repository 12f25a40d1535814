// The pane's keys. Each is bound to the name of an action, and the same rows make the help.

import { cursor } from "../comments/cursor.js";
import { diagramHasWindow } from "../diagrams/diagram.js";
import { byId, find, make } from "../page/dom.js";
import { closeMenus, onScreen, viewing } from "../page/layout.js";
import { openThread } from "../threads/navigate.js";
import { perform } from "./actions.js";

/** @typedef {import("./actions.js").ActionName} ActionName */

/**
 * @typedef {object} Row
 * @property {Partial<Record<ActionName, string[]>>} keys those of each action, which is told the number of the key in its list
 * @property {string} [does] its line in the help
 * @property {string} [shown] the keys as the help writes them, if that differs
 * @property {Row} [next] the keys that complete it
 * @property {boolean} [onThread] whether it needs an open thread
 * @property {boolean} [field] whether it gives a field to type in, which it does from a dialog too
 * @property {Parameters<typeof import("../page/typing.js").meant>[0]} [waits] set if it cannot be taken back, and so waits to see that it is no part of a word
 */

/** @typedef {Row & {name: ActionName, number: number}} Binding */
/** @typedef {{run: () => unknown, waits?: Row["waits"]}} Command */

const digits = [..."123456789"];
const [down, up] = [["j", "ArrowDown"], ["k", "ArrowUp"]];

/** @type {Row} */
const answersForAll = { keys: { "choose-all": digits, "resolve-all": ["r"], "defer-all": ["d"], "recommended-all": ["+"] } };

/** @type {Record<string, Row[]>} */
const threadKeys = {
  Move: [
    { keys: { "next-thread": down }, shown: "j ↓", does: "Next thread" },
    { keys: { "previous-thread": up }, shown: "k ↑", does: "Previous thread" },
    { keys: { "first-thread": ["g"], "last-thread": ["G"] }, does: "First, last thread" },
    { keys: { "page-down": [" "], "page-up": ["b"] }, shown: "Space b", does: "Page down, up", onThread: true },
    { keys: { "scroll-left": ["h"], "scroll-right": ["l"] }, does: "Scroll wide code" },
    { keys: { wrap: ["W"] }, does: "Wrap wide code, or stop" },
    { keys: { outline: ["o"] }, does: "Outline, or list of files", onThread: true },
    { keys: { "next-comment": ["."], "previous-comment": [","] }, does: "Next, previous comment", onThread: true },
    { keys: { filter: ["/"] }, does: "Filter", field: true },
    { keys: { sessions: ["p"] }, does: "Switch session", field: true },
    { keys: { "next-session": ["]"] }, does: "Next session that needs you" },
    { keys: { inbox: ["I"] }, does: "The inbox of every project, and back", waits: "leave" },
    { keys: { terminal: ["t"] }, does: "Go to the agent’s terminal", onThread: true, waits: "leave" },
  ],
  Answer: [
    { keys: { choose: digits }, shown: "1–9", does: "Choose, and go on", onThread: true },
    { keys: { reply: ["e", "Enter"] }, does: "Write a reply", field: true },
    { keys: { "reply-to-last": ["E"] }, does: "Write on the one just answered", field: true },
    { keys: { "enter-text": ["c"] }, does: "Put the cursor in the text", onThread: true },
    { keys: { resolve: ["r"], defer: ["d"] }, does: "Resolve or accept a fix, defer", onThread: true },
    { keys: { stand: ["S"] }, does: "Make it a standing decision", onThread: true, field: true },
    { keys: { "answer-all": ["A"] }, does: "Answer all that are shown", next: answersForAll },
    { keys: { note: ["n"] }, does: "Write a note", field: true },
    { keys: { undo: ["u"] }, does: "Undo", waits: "undo" },
    { keys: { "open-send": ["s"] }, does: "Review; again to send" },
  ],
  Options: [
    { keys: { eliminate: ["x"] }, shown: "x 1–9", does: "Eliminate, or bring back", next: { keys: { "eliminate-option": digits } } },
    { keys: { recommend: ["+"] }, shown: "+ 1–9", does: "Recommend", next: { keys: { "recommend-option": digits }, waits: "recommend" } },
    { keys: { "add-option": ["a"] }, does: "Add your own", field: true },
    { keys: { compare: ["v"] }, does: "Compare, or see the change or fix", onThread: true },
  ],
  More: [
    { keys: { "start-review": ["R"] }, does: "Start a review", field: true },
    { keys: { ask: ["Q"] }, does: "Ask the agent, or a teammate back", field: true },
    { keys: { decisions: ["D"] }, does: "Standing decisions" },
    { keys: { zen: ["z"] }, does: "Use the whole window" },
    { keys: { "diagram-window": ["Z"] }, does: "Give a diagram the whole window" },
    { keys: { copy: ["y"], "copy-location": ["f"] }, does: "Copy the thread, its location", onThread: true },
    { keys: { back: ["Escape"] }, shown: "Esc", does: "Back, keeping the draft" },
    { keys: { help: ["?"] }, does: "This help" },
  ],
};

/** @type {Record<string, Row[]>} for a cursor or a selection in the text. Any other key does what it does in the thread. */
const textKeys = {
  "In the text: move": [
    { keys: { down, up }, shown: "j k", does: "Down, up" },
    { keys: { range: ["v"] }, does: "Start or end a range" },
    { keys: { "extend-down": ["J"], "extend-up": ["K"] }, does: "Extend it down, up" },
    { keys: { "next-part": ["]"], "previous-part": ["["] }, does: "Next, previous heading or change" },
    { keys: { "next-file": ["}"], "previous-file": ["{"] }, does: "Next, previous file" },
    { keys: { top: ["g"], end: ["G"] }, does: "Top, end" },
    { keys: { "more-here": ["+"] }, does: "Show more lines, or unfold" },
    { keys: { changes: ["d"] }, does: "What changed, or the whole" },
    { keys: { "leave-text": ["Escape"] }, shown: "Esc", does: "End the range; leave the text" },
  ],
  "In the text: comment": [
    { keys: { "comment-lines": ["c"], "open-or-comment": ["Enter"] }, does: "Comment, or change the comment" },
    { keys: { strike: ["x"] }, does: "Strike out, or stop" },
    { keys: { suggest: ["r"] }, does: "Suggest a replacement" },
    { keys: { "drop-comment": ["X"] }, does: "Remove an unsent comment" },
    { keys: { accept: ["a"] }, does: "Accept a comment as dealt with" },
    { keys: { repeat: ["A"] }, does: "Send a comment again" },
    { keys: { "read-and-go-on": ["m"] }, does: "Mark the file as read, and go on" },
  ],
};

/** @type {Record<string, Row[]>} */
const diagramKeys = {
  "A diagram in the whole window": [
    { keys: { "zoom-in": ["+", "="], "zoom-out": ["-"] }, shown: "+ -", does: "Zoom in, out" },
    { keys: { fit: ["0"] }, does: "Show all of it" },
    { keys: { "pan-left": ["h"], "pan-down": down, "pan-up": up, "pan-right": ["l"] }, shown: "hjkl", does: "Pan" },
    { keys: { "diagram-comment": ["c", "Enter"] }, shown: "c", does: "Pick a part with j and k; again to comment" },
    { keys: { "diagram-back": ["Escape"], "diagram-window": ["Z", "z", "q"] }, shown: "Esc Z", does: "Back to the thread" },
  ],
};

/** @type {Record<string, Row[]>} Any other key does what it does in the thread. */
const mockupKeys = {
  "A mock-up at full size": [
    { keys: { "previous-mockup": ["h"], "next-mockup": ["l"] }, shown: "← →", does: "Flip between the options; also h, l" },
    { keys: { "mockup-down": down, "mockup-up": up, "mockup-page-down": [" "], "mockup-page-up": ["b"] }, shown: "j k", does: "Scroll; also Space, b" },
    { keys: { device: ["W"] }, does: "Desktop, tablet or phone" },
    { keys: { version: ["B"] }, does: "Before or after the revision" },
    { keys: { pin: ["c"] }, does: "Pin a comment on an element" },
    { keys: { "next-pin": ["."], "previous-pin": [","] }, does: "Next, previous pin" },
    { keys: { accept: ["a"], repeat: ["A"], "drop-comment": ["X"] }, does: "Accept a pin, send it again, remove it" },
    { keys: { "mockup-back": ["Escape", "v"] }, shown: "Esc", does: "Close the pin, and then the mock-up" },
  ],
};

/** @type {Row[]} */
const dialogKeys = [{ keys: { close: ["Escape", "q"] } }];
/** @type {Row[]} */
const sendKeys = [...dialogKeys, { keys: { send: ["s"] }, waits: "send" }, { keys: { undo: ["u"] }, waits: "undo" }];

/** @type {Row | undefined} the keys that complete the last one */
let awaiting;

/**
 * @param {string} key
 * @param {Row[] | Record<string, Row[]>} rows
 * @returns {Binding | undefined}
 */
function bindingOf(key, rows) {
  for (const row of Object.values(rows).flat()) {
    const [name, keys] = Object.entries(row.keys).find(([, each]) => each.includes(key)) ?? [];
    if (keys) return { ...row, name: /** @type {ActionName} */ (name), number: keys.indexOf(key) + 1 };
  }
  return undefined;
}

/** @type {(binding: Binding | undefined) => Command | undefined} */
const commandOf = (binding) => binding && { run: () => press(binding), waits: binding.waits };

/**
 * Returns what a key does outside any field or dialog, if anything.
 * @param {string} key
 * @returns {Command | undefined}
 */
export function commandFor(key) {
  const second = awaiting ?? (find("#bulk[open]") && !/^(Arrow|Enter)/.test(key) ? answersForAll : undefined);
  awaiting = undefined;
  if (second) {
    closeMenus();
    return key === "Escape" ? { run: () => {} } : commandOf(bindingOf(key, [second]));
  }
  const usual = bindingOf(key, threadKeys);
  if (!diagramHasWindow()) return commandOf(bindingOf(key, viewing() ? mockupKeys : cursor.head ? textKeys : []) ?? usual);
  // The diagram hides the thread, which can then be written on but not answered.
  const allowed = bindingOf(key, diagramKeys) ?? (usual?.field || usual?.name === "help" ? usual : undefined);
  const refuse = () => Promise.reject(new Error("The diagram hides the thread. Press Esc to go back to it."));
  return commandOf(allowed) ?? (usual && { run: refuse, waits: usual.waits });
}

/**
 * Returns what a key does in a dialog. Of the thread's keys, only the first of each that gives a field still holds.
 * @param {HTMLElement} dialog
 * @param {string} key
 */
export function commandInDialog(dialog, key) {
  const usual = bindingOf(key, threadKeys);
  return commandOf(bindingOf(key, dialog.id === "review-dialog" ? sendKeys : dialogKeys) ?? (usual?.field && usual.number === 1 ? usual : undefined));
}

/** @param {Binding} binding */
async function press({ name, number, next, onThread, field }) {
  const { thread } = onScreen();
  if (onThread && !thread) throw new Error("No thread is open.");
  if (onThread && !byId("reader").checkVisibility()) {
    // A narrow window is at the list. What is not on screen cannot be answered.
    await openThread(thread);
    if (!field && name !== "enter-text") throw new Error(`This is ${thread}. Press the key again if you mean it.`);
  }
  await perform(name, { number: String(number) }, document.body);
  awaiting = next;
}

export function startKeys() {
  document.addEventListener("pointerdown", () => (awaiting = undefined));
  for (const [title, rows] of Object.entries({ ...threadKeys, ...textKeys, ...diagramKeys, ...mockupKeys })) {
    const lines = rows.flatMap(({ keys, shown = Object.values(keys).flat().join(" "), does = "" }) => [
      make("dt", {}, ...shown.split(" ").map((key) => make("kbd", {}, key))),
      make("dd", {}, does),
    ]);
    byId("help").append(make("section", {}, make("h3", {}, title), make("dl", {}, ...lines)));
  }
}
