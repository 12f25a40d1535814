// Pointing at lines with a finger: a tap offers the actions, and a tap on another line makes a range.

import { around, byId } from "../page/dom.js";
import { scopeOf, unitAround } from "../text/lines.js";
import { cursor, setCursor } from "./cursor.js";

/** Reports whether the last press was a finger's. The browser then sends a mouse's events too. */
export const byTouch = () => document.body.classList.contains("touched");

/** @param {MouseEvent} event */
function onTap({ target }) {
  if (!byTouch() || !around(target, "#reader") || around(target, "a, button, summary, input, .comment, .drawing, .mockup, .picture, .round-bar, .tree")) return;
  const row = unitAround(target);
  const { head, tail, offering, phrase } = cursor;
  if (!row || (offering && row.dataset.cursor)) return setCursor({});
  const start = offering && !phrase && scopeOf(head) === scopeOf(row) ? (tail ?? head) : row;
  setCursor({ head: row, tail: start, offering: true });
  const covered = row.getBoundingClientRect().bottom + 8 - byId("pointing").getBoundingClientRect().top;
  if (covered > 0) byId("reader").scrollBy({ top: Math.min(covered, byId("pointing").offsetHeight + 16) });
}

export function startTouch() {
  document.addEventListener("pointerdown", ({ pointerType }) => document.body.classList.toggle("touched", pointerType === "touch"), true);
  document.addEventListener("click", onTap);
}
