// The cursor in the thread's text, and the range that it spans. Keys and the mouse move the same one.

import { look, view } from "../mirror/live.js";
import { closeViewer } from "../mockups/embeds.js";
import { around, byId, find, unfoldAround } from "../page/dom.js";
import { announce } from "../page/notices.js";
import { between, bookmark, firstInView, linesOf, placeOf, readingArea, scopeOf, stopAfter, undrawn, unit } from "../text/lines.js";
import { drawFileOf } from "../text/near.js";

/**
 * @typedef {object} Cursor
 * @property {HTMLElement | null} head where it stands, or null outside the text
 * @property {HTMLElement | null} tail the other end of its range
 * @property {boolean} ranging whether moving extends the range
 * @property {boolean} offering whether the mouse made it, and so needs buttons
 * @property {{from: number, to: number} | null} lines those of a selection, which may be a part of a paragraph
 * @property {{words: string, before: string} | null} phrase a selection within one unit
 */

/** @type {Cursor} */
const outside = { head: null, tail: null, ranging: false, offering: false, lines: null, phrase: null };

export const cursor = { ...outside };

/** @type {HTMLElement[]} */
let painted = [];

/** @param {Partial<Cursor>} state whatever it leaves out is as outside the text */
export function setCursor(state) {
  Object.assign(cursor, outside, state);
  const { head, tail } = cursor;
  for (const element of painted) delete element.dataset.cursor;
  painted = head && tail ? between(tail, head) : [];
  for (const element of painted) element.dataset.cursor = "range";
  if (head) {
    head.dataset.cursor = cursor.phrase ? "phrase" : "head";
    painted.push(head);
  }
  document.body.classList.toggle("in-text", Boolean(head));
  if (view.pointing !== Boolean(head)) void look({ pointing: (view.pointing = Boolean(head)) });
  placeOffer();
  document.dispatchEvent(new Event("cursor"));
}

/** Keeps the buttons under what the mouse has pointed at. For a finger they are at the bottom, clear of the lines and of the browser's own menu. */
export function placeOffer() {
  const offer = byId("pointing");
  const { head, offering } = cursor;
  offer.hidden = !head || !offering;
  if (!head || !offering) return;
  offer.classList.toggle("on-changes", Boolean(around(head, ".file, [data-earlier]")));
  const area = readingArea();
  if (document.body.classList.contains("touched")) {
    offer.style.left = `${(area.left + area.right - offer.offsetWidth) / 2}px`;
    offer.style.top = `${area.bottom - offer.offsetHeight - 6}px`;
    return;
  }
  const selection = getSelection();
  const selected = selection && !selection.isCollapsed ? [...selection.getRangeAt(0).getClientRects()].findLast(({ width }) => width > 0) : null;
  const boxes = painted.map((element) => element.getBoundingClientRect());
  const bottom = selected?.bottom ?? Math.max(boxes[0].bottom, boxes.at(-2)?.bottom ?? 0, boxes.at(-1)?.bottom ?? 0);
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
  unfoldAround(head);
  setCursor({ head, ...range });
  byId("reader").focus({ preventScroll: true });
  // A header that has stuck to the top is in view already, wherever its file begins.
  const target = head.matches(".file-head") && block === "start" ? (around(head, ".file") ?? head) : head;
  target.scrollIntoView({ block });
  announce(head.textContent.slice(0, 300));
}

/**
 * Goes to a stop whose file may not be drawn yet.
 * @param {HTMLElement} head
 * @param {ScrollLogicalPosition} block
 */
export async function visit(head, block) {
  await drawFileOf(head);
  if (head.isConnected) goTo(head, block);
}

/** Puts the cursor where the person is reading, and reports whether there is any text. */
export async function enterText() {
  let first = firstInView();
  for (; first?.matches(undrawn); first = firstInView()) await drawFileOf(first);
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
 * Returns the nearest stop in a direction that passes a test, and has the files drawn that it must look in.
 * @param {number} by 1 or -1
 * @param {(stop: HTMLElement) => boolean} wanted
 * @param {{from?: HTMLElement | null, mayHave?: (room: HTMLElement) => boolean}} [how] from is null to start at an end
 */
export async function nextStop(by, wanted, { from = cursor.head, mayHave = () => true } = {}) {
  for (;;) {
    const next = stopAfter(from, by, (each) => (each.matches(undrawn) ? mayHave(each) : wanted(each)));
    if (!next?.closest(undrawn)) return next;
    await drawFileOf(next);
  }
}

/**
 * @param {number} by 1 or -1
 * @param {boolean} [extend] whether to start a range if there is none
 */
export async function move(by, extend = false) {
  const { head, tail, ranging } = cursor;
  if (!head) return;
  const { top, bottom } = readingArea();
  const box = head.getBoundingClientRect();
  if (!tail && (box.bottom < top - 40 || box.top > bottom + 40)) return void (await enterText()); // The person has scrolled on.
  if (!(ranging || extend) || !head.matches(unit)) {
    // Its line stands for a staged comment. Else the words for the next line would be added to it.
    const next = await nextStop(by, (each) => !each.matches("[data-is~=by-its-lines]"));
    return next ? goTo(next) : byId("reader").scrollBy({ top: by * 120 });
  }
  const start = tail ?? head;
  // Side by side, a range stays in its column.
  const otherColumn = start.dataset.from ? ".pair > .removed" : ".pair > .added";
  const next = stopAfter(head, by, (each) => each.matches(unit) && !each.matches(otherColumn));
  if (next && scopeOf(next) === scopeOf(start)) goTo(next, "nearest", { tail: start, ranging });
}

export function toggleRange() {
  const { head, ranging } = cursor;
  if (!head?.matches(unit)) throw new Error("A range starts on a line. Move to one with j or k.");
  goTo(head, "nearest", ranging ? {} : { tail: head, ranging: true });
}

/**
 * Returns what the cursor is on: a file, some lines or a phrase. From any other stop, such as a gap, it moves to the nearest lines.
 * @returns {Record<string, unknown> | undefined} that as the mirror takes it
 */
export function pointedAt() {
  const scope = scopeOf(cursor.head);
  if (!scope || !cursor.head) return undefined;
  if (cursor.head.matches(".file-head, .file .strays > *")) return placeOf(scope);
  if (!cursor.head.matches(unit)) {
    const own = (/** @type {HTMLElement} */ each) => each.matches(unit) && scopeOf(each) === scope;
    const by = cursor.head.matches(".comment, .canvas *") ? -1 : 1;
    const near = stopAfter(cursor.head, by, own) ?? stopAfter(cursor.head, -by, own);
    if (!near) return undefined;
    goTo(near);
  }
  const { head, tail, lines, phrase } = cursor;
  const units = between(tail ?? head, head);
  /** @param {boolean} old */
  const spanOf = (old) => {
    const side = units.map((each) => linesOf(each, old)).filter(({ from }) => from > 0);
    return { first: side[0]?.from, last: side.at(-1)?.to };
  };
  return { ...placeOf(scope), new: lines ? { first: lines.from, last: lines.to } : spanOf(false), old: spanOf(true), ...phrase };
}

/**
 * Goes by heading or hunk.
 * @param {number} by 1 or -1
 */
export async function goByPart(by) {
  const heading = "h2, h3, h4, h5, h6";
  /** @param {HTMLElement} row */
  const startsHunk = (row) => {
    const hunk = around(row, ".file .hunk:not(.change *)");
    return hunk !== null && row === (find(`:is(.added, .removed)${unit}`, hunk) ?? find(unit, hunk));
  };
  const mayHave = (/** @type {HTMLElement} */ room) => room.matches(`.file:not([data-folded], [style="--rows:0"]) > *`);
  const next = await nextStop(by, (each) => each.matches(heading) || startsHunk(each), { mayHave });
  if (!next) throw new Error(`There is no heading or change ${by > 0 ? "below" : "above"}.`);
  goTo(next, next.matches(heading) ? "start" : "center");
}

/** @param {number} by 1 for the text's first stop, or -1 for its last */
export async function goToEnd(by) {
  const end = await nextStop(by, () => true, { from: null });
  if (end) goTo(end, "center");
}
