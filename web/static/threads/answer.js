// What the person can do to threads. The mirror applies the rules; these pass
// the action on, and say what came of it.

import { inTurn, post, postAction, show } from "../mirror/api.js";
import { noteBeside, saveFields, takeUp } from "../mirror/fields.js";
import { decided, keyOf, look, view } from "../mirror/live.js";
import { leaveEarlierMockups } from "../mockups/embeds.js";
import { byId, find, messageOf, takesText } from "../page/dom.js";
import { closeMenus, onScreen } from "../page/layout.js";
import { announce, attempt, say } from "../page/notices.js";
import { burst } from "../page/typing.js";
import { rowOf } from "./list.js";
import { focusField, needSession, onward, openThread, uncover } from "./navigate.js";
import { reportSeen, showUnseen } from "./seen.js";

/** The thread that was answered last. */
let answered = "";
/** What the last action did, for its Undo. */
let lastStep = "";
/** @type {Set<Promise<unknown>>} the images on their way, which a send waits for */
export const uploads = new Set();

/**
 * Does an action, on the thread on screen unless it names another, and waits until the page shows it.
 * @param {import("../mirror/api.js").Request} action
 */
export async function act(action) {
  const whole = { thread: onScreen().thread, rev: onScreen().seen, seen: decided.seen, burst: burst.id, ...action };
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

/** Goes on from the thread on screen, if it now has an answer. */
async function moveOn() {
  const { thread } = onScreen();
  if (!decided.ready) return;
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
  await reportSeen();
  if (decided.held && (await showUnseen())) throw new Error("This is what the agent changed. Read it, and then answer again.");
  const { said } = await act({ seen: action.do === "look" ? decided.seenToKeep : decided.seen, ...action });
  if (said) say(said);
  else if (decided.held) say("The thread changed before you could see it, so this answer will not be sent. Read it, and answer again.");
}

export async function answerTheSame() {
  if (!decided.held) throw new Error("This thread has not changed since you answered.");
  await actHavingSeen({ do: "look" });
}

/** @param {number} number */
export async function choose(number) {
  await actHavingSeen({ do: "choose", number });
  if (!decided.multi) await moveOn();
}

/** @param {string} status */
export async function toggle(status) {
  await reportSeen();
  await act({ do: "toggle", status });
  answered = keyOf(onScreen().thread);
  if (decided.dismissed) await moveOn();
}

/** Ends writing a reply. If the thread has changed meanwhile, it shows how, and accepts nothing. */
export async function finishReply() {
  if (!(await saveFields())) return;
  await look();
  if (decided.held) await showUnseen();
  find("#held button")?.focus();
  await moveOn();
}

export async function writeOnAnswered() {
  if (answered) await openThread(answered);
  focusField("reply");
}

/** @param {{number?: number, status?: string}} answer with neither, each thread's recommendation */
export async function answerAll(answer) {
  if (!view.bulk || !decided.bulk) await show({ bulk: true });
  const shown = decided.bulk;
  closeMenus();
  view.bulk = false;
  const { said = "" } = await act({ do: "all", shown, filter: view.filter, ...answer });
  await onward();
  say(said, undoOffer());
}

export async function undo() {
  await saveFields();
  await undoing({});
}

/** @param {{step?: string}} which */
async function undoing(which) {
  const { said = "", go } = await act({ do: "undo", ...which });
  if (go && rowOf(go)) await openThread(go);
  say(said);
}

/** @param {string} key a thread's, or the note's */
export const discard = (key) => actAndSay({ do: "discard", thread: key });

/**
 * @param {Iterable<File>} files
 * @param {string} thread or "" for the note
 */
export function attach(files, thread) {
  const upload = attachEach([...files], { do: "attach", thread: keyOf(thread), seen: decided.seen, beside: noteBeside(thread) }).finally(() => uploads.delete(upload));
  uploads.add(upload);
  return upload;
}

/**
 * @param {File[]} files
 * @param {import("../mirror/api.js").Request} request
 */
async function attachEach(files, request) {
  const problems = [];
  for (const file of files) {
    try {
      const { asset } = await post("images", file);
      await act({ ...request, image: { asset } });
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

/** @param {import("../mirror/api.js").Request} action */
export async function actAndSay(action) {
  say((await act(action)).said ?? "", undoOffer());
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
  if (decided.onlyTeammates) throw new Error("Teammates get only what you send on their questions.");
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

export async function offerAnswerAll() {
  await show({ bulk: true });
  if (byId("bulk").hidden) {
    void look({ bulk: false });
    return say(find("#filter-problem")?.textContent ?? "No thread shown is left to answer.");
  }
  uncover(byId("bulk"));
  byId("bulk").setAttribute("open", "");
}
