// The two pickers, of sessions and of places in a thread: type to narrow, arrows to move, Enter to go.

import { saveFields } from "../mirror/fields.js";
import { inbox, look, session } from "../mirror/live.js";
import { find, findAll } from "../page/dom.js";
import { closeDialogs, dialog, onScreen } from "../page/layout.js";
import { rowOf } from "./list.js";
import { openThread } from "./navigate.js";

/**
 * Reports whether text has the letters of query, in order.
 * @param {string} text
 * @param {string} query
 */
function fuzzy(text, query) {
  let at = 0;
  return [...query].every((letter) => (at = text.indexOf(letter, at) + 1) > 0);
}

/** @param {HTMLElement} palette */
const choicesOf = (palette) => findAll("li:not([hidden])", palette)
  .sort((a, b) => Number(a.style.order) - Number(b.style.order))
  .flatMap((item) => findAll(":scope > *", item));

/**
 * @param {HTMLElement} palette
 * @param {HTMLElement | undefined} choice
 */
function highlight(palette, choice) {
  find("[data-active]", palette)?.removeAttribute("data-active");
  choice?.setAttribute("data-active", "");
  choice?.scrollIntoView({ block: "nearest" });
}

/** Narrows the open picker to what is typed. It is called again after an update has drawn its list. */
export function narrowPalette(active = "") {
  const palette = find("dialog.palette[open]");
  if (!palette) return;
  const query = (palette.querySelector("input")?.value ?? "").toLowerCase().replaceAll(" ", "");
  for (const item of findAll("li", palette)) {
    item.hidden = !fuzzy((find(".name", item) ?? item).textContent.toLowerCase(), query);
    item.style.order = find(".name strong", item)?.textContent.toLowerCase().replaceAll(" ", "") === query ? "-1" : "";
  }
  const choices = choicesOf(palette);
  highlight(palette, choices.find((choice) => active && choice.id === active) ?? choices.find((choice) => query || !choice.ariaCurrent) ?? choices[0]);
}

/** @param {"sessions" | "anchors"} name */
export async function openPalette(name) {
  closeDialogs();
  if (name === "sessions") {
    dialog(name).onclose = () => void (dialog(name).open || look({ all: false }));
    await look({ all: true });
  }
  const palette = dialog(name);
  const input = /** @type {HTMLInputElement} */ (find("input", palette));
  input.value = "";
  input.oninput = () => narrowPalette();
  palette.showModal();
  narrowPalette();
}

/**
 * Does what a binding does in a picker's field.
 * @param {HTMLElement} palette
 * @param {string} name
 */
export function paletteKey(palette, name) {
  const choices = choicesOf(palette);
  const at = choices.findIndex((choice) => "active" in choice.dataset);
  if (name === "confirm") choices[at]?.click();
  else highlight(palette, name === "menu_down" ? choices[(at + 1) % choices.length] : choices.at(at - 1));
}

export async function toggleInbox() {
  await saveFields();
  const from = sessionStorage.getItem("before the inbox") ?? (session ? `/s/${session}` : "/");
  if (!inbox) sessionStorage.setItem("before the inbox", location.pathname);
  location.assign(inbox ? from : "/inbox");
}

/** Goes to the first thread under the inbox's next heading. */
function nextAgent() {
  const firsts = findAll("#lanes .group + li .row");
  const here = rowOf(onScreen().thread);
  const next = firsts.find((row) => here && here.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING) ?? firsts[0];
  if (!next?.dataset.thread) throw new Error("No agent needs you.");
  return openThread(next.dataset.thread);
}

export function nextSession() {
  if (inbox) return nextAgent();
  const all = findAll("#sessions .session").sort((a, b) => a.id.localeCompare(b.id));
  const at = all.findIndex((entry) => entry.ariaCurrent);
  const next = [...all.slice(at + 1), ...all.slice(0, Math.max(at, 0))].find((entry) => "needs" in entry.dataset);
  if (!next) throw new Error("No other session needs you.");
  next.click();
}
