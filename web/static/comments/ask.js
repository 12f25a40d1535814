// A question on a line: it leaves without the rest of the review, and is answered there.

import { decided, keyOf } from "../mirror/live.js";
import { onScreen } from "../page/layout.js";
import { announce, attempt, say } from "../page/notices.js";
import { inView, undrawn } from "../text/lines.js";
import { openSend } from "../threads/navigate.js";
import { visit } from "./cursor.js";

/** @param {string} key that of a question which has just been written */
export async function offerQuestion(key) {
  if (decided.answersBeside) await openSend(keyOf(onScreen().thread), key);
  else say("Nothing can be asked here by itself, so your question goes with your answer.");
}

/** @param {HTMLElement[]} boxes those of the questions that the agent has just answered */
export function tellOfAnswers(boxes) {
  if (boxes.length === 0) return;
  const said = `The agent answered ${boxes.map(({ dataset }) => dataset.comment).join(", ")}.`;
  const hidden = boxes.find((box) => box.closest(undrawn) || !inView(box));
  if (hidden) say(said, { label: "Show it", run: () => void attempt(() => visit(hidden, "center")) });
  else announce(said);
}
