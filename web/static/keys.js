// The pane's keys. One table drives both what they do and the help.

import { answerAll, choose, eliminate, goToTerminal, recommend, toggle, undo, writeOnAnswered } from "./answer.js";
import { goByComment, startCommenting } from "./comments.js";
import { cursor, setCursor } from "./cursor.js";
import { diagramGroups, diagramHasWindow, toggleDiagramWindow } from "./diagram.js";
import { byId, find, findAll, make } from "./dom.js";
import { mockups, viewerGroups, viewing } from "./embeds.js";
import { session } from "./live.js";
import { closeMenus, dialog, focusField, onScreen, openReview, openThread, setFilter, step, uncover } from "./navigate.js";
import { say } from "./notices.js";
import { openOutline } from "./outline.js";
import { nextSession, openPalette, toggleInbox } from "./palette.js";
import { copy, copyLocation, toggleZen, writeNote } from "./pointer.js";
import { openPrompt, showWhole, takeRound } from "./review.js";
import { askBack, makeStanding, openDecisions } from "./stand.js";
import { textGroups } from "./text-keys.js";

/**
 * @typedef {object} Binding
 * @property {string[]} keys
 * @property {string} [shown] the keys as the help writes them, if that differs
 * @property {string} does
 * @property {(key: string) => unknown} run
 * @property {boolean} [onThread] whether it needs an open thread
 * @property {boolean} [leaves] whether it takes the person elsewhere, and so waits to see that it starts no word
 * @property {boolean} [field] whether it gives a field to type in, which it does from a dialog too
 */

const digits = [..."123456789"];

/** @type {"x" | "+" | "A" | ""} the key that the next one completes */
let awaiting = "";

export const awaited = () => awaiting;

/**
 * @param {"x" | "+"} key
 * @param {string} question
 */
function thenNumber(key, question) {
  if (!find("#options")) throw new Error("This thread has no options.");
  say(`${question} Press its number.`);
  awaiting = key;
}

function thenBulkAnswer() {
  awaiting = "A";
  if (byId("bulk").hidden) return say(find("#filter-problem")?.textContent ?? "No thread shown is left to answer.");
  uncover(byId("bulk"));
  byId("bulk").setAttribute("open", "");
}

/**
 * Returns what a key does as the second of two, or in the open menu of Answer all.
 * @param {string} first
 * @param {string} key
 * @returns {(() => unknown) | undefined}
 */
function completion(first, key) {
  closeMenus();
  if (key === "Escape") return () => {};
  const number = Number(key);
  if (first !== "A") return digits.includes(key) ? () => (first === "x" ? eliminate(number) : recommend(number)) : undefined;
  if (digits.includes(key)) return () => answerAll({ number });
  if (key === "r" || key === "d") return () => answerAll({ status: key === "r" ? "resolved" : "deferred" });
  return key === "+" ? () => answerAll({}) : undefined;
}

function addOption() {
  if (focusField("new-label")) return;
  focusField("reply");
  say("This thread takes no more options, so this is a reply.");
}

/** @param {number} pages */
const page = (pages) => byId("reader").scrollBy({ top: pages * byId("reader").clientHeight * 0.85 });

/** @param {number} left */
const pan = (left) => findAll("#reader :is(pre, table)").forEach((wide) => wide.scrollBy({ left }));

/** Takes a new round, goes to the fix or to what changed, and otherwise gives the mock-ups or the options the whole window. */
function compare() {
  if (find("#newer")) return takeRound();
  if (find("[data-do=show-changes]")) return showWhole(Boolean(find("#round.since")));
  if (find("#viewer") && !find("#commit")) return mockups().then(({ perform: act }) => act("open", ""));
  const panel = find("#commit") ?? find("#changes");
  if (!panel && !find("#options")) throw new Error("This thread has no options, change or commit to show.");
  if (!panel) toggleZen();
  panel?.setAttribute("open", "");
  (panel ?? byId("options")).scrollIntoView({ block: "start" });
}

async function copyThread() {
  const { thread } = onScreen();
  /** @type {{threads: {id: string, title: string, body?: string}[]}} */
  const { threads } = await (await fetch(`/api/sessions/${session}`)).json();
  const { title = byId("title").innerText, body = "" } = threads.find(({ id }) => id === thread) ?? {};
  await copy(`${thread} ${title}\n\n${body}`.trim(), thread);
}

function back() {
  if (find("details.menu[open]")) return closeMenus();
  if (document.body.classList.contains("zen")) return toggleZen();
  return setFilter("");
}

/** @type {Record<string, Binding[]>} */
const groups = {
  Move: [
    { keys: ["j", "ArrowDown"], shown: "j ↓", does: "Next thread", run: () => step(1) },
    { keys: ["k", "ArrowUp"], shown: "k ↑", does: "Previous thread", run: () => step(-1) },
    { keys: ["g", "G"], does: "First, last thread", run: (key) => step(key === "g" ? -Infinity : Infinity) },
    { keys: [" ", "b"], shown: "Space b", does: "Page down, up", onThread: true, run: (key) => page(key === "b" ? -1 : 1) },
    { keys: ["h", "l"], does: "Scroll wide code", run: (key) => pan(key === "h" ? -120 : 120) },
    { keys: ["W"], does: "Wrap wide code, or stop", run: () => document.body.classList.toggle("wrap-code") },
    { keys: ["o"], does: "Outline, or list of files", onThread: true, run: () => openOutline() },
    { keys: [".", ","], does: "Next, previous comment", onThread: true, run: (key) => goByComment(key === "." ? 1 : -1) },
    { keys: ["/"], does: "Filter", field: true, run: () => focusField("filter") },
    { keys: ["p"], does: "Switch session", field: true, run: () => openPalette("sessions") },
    { keys: ["]"], does: "Next session that needs you", run: nextSession },
    { keys: ["I"], does: "The inbox of every project, and back", leaves: true, run: toggleInbox },
    { keys: ["t"], does: "Go to the agent’s terminal", onThread: true, leaves: true, run: goToTerminal },
  ],
  Answer: [
    { keys: digits, shown: "1–9", does: "Choose, and go on", onThread: true, run: (key) => choose(Number(key)) },
    { keys: ["e", "Enter"], does: "Write a reply", field: true, run: () => (setCursor({}), focusField("reply")) },
    { keys: ["E"], does: "Write on the one just answered", field: true, run: writeOnAnswered },
    { keys: ["c"], does: "Put the cursor in the text", onThread: true, run: startCommenting },
    { keys: ["r", "d"], does: "Resolve or accept a fix, defer", onThread: true, run: (key) => toggle(key === "r" ? "resolved" : "deferred") },
    { keys: ["S"], does: "Make it a standing decision", onThread: true, field: true, run: makeStanding },
    { keys: ["A"], does: "Answer all that are shown", run: thenBulkAnswer },
    { keys: ["n"], does: "Write a note", field: true, run: () => writeNote(true) },
    { keys: ["u"], does: "Undo", run: undo },
    { keys: ["s"], does: "Review; again to send", run: openReview },
  ],
  Options: [
    { keys: ["x"], shown: "x 1–9", does: "Eliminate, or bring back", run: () => thenNumber("x", "Eliminate which?") },
    { keys: ["+"], shown: "+ 1–9", does: "Recommend", run: () => thenNumber("+", "Recommend which?") },
    { keys: ["a"], does: "Add your own", field: true, run: addOption },
    { keys: ["v"], does: "Compare, or see the change or fix", onThread: true, run: compare },
  ],
  More: [
    { keys: ["R"], does: "Start a review", field: true, run: () => openPrompt("start") },
    { keys: ["Q"], does: "Ask the agent, or a teammate back", field: true, run: () => askBack(() => openPrompt("ask")) },
    { keys: ["D"], does: "Standing decisions", run: openDecisions },
    { keys: ["z"], does: "Use the whole window", run: toggleZen },
    { keys: ["Z"], does: "Give a diagram the whole window", run: toggleDiagramWindow },
    { keys: ["y", "f"], does: "Copy the thread, its location", onThread: true, run: (key) => (key === "y" ? copyThread() : copyLocation()) },
    { keys: ["Escape"], shown: "Esc", does: "Back, keeping the draft", run: back },
    { keys: ["?"], does: "This help", run: () => dialog("help").showModal() },
  ],
};

/**
 * Returns what a key does outside any field or dialog, if anything.
 * @param {string} key
 * @returns {(() => unknown) | undefined}
 */
export function commandFor(key) {
  const first = awaiting || (find("#bulk[open]") && !/^(Arrow|Enter)/.test(key) ? "A" : "");
  awaiting = "";
  if (first) return completion(first, key);
  if (diagramHasWindow()) return commandOverDiagram(key);
  const own = viewing() ? viewerGroups : cursor.head ? textGroups : {};
  const binding = [...Object.values(own), ...Object.values(groups)].flat().find(({ keys }) => keys.includes(key));
  if (binding?.run === undo) return undo;
  return binding && (() => perform(binding, key));
}

/** @param {string} key */
export const leavesPage = (key) => Object.values(groups).flat().some(({ keys, leaves }) => leaves && keys.includes(key));

/**
 * Returns what a key does while a diagram hides the thread, which can then be written on but not answered.
 * @param {string} key
 */
function commandOverDiagram(key) {
  const own = Object.values(diagramGroups).flat().find(({ keys }) => keys.includes(key));
  const other = Object.values(groups).flat().find(({ keys }) => keys.includes(key));
  const binding = own ?? (other?.field || key === "?" ? other : undefined);
  if (binding) return () => perform(binding, key);
  return other && (() => Promise.reject(new Error("The diagram hides the thread. Press Esc to go back to it.")));
}

/**
 * Returns what a key does in a dialog, where only those that give a field still hold.
 * @param {string} key
 */
export function fieldCommandFor(key) {
  const binding = Object.values(groups).flat().find(({ keys, field }) => field && keys[0] === key);
  return binding && (() => perform(binding, key));
}

/**
 * @param {Binding} binding
 * @param {string} key
 */
async function perform({ onThread, field, run }, key) {
  const { thread } = onScreen();
  if (onThread && !thread) throw new Error("No thread is open.");
  if (onThread && !byId("reader").checkVisibility()) {
    // A narrow window is at the list. What is not on screen cannot be answered.
    await openThread(thread);
    if (!field && key !== "c") throw new Error(`This is ${thread}. Press the key again if you mean it.`);
  }
  await run(key);
}

export function startKeys() {
  document.addEventListener("pointerdown", () => (awaiting = ""));
  for (const [name, bindings] of Object.entries({ ...groups, ...textGroups, ...diagramGroups, ...viewerGroups })) {
    const lines = bindings.flatMap(({ keys, shown = keys.join(" "), does }) => [
      make("dt", {}, ...shown.split(" ").map((key) => make("kbd", {}, key))),
      make("dd", {}, does),
    ]);
    byId("help").append(make("section", {}, make("h3", {}, name), make("dl", {}, ...lines)));
  }
}
