// What a key means where the focus is: in a field, in a dialog, or on the page.

import { confirmComment } from "../comments/comments.js";
import { cursor } from "../comments/cursor.js";
import { bringBack, saveFields } from "../mirror/fields.js";
import { look } from "../mirror/live.js";
import { placeOf } from "../page/bindings.js";
import { around, byId, find, takesText } from "../page/dom.js";
import { closeDialogs } from "../page/layout.js";
import { attempt } from "../page/notices.js";
import { insert, startTyping } from "../page/typing.js";
import { endSearch, goByMatch } from "../review/search.js";
import { leaveTree, treeKey } from "../review/tree.js";
import { finishReply, undo } from "../threads/answer.js";
import { setFilter } from "../threads/navigate.js";
import { paletteKey } from "../threads/palette.js";
import { stageQuestion } from "../threads/send.js";
import { commandFor, commandInDialog } from "./keys.js";
import { submit } from "./pointer.js";

/** @typedef {import("../page/typing.js").Press} Press */

/** @param {string} key */
function inSearch(key) {
  if (placeOf(key, "back")) return endSearch;
  if (key === "shift+enter") return () => goByMatch(-1);
  return placeOf(key, "confirm") ? () => goByMatch(1) : undefined;
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} key one that types nothing
 * @returns {(() => unknown) | undefined}
 */
function inField(field, key) {
  if (field.id === "seek") return inSearch(key);
  const inMenu = ["confirm", "menu_down", "menu_up"].find((each) => placeOf(key, each));
  if (field.id === "file-filter") return placeOf(key, "back") ? leaveTree : inMenu ? () => treeKey(inMenu) : undefined;
  const palette = around(field, ".palette");
  if (placeOf(key, "back")) {
    return around(field, ".palette, dialog.prompt") ? closeDialogs : () => leave(field, field.id === "filter" ? () => setFilter("") : undefined);
  }
  if (palette) return inMenu ? () => paletteKey(palette, inMenu) : undefined;
  if (key === "ctrl+y" && field.dataset.undone) return () => bringBack(field);
  const multiline = field instanceof HTMLTextAreaElement;
  if (multiline && placeOf(key, "new_line")) return () => insert("\n");
  // A phone's keyboard has no Shift-Enter, so there Enter is a new line.
  if (!placeOf(key, "confirm") || (multiline && matchMedia("(pointer: coarse)").matches)) return undefined;
  const { form } = field;
  const comment = around(field, ".comment");
  if (comment) return () => confirmComment(comment);
  if (form) return () => form.reportValidity() && submit(form);
  return field.id === "question" ? stageQuestion : () => leave(field, field.id === "reply" ? finishReply : undefined);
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

/** @type {import("../page/typing.js").Page["commandFor"]} */
function meaningOf({ name: key, types, repeat }) {
  const focused = document.activeElement;
  if (takesText(focused)) {
    const run = types ? undefined : inField(focused, key);
    return run ? { run } : null;
  }
  // A held digit would answer thread after thread unseen.
  if (repeat && types && !placeOf(key, "down up extend_down extend_up left right page_down page_up")) return { run() {} };
  const dialog = find("dialog[open]");
  const activates = (key === "enter" || key === "space") && !cursor.offering && focused?.matches("button, summary, input, a:not(.row), [role=button]");
  const pans = (key === "up" || key === "down") && focused?.matches(".canvas, .canvas *, pre");
  if (activates || pans) return null;
  return dialog ? (commandInDialog(dialog, key) ?? (key === "space" ? null : undefined)) : commandFor(key);
}

export function startKeyboard() {
  startTyping({ commandFor: meaningOf, undoOffer: () => ({ label: "Undo", run: () => void attempt(undo) }) });
  byId("send-dialog").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) find("#confirm")?.click();
  });
}
