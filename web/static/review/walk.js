// The agent's way through a review: its steps, and the other threads that are marked in the diff.

import { cursor, goTo, visit } from "../comments/cursor.js";
import { keyOf } from "../mirror/live.js";
import { withKeys } from "../page/bindings.js";
import { around, find, findAll } from "../page/dom.js";
import { onScreen } from "../page/layout.js";
import { say } from "../page/notices.js";
import { firstInView, inView, stopAfter } from "../text/lines.js";
import { commentsOn } from "../text/margin.js";
import { detour, endDetour, openThread } from "../threads/navigate.js";
import { headOf } from "./files.js";

const here = () => keyOf(onScreen().thread);

/** The step that the person has got to, and in which thread. */
const walk = { thread: "", step: 0 };

/**
 * Goes on from the step that a button is in, or that the person was last at. After the last come the files that no step mentions.
 * @param {number} by 1 or -1
 * @param {HTMLElement} element
 */
export async function goByStep(by, element) {
  const steps = findAll("#reader .signpost[data-step]").length;
  if (steps === 0) throw new Error("The agent has given no walkthrough here.");
  if (walk.thread !== here()) Object.assign(walk, { thread: here(), step: 0 });
  const at = around(element, "[data-step]") ?? (walk.step > 0 ? around(cursor.head, "[data-step]") : null);
  walk.step = Math.min(Math.max(1, Number(at?.dataset.n ?? walk.step) + by), steps + 1);
  const step = find(`#reader .signpost[data-n="${walk.step}"]`);
  const rest = find("#round .unmentioned ~ .file");
  if (step) {
    const file = around(step, ".file");
    if (file) await headOf(file, true);
    await visit(step, "start");
  } else if (rest) {
    goTo(await headOf(rest), "start");
    say("That was the last step. No step mentions the files from here on.");
  } else say("That was the last step.");
}

/** Returns the mark at the cursor, or else one in the window, or else the next. */
function markMeant() {
  const { head } = cursor;
  const marks = findAll("#reader .signpost[data-leads-to]");
  const near = head ? [head, ...commentsOn(head)] : [];
  return near.find((each) => marks.includes(each)) ?? marks.find(inView) ?? stopAfter(head ?? firstInView() ?? null, 1, (each) => marks.includes(each)) ?? marks[0];
}

/** @param {HTMLElement | undefined} element one in a thread's mark */
export async function visitMarked(element) {
  const thread = around(element ?? null, ".signpost")?.dataset.leadsTo;
  if (!thread) throw new Error("No other thread is marked in this diff.");
  Object.assign(detour, { from: here(), to: keyOf(thread) });
  await openThread(detour.to);
  say(withKeys("Press {marked_thread} to go back to the diff."));
}

/** Is the one key for both ways. The way back stays open while the person looks at further threads. */
export const toMarkedAndBack = () => (detour.from && detour.from !== here() ? endDetour() : visitMarked(markMeant()));
