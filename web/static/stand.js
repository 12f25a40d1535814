// What a draft means: an answer or a question back, and whether it makes or changes a standing decision.

import { act, writeOnAnswered } from "./answer.js";
import { around, find } from "./dom.js";
import { saveFields } from "./fields.js";
import { look, session } from "./live.js";
import { closeDialogs, focusField } from "./navigate.js";
import { say } from "./notices.js";
import { needSession } from "./review.js";

/** Marks the draft on screen, or takes the mark off. */
export async function toggleStanding() {
  await act({ do: find("#stand-on") ? "one-off" : "stand" });
  focusField("topic");
}

/** @param {FormDataEntryValue} text the topic, for an answer that has been sent */
export async function standSent(text) {
  const { decided = [] } = await act({ do: "stand", text });
  say(`${decided.join(", ")} is now a standing decision.`);
}

/** A digit moves on, so where the thread on screen has no answer this takes the one just given. */
export async function makeStanding() {
  const following = () => switchShown('[data-as$="-decision"]');
  await saveAndShow();
  if (following()) return intend(following());
  closeDialogs();
  if (!find("#stand, #stand-sent")) await writeOnAnswered();
  if (following()) return intend(following());
  if (find("#stand")) return toggleStanding();
  if (focusField("sent-topic")) return;
  find("#reader")?.focus();
  throw new Error("Answer first. S then makes that answer a standing decision.");
}

/** What was typed a moment ago decides which switches there are. */
const saveAndShow = () => saveFields().then(() => look());

/**
 * Finds one of the switches of the draft on screen, or else of the open review.
 * @param {string} selector
 */
const switchShown = (selector) => find(`#consequence :is(${selector})`) ?? find(`#review-dialog[open] :is(${selector})`);

/** @param {HTMLElement | null} button a switch, which names in data-as what its draft is to do */
export function intend(button) {
  return act({ do: button?.dataset.as, thread: around(button, "[data-thread]")?.dataset.thread });
}

/**
 * Switches the words on a teammate's question between answering and asking back.
 * @param {() => unknown} otherwise is for any other thread
 */
export async function askBack(otherwise) {
  if (!find("#askers, [data-only-teammates]")) return otherwise();
  await saveAndShow();
  const button = switchShown('[data-as="ask-back"], [data-as="answer"]');
  if (button) return intend(button);
  closeDialogs();
  return focusField("reply");
}

export async function openDecisions() {
  needSession();
  await saveFields();
  location.assign(`/s/${session}/decisions`);
}
