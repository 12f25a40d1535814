// The two pickers, of sessions and of places in a thread: type to narrow, arrows to move, Enter to go.

import { find, findAll } from "./dom.js";
import { closeDialogs, dialog } from "./navigate.js";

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
const choicesOf = (palette) => findAll("li:not([hidden]) > *", palette);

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
  for (const item of findAll("li", palette)) item.hidden = !fuzzy((find(".name", item) ?? item).textContent.toLowerCase(), query);
  const choices = choicesOf(palette);
  highlight(palette, choices.find((choice) => active && choice.id === active) ?? choices.find((choice) => !choice.ariaCurrent) ?? choices[0]);
}

/** @param {"sessions" | "anchors"} name */
export function openPalette(name) {
  closeDialogs();
  const palette = dialog(name);
  const input = /** @type {HTMLInputElement} */ (find("input", palette));
  input.value = "";
  input.oninput = () => narrowPalette();
  palette.showModal();
  narrowPalette();
}

/**
 * Handles a key in a picker's field, and reports whether it was one of the picker's.
 * @param {HTMLElement} palette
 * @param {string} key
 */
export function paletteKey(palette, key) {
  const choices = choicesOf(palette);
  const at = choices.findIndex((choice) => "active" in choice.dataset);
  if (key === "Enter") choices[at]?.click();
  else if (key === "ArrowDown") highlight(palette, choices[(at + 1) % choices.length]);
  else if (key === "ArrowUp") highlight(palette, choices.at(at - 1));
  else return false;
  return true;
}

export function nextSession() {
  const all = findAll("#sessions .session").sort((a, b) => a.id.localeCompare(b.id));
  const at = all.findIndex((entry) => entry.ariaCurrent);
  const next = [...all.slice(at + 1), ...all.slice(0, Math.max(at, 0))].find((entry) => "needs" in entry.dataset);
  if (!next) throw new Error("No other session needs you.");
  next.click();
}
