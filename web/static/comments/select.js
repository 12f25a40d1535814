// Pointing at lines with the mouse: selecting text, and clicking or dragging in the gutter.

import { around, find, findAll } from "../page/dom.js";
import { atHeight, readingArea, scopeOf, unit, unitAround } from "../text/lines.js";
import { phraseIn } from "../text/words.js";
import { cursor, placeOffer, setCursor } from "./cursor.js";
import { byTouch } from "./touch.js";

/** @type {{start: HTMLElement, x: number, y: number} | null} a drag in the gutter, and where the pointer is */
let drag = null;
let pressed = false;
/** Whether the cursor is that of a selection, and so ends with it. */
let selected = false;
/** @type {HTMLElement | null} */
let hovered = null;

/**
 * Returns the unit of a text or a file that is level with a point.
 * @param {HTMLElement} scope
 * @param {number} x
 * @param {number} y
 */
function unitLevelWith(scope, x, y) {
  const under = unitAround(document.elementFromPoint(x, y));
  if (under && scopeOf(under) === scope) return under;
  return atHeight(findAll(unit, scope).filter((each) => each.checkVisibility()), y) ?? null;
}

/**
 * Returns the unit whose gutter the pointer is in: the strip beside prose, or a row's numbers.
 * @param {MouseEvent} event
 */
function gutterAt({ target, clientX, clientY }) {
  if (!(target instanceof HTMLElement)) return null;
  if (target.matches(".text.flowing") && clientX < target.getBoundingClientRect().left + parseFloat(getComputedStyle(target).paddingLeft)) {
    const level = unitLevelWith(target, clientX, clientY);
    return level && clientY >= level.getBoundingClientRect().top - 6 ? level : null;
  }
  const inNumbers = target.matches(".line") && clientX < target.getBoundingClientRect().left + parseFloat(getComputedStyle(target).paddingLeft);
  return inNumbers ? unitAround(target) : null;
}

/** @param {MouseEvent} event */
function onDown(event) {
  const { target, button, shiftKey, clientX: x, clientY: y } = event;
  if (around(target, "#pointing")) return event.preventDefault(); // The selection must outlast the click.
  if (button !== 0 || event.defaultPrevented || byTouch()) return;
  pressed = true;
  const row = gutterAt(event);
  if (!row) {
    // Side by side, a selection stays in the column that it starts in.
    const cell = around(target, ".pair > .line");
    if (cell) document.body.dataset.column = cell.previousElementSibling ? "right" : "left";
    const scrollbar = target instanceof HTMLElement && target.matches("#reader, pre");
    if (!scrollbar && !shiftKey && !around(target, ".comment, .round-bar, .gap, .tree")) setCursor({});
    return;
  }
  event.preventDefault();
  selected = false;
  getSelection()?.removeAllRanges();
  find("#reader")?.focus({ preventScroll: true });
  const earlier = cursor.tail ?? cursor.head;
  drag = { start: shiftKey && earlier?.matches(unit) && scopeOf(earlier) === scopeOf(row) ? earlier : row, x, y };
  setCursor({ head: row, tail: drag.start });
  requestAnimationFrame(scrollWhileDragging);
}

function extendDrag() {
  const scope = drag && scopeOf(drag.start);
  if (!drag || !scope) return;
  const { top, bottom } = readingArea();
  const head = unitLevelWith(scope, drag.x, Math.max(top + 1, Math.min(drag.y, bottom - 1)));
  if (head && head !== cursor.head) setCursor({ head, tail: drag.start });
}

function scrollWhileDragging() {
  if (!drag) return;
  const { top, bottom } = readingArea();
  const beyond = Math.min(0, drag.y - top) + Math.max(0, drag.y - bottom);
  if (beyond !== 0) {
    find("#reader")?.scrollBy({ top: beyond / 3 });
    extendDrag();
  }
  requestAnimationFrame(scrollWhileDragging);
}

/** @param {MouseEvent} event */
function onMove(event) {
  if (drag) {
    drag.y = event.clientY;
    return extendDrag();
  }
  const now = pressed || byTouch() ? null : (gutterAt(event) ?? unitAround(event.target));
  if (now === hovered) return;
  delete hovered?.dataset.hovered;
  hovered = now;
  if (hovered) hovered.dataset.hovered = "";
}

function onUp() {
  if (drag) setCursor({ ...cursor, offering: true });
  else if (pressed) takeSelection();
  drag = null;
  pressed = false;
}

/**
 * Returns the text from one point to another, without white space at its ends.
 * @param {[Node, number]} start
 * @param {[Node, number]} end
 */
function wordsBetween(start, end) {
  const range = new Range();
  range.setStart(...start);
  range.setEnd(...end); // An end before the start leaves it empty.
  return range.toString().trim();
}

/** Makes the selected text the cursor's range. */
function takeSelection() {
  const selection = getSelection();
  const range = selection && !selection.isCollapsed ? selection.getRangeAt(0) : null;
  const [from, to] = [range?.startContainer, range?.endContainer].map((node) => (node instanceof Text ? node.parentElement : (node ?? null)));
  const scope = around(from, ".comment, .tree, .file-head") ? null : (scopeOf(from) ?? scopeOf(to));
  if (!range || !scope) {
    if (selected && cursor.offering) setCursor({});
    selected = false;
    return;
  }
  /** @type {[Node, number][]} */
  const [start, end] = [[range.startContainer, range.startOffset], [range.endContainer, range.endOffset]];
  // A triple click ends at the start of the next paragraph, and takes nothing of it.
  const touched = findAll(unit, scope).filter((each) => range.intersectsNode(each));
  const tail = (from && around(from, ".pair") && unitAround(from)) || touched.find((each) => wordsBetween(start, [each, each.childNodes.length]));
  const head = (to && around(to, ".pair") && unitAround(to)) || touched.findLast((each) => wordsBetween([each, 0], end));
  if (!head || !tail || scopeOf(head) !== scope) return;
  selected = true;
  // Side by side, the words of an unchanged line may have been taken from its copy on the left.
  if (head === tail) return setCursor({ head, tail, phrase: phraseIn(around(from, ".pair > .line") ?? head, range), offering: true });
  const firstBreak = findAll("[data-line]", tail).findLast((mark) => !wordsBetween(start, [mark, 0]));
  const lastBreak = findAll("[data-line]", head).find((mark) => !wordsBetween([mark, 0], end));
  const lines = (firstBreak || lastBreak) && tail.dataset.from && head.dataset.from ? {
    from: Number(firstBreak?.dataset.line ?? tail.dataset.from),
    to: lastBreak ? Number(lastBreak.dataset.line) - 1 : Number(head.dataset.to ?? head.dataset.from),
  } : null;
  setCursor({ head, tail, lines, offering: true });
}

export function startSelecting() {
  document.addEventListener("mousedown", onDown);
  document.addEventListener("mousemove", onMove);
  document.addEventListener("mouseup", onUp);
  // A finger selects without any of those.
  document.addEventListener("selectionchange", () => pressed || takeSelection());
  document.addEventListener("scroll", placeOffer, true);
  addEventListener("resize", placeOffer);
}
