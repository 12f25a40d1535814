// Moving between threads. Only the person's own keys and clicks come here.

import { show } from "../mirror/api.js";
import { decided, inbox, keyOf, look, pathOf, session, splitKey, view } from "../mirror/live.js";
import { closeViewer } from "../mockups/embeds.js";
import { withKeys } from "../page/bindings.js";
import { byId, find, findAll, takesText } from "../page/dom.js";
import { closeDialogs, closeMenus, dialog, narrow, onScreen, toggleZen } from "../page/layout.js";
import { foldLanes, rowOf, rows } from "./list.js";

/** What a tab forgets when it goes to another thread. */
const afresh = { seen: 0, whole: false, lastTurn: false, comment: "", sending: false, near: null };

/** The state of an entry in the browser's history whose forerunner is the list, which on a phone is a page of its own. */
const fromList = "from the list";

/**
 * @param {string} key a thread's
 * @param {boolean} [returning] whether the browser's history is there already
 */
export async function openThread(key, returning = false) {
  closeDialogs();
  closeViewer();
  const to = splitKey(key);
  const { thread } = to;
  const there = to.session === session && thread === onScreen().thread;
  const entering = narrow() && !document.body.classList.contains("reading");
  const left = onScreen().thread && pathOf(onScreen().thread);
  const goesOn = !returning && !entering && !there && left;
  // An address that names no thread would lead back to whichever is first by then.
  if (goesOn) history.replaceState(history.state, "", left);
  const shown = there || show({ ...to, ...afresh });
  const path = pathOf(inbox ? `${to.session}/${thread}` : thread);
  if (goesOn || (entering && !returning)) history.pushState(entering ? fromList : null, "", path);
  else history.replaceState(history.state, "", path);
  await shown;
  document.body.classList.add("reading");
  if (entering) await look(); // Only now is it seen, which an update reports.
  foldLanes(true);
  const row = rowOf(thread);
  row?.scrollIntoView({ block: "nearest" });
  (row?.checkVisibility() ? row : byId("reader")).focus({ preventScroll: true });
  // A review is read from its top, where the agent's last word is repeated.
  if (decided.atEnd) find("#chat > :last-child")?.scrollIntoView({ block: "nearest" });
}

/** The review that the person has left for a thread that is marked in it, and that thread. Both are "" otherwise. */
export const detour = { from: "", to: "" };

export function endDetour() {
  const { from } = detour;
  Object.assign(detour, { from: "", to: "" });
  return openThread(from);
}

/** Shows what the address names, after Back or Forward. */
export async function followHistory() {
  const [, named, thread] = location.pathname.match(/([^/]+)\/(T\d+)$/) ?? [];
  if (thread) await openThread(inbox ? `${named}/${thread}` : thread, true);
  else document.body.classList.remove("reading");
}

/** Lets the inbox go on from a thread that has been sent, to whatever is left. */
export async function leaveThread() {
  await look({ session: "", thread: "", ...afresh });
  history.replaceState(null, "", pathOf());
  document.body.classList.remove("reading");
}

export function backToList() {
  if (history.state === fromList) return history.back();
  history.pushState(null, "", pathOf());
  document.body.classList.remove("reading");
}

/** @param {number} by rows to move; an infinite number goes to that end */
export async function step(by) {
  const all = rows();
  const at = all.findIndex((row) => row === rowOf(onScreen().thread));
  const next = all[Math.max(0, Math.min(all.length - 1, at + by))];
  if (next?.dataset.thread) await openThread(next.dataset.thread);
}

/** Goes to the thread that follows an answer, or to the send screen once there is none. */
export async function onward() {
  closeViewer();
  if (detour.to === keyOf(onScreen().thread)) await endDetour();
  else if (decided.next) await openThread(decided.next);
  else if (decided.complete) await openSend();
}

/**
 * @param {string} [only] the key of the one draft to list
 * @param {string} [question] the key of the one question in that to list
 */
export async function openSend(only = "", question = "") {
  await show({ sending: true, only, question });
  dialog("send").showModal();
  // Not the Send button: the Enter that staged the last answer must not send by repeating.
  (find("#sending .entry") ?? find("#sending .going"))?.focus();
}

/** @param {string} text */
export async function setFilter(text) {
  const input = /** @type {HTMLInputElement} */ (byId("filter"));
  if (input.value !== text) input.value = text;
  view.filter = text; // Also while the mirror is down, for when it is back.
  await look({ follow: true });
  if (text) byId("lanes").scrollTop = 0;
  else rowOf(view.thread)?.scrollIntoView({ block: "nearest" });
}

/**
 * Shows the part of the page that an element is in, whatever the window's width.
 * @param {HTMLElement} element
 */
export function uncover(element) {
  if (element.closest("dialog")) return;
  closeDialogs();
  if (!element.closest("#viewer, #dock")) closeViewer();
  const inThread = Boolean(element.closest("#thread"));
  if (!inThread) document.body.classList.remove("zen");
  if (!narrow() || inThread === document.body.classList.contains("reading")) return;
  document.body.classList.toggle("reading", inThread);
  if (inThread) history.pushState(fromList, "", pathOf(onScreen().thread));
  else history.replaceState(null, "", pathOf());
}

/**
 * Puts the caret at the end of a field, bringing it on screen first. With no thread, the note stands in for the reply.
 * @param {string} id
 */
export function focusField(id) {
  const field = document.getElementById(id) ?? (id === "reply" ? byId("note") : null);
  if (!takesText(field)) return false;
  uncover(field);
  field.closest("details")?.setAttribute("open", "");
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
  return true;
}

/** Refuses what goes to one project, in an inbox that has no thread open. */
export function needSession() {
  if (inbox && !onScreen().thread) throw new Error(withKeys("That goes to one project, and no thread is open here. Press {sessions} to pick a session."));
}

/** @param {number} pages */
export const scrollPages = (pages) => byId("reader").scrollBy({ top: pages * byId("reader").clientHeight * 0.85 });

/** @param {number} left */
export const scrollWide = (left) => findAll("#reader :is(pre, table)").forEach((wide) => wide.scrollBy({ left }));

export function back() {
  if (find("details.menu[open]")) return closeMenus();
  if (document.body.classList.contains("zen")) return toggleZen();
  return setFilter("");
}
