// Routes key presses. A key's work takes a round trip to the mirror, so keys that
// come meanwhile wait their turn: "1", "e" and a sentence, typed fast, each land where they were meant to.

import { attempt, finishReply, send, undo } from "./answer.js";
import { cursor } from "./cursor.js";
import { around, byId, find, takesText } from "./dom.js";
import { saveFields } from "./fields.js";
import { commandFor } from "./keys.js";
import { look } from "./live.js";
import { closeDialogs, setFilter } from "./navigate.js";
import { hush } from "./notices.js";
import { paletteKey } from "./palette.js";
import { clicking, submit } from "./pointer.js";
import { askBack, makeStanding } from "./stand.js";

/** @typedef {{key: string, shiftKey: boolean, ctrlKey: boolean, repeat: boolean}} Press */

/** @type {Press[]} */
const queue = [];
let working = false;

/** @param {string} text */
const insert = (text) => document.execCommand("insertText", false, text); // The one way that the field's own undo knows of.

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Press} press
 * @returns {(() => unknown) | undefined}
 */
function inField(field, { key, shiftKey, ctrlKey }) {
  const palette = around(field, ".palette");
  if (palette) {
    if (key === "Escape") return closeDialogs;
    return ["Enter", "ArrowDown", "ArrowUp"].includes(key) ? () => paletteKey(palette, key) : undefined;
  }
  if (key === "Escape" && around(field, "dialog.prompt")) return closeDialogs;
  if (key === "Escape") return () => leave(field, field.id === "filter" ? () => setFilter("") : undefined);
  const multiline = field instanceof HTMLTextAreaElement;
  if (multiline && ctrlKey && key === "j") return () => insert("\n");
  // A phone's keyboard has no Shift-Enter, so there Enter is a new line.
  if (key !== "Enter" || (multiline && (shiftKey || matchMedia("(pointer: coarse)").matches))) return undefined;
  const { form } = field;
  if (form) return () => form.reportValidity() && submit(form);
  return () => leave(field, field.id === "reply" ? finishReply : undefined);
}

/**
 * Leaves a field, keeping its text.
 * @param {HTMLElement} field
 * @param {() => Promise<unknown>} [then]
 */
async function leave(field, then = () => saveFields().then(() => look({ comment: "" }))) {
  field.closest("details:not(.section, .panel)")?.removeAttribute("open");
  field.blur();
  find("#reader")?.focus({ preventScroll: true });
  await then();
}

/**
 * Returns what a key does where the focus now is, or nothing to leave it to the browser.
 * @param {Press} press
 * @returns {(() => unknown) | undefined}
 */
function meaningOf(press) {
  const focused = document.activeElement;
  const { key } = press;
  if (takesText(focused)) return inField(focused, press);
  if (press.ctrlKey) return undefined;
  const dialog = find("dialog[open]");
  if (dialog && (key === "Escape" || key === "q")) return closeDialogs;
  if (dialog?.id === "review-dialog" && !press.repeat) return { s: send, u: undo, S: makeStanding, Q: () => askBack(() => {}) }[key];
  if (dialog) return undefined;
  const activates = (key === "Enter" || key === " ") && !cursor.offering && focused?.matches("button, summary, input, a:not(.row), [role=button]");
  const pans = key.startsWith("Arrow") && focused?.matches(".canvas, .canvas *, pre");
  // A held digit would answer thread after thread unseen.
  const held = press.repeat && !/^([jkJKhlb ]|Arrow.*)$/.test(key);
  return activates || pans || held ? undefined : commandFor(key);
}

/**
 * Does what the browser would have done with a key that had to wait.
 * @param {Press} press
 */
function typeLate({ key }) {
  if (!takesText(document.activeElement)) return;
  if (key === "Backspace") document.execCommand("delete");
  else insert(key === "Enter" ? "\n" : key);
}

/** @param {() => unknown} command */
async function work(command) {
  working = true;
  hush();
  await attempt(command);
  await Promise.all(clicking);
  for (let press = queue.shift(); press; press = queue.shift()) {
    const next = meaningOf(press);
    if (next) await attempt(next);
    else if (!press.key.startsWith("Arrow")) typeLate(press);
    await Promise.all(clicking);
  }
  working = false;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  // Safari ends a composition before its Enter arrives, and marks that only with this code.
  if (event.isComposing || event.keyCode === 229 || event.metaKey) return;
  const altGraph = event.getModifierState("AltGraph");
  const character = [...event.key].length === 1;
  if ((event.altKey && !altGraph && /^[a-z0-9]$|^Arrow/.test(event.key)) || (!character && !/^(Enter|Escape|Backspace|Arrow(Up|Down))$/.test(event.key))) return;
  const press = { key: event.key, shiftKey: event.shiftKey, ctrlKey: event.ctrlKey && !altGraph, repeat: event.repeat };
  if ((working || clicking.size > 0) && !press.ctrlKey) {
    event.preventDefault();
    if (!press.repeat) queue.push(press);
    if (!working) void work(() => {});
    return;
  }
  const command = meaningOf(press);
  if (!command) return;
  event.preventDefault();
  void work(command);
}

export function startKeyboard() {
  document.addEventListener("keydown", onKey);
  byId("review-dialog").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) find("#confirm")?.click();
  });
}
