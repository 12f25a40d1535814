// What a draft means: an answer or a question back, and whether it makes or changes a standing decision.

import { saveFields } from "../mirror/fields.js";
import { decided, look, session } from "../mirror/live.js";
import { around, find } from "../page/dom.js";
import { closeDialogs, onScreen, threadAround } from "../page/layout.js";
import { act, writeOnAnswered } from "./answer.js";
import { focusField, needSession, openThread } from "./navigate.js";

/** What was typed a moment ago decides what the draft is. */
const saveAndShow = () => saveFields().then(() => look());

/**
 * Returns the thread that a button is in. For a key on the send screen that is the entry with the focus.
 * @param {HTMLElement} element
 */
const threadMeant = (element) => threadAround(around(document.activeElement, "#sending .entry") ?? element);

/**
 * Stages a decision, or a rule, and gives the focus to its text. A digit moves on, so where the thread on screen has no answer this takes the one just given.
 * @param {HTMLElement} element
 * @param {string} [comment] the name of the one that is to be a rule
 */
export async function makeStanding(element, comment) {
  await saveAndShow();
  if (find("#send-dialog[open]")) await openThread(threadMeant(element));
  else if (!comment && !decided.ready && !find("#stand, #stand-sent, #consequence .consequence")) await writeOnAnswered();
  closeDialogs();
  find("#reader")?.focus({ preventScroll: true }); // If it is refused, no field must be left with the focus.
  focusField((await act({ do: "stand", thread: onScreen().thread, key: comment })).key ?? "");
}

/**
 * @param {HTMLElement} element
 * @param {string} [comment] as for {@link makeStanding}
 */
export async function oneOff(element, comment) {
  await saveAndShow();
  await act({ do: "one-off", thread: threadMeant(element), key: comment });
}

/**
 * Goes to the next of the things that words on a teammate's question can be.
 * @param {() => unknown} otherwise is for any other thread
 */
export async function askBack(otherwise) {
  if (!decided.teammates) return otherwise();
  await saveAndShow();
  const button = find("#consequence [data-do=ask-back]") ?? find("#send-dialog[open] [data-do=ask-back]");
  if (button) return act({ do: "ask-back", thread: threadAround(button) });
  closeDialogs();
  return focusField("reply");
}

export async function openDecisions() {
  needSession();
  await saveFields();
  location.assign(`/s/${session}/decisions`);
}
