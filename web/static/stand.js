// Making a thread's answer a standing decision.

import { act, writeOnAnswered } from "./answer.js";
import { find } from "./dom.js";
import { saveFields } from "./fields.js";
import { session } from "./live.js";
import { closeDialogs, focusField } from "./navigate.js";
import { say } from "./notices.js";

/** Marks the draft on screen, or takes the mark off. */
export async function toggleStanding() {
  await act({ do: find("#stand-on") ? "one-off" : "stand" });
  focusField("topic");
}

/** @param {FormDataEntryValue} text the topic, for an answer that has been sent */
export async function standSent(text) {
  const { decided = [] } = await act({ do: "stand", text });
  say(`${decided.join(", ")} now stands.`);
}

/** A digit moves on, so where the thread on screen has no answer this takes the one just given. */
export async function makeStanding() {
  closeDialogs();
  if (!find("#stand, #stand-sent")) await writeOnAnswered();
  if (find("#stand")) return toggleStanding();
  if (focusField("sent-topic")) return;
  find("#reader")?.focus();
  throw new Error("Answer first. S then makes that answer a standing decision.");
}

export async function openDecisions() {
  await saveFields();
  location.assign(`/s/${session}/decisions`);
}
