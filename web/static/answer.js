// What the person can do to threads. The mirror applies the rules; these pass
// the action on, and say what came of it.

import { inTurn, post, postAction } from "./api.js";
import { find, messageOf } from "./dom.js";
import { saveFields } from "./fields.js";
import { rowOf, rows } from "./list.js";
import { look } from "./live.js";
import { closeDialogs, closeMenus, focusField, onScreen, onward, openThread } from "./navigate.js";
import { announce, say } from "./notices.js";
import { chime } from "./sound.js";

/** The thread that was answered last. */
let answered = "";

/**
 * Does an action, on the thread on screen unless it names another, and waits until the page shows it.
 * @param {Record<string, unknown>} action
 */
export async function act(action) {
  const whole = { ...onScreen(), ...action };
  void saveFields();
  const outcome = await inTurn(() => postAction(whole));
  await look();
  return outcome;
}

/**
 * Runs something that the person asked for, and tells them if it fails.
 * @param {() => unknown} task
 */
export async function attempt(task) {
  try {
    await task();
  } catch (error) {
    say(messageOf(error).replaceAll("`", ""));
  }
}

export const undoOffer = { label: "Undo", run: () => void attempt(undo) };

/**
 * @param {number} n
 * @param {string} noun
 */
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** Goes on from the thread on screen, if it now has an answer. */
async function moveOn() {
  const { thread } = onScreen();
  if (!find("#composer.pending")) return;
  answered = thread;
  announce(`Staged on ${thread}.`);
  await onward();
}

/** @param {number} number */
export async function choose(number) {
  await act({ do: "choose", number });
  if (!find("#thread > article[data-multi]")) await moveOn();
}

/** @param {string} status */
export async function toggle(status) {
  await act({ do: "toggle", status });
  if (find("#composer .status-chip") && !find("#options .card.selected")) await moveOn();
}

/** Ends writing a reply. Pressing Enter under a changed thread is looking at it again. */
export async function finishReply() {
  if (!(await saveFields())) return;
  if (find("#dock .flag")) await act({ do: "look" });
  else await look();
  await moveOn();
}

export async function writeOnAnswered() {
  if (answered) await openThread(answered);
  focusField("reply");
}

/** @param {{number?: number, status?: string}} answer with neither, each thread's recommendation */
export async function answerAll(answer) {
  closeMenus();
  const shown = Object.fromEntries(rows().map(({ dataset }) => [dataset.thread, Number(dataset.rev)]));
  const { touched = [] } = await act({ do: "all", shown, ...answer });
  await onward();
  say(`Staged on ${count(touched.length, "thread")}.`, undoOffer);
}

export async function undo() {
  const { said = "", touched = [] } = await act({ do: "undo" });
  say(said);
  if (touched.length > 0 && rowOf(touched[0])) await openThread(touched[0]);
}

/** @param {string} thread or "" for the note */
export async function discard(thread) {
  await act({ do: "discard", thread });
  say(thread ? `Discarded the answer to ${thread}.` : "Discarded the note.", undoOffer);
}

/** @param {{decided?: string[], retired?: string[], outdated?: string[]}} outcome */
function decisionNews({ decided = [], retired = [], outdated = [] }) {
  const news = [...decided.map((id) => `${id} now stands. `), ...retired.map((id) => `${id} is retired. `)];
  if (outdated.length > 0) news.push(`The old answer went to ${count(outdated.length, "teammate")}: D shows how to tell them. `);
  return news.join("");
}

export async function send() {
  if (!(await saveFields())) throw new Error("Nothing was sent, because some of your text could not be saved.");
  const outcome = await act({ do: "send" });
  const { sent = [], held = [], note } = outcome;
  closeDialogs();
  const went = [sent.length > 0 && count(sent.length, "answer"), note && "your note"].filter(Boolean).join(" and ");
  const stayed = held.length > 0 ? `${held.join(", ")} changed, and stayed behind.` : "";
  say(went ? `Sent ${went}. ${decisionNews(outcome)}${stayed}` : stayed || "Told the agent that you have nothing to add.");
  chime("sent");
  const next = held[0] ?? rows().find((row) => "needs" in row.dataset)?.dataset.thread;
  if (next && !rowOf(onScreen().thread)?.hasAttribute("data-needs")) await openThread(next);
}

/**
 * @param {Iterable<File>} files
 * @param {string} thread or "" for the note
 */
export async function attach(files, thread) {
  for (const file of [...files]) {
    const { asset } = await post("images", file);
    await act({ do: "attach", thread, image: { asset } });
    announce("Attached the image.");
  }
}

/**
 * Starts on the option with that number: asks why to eliminate it, or brings it back.
 * @param {number} number
 */
export async function eliminate(number) {
  const { option, status } = optionNumbered(number);
  if (status === "eliminated") await act({ do: "bring-back", option });
  else if (!focusField(`reason-${number}`)) await act({ do: "eliminate", option }); // For the rule's own refusal.
}

/** @param {number} number */
export async function recommend(number) {
  await act({ do: "recommend", option: optionNumbered(number).option });
  announce(`Recommended option ${number}.`);
}

/** @param {number} number */
function optionNumbered(number) {
  const card = document.getElementById(`option-${number}`);
  if (!card) throw new Error(`This thread has no option ${number}.`);
  return card.dataset;
}
