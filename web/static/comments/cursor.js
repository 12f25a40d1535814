// The cursor in the thread's text, and the range that it spans. Keys and the mouse move the same one.

import { look, view } from "../mirror/live.js";
import { closeViewer } from "../mockups/embeds.js";
import { around, byId, find } from "../page/dom.js";
import { announce } from "../page/notices.js";
import { between, bookmark, firstInView, linesOf, readingArea, scopeOf, stopAfter, unit } from "../text/lines.js";

/**
 * @typedef {object} Cursor
 * @property {HTMLElement | null} head where it stands, or null outside the text
 * @property {HTMLElement | null} tail the other end of its range
 * @property {boolean} ranging whether moving extends the range
 * @property {boolean} offering whether the mouse made it, and so needs buttons
 * @property {{from: number, to: number} | null} lines those of a selection, which may be a part of a paragraph
 */

/** @type {Cursor} */
const outside = { head: null, tail: null, ranging: false, offering: false, lines: null };

export const cursor = { ...outside };

/** @type {HTMLElement[]} */
let painted = [];

/** @param {Partial<Cursor>} state whatever it leaves out is as outside the text */
export function setCursor(state) {
  Object.assign(cursor, outside, state);
  const { head, tail } = cursor;
  for (const element of painted) delete element.dataset.cursor;
  painted = head && tail ? between(tail, head).units : [];
  for (const element of painted) element.dataset.cursor = "range";
  if (head) {
    head.dataset.cursor = "head";
    painted.push(head);
  }
  document.body.classList.toggle("in-text", Boolean(head));
  if (view.pointing !== Boolean(head)) void look({ pointing: (view.pointing = Boolean(head)) });
  placeOffer();
}

/** Keeps the three buttons under what the mouse has pointed at. */
export function placeOffer() {
  const offer = byId("pointing");
  const { head, offering } = cursor;
  offer.hidden = !head || !offering;
  if (!head || !offering) return;
  const selection = getSelection();
  const selected = selection && !selection.isCollapsed ? [...selection.getRangeAt(0).getClientRects()].findLast(({ width }) => width > 0) : null;
  const boxes = painted.map((element) => element.getBoundingClientRect());
  const bottom = selected?.bottom ?? Math.max(boxes[0].bottom, boxes.at(-2)?.bottom ?? 0, boxes.at(-1)?.bottom ?? 0);
  const area = readingArea();
  const left = selected ? selected.right - offer.offsetWidth / 2 : head.getBoundingClientRect().left + 24;
  offer.style.left = `${Math.max(area.left + 6, Math.min(left, area.right - offer.offsetWidth - 6))}px`;
  offer.style.top = `${Math.max(area.top + 6, Math.min(bottom + 6, area.bottom - offer.offsetHeight - 6))}px`;
}

/**
 * Runs change, which may draw the text anew, and leaves the cursor on the same words.
 * @param {() => void} change
 */
export function keepingCursor(change) {
  const { head, tail } = cursor;
  const article = around(head, "article");
  const [findHead, findTail] = [head, tail].map((end) => end && bookmark(end));
  change();
  if (!head) return;
  const now = (article?.isConnected && findHead?.()) || null;
  const other = findTail?.() ?? null;
  const spans = now?.matches(unit) && other?.matches(unit) && scopeOf(now) === scopeOf(other);
  setCursor(now === head && other === tail ? { ...cursor } : { head: now, tail: spans ? other : null, ranging: cursor.ranging && Boolean(spans) });
}

/**
 * Puts the cursor on a stop, and brings that into view.
 * @param {HTMLElement} head
 * @param {ScrollLogicalPosition} [block]
 * @param {Partial<Cursor>} [range]
 */
export function goTo(head, block = "nearest", range = {}) {
  closeViewer();
  getSelection()?.removeAllRanges();
  for (let panel = head.closest("details"); panel; panel = panel.parentElement?.closest("details") ?? null) panel.open = true;
  setCursor({ head, ...range });
  byId("reader").focus({ preventScroll: true });
  // A header that has stuck to the top is in view already, wherever its file begins.
  const target = head.matches(".file-head") && block === "start" ? (head.parentElement ?? head) : head;
  target.scrollIntoView({ block });
  announce(head.textContent.slice(0, 300));
}

/** Puts the cursor where the person is reading, and reports whether there is any text. */
export function enterText() {
  const first = firstInView();
  if (first) goTo(first);
  return Boolean(first);
}

/** Ends the range or, with none, leaves the text. */
export function stepOut() {
  const { head, tail, offering } = cursor;
  getSelection()?.removeAllRanges();
  setCursor(tail && !offering ? { head } : {});
}

/**
 * Returns the nearest stop in a direction that passes a test.
 * @param {number} by 1 or -1
 * @param {(stop: HTMLElement) => boolean} wanted
 */
export const nextStop = (by, wanted) => stopAfter(cursor.head, by, wanted);

/**
 * @param {number} by 1 or -1
 * @param {boolean} [extend] whether to start a range if there is none
 */
export function move(by, extend = false) {
  const { head, tail, ranging } = cursor;
  if (!head) return;
  const { top, bottom } = readingArea();
  const box = head.getBoundingClientRect();
  if (!tail && (box.bottom < top - 40 || box.top > bottom + 40)) return void enterText(); // The person has scrolled on.
  if (!(ranging || extend) || !head.matches(unit)) {
    // Its line stands for a staged comment. Else the words for the next line would be added to it.
    const next = nextStop(by, (each) => !each.matches(".comment.unsent:not(.gone)"));
    return next ? goTo(next) : byId("reader").scrollBy({ top: by * 120 });
  }
  const start = tail ?? head;
  // Side by side, a range stays in its column.
  const otherColumn = start.dataset.from ? ".pair > .removed" : ".pair > .added";
  const next = nextStop(by, (each) => each.matches(unit) && !each.matches(otherColumn));
  if (next && scopeOf(next) === scopeOf(start)) goTo(next, "nearest", { tail: start, ranging });
}

export function toggleRange() {
  const { head, ranging } = cursor;
  if (!head?.matches(unit)) throw new Error("A range starts on a line. Move to one with j or k.");
  goTo(head, "nearest", ranging ? {} : { tail: head, ranging: true });
}

/**
 * Returns the lines under the cursor. From a stop that is none, such as a file's header, it moves to the nearest that are.
 * @returns {Record<string, unknown> | undefined} them as the mirror takes them
 */
export function pointedAt() {
  const scope = scopeOf(cursor.head);
  if (!scope || !cursor.head) return undefined;
  if (!cursor.head.matches(unit)) {
    const own = (/** @type {HTMLElement} */ each) => each.matches(unit) && scopeOf(each) === scope;
    const by = cursor.head.matches(".comment, .canvas *") ? -1 : 1;
    const near = nextStop(by, own) ?? nextStop(-by, own);
    if (!near) return undefined;
    goTo(near);
  }
  const { old, units } = between(cursor.tail ?? cursor.head, cursor.head);
  const { in: name, snapshot } = around(scope, "[data-in]")?.dataset ?? {};
  const lines = cursor.lines ?? { from: linesOf(units[0], old).from, to: linesOf(units[units.length - 1], old).to };
  const { path = "", earlier, oldPath } = scope.dataset;
  return old && earlier ? { in: name, snapshot: earlier, path: oldPath, ...lines } : { in: name, snapshot, path, old, ...lines };
}

/**
 * Goes by heading or hunk.
 * @param {number} by 1 or -1
 */
export function goByPart(by) {
  const heading = "h2, h3, h4, h5, h6";
  /** @param {HTMLElement} row */
  const startsHunk = (row) => {
    const hunk = around(row, ".file .hunk:not(.change *)");
    return hunk !== null && row === (find(`:is(.added, .removed)${unit}`, hunk) ?? find(unit, hunk));
  };
  const next = nextStop(by, (each) => each.matches(heading) || startsHunk(each));
  if (!next) throw new Error(`There is no heading or change ${by > 0 ? "below" : "above"}.`);
  goTo(next, next.matches(heading) ? "start" : "center");
}

/** @param {number} by 1 for the text's first stop, or -1 for its last */
export function goToEnd(by) {
  const end = stopAfter(null, by);
  if (end) goTo(end, "center");
}
