// An agent's own thread: its last turn alone, and the plan that it carries out.

import { cursor, enterText } from "../comments/cursor.js";
import { show } from "../mirror/api.js";
import { decided, keyOf } from "../mirror/live.js";
import { byId } from "../page/dom.js";
import { onScreen } from "../page/layout.js";
import { openThread } from "../threads/navigate.js";

/** The thread that was reached from an agent's own, as its plan. */
let visitedPlan = "";

/** @param {boolean} lastTurn whether to show it alone, or else all the turns */
export async function showLastTurn(lastTurn) {
  if (!decided.hasLastTurn) throw new Error("Only the changes of an agent’s turns have a last turn.");
  const inText = Boolean(cursor.head);
  await show({ lastTurn, whole: true, near: null });
  byId("round").scrollIntoView({ block: "start" });
  if (inText && !cursor.head) await enterText();
}

export const toggleLastTurn = () => showLastTurn(!decided.lastTurn);

/** Goes from an agent's own thread to its plan, or from the plan to that thread. */
export async function switchPlan() {
  visitedPlan = decided.plan ?? "";
  const to = decided.plan ?? decided.work;
  if (to) await openThread(to);
}

/** Reports whether Back leads from the thread on screen to the agent's own. */
export const cameFromWork = () => Boolean(decided.work) && visitedPlan === keyOf(onScreen().thread);
