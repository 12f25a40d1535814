// Routes key presses. A key's work takes a round trip to the mirror, so keys that
// come meanwhile wait their turn: "1", "e" and a sentence, typed fast, each land where they were meant to.

import { cursor } from "../comments/cursor.js";
import { saveFields } from "../mirror/fields.js";
import { look } from "../mirror/live.js";
import { clicking } from "../page/clicks.js";
import { around, byId, find, takesText } from "../page/dom.js";
import { closeDialogs } from "../page/layout.js";
import { attempt, hush, say } from "../page/notices.js";
import { burstStaged, commandKey, endBurst, hear, isLetter, markFailed, markProse, meant, ranInto } from "../page/typing.js";
import { finishReply, undo } from "../threads/answer.js";
import { setFilter } from "../threads/navigate.js";
import { paletteKey } from "../threads/palette.js";
import { commandFor, commandInDialog } from "./keys.js";
import { submit } from "./pointer.js";

/** @typedef {import("../page/typing.js").Press} Press */

/** @type {Press[]} */
const queue = [];
let working = false;

/** Reports whether an earlier key or click has not yet had its whole effect. */
export const atWork = () => working || clicking.size > 0;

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
  if (form && ranInto(field)) return () => say("This goes at once. Press Enter again if you mean it, or Esc.");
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

function ignoreProse() {
  markProse();
  const text = "Typing is ignored here. Press e to reply, n for a note, or ? for the keys.";
  say(text, burstStaged() ? { label: "Undo what it did", run: () => void attempt(undo) } : undefined);
}

/**
 * Returns what a key does where the focus now is, or nothing to leave it to the browser. It is asked once for each key.
 * @param {Press} press
 * @returns {(() => unknown) | undefined}
 */
function meaningOf(press) {
  const focused = document.activeElement;
  const key = press.command;
  if (press.ctrlKey && !takesText(focused)) return undefined;
  if (hear(press, takesText(focused) ? focused : null)) return swallow;
  if (takesText(focused)) return inField(focused, press);
  // A held digit would answer thread after thread unseen.
  if (press.repeat && !/^([jkJKhlb ]|Arrow.*)$/.test(key)) return swallow;
  const dialog = find("dialog[open]");
  const activates = (key === "Enter" || key === " ") && !cursor.offering && focused?.matches("button, summary, input, a:not(.row), [role=button]");
  const pans = key.startsWith("Arrow") && focused?.matches(".canvas, .canvas *, pre");
  if (activates || pans) return undefined;
  const command = dialog ? commandInDialog(dialog, key) : commandFor(key);
  if (!command) return isLetter(key) ? ignoreProse : undefined;
  const { waits } = command;
  return waits ? async () => ((await meant(waits, press, queue)) ? command.run() : ignoreProse()) : command.run;
}

function swallow() {}

/** @param {() => unknown} command */
function run(command) {
  if (command !== swallow) hush();
  return attempt(async () => {
    try {
      await command();
    } catch (error) {
      markFailed();
      throw error;
    }
  });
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
  await run(command);
  await Promise.all(clicking);
  for (let press = queue.shift(); press; press = queue.shift()) {
    const next = meaningOf(press);
    if (next) await run(next);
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
  const press = { key: event.key, command: commandKey(event), at: event.timeStamp, shiftKey: event.shiftKey, ctrlKey: event.ctrlKey && !altGraph, repeat: event.repeat };
  if (atWork() && !press.ctrlKey) {
    event.preventDefault();
    if (!press.repeat) queue.push(press);
    if (!working) void work(swallow);
    return;
  }
  const command = meaningOf(press);
  if (!command) return;
  event.preventDefault();
  void work(command);
}

export function startKeyboard() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerdown", endBurst);
  byId("review-dialog").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) find("#confirm")?.click();
  });
}
