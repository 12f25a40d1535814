// The send screen: what it lists, keeping some of that back, and sending.

import { saveFields } from "../mirror/fields.js";
import { decided, inbox, keyOf, look, view } from "../mirror/live.js";
import { bindings, withKeys } from "../page/bindings.js";
import { around, findAll, messageOf } from "../page/dom.js";
import { closeDialogs, onScreen } from "../page/layout.js";
import { say } from "../page/notices.js";
import { act, discard, uploads } from "./answer.js";
import { leaveThread, openSend, openThread } from "./navigate.js";
import { chime } from "./sound.js";

/** When the last send was, and its report. */
let sent = { at: -Infinity, said: "" };

/** Opens the screen, unless its key is the second of a pair whose first has sent. */
export async function offerSend() {
  await saveFields();
  await look();
  if ((decided.drafted && !view.question) || performance.now() - sent.at >= bindings.echo) return openSend();
  sent.at = performance.now();
  say(sent.said);
}

/** Ends writing the question, and offers to send it by itself. */
export async function stageQuestion() {
  if (!(await saveFields())) return;
  closeDialogs();
  await look();
  if (decided.asking) await openSend(keyOf("question"));
}

const entries = () => findAll("#sending .entry");

/** @param {HTMLElement} [element] a button of an entry. For a key, the entry is the one with the focus. */
function entryMeant(element) {
  const entry = around(element ?? null, ".entry") ?? around(document.activeElement, ".entry") ?? entries()[0];
  if (!entry) throw new Error("Nothing is staged.");
  if (view.question) throw new Error(withKeys("This is only your question. Press {send} to send it, or {back} to leave it staged."));
  return entry;
}

/** @param {number} by */
export function stepEntry(by) {
  const all = entries();
  all[Math.max(0, Math.min(all.length - 1, all.indexOf(entryMeant()) + by))].focus();
}

/** @param {HTMLElement} element */
export function keepBack(element) {
  const { thread, kept } = entryMeant(element).dataset;
  return act({ do: "keep-back", thread, off: kept !== undefined });
}

/** @param {HTMLElement} element */
export const discardEntry = (element) => discard(entryMeant(element).dataset.thread ?? "");

export const sendListed = () => send({ do: "send", only: view.only || undefined });

/** Sends the question on a line that the screen has by itself. The person stays where they are. */
export async function sendQuestion() {
  if (!(await saveFields())) throw new Error("Nothing was sent, because some of your text could not be saved.");
  const { said = "" } = await act({ do: "send-question", key: view.question });
  reportSent(said);
}

/** @param {string} said */
function reportSent(said) {
  sent = { at: performance.now(), said };
  closeDialogs();
  say(said);
  chime("sent");
}

/** @param {HTMLElement} element */
export const sendOne = (element) => send(decided.goOn ? { do: "go-on" } : { do: "send", only: entryMeant(element).dataset.thread });

/** @param {import("../mirror/api.js").Request} request */
async function send(request) {
  if (uploads.size > 0) say("Sending once the images have arrived…");
  const failures = (await Promise.allSettled(uploads)).flatMap((upload) => (upload.status === "rejected" ? [messageOf(upload.reason)] : []));
  if (failures.length > 0) throw new Error(`Nothing was sent. ${failures.join(" ")}`);
  if (!(await saveFields())) throw new Error("Nothing was sent, because some of your text could not be saved.");
  const { said = "", go } = await act({ ...request, filter: view.filter });
  reportSent(said);
  if (go && go !== keyOf(onScreen().thread)) await openThread(go);
  else if (inbox && !go) await leaveThread();
}
