// Reads which lines the page's elements stand for. The mirror writes that on them: data-from and
// data-to on a text's own lines or a diff's new ones, and data-was and data-was-to on old ones.

import { around, byId, find, findAll } from "../page/dom.js";

/** An element that stands for lines. Mermaid has a data-from of its own. */
export const unit = ":is([data-from], [data-was]):not(svg *)";

/** The room that is kept for a file which is far from the window. */
export const undrawn = '.file > [data-block=""]';

/** Where the cursor can stand. A file that is not drawn stands for the stops that it has. */
export const stop = `${unit}, .canvas [data-anchor], .mockup, .file-head, .gap, .comment, .commit, :is(.commits, .unchanged) > summary, ${undrawn}`;

/**
 * Returns the nearest visible stop that passes a test. It walks, since listing all of a long diff's would hold up each key.
 * @param {HTMLElement | null} from or null to start at an end
 * @param {number} by 1 or -1
 * @param {(stop: HTMLElement) => boolean} [wanted]
 */
export function stopAfter(from, by, wanted = () => true) {
  const reader = byId("reader");
  const walker = document.createTreeWalker(reader, NodeFilter.SHOW_ELEMENT, (node) => {
    // A row holds only tokens, and the tree has no stops.
    return node.parentElement?.matches("span.line, .tree") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT;
  });
  walker.currentNode = from ?? reader;
  while (!from && by < 0 && walker.lastChild());
  for (let node = from ? null : walker.currentNode; (node ??= by > 0 ? walker.nextNode() : walker.previousNode()); node = null) {
    const element = /** @type {HTMLElement} */ (node);
    if (element.matches(stop) && wanted(element) && element.checkVisibility()) return element;
  }
  return undefined;
}

/**
 * Returns the file or the text that an element is in. A range never leaves it.
 * @param {EventTarget | null} element
 */
export const scopeOf = (element) => around(element, "[data-path], [data-in]");

/**
 * Names the text or the file that an element is in, in the version on screen, as the mirror takes it.
 * @param {HTMLElement} element
 */
export function placeOf(element) {
  const { in: name, snapshot } = around(element, "[data-in]")?.dataset ?? {};
  return { in: name, snapshot, path: around(element, "[data-path]")?.dataset.path, since: around(element, "[data-earlier]")?.dataset.earlier };
}

/**
 * Returns the unit that a node is in. Side by side, an unchanged line's is its copy on the right.
 * @param {Node | EventTarget | null} node
 */
export function unitAround(node) {
  const element = node instanceof Text ? node.parentElement : node;
  if (around(element, ".margin, .strays")) return null;
  const pair = around(element, ".pair");
  return around(element, unit) ?? (pair && find(unit, pair));
}

/**
 * Returns a unit's first and last line on one side. Both are NaN if it is not on that side.
 * @param {HTMLElement} element
 * @param {boolean} old
 */
export function linesOf({ dataset: { from, to = from, was, wasTo = was } }, old) {
  return old ? { from: Number(was), to: Number(wasTo) } : { from: Number(from), to: Number(to) };
}

/**
 * Returns the unit of a text or a file that has a line, or else the next one.
 * @param {HTMLElement} scope
 * @param {boolean} old
 * @param {number} line
 */
export function unitAt(scope, old, line) {
  const units = findAll(unit, scope);
  return units.find((each) => linesOf(each, old).to >= line) ?? units.at(-1);
}

/**
 * Returns the units from one to another. Side by side they are of one column, if both ends are in that.
 * @param {HTMLElement} one
 * @param {HTMLElement} other
 */
export function between(one, other) {
  const ends = [one, other];
  const all = one === other ? [one] : findAll(unit, scopeOf(one) ?? document);
  const [first, last] = ends.map((end) => all.indexOf(end)).sort((a, b) => a - b);
  const old = one.matches(".pair > *") ? [false, true].find((side) => ends.every((end) => linesOf(end, side).from > 0)) : undefined;
  return all.slice(first, last + 1).filter((each) => old === undefined || linesOf(each, old).from > 0);
}

/**
 * Returns the stop at a height in the window, or else the first below it.
 * @param {HTMLElement[]} list in the page's order
 * @param {number} y
 */
export function atHeight(list, y) {
  let [low, high] = [0, list.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle].getBoundingClientRect().bottom > y) high = middle;
    else low = middle + 1;
  }
  return list.at(low);
}

/** Returns the part of the window in which the thread's text shows, below the bars that stay at its top. */
export function readingArea() {
  const { top, bottom, left, right } = find("#reader")?.getBoundingClientRect() ?? new DOMRect();
  const bar = find("#round-bar")?.getBoundingClientRect();
  return { top: bar && bar.top <= top + 1 ? Math.max(top, bar.bottom) : top, bottom, left, right };
}

/**
 * Returns the first stop within an element that reaches below a height. It measures nothing inside what lies above.
 * @param {Element} parent
 * @param {number} y
 * @returns {HTMLElement | undefined}
 */
function firstBelow(parent, y) {
  for (const child of parent.children) {
    // A file's header stays in view while its lines pass, and the outline and the commits are beside the text.
    const aside = child.matches(".file-head:has(~ pre), .contents, .commits, details:not([open], .unchanged), details:not([open]) > :not(summary)");
    if (aside || !(child instanceof HTMLElement) || child.getBoundingClientRect().bottom <= y) continue;
    const found = child.matches(stop) ? child : firstBelow(child, y);
    if (found) return found;
  }
  return undefined;
}

/** Returns the height in the window at which reading starts, which in a diff is under a file's header. */
export const bookmarkHeight = () => readingArea().top + (byId("thread").querySelector(".file") ? 44 : 4);

/** Returns the first stop that shows whole, or else the last of all. */
export const firstInView = () => firstBelow(byId("reader"), bookmarkHeight() + 12) ?? stopAfter(null, -1);

/**
 * Reports whether some of an element is in the window.
 * @param {Element} element
 */
export function inView(element) {
  const [{ top, bottom }, area] = [element.getBoundingClientRect(), readingArea()];
  return bottom > area.top && top < area.bottom;
}

/**
 * Returns a function that finds an element again after its text was drawn anew: by its words if those are still there, or else by its line.
 * @param {HTMLElement} element
 * @returns {() => HTMLElement | undefined}
 */
export function bookmark(element) {
  const slot = around(element, ".margin")?.previousElementSibling;
  const beside = slot instanceof HTMLElement ? (unitAround(slot) ?? element) : element;
  const { id, dataset: { anchor } } = element;
  const name = around(element, "[data-in]")?.dataset.in;
  const path = around(element, "[data-path]")?.dataset.path;
  const old = !beside.dataset.from && Boolean(beside.dataset.was);
  const line = linesOf(beside, old).from || Number(find(".all", element)?.dataset.first ?? 0);
  const words = beside.matches(unit) ? beside.textContent : null;
  return () => {
    if (element.isConnected && (words === null || beside.textContent === words)) return element;
    const same = id && !anchor ? document.getElementById(id) : anchor && find(`.canvas [data-anchor="${CSS.escape(anchor)}"]`);
    if (same) return same;
    const scopes = findAll(`[data-in="${name}"]`).map((text) => (path && find(`[data-path="${path}"]`, text)) || text);
    const units = scopes.flatMap((scope) => findAll(unit, scope)).filter((each) => linesOf(each, old).from > 0);
    const distance = (/** @type {HTMLElement} */ each) => Math.abs(linesOf(each, old).from - line) + (each.textContent === words ? 0 : 1e6);
    const nearest = units.map((each) => ({ each, far: distance(each) })).sort((a, b) => a.far - b.far).at(0)?.each;
    return nearest ?? (scopes[0] && find(stop, scopes[0])) ?? undefined;
  };
}
