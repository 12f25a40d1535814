// What the person can do with comments: make them on lines, headings and nodes, and deal with those that came back.

import { act, undoOffer } from "./answer.js";
import { inTurn, postAction, unreachable } from "./api.js";
import { cursor, enterText, goTo, nextStop, pointedAt, setCursor } from "./cursor.js";
import { around, find, findAll, takesText } from "./dom.js";
import { mockups } from "./embeds.js";
import { prefill, saveFields, takeUp } from "./fields.js";
import { firstInView, stopAfter } from "./lines.js";
import { look } from "./live.js";
import { commentsOn } from "./margin.js";
import { closeDialogs, focusField, onScreen } from "./navigate.js";
import { announce, say } from "./notices.js";

/**
 * Gives the focus to the field of the comment on some place. If there can be none, the
 * reply's field takes it: words are on their way, and must not run as keys.
 * @param {Record<string, unknown>} place
 */
async function write(place) {
  closeDialogs();
  getSelection()?.removeAllRanges();
  setCursor({ head: cursor.head });
  const request = { ...onScreen(), do: "point", ...place };
  try {
    void saveFields();
    const { key = "", text, resume } = await inTurn(() => postAction(request));
    if (!(await look({ comment: key }))) throw new Error(unreachable);
    const field = find(`.comment textarea[data-anchor="${CSS.escape(key)}"]`);
    if (!takesText(field)) throw new Error("These lines take no comment. Write it as a reply.");
    if (resume) takeUp(field, resume);
    else if (text) prefill(field, text);
    edit(field);
  } catch (error) {
    focusField("reply");
    throw error;
  }
}

/** @param {HTMLElement} field */
function edit(field) {
  focusField(field.id); // First, since a diagram's comment comes into sight by having the focus.
  around(field, ".comment")?.scrollIntoView({ block: "nearest" });
}

/** @param {string} anchor a heading's or a node's */
export const commentOnAnchor = (anchor) => write({ anchor });

/** @param {{in: string, snapshot: string, element: number}} at one in a version of a mock-up */
export const commentOnElement = (at) => write({ at });

/** @param {"" | "suggest"} kind */
export async function commentOnLines(kind) {
  const at = pointedAt();
  if (at) return write({ at: { ...at, kind } });
  focusField("reply");
  say("There are no lines here to comment on, so this is a reply.");
}

/** Comments on whatever the cursor is on, or opens the unsent comment that it is on. */
export async function commentHere() {
  const { head, tail } = cursor;
  if (!head) return;
  const field = head.matches(".comment") && find("textarea", head);
  const anchor = head.dataset.anchor ?? (!tail || tail === head ? find(":scope > .anchor", head)?.dataset.anchor : undefined);
  if (field) edit(field);
  else if (anchor) await commentOnAnchor(anchor);
  else if (head.matches(".mockup")) await (await mockups()).pick(head);
  else await commentOnLines("");
}

/** Puts the cursor in the text. A mock-up has no lines to stand on, so its elements are offered at once. */
export async function startCommenting() {
  if (!enterText()) await commentOnLines("");
  else if (!stopAfter(null, 1, (each) => !each.matches(".mockup, .comment"))) await commentHere();
}

export async function strike() {
  const at = pointedAt();
  if (!at) throw new Error("There are no lines here to strike out.");
  getSelection()?.removeAllRanges();
  const { head } = cursor;
  setCursor({ head });
  await act({ do: "strike", at });
  if (head) commentsOn(head).at(-1)?.scrollIntoView({ block: "nearest" });
}

/**
 * Returns the comment that the cursor is on, or that is on its lines.
 * @param {string} selector which kind
 * @param {string} otherwise what to say if there is none
 */
export function commentAtCursor(selector, otherwise) {
  const { head } = cursor;
  const near = !head ? [] : head.matches(".comment") ? [head] : commentsOn(head);
  const box = near.find((each) => each.matches(`${selector}:not(.accepted)`)) ?? near.find((each) => each.matches(selector));
  if (!box) throw new Error(`${otherwise} Press . to go to the next comment.`);
  return box;
}

/** @param {HTMLElement} box */
export async function drop(box) {
  const { key } = box.dataset;
  find("#reader")?.focus({ preventScroll: true });
  await saveFields();
  await look({ comment: "" });
  if (!box.isConnected) return; // It was still empty.
  await act({ do: "drop", key });
  say("Removed the comment.", undoOffer());
}

/** @param {HTMLElement} box */
export async function accept(box) {
  const { comment } = box.dataset;
  const off = box.matches(".accepted");
  await act({ do: "accept", comment, off });
  announce(off ? `${comment} is open again.` : `Accepted ${comment}.`);
}

/** @param {HTMLElement} box */
export async function repeat(box) {
  const { comment } = box.dataset;
  await act({ do: "repeat", comment });
  const staged = find(`.comment[data-comment="${comment}"]`);
  if (staged && cursor.head) goTo(staged);
  say(`${comment} goes again with your next send.`, undoOffer());
}

/**
 * Goes to the next comment, and from the last round to the first.
 * @param {number} by 1 or -1
 * @param {string} [among] a selector
 */
export function goByComment(by, among = "") {
  const all = findAll(`#reader .comment${among}`);
  if (all.length === 0) throw new Error("This thread has no comments on its text yet. Press c to make one.");
  const start = cursor.head ?? firstInView();
  if (start && !cursor.head && all.includes(start)) return goTo(start, "center");
  setCursor({ head: start });
  goTo(nextStop(by, (each) => all.includes(each)) ?? all[by > 0 ? 0 : all.length - 1], "center");
}
