// Finds the row of the table that a key means, and runs its action.

import { diagramHasWindow } from "../diagrams/diagram.js";
import { placeOf, withKeys } from "../page/bindings.js";
import { byId, find } from "../page/dom.js";
import { closeMenus, onScreen } from "../page/layout.js";
import { openThread } from "../threads/navigate.js";
import { perform } from "./actions.js";
import { answersForAll, keysInForce, sendKeys, threadKeys } from "./table.js";

/** @typedef {import("./table.js").Row} Row */
/** @typedef {import("../page/typing.js").Command} Command */
/** @typedef {Row & {action: import("./actions.js").ActionName, names: string, number: number}} Match */

/** @type {Row | undefined} the keys that complete the last one */
let awaiting;

/**
 * @param {string} key
 * @param {Row[] | import("./table.js").Groups} rows
 * @returns {Match | undefined}
 */
function matchOf(key, rows) {
  for (const row of Object.values(rows).flat()) {
    const [action, names] = Object.entries(row.keys).find(([, each]) => placeOf(key, each)) ?? [];
    if (names) return { ...row, action: /** @type {Match["action"]} */ (action), names, number: ((placeOf(key, names) - 1) % 9) + 1 };
  }
  return undefined;
}

/** @type {(match: Match | undefined) => Command | undefined} */
const commandOf = (match) => match && { run: (times) => press(match, times), waits: match.waits ? match.names : undefined };

/**
 * Returns what a key does outside any field or dialog, if anything.
 * @param {string} key
 * @returns {Command | undefined}
 */
export function commandFor(key) {
  const second = awaiting ?? (find("#bulk[open]") && !["up", "down", "enter"].includes(key) ? answersForAll : undefined);
  awaiting = undefined;
  if (second) {
    closeMenus();
    return placeOf(key, "back") ? { run() {} } : commandOf(matchOf(key, [second]));
  }
  const [first, usual] = [matchOf(key, keysInForce()), matchOf(key, threadKeys)];
  // A diagram hides the thread, which can then be written on but not answered.
  if (first || !usual || !diagramHasWindow() || usual.field || usual.action === "help") return commandOf(first ?? usual);
  return { run: () => Promise.reject(new Error(withKeys("The diagram hides the thread. Press {back} to go back to it."))) };
}

/**
 * Returns what a key does in a dialog. Of the thread's keys, only the characters that give a field still hold.
 * @param {HTMLElement} dialog
 * @param {string} key
 */
export function commandInDialog(dialog, key) {
  const usual = matchOf(key, threadKeys);
  const own = { "send-dialog": sendKeys, "help-dialog": [{ keys: { help: "help" } }] }[dialog.id] ?? [];
  return commandOf(matchOf(key, own) ?? matchOf(key, [{ keys: { close: "back quit" } }]) ?? (usual?.field && !placeOf(key, "confirm") ? usual : undefined));
}

/**
 * @param {Match} match
 * @param {number} times
 */
async function press({ action, number, next, onThread, field }, times) {
  const { thread } = onScreen();
  if (onThread && !thread) throw new Error("No thread is open.");
  if (onThread && !byId("reader").checkVisibility()) {
    // A narrow window is at the list. What is not on screen cannot be answered.
    await openThread(thread);
    if (!field && action !== "enter-text") throw new Error(`This is ${thread}. Press the key again if you mean it.`);
  }
  // Each of the others means the same however often it is pressed.
  for (let left = action === "undo" ? times : 1; left > 0; left--) await perform(action, { number: String(number) }, document.body);
  awaiting = next;
}

export function startKeys() {
  document.addEventListener("pointerdown", () => (awaiting = undefined));
}
