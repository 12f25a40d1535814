// What a draft means: an answer or a question back, and whether it makes or changes a standing decision.

import { saveFields } from "../mirror/fields.js";
import { decided, look, session } from "../mirror/live.js";
import { withKeys } from "../page/bindings.js";
import { find } from "../page/dom.js";
import { closeDialogs, threadAround } from "../page/layout.js";
import { act, writeOnAnswered } from "./answer.js";
import { focusField, needSession } from "./navigate.js";

/** Marks the draft on screen, or takes the mark off. */
export async function toggleStanding() {
  await act({ do: decided.stands ? "one-off" : "stand" });
  focusField("topic");
}

/** A digit moves on, so where the thread on screen has no answer this takes the one just given. */
export async function makeStanding() {
  await saveAndShow();
  if (await flipSwitch("keep-decision")) return;
  closeDialogs();
  if (!find("#stand, #stand-sent")) await writeOnAnswered();
  if (await flipSwitch("keep-decision")) return;
  if (find("#stand")) return toggleStanding();
  if (focusField("sent-topic")) return;
  find("#reader")?.focus();
  throw new Error(withKeys("Answer first. {standing} then makes that answer a standing decision."));
}

/** What was typed a moment ago decides which switches there are. */
const saveAndShow = () => saveFields().then(() => look());

/**
 * Presses a switch of the draft on screen, or else of the send screen, and reports whether there is one.
 * @param {"ask-back" | "keep-decision"} name
 */
async function flipSwitch(name) {
  const button = find(`#consequence [data-do="${name}"]`) ?? find(`#send-dialog[open] [data-do="${name}"]`);
  if (button) await act({ do: name, thread: threadAround(button), off: button.dataset.off === "true" });
  return Boolean(button);
}

/**
 * Switches the words on a teammate's question between answering and asking back.
 * @param {() => unknown} otherwise is for any other thread
 */
export async function askBack(otherwise) {
  if (!decided.teammates) return otherwise();
  await saveAndShow();
  if (await flipSwitch("ask-back")) return;
  closeDialogs();
  return focusField("reply");
}

export async function openDecisions() {
  needSession();
  await saveFields();
  location.assign(`/s/${session}/decisions`);
}
