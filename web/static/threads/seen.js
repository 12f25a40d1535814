// Which version of the open thread the person can have seen. An answer is given to that one.

import { keyOf } from "../mirror/live.js";
import { closeViewer } from "../mockups/embeds.js";
import { byId, find, findAll } from "../page/dom.js";
import { viewing } from "../page/layout.js";

/** How long, in milliseconds, a changed question must be on screen before a key can be meant for it. */
const noticing = 1000;

let shown = { thread: "", rev: 0, question: "" };
let earlier = { rev: 0, until: 0 };
/** The thread and revision whose changes have been in the window. */
let changesShown = "";

/** Takes note of the thread as it has just been drawn. */
export function noteDrawn() {
  const article = find("#thread > article");
  const [thread, rev] = [keyOf(article?.dataset.thread ?? ""), article?.dataset.rev ?? "0"];
  const words = findAll("#title, #options h3, #dock .reply > span", byId("thread")).map((each) => each.textContent);
  const question = [...words, ...findAll("#reader :is([id$=-body], .exhibit > *)[data-block]").map(({ dataset }) => dataset.block)].join("\n");
  // A review changes only when the person takes its next round.
  if (thread !== shown.thread || article?.matches("[data-review]")) earlier = { rev: 0, until: 0 };
  else if (Number(rev) !== shown.rev && question !== shown.question) earlier = { rev: seenRev(), until: performance.now() + noticing };
  shown = { thread, rev: Number(rev), question };
  noteScrolled();
}

export const seenRev = () => (performance.now() < earlier.until ? earlier.rev : shown.rev);

export function noteScrolled() {
  const [changes, reader] = [find("#changes[open]"), find("#reader")];
  if (!changes?.checkVisibility() || !reader || viewing()) return;
  const [{ top }, area] = [changes.getBoundingClientRect(), reader.getBoundingClientRect()];
  if (top >= area.top - 40 && top < area.bottom - 40) changesShown = `${shown.thread} ${shown.rev}`;
}

/** Brings what holds the answer into the window, and reports whether it had never been there. */
export function showUnseenChanges() {
  const changes = find("#held") && find("#changes");
  if (!changes || changesShown === `${shown.thread} ${shown.rev}`) return false;
  closeViewer();
  changes.setAttribute("open", "");
  changes.scrollIntoView({ block: "start" });
  noteScrolled();
  return true;
}
