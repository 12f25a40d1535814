// Reading a review: its files, its rounds and its layout; and starting one, or a question.

import { commentHere } from "../comments/comments.js";
import { cursor, enterText, goTo, nextStop, setCursor } from "../comments/cursor.js";
import { inTurn, postAction, show } from "../mirror/api.js";
import { decided, keyOf, look, view } from "../mirror/live.js";
import { mockups } from "../mockups/embeds.js";
import { around, byId, find, findAll, recall, remember } from "../page/dom.js";
import { closeDialogs, dialog, narrow, onScreen, toggleZen } from "../page/layout.js";
import { firstInView, stop } from "../text/lines.js";
import { act } from "../threads/answer.js";
import { focusField, needSession, openThread } from "../threads/navigate.js";
import { switchPlan } from "./turns.js";

/** @param {HTMLElement | null} element */
function fileAround(element) {
  const file = around(element, ".file");
  if (!file) throw new Error("The cursor is in no file of a diff.");
  return file;
}

/**
 * Goes to an element, and has its file drawn first if that is still on the way.
 * @param {HTMLElement | null | undefined} target
 */
export async function reveal(target) {
  closeDialogs();
  if (!target?.isConnected) return;
  if (!target.matches(stop)) return (target.lastElementChild ?? target).scrollIntoView({ block: "center" });
  goTo(target, target.matches(".comment, .canvas *") ? "center" : "start");
  const file = around(target, ".file");
  if (file && find('.block[data-block=""]', file)) await look({ near: file.dataset.lines });
}

/** @param {number} by 1 or -1 */
export async function goByFile(by) {
  const head = nextStop(by, (each) => each.matches(".file-head"));
  if (!head) throw new Error(`There is no file ${by > 0 ? "below" : "above"}.`);
  await reveal(head);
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
  view.near = file.dataset.lines ?? "";
  await change();
  byId("reader").scrollBy({ top: file.getBoundingClientRect().top + file.clientTop - height });
}

/** @param {HTMLElement | null} element */
export function toggleFold(element) {
  const file = fileAround(element);
  return keepingHeader(file, () => show({ folded: { ...view.folded, [file.dataset.lines ?? ""]: !("folded" in file.dataset) } }));
}

/**
 * Marks a file as read, which folds it, or as unread.
 * @param {HTMLElement | null} element
 */
export async function toggleRead(element) {
  const file = fileAround(element);
  const button = find(".read", file);
  if (!button) throw new Error("Only the files of a diff under review can be marked as read.");
  const off = button.ariaPressed === "true";
  delete view.folded[file.dataset.lines ?? ""];
  await keepingHeader(file, () => act({ do: "read", key: button.dataset.mark, off }));
  return !off;
}

/** Marks the cursor's file, and goes on to the next. */
export async function readAndGoOn() {
  if (await toggleRead(cursor.head)) await reveal(nextStop(1, (each) => each.matches(".file-head")));
}

/** @param {...HTMLElement} buttons those of one file's gaps */
export function showMore(...buttons) {
  const near = fileAround(buttons[0]).dataset.lines ?? "";
  const spans = buttons.map(({ dataset }) => ({ first: Number(dataset.first), last: Number(dataset.last) }));
  return show({ near, more: { ...view.more, [near]: [...(view.more[near] ?? []), ...spans] } });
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

const prefersSplit = () => recall("split").includes("on");

/** @param {boolean} split */
export async function setSplit(split) {
  remember("split", split ? "on" : null);
  // Two columns of code need the room that the list and the notes take.
  if (split && byId("reader").clientWidth < 1200) document.body.classList.add("zen");
  await show({ split, near: around(cursor.head ?? firstInView() ?? null, ".file")?.dataset.lines ?? "" });
}

/** Puts the new round in the place of the one that is being read, at its top. If only the files have changed, it takes one first. */
export async function takeRound() {
  if (decided.drifted) await act({ do: "next-round" });
  const inText = Boolean(cursor.head);
  setCursor({});
  await show({ take: view.take + 1, whole: false, lastTurn: false, near: "" });
  byId("reader").scrollTop = 0;
  if (inText) enterText();
}

/** @param {boolean} whole */
export async function showWhole(whole) {
  const inText = Boolean(cursor.head);
  await show({ whole, lastTurn: false });
  if (inText && cursor.head) goTo(cursor.head, "center");
  else if (inText) enterText();
}

export async function switchChanges() {
  if (decided.newer || decided.drifted) return takeRound();
  if (decided.lastTurn) return showWhole(true);
  if (decided.hasChanges) return showWhole(Boolean(decided.since));
  const panel = find("#changes");
  if (!panel) throw new Error("Nothing has changed here since you last looked.");
  panel.setAttribute("open", "");
  panel.scrollIntoView({ block: "start" });
}

let reported = "";

/** Tells the mirror that the review on screen has been seen. In a tab that nobody looks at, it has not. */
export function reportViewed() {
  const [thread, { seen }] = [keyOf(onScreen().thread), onScreen()];
  const article = byId("thread").firstElementChild;
  if (document.hidden || reported === `${thread} ${seen}` || !decided.unviewed || !article?.checkVisibility()) return;
  reported = `${thread} ${seen}`;
  inTurn(() => postAction({ do: "viewed", thread, seen })).catch(() => (reported = "")); // The next update tries again.
}

/** @param {"start" | "ask"} name */
export function openPrompt(name) {
  needSession();
  closeDialogs();
  setCursor({});
  find(".problem", dialog(name))?.replaceChildren();
  dialog(name).showModal();
  focusField(name === "ask" ? "question" : "subject");
}

/** @param {string | undefined} text what to review */
export async function startReview(text) {
  const { go = "" } = await act({ do: "start-review", text });
  await openThread(go);
  if (decided.newer) await takeRound();
}

/** Marks the outline's entry for what is at the top of the window. */
function markContents() {
  const list = find("#round")?.querySelector("nav");
  const text = list?.nextElementSibling;
  if (!list?.checkVisibility() || !text) return;
  const parts = text.matches(".files") ? [...text.children].filter((each) => each.matches(".file")) : findAll("h2, h3, h4, h5, h6", text);
  const top = byId("reader").getBoundingClientRect().top + 120;
  const current = findAll("button", list)[Math.max(0, parts.findLastIndex((part) => part.getBoundingClientRect().top < top))];
  if (!current || current.ariaCurrent) return;
  find("[aria-current]", list)?.removeAttribute("aria-current");
  current.ariaCurrent = "location";
  list.scrollTop = Math.max(Math.min(list.scrollTop, current.offsetTop - 40), current.offsetTop + 80 - list.clientHeight);
}

export function startReviews() {
  view.split = prefersSplit() && !narrow();
  addEventListener("resize", () => void (view.split !== (prefersSplit() && !narrow()) && look({ split: !view.split })));
  document.addEventListener("visibilitychange", reportViewed);
  document.addEventListener("scroll", ({ target }) => target === find("#reader") && markContents(), true);
}

/** Folds the file or fills the gap that the cursor is on, and anywhere else comments. */
export function openOrComment() {
  const { head } = cursor;
  if (head?.matches(".file-head")) return toggleFold(head);
  return head?.matches(".gap") ? moreHere() : commentHere();
}

/** Takes a new round, goes to the plan, the fix or what changed, and otherwise gives the mock-ups or the options the whole window. */
export function compare() {
  if (decided.newer || decided.drifted) return takeRound();
  if (decided.plan || decided.work) return switchPlan();
  if (decided.hasChanges) return showWhole(Boolean(decided.since));
  if (find("#viewer") && !find("#commit")) {
    setCursor({});
    return mockups().then(({ open }) => open());
  }
  const panel = find("#commit") ?? find("#changes");
  if (!panel && !find("#options")) throw new Error("This thread has no options, change or commit to show.");
  if (!panel) toggleZen();
  panel?.setAttribute("open", "");
  (panel ?? byId("options")).scrollIntoView({ block: "start" });
}
