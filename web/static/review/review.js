// Reading a review: its rounds, its commits and its layout; and starting one, or a question.

import { commentHere } from "../comments/comments.js";
import { cursor, enterText, goTo, setCursor } from "../comments/cursor.js";
import { inTurn, postAction, show } from "../mirror/api.js";
import { decided, keyOf, look, view } from "../mirror/live.js";
import { mockups } from "../mockups/embeds.js";
import { around, byId, find, recall, remember } from "../page/dom.js";
import { closeDialogs, dialog, narrow, onScreen, toggleZen } from "../page/layout.js";
import { act } from "../threads/answer.js";
import { focusField, needSession, openThread } from "../threads/navigate.js";
import { moreHere, toggleFold } from "./files.js";
import { switchPlan } from "./turns.js";
import { visitMarked } from "./walk.js";

const prefersSplit = () => recall("split").includes("on");

/** @param {boolean} split */
export async function setSplit(split) {
  remember("split", split ? "on" : null);
  // Two columns of code need the room that the list and the notes take.
  if (split && byId("reader").clientWidth < 1200) document.body.classList.add("zen");
  await show({ split });
}

export function toggleSplit() {
  if (!find("#reader .files")) throw new Error("This thread has no diff to show side by side.");
  if (narrow()) throw new Error("This window is too narrow for side by side.");
  return setSplit(!view.split);
}

/** Puts the new round in the place of the one that is being read, at its top. If only the files have changed, it takes one first. */
export async function takeRound() {
  if (decided.drifted) await act({ do: "next-round" });
  const inText = Boolean(cursor.head);
  setCursor({});
  await show({ take: view.take + 1, whole: false, lastTurn: false, near: null });
  byId("reader").scrollTop = 0;
  if (inText) await enterText();
}

/** @param {boolean} whole */
export async function showWhole(whole) {
  const inText = Boolean(cursor.head);
  await show({ whole, lastTurn: false });
  if (inText && cursor.head) goTo(cursor.head, "center");
  else if (inText) await enterText();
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

/** @param {import("../mirror/api.js").Request} request one that starts a review, or finds it again */
async function openReview(request) {
  const { go = "" } = await act(request);
  await openThread(go);
  if (decided.newer) await takeRound();
}

/** @param {string | undefined} text what to review */
export const startReview = (text) => openReview({ do: "start-review", text });

/** @param {HTMLElement} element one in a commit's row */
export const openCommit = (element) => openReview({ do: "open-commit", key: around(element, ".commit")?.dataset.hash });

export function startReviews() {
  view.split = prefersSplit() && !narrow();
  addEventListener("resize", () => void (view.split !== (prefersSplit() && !narrow()) && look({ split: !view.split })));
  document.addEventListener("visibilitychange", reportViewed);
}

/** Folds the file, fills the gap, or opens the commit or the thread that the cursor is on, and anywhere else comments. */
export function openOrComment() {
  const { head } = cursor;
  if (head?.matches(".file-head")) return toggleFold(head);
  if (head?.matches(".commit")) return openCommit(head);
  if (head?.matches(".signpost[data-leads-to]")) return visitMarked(head);
  if (head?.matches("summary")) return head.click();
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
