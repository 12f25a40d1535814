// Puts each comment's box under the lines that the mirror says it is on, and marks those.

import { around, find, findAll, make, parse } from "../page/dom.js";
import { viewing } from "../page/layout.js";
import { morph } from "../page/morph.js";
import { linesOf, unit } from "./lines.js";

/**
 * @typedef {object} Spot
 * @property {string} box
 * @property {string} in
 * @property {string} path
 * @property {boolean} old
 * @property {number} from 0 if its text is gone
 * @property {number} to
 * @property {number} under
 * @property {string} anchor
 * @property {boolean} removed
 * @property {string} mark
 * @property {{number: number, version: string, element: number, madeIn: string, madeOn: number}} pin empty unless it is one
 */

/** @typedef {{element: HTMLElement, from: number, to: number}} Numbered */

/** @type {Map<string, Element>} the boxes by id, also while their text is being drawn anew */
const boxes = new Map();
/** @type {Set<HTMLElement>} what was put under lines to hold boxes */
const margins = new Set();
/** @type {Spot[]} */
let spots = [];
/** @type {Map<HTMLElement, Element[]>} the boxes of the comments on each unit */
let onUnit = new Map();

/** @param {Partial<import("../mirror/live.js").Update>} update */
export function showComments({ comments = [], spots: moved, blocks }) {
  for (const next of [...parse(comments.join("")).children]) {
    const current = boxes.get(next.id);
    if (current) morph(current, next);
    else boxes.set(next.id, next);
  }
  spots = moved ?? spots;
  if (moved || blocks) placeComments();
}

/**
 * Returns the boxes of the comments on a unit.
 * @param {HTMLElement} element
 */
export const commentsOn = (element) => /** @type {HTMLElement[]} */ (onUnit.get(element) ?? []);

export const pinSpots = () => spots.filter(({ pin }) => pin.number);

/** Returns the anchors of the headings and the parts of diagrams that have a comment. */
export const commentedAnchors = () => spots.map(({ anchor }) => anchor).filter(Boolean);

/**
 * Returns the holder of the boxes under an element.
 * @param {HTMLElement} element
 */
function marginUnder(element) {
  const row = around(element, ".pair") ?? element;
  if (!row.nextElementSibling?.matches(".margin")) {
    const holder = make("div", { className: "boxes" });
    const inTable = row instanceof HTMLTableRowElement;
    const margin = inTable ? make("tr", {}, make("td", { colSpan: row.cells.length }, holder)) : make("div", {}, holder);
    margin.className = "margin";
    row.after(margin);
    margins.add(margin);
  }
  return /** @type {HTMLElement} */ (find(".boxes", row.nextElementSibling ?? row));
}

/**
 * Returns the last of the removed rows that follow a row, or else that row. A comment whose text is gone belongs under them.
 * @param {HTMLElement | undefined} row
 */
function pastRemoved(row) {
  let last = row;
  for (let next = (around(row ?? null, ".pair") ?? row)?.nextElementSibling; next instanceof HTMLElement; next = next.nextElementSibling) {
    if (next.matches(".removed, .pair:has(> .removed + .blank)")) last = next;
    else if (!next.matches(".margin")) break;
  }
  return last;
}

/** Returns a reader of the page's texts, which looks for each file and its units only once. */
function survey() {
  const texts = findAll("[data-in]");
  /** @type {Map<string, {scope?: HTMLElement, units: Numbered[]}>} */
  const known = new Map();
  return (/** @type {Spot} */ { in: name, path, old }) => {
    const key = `${name} ${path} ${old}`;
    const found = known.get(key) ?? { units: [] };
    if (known.has(key)) return found;
    known.set(key, found);
    // An option's description and its pros and cons are one text in two places.
    const parts = texts.filter((text) => text.dataset.in === name);
    const files = parts[0] && find(".files", parts[0]);
    const file = files ? /** @type {HTMLElement[]} */ ([...files.children]).find((each) => each.dataset.path === path) : undefined;
    found.scope = file ?? parts[0];
    // Where a file shows what changed since an earlier round, its old lines are not the diff's.
    const within = !files ? parts : file && !(old && file.dataset.earlier) ? [file] : [];
    found.units = within.flatMap((each) => findAll(unit, each)).map((element) => ({ element, ...linesOf(element, old) }));
    return found;
  };
}

/**
 * Finds where a box goes, and the units that its comment is on.
 * @param {Spot} spot
 * @param {{scope?: HTMLElement, units: Numbered[]}} text its file or its text, if the page shows that
 */
function locate({ from, to, under, anchor, removed, pin }, { scope, units }) {
  const mockup = pin.number && scope && find(".mockup", scope);
  if (mockup) return { holder: (viewing() && find("#pin-boxes")) || marginUnder(mockup), covered: [], exact: true };
  const covered = units.filter((each) => each.from <= to && each.to >= from);
  // Only the page knows the nodes of some diagrams.
  const figure = anchor && around(find(`#reader figure [data-anchor="${CSS.escape(anchor)}"]`), ".drawing, .mockup");
  const above = (from > 0 ? covered.at(-1) : units.findLast((each) => each.from <= under))?.element;
  const host = figure || (removed ? pastRemoved(above) : above);
  return {
    holder: host ? marginUnder(host) : ((scope && find(".strays", scope)) ?? find("#strays")),
    covered: figure ? [] : covered.map(({ element }) => element),
    // Whether the marked units are just what it is on. If not, its box shows its quote.
    exact: Boolean(figure) || (covered[0]?.from === from && covered.at(-1)?.to === to),
  };
}

/** Shows in the list of files how many comments each has. */
function countByFile() {
  const files = [...boxes.values()].map((box) => `noted-${around(box, ".file")?.dataset.lines}`);
  for (const badge of document.getElementById("round")?.querySelector("nav")?.querySelectorAll(".noted") ?? []) {
    const count = String(files.filter((id) => id === badge.id).length || "");
    if (badge.textContent !== count) badge.textContent = count;
  }
}

export function placeComments() {
  if (boxes.size === 0) return;
  const shown = new Set(spots.map(({ box }) => box));
  for (const [id, box] of boxes) {
    if (shown.has(id)) continue;
    box.remove();
    boxes.delete(id);
  }
  const textOf = survey();
  for (const element of onUnit.keys()) delete element.dataset.marked;
  onUnit = new Map();
  /** @type {Map<HTMLElement | null, Element>} */
  const lastIn = new Map();
  for (const spot of spots) {
    const box = boxes.get(spot.box);
    if (!box) continue;
    const { holder, covered, exact } = locate(spot, textOf(spot));
    // Moving a box that is in its place would interrupt the typing in it.
    const previous = lastIn.get(holder);
    if (box.parentElement !== holder && previous) previous.after(box);
    else if (box.parentElement !== holder) holder?.prepend(box);
    lastIn.set(holder, box);
    box.toggleAttribute("data-quoted", !exact);
    for (const element of covered) {
      onUnit.set(element, [...commentsOn(element), box]);
      if (spot.mark && element.dataset.marked !== "strike") element.dataset.marked = spot.mark === "strike" && !exact ? "unsent" : spot.mark;
    }
  }
  countByFile();
  for (const margin of margins) {
    if (margin.isConnected && find(".comment", margin)) continue;
    margin.remove();
    margins.delete(margin);
  }
}
