// What the person can do with comments: make them on lines, headings and nodes, and deal with those that came back.

import { inTurn, postAction, show } from "../mirror/api.js";
import { prefill, saveFields } from "../mirror/fields.js";
import { look } from "../mirror/live.js";
import { mockups } from "../mockups/embeds.js";
import { withKeys } from "../page/bindings.js";
import { around, byId, find, findAll, takesText } from "../page/dom.js";
import { closeDialogs, onScreen, viewing } from "../page/layout.js";
import { announce, say } from "../page/notices.js";
import { firstInView, placeOf, stopAfter } from "../text/lines.js";
import { commentsOn, pinSpots } from "../text/margin.js";
import { act, undoOffer } from "../threads/answer.js";
import { focusField } from "../threads/navigate.js";
import { offerQuestion } from "./ask.js";
import { cursor, enterText, goTo, pointedAt, setCursor, visit } from "./cursor.js";
import { openOutline } from "./outline.js";

/**
 * Gives the focus to the field of the comment on some place. If there can be none, the
 * reply's field takes it: words are on their way, and must not run as keys.
 * @param {Record<string, unknown>} place
 */
async function write(place) {
  closeDialogs();
  getSelection()?.removeAllRanges();
  setCursor({ head: cursor.head });
  const request = { ...onScreen(), ...place };
  try {
    void saveFields();
    const { key = "", text, undone } = await inTurn(() => postAction({ do: "point", ...request }));
    await show({ comment: key });
    const field = fieldOf(key);
    if (!takesText(field)) throw new Error("These lines take no comment. Write it as a reply.");
    if (undone) field.dataset.undone = JSON.stringify(undone);
    if (text) prefill(field, text);
    edit(field);
  } catch (error) {
    focusField("reply");
    throw error;
  }
}

/** @param {string} key a comment's */
const fieldOf = (key) => find(`.comment textarea[data-anchor="${CSS.escape(key)}"]`);

/** @param {HTMLElement} field */
function edit(field) {
  focusField(field.id); // First, since a diagram's comment comes into sight by having the focus.
  around(field, ".comment")?.scrollIntoView({ block: "nearest" });
}

/** @param {string} anchor a heading's or a node's */
export const commentOnAnchor = (anchor) => write({ anchor });

/** @param {{in: string, snapshot: string, element: number}} at one in a version of a mock-up */
export const commentOnElement = (at) => write({ at });

/** @param {{figure: string, position: import("../mockups/screen.js").Position}} at one in a version of a picture */
export const commentOnPixel = (at) => write({ at });

/** @param {HTMLElement} holder a mock-up's */
export const pickElement = async (holder) => openOutline(holder, await (await mockups()).entriesFor(holder));

/** @param {string} value the name of a mock-up, and the number of one of its elements */
export async function pinOn(value) {
  const [name, element] = value.split(" ");
  const viewer = await mockups();
  viewer.open(name);
  await commentOnElement(viewer.placeOf(Number(element)));
  viewer.revealPin();
}

/** @param {number} number */
export async function openPin(number) {
  const spot = pinSpots().find(({ pin }) => pin.number === number);
  await (await mockups()).goToPin(spot);
  focusField(`${spot?.box}-text`);
}

export async function leaveComment() {
  find(".comment textarea:focus")?.blur(); // Behind a mock-up at full size, the text cannot take the focus.
  byId("reader").focus({ preventScroll: true });
  await saveFields();
  await look({ comment: "" });
}

/**
 * Ends writing a comment. A suggestion of nothing becomes a strike, and a question is offered for sending.
 * @param {HTMLElement} box
 */
export async function confirmComment(box) {
  const field = find("textarea", box);
  const [blank, key] = [takesText(field) && !field.value.trim(), box.dataset.key ?? ""];
  const [strikes, asks] = [blank && box.matches(".suggest"), !blank && box.matches(".ask")];
  await leaveComment();
  if (strikes) await act({ do: "suggest-nothing", key });
  else if (asks) await offerQuestion(key);
}

/** @param {HTMLElement} button one in a file's header */
export const commentOnFile = (button) => write({ at: placeOf(button) });

/**
 * Goes on with the conversation of a sent comment, or replies to a step of the walkthrough.
 * @param {HTMLElement} box
 * @param {"" | "ask"} [kind]
 */
export const replyTo = (box, kind = "") => write({ comment: box.dataset.comment, at: { kind, step: box.dataset.step } });

/**
 * Asks about the comment that a button is in, or about what the cursor is on.
 * @param {HTMLElement} element
 */
export async function askHere(element) {
  const box = around(element, ".comment") ?? around(cursor.head, ".comment");
  const field = box && (box.matches(".ask") || box.dataset.comment) && find("textarea", box);
  if (field) edit(field);
  else if (box?.dataset.comment || box?.dataset.step) await replyTo(box, "ask");
  else await commentOnLines("ask");
}

/** @param {"" | "suggest" | "ask"} kind */
export async function commentOnLines(kind) {
  const at = pointedAt();
  if (at) return write({ at: { ...at, kind } });
  focusField("reply");
  say("There are no lines here to comment on, so this is a reply.");
}

/** Comments on whatever the cursor is on, opens the unsent comment that it is on, or replies to the sent one. */
export async function commentHere() {
  const { head, tail } = cursor;
  if (!head) return;
  const field = head.matches(".comment") && find("textarea", head);
  const anchor = head.dataset.anchor ?? ((!tail || tail === head) && !cursor.phrase ? find(":scope > .anchor", head)?.dataset.anchor : undefined);
  if (field) edit(field);
  else if (head.dataset.comment || head.dataset.step) await replyTo(head);
  else if (anchor) await commentOnAnchor(anchor);
  else if (head.matches(".mockup")) await pickElement(head);
  else await commentOnLines("");
}

/** Puts the cursor in the text. A mock-up has no lines to stand on, so its elements are offered at once. */
export async function startCommenting() {
  if (!(await enterText())) await commentOnLines("");
  else if (!stopAfter(null, 1, (each) => !each.matches(".mockup, .comment"))) await commentHere();
}

/**
 * Stages a comment that needs no words, or takes it off again, and returns its box.
 * @param {Record<string, unknown>} at
 * @param {boolean} clicked whether a reason may follow, where after a key more keys do
 */
async function stageWordless(at, clicked) {
  getSelection()?.removeAllRanges();
  setCursor({ head: cursor.head });
  const field = fieldOf((await act({ do: "strike", at })).key ?? "");
  if (clicked && field) edit(field);
  return around(field, ".comment");
}

/** @param {boolean} clicked */
export async function strike(clicked) {
  const at = pointedAt();
  if (!at) throw new Error("There are no lines here to strike out.");
  (await stageWordless({ ...at, kind: "strike" }, clicked))?.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} element a button, which in a file's header means that file, or for a key the body */
export async function revert(element) {
  const clicked = element !== document.body;
  if (!clicked && cursor.head?.matches(".comment.unsent.revert")) return drop(cursor.head);
  const at = around(element, ".file-head") ? placeOf(element) : pointedAt();
  if (!at) throw new Error("There is no change here to revert.");
  const box = await stageWordless({ ...at, kind: "revert" }, clicked);
  if (!box || clicked) return;
  goTo(box);
  say(withKeys("The revert goes with your next send. Press {comment} to give a reason."), undoOffer());
}

/**
 * Reports whether the mirror has said that of a comment.
 * @param {HTMLElement} box
 * @param {string} kind
 */
const is = (box, kind) => box.matches(`[data-is~=${kind}]`);

const kinds = {
  unsent: { noPin: "No staged pin is open.", noComment: "There is no staged comment here." },
  returned: { noPin: "No pin that has come back from the agent is open.", noComment: "No comment here has come back from the agent." },
};

/**
 * Returns the comment that a button is in. For a key that is the open pin, or the one that the cursor is on or that is on its lines.
 * @param {HTMLElement} element
 * @param {keyof typeof kinds} kind
 */
export function commentMeant(element, kind) {
  const { noPin, noComment } = kinds[kind];
  const { head } = cursor;
  const near = viewing() ? findAll("#pin-boxes > [open]") : !head ? [] : head.matches(".comment") ? [head] : commentsOn(head);
  const box = around(element, ".comment") ?? near.find((each) => is(each, kind) && !is(each, "accepted")) ?? near.find((each) => is(each, kind));
  if (!box) throw new Error(withKeys(viewing() ? `${noPin} Press {next_comment} to go to the next pin.` : `${noComment} Press {next_comment} to go to the next comment.`));
  return box;
}

/** @param {HTMLElement} box */
export async function drop(box) {
  const { key } = box.dataset;
  await leaveComment();
  if (!box.isConnected || box.dataset.key !== key) return; // It was still empty.
  await act({ do: "drop", key });
  say("Discarded the comment.", undoOffer());
}

/** @param {HTMLElement} box */
export async function accept(box) {
  const { comment } = box.dataset;
  const off = is(box, "accepted");
  await act({ do: "accept", comment, off });
  announce(off ? `${comment} is open again.` : `Accepted ${comment}.`);
}

/**
 * @param {HTMLElement} box
 * @param {boolean} clicked as for {@link stageWordless}
 */
export async function repeat(box, clicked) {
  const { comment } = box.dataset;
  await act({ do: "repeat", comment });
  const staged = find(`.comment[data-comment="${comment}"]`);
  const field = clicked && staged && find("textarea", staged);
  if (field) edit(field);
  else if (staged && cursor.head) goTo(staged);
  say(`${comment} goes again with your next send.`, undoOffer());
}

/**
 * Goes to the next comment, and from the last round to the first.
 * @param {number} by 1 or -1
 * @param {string} [among] one kind of them
 */
export async function goByComment(by, among = "") {
  const all = findAll("#reader .comment").filter((box) => !among || is(box, among));
  if (all.length === 0) throw new Error(withKeys("This thread has no comments on its text yet. Press {comment} to make one."));
  const start = cursor.head ?? firstInView();
  const next = start && !cursor.head && all.includes(start) ? start : stopAfter(start ?? null, by, (each) => all.includes(each));
  await visit(next ?? all[by > 0 ? 0 : all.length - 1], "center");
}

/**
 * Returns the name of the person's comment that a key means in the text, if that can be a rule.
 * @param {HTMLElement} element the body, unless a button was pressed
 * @param {boolean} [staged] whether it must be staged as one
 */
export function ruleAtCursor(element, staged = false) {
  const { head } = cursor;
  if (!head || element !== document.body || find("dialog[open]")) return undefined;
  const button = `header [data-key]${staged ? "[aria-pressed=true]" : ""}`;
  return [head, ...commentsOn(head)].map((box) => (box.matches(".comment") ? find(button, box)?.dataset.key : undefined)).find(Boolean);
}
