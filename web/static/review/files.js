// The files of a diff: going to them, folding them, marking them as read, and showing more of their lines.

import { cursor, goTo, nextStop, setCursor, visit } from "../comments/cursor.js";
import { show } from "../mirror/api.js";
import { view } from "../mirror/live.js";
import { around, byId, find, findAll } from "../page/dom.js";
import { closeDialogs } from "../page/layout.js";
import { placeOf, stop } from "../text/lines.js";
import { drawFileOf } from "../text/near.js";
import { act } from "../threads/answer.js";

/** Stands as a directory's path for the files that a walkthrough does not mention. */
export const unmentioned = "%2F";

/** @param {HTMLElement | null} element */
function fileAround(element) {
  const file = around(element, ".file");
  if (!file) throw new Error("The cursor is in no file of a diff.");
  return file;
}

/**
 * Returns what the mirror calls a file.
 * @param {HTMLElement} file
 */
const idOf = (file) => file.firstElementChild?.id ?? "";

/**
 * Has a file drawn, and returns its header.
 * @param {HTMLElement} file
 * @param {boolean} [unfold]
 */
export async function headOf(file, unfold = false) {
  if (unfold && "folded" in file.dataset) await show({ folded: { ...view.folded, [idOf(file)]: false } });
  await drawFileOf(file);
  return /** @type {HTMLElement} */ (find(".file-head", file));
}

/**
 * Goes to an element. A file is unfolded for that.
 * @param {HTMLElement | null | undefined} target
 */
export async function reveal(target) {
  closeDialogs();
  if (!target?.isConnected) return;
  if (target.matches(".file")) goTo(await headOf(target, true), "start");
  else if (target.matches(stop)) await visit(target, target.matches(".comment, .canvas *") ? "center" : "start");
  else (target.lastElementChild ?? target).scrollIntoView({ block: "center" });
}

/** @param {HTMLElement} stop */
const isHead = (stop) => stop.matches(".file-head");

/** @param {number} by 1 or -1 */
export async function goByFile(by) {
  const head = await nextStop(by, isHead);
  if (!head) throw new Error(`There is no file ${by > 0 ? "below" : "above"}.`);
  goTo(head, "start");
}

/**
 * Runs a change that folds or unfolds a file, and leaves its header where it was.
 * @param {HTMLElement} file
 * @param {() => Promise<unknown>} change
 */
async function keepingHeader(file, change) {
  const head = /** @type {HTMLElement} */ (find(".file-head", file));
  const height = head.getBoundingClientRect().top;
  if (file.contains(cursor.head)) setCursor({ head });
  await change();
  byId("reader").scrollBy({ top: file.getBoundingClientRect().top + file.clientTop - height });
}

/** @param {HTMLElement | null} element */
export function toggleFold(element) {
  const file = fileAround(element);
  return keepingHeader(file, () => show({ folded: { ...view.folded, [idOf(file)]: !("folded" in file.dataset) } }));
}

/**
 * Marks a file or a directory as read, which folds its files, or as unread.
 * @param {HTMLElement} list the diff's files
 * @param {string} path as the page spells it
 * @param {{off: boolean, filter?: string}} how
 */
export function markRead(list, path, how) {
  const meant = path === unmentioned ? ".unmentioned ~ .file" : `.file[data-path${path.endsWith("%2F") ? "^" : ""}="${path}"]`;
  for (const file of findAll(meant, list)) delete view.folded[idOf(file)];
  return act({ do: "read", at: { ...placeOf(list), path }, ...how });
}

/**
 * Reports whether the file is now marked as read.
 * @param {HTMLElement | null} element
 */
export async function toggleRead(element) {
  const file = fileAround(element);
  const button = find(".read", file);
  if (!button) throw new Error("Only the files of a diff under review can be marked as read.");
  const off = button.ariaPressed === "true";
  await keepingHeader(file, () => markRead(/** @type {HTMLElement} */ (file.parentElement), file.dataset.path ?? "", { off }));
  return !off;
}

/** Marks the cursor's file, and goes on to the next. */
export async function readAndGoOn() {
  const head = (await toggleRead(cursor.head)) && (await nextStop(1, isHead));
  if (head) goTo(head, "start");
}

/** @param {...HTMLElement} buttons those of one file's gaps */
export function showMore(...buttons) {
  const id = idOf(fileAround(buttons[0]));
  const spans = buttons.map(({ dataset }) => ({ first: Number(dataset.first), last: Number(dataset.last) }));
  return show({ more: { ...view.more, [id]: [...(view.more[id] ?? []), ...spans] } });
}

/** Unfolds the cursor's file, or shows more of it around the cursor. */
export async function moreHere() {
  const { head } = cursor;
  const file = fileAround(head);
  if ("folded" in file.dataset) return toggleFold(file);
  const hunk = around(head, ".hunk") ?? find(".hunk", file);
  const gaps = head?.matches(".gap") ? [head, head] : [hunk?.previousElementSibling, hunk?.nextElementSibling];
  const buttons = gaps.flatMap((gap, i) => (gap?.matches(".gap") ? (find([".up", ".down"][i], gap) ?? find("button", gap) ?? []) : []));
  if (buttons.length === 0) throw new Error("There are no more lines to show here.");
  await showMore(...buttons);
}
