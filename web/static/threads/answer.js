// What the person can do to threads. The mirror applies the rules; these pass
// the action on, and say what came of it.

import { inTurn, post, postAction } from "../mirror/api.js";
import { saveFields, takeUp } from "../mirror/fields.js";
import { inbox, keyOf, look, splitKey, view } from "../mirror/live.js";
import { leaveEarlierMockups } from "../mockups/embeds.js";
import { byId, find, messageOf, takesText } from "../page/dom.js";
import { closeDialogs, closeMenus, onScreen } from "../page/layout.js";
import { announce, attempt, say } from "../page/notices.js";
import { straySteps } from "../page/typing.js";
import { rowOf, rows } from "./list.js";
import { focusField, leaveThread, needSession, onward, openThread, uncover } from "./navigate.js";
import { seenRev, showUnseenChanges } from "./seen.js";
import { chime } from "./sound.js";

/** The thread that was answered last. */
let answered = "";
/** What the last action did, for its Undo. */
let lastStep = "";
/** @type {Set<Promise<unknown>>} the images on their way, which a send waits for */
const uploads = new Set();

/**
 * Does an action, on the thread on screen unless it names another, and waits until the page shows it.
 * @param {import("../mirror/api.js").Request} action
 */
export async function act(action) {
  const whole = { thread: onScreen().thread, seen: seenRev(), ...action };
  whole.thread = keyOf(whole.thread);
  void saveFields();
  const outcome = await inTurn(() => postAction(whole));
  lastStep = outcome.step ?? "";
  await look();
  return outcome;
}

/** Returns the offer to undo what was just done, whatever is done after it. */
export function undoOffer(step = lastStep) {
  return step ? { label: "Undo", run: () => void attempt(() => undoing({ step })) } : undefined;
}

/**
 * @param {number} n
 * @param {string} noun
 */
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** Goes on from the thread on screen, if it now has an answer. */
async function moveOn() {
  const { thread } = onScreen();
  if (!find("#composer.pending") || find("#held")) return;
  answered = keyOf(thread);
  announce(`Staged on ${thread}.`);
  await onward();
}

/**
 * Does an action that lets a held answer go, once what holds it has been on screen.
 * @param {import("../mirror/api.js").Request} action
 */
export async function actHavingSeen(action) {
  if (leaveEarlierMockups()) throw new Error("That was the earlier version, and this is the present one. Choose again if you mean it.");
  if (showUnseenChanges()) throw new Error("This is what the agent changed. Read it, and then answer again.");
  const { said } = await act(action);
  if (said) say(said);
  else if (find("#held")) say("The thread changed just now, so your answer is held.");
}

/** @param {number} number */
export async function choose(number) {
  const unoffered = find("#accept") && !find(`#dock .reply[data-number="${number}"], #option-${number}`);
  if (unoffered) throw new Error("The agent has finished this. Press r to accept it, or e to reply.");
  await actHavingSeen({ do: "choose", number });
  if (!find("#thread > article[data-multi]")) await moveOn();
}

/** @param {string} status */
export async function toggle(status) {
  await act({ do: "toggle", status });
  if (find("#composer .status-chip") && (find("#accept") || !find("#options .card.selected"))) await moveOn();
}

/** Ends writing a reply. If the thread has changed meanwhile, it shows how, and accepts nothing. */
export async function finishReply() {
  if (!(await saveFields())) return;
  await look();
  showUnseenChanges();
  find("#held button")?.focus();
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
  const { touched = [], failed = "" } = await act({ do: "all", shown, filter: view.filter, ...answer });
  await onward();
  say(`Staged on ${count(touched.length, "thread")}. ${failed}`, undoOffer());
}

export async function undo() {
  await saveFields();
  await undoing({ steps: straySteps() });
}

/** @param {{step?: string, steps?: string[]}} which */
async function undoing(which) {
  const { said = "", touched = [] } = await act({ do: "undo", ...which });
  if (touched.length > 0 && rowOf(touched[0])) await openThread(touched[0]);
  say(said);
}

/** @param {string} key a thread's, or the note's */
export async function discard(key) {
  await act({ do: "discard", thread: key });
  const { thread } = splitKey(key);
  say(thread ? `Discarded the answer to ${thread}.` : "Discarded the note.", undoOffer());
}

/** @param {{decided?: string[], retired?: string[], outdated?: string[]}} outcome */
function decisionNews({ decided = [], retired = [], outdated = [] }) {
  const news = [...decided.map((id) => `Saved as decision ${id}. `), ...retired.map((id) => `${id} is retired. `)];
  if (outdated.length > 0) news.push(`The old answer went to ${count(outdated.length, "teammate")}: D shows how to tell them. `);
  return news.join("");
}

export async function send() {
  if (uploads.size > 0) say("Sending once the images have arrived…");
  const failures = (await Promise.allSettled(uploads)).flatMap((upload) => (upload.status === "rejected" ? [messageOf(upload.reason)] : []));
  if (failures.length > 0) throw new Error(`Nothing was sent. ${failures.join(" ")}`);
  const corrected = find("#composer .corrects") ? onScreen().thread : "";
  if (!(await saveFields())) throw new Error("Nothing was sent, because some of your text could not be saved.");
  const outcome = await act({ do: "send" });
  const { sent = [], held = [], note, failed = "" } = outcome;
  closeDialogs();
  const went = [sent.length > 0 && count(sent.length, "answer"), note && "your note"].filter(Boolean).join(" and ");
  const stayed = held.length > 0 ? `${held.map((key) => splitKey(key).thread).join(", ")} changed, and stayed behind. ${failed}` : failed;
  say(went ? `Sent ${went}. ${decisionNews(outcome)}${stayed}` : stayed || "Told the agent that you have nothing to add.");
  chime("sent");
  const next = held[0] ?? rows().find((row) => "needs" in row.dataset)?.dataset.thread;
  const then = next ?? (corrected && !inbox && find("#asked-again")?.dataset.thread);
  if (then && !rowOf(onScreen().thread)?.hasAttribute("data-needs")) await openThread(then);
  else if (inbox && !next) await leaveThread();
}

/**
 * @param {Iterable<File>} files
 * @param {string} thread or "" for the note
 */
export function attach(files, thread) {
  const upload = attachEach([...files], keyOf(thread)).finally(() => uploads.delete(upload));
  uploads.add(upload);
  return upload;
}

/**
 * @param {File[]} files
 * @param {string} thread
 */
async function attachEach(files, thread) {
  const problems = [];
  for (const file of files) {
    try {
      const { asset } = await post("images", file);
      await act({ do: "attach", thread, image: { asset } });
      announce("Attached the image.");
    } catch (error) {
      problems.push(`${file.name}: ${messageOf(error)}`);
    }
  }
  if (problems.length > 0) throw new Error(problems.join(" "));
}

/**
 * Starts on the option with that number: asks why to eliminate it, or brings it back.
 * @param {number} number
 */
export async function eliminate(number) {
  const { option, status } = optionNumbered(number);
  if (status === "eliminated") await act({ do: "bring-back", option });
  else if (!focusField(`reason-${number}`)) {
    focusField("reply"); // The reason is on its way.
    await act({ do: "eliminate", option }); // For the rule's own refusal.
  }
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

export async function goToTerminal() {
  say((await act({ do: "terminal" })).said ?? "");
}

/** @param {string} thread */
export function pickImages(thread) {
  const picker = /** @type {HTMLInputElement} */ (byId("image-picker"));
  picker.dataset.target = thread;
  picker.click();
}

/** @param {boolean} another whether what follows is a paragraph of its own */
export function writeNote(another) {
  needSession();
  if (find("[data-only-teammates]")) throw new Error("Teammates get only what you send on their questions.");
  focusField("note");
  const note = byId("note");
  if (another && takesText(note) && /\S$/.test(note.value)) takeUp(note, `${note.value}\n\n`);
}

export function addOption() {
  if (focusField("new-label")) return;
  focusField("reply");
  say("This thread takes no more options, so this is a reply.");
}

/** @param {string} question */
export function askForOption(question) {
  if (!find("#options")) throw new Error("This thread has no options.");
  say(`${question} Press its number.`);
}

export function offerAnswerAll() {
  if (byId("bulk").hidden) return say(find("#filter-problem")?.textContent ?? "No thread shown is left to answer.");
  uncover(byId("bulk"));
  byId("bulk").setAttribute("open", "");
}
