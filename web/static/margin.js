// Puts each comment's box under the lines that the mirror says it is on, and marks those.

import { around, find, findAll, make, parse } from "./dom.js";
import { linesOf, unit } from "./lines.js";
import { morph } from "./morph.js";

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
 */

/** @typedef {{element: HTMLElement, from: number, to: number}} Numbered */

/** @type {Map<string, Element>} the boxes by id, also while their text is being drawn anew */
const boxes = new Map();
/** @type {Spot[]} */
let spots = [];
/** @type {Map<HTMLElement, Element[]>} the boxes of the comments on each unit */
let onUnit = new Map();

/** @param {import("./live.js").Update} update */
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

/**
 * Returns the holder of the boxes under an element.
 * @param {HTMLElement} element
 */
function marginUnder(element) {
  const row = around(element, ".pair") ?? element;
  if (!row.nextElementSibling?.matches(".margin")) {
    const holder = make("div", { className: "boxes" });
    const inTable = row instanceof HTMLTableRowElement;
    row.after(inTable ? make("tr", { className: "margin" }, make("td", { colSpan: row.cells.length }, holder)) : make("div", { className: "margin" }, holder));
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

/**
 * Finds where a box goes, and the units that its comment is on.
 * @param {Spot} spot
 * @param {(selector: string, old: boolean) => Numbered[]} numbered
 */
function locate({ in: name, path, old, from, to, under, anchor, removed }, numbered) {
  const text = `[data-in="${name}"]`;
  const scope = find(`${text} [data-path]`) ? `${text} [data-path="${path}"]` : text;
  // Where a file shows what changed since an earlier round, its old lines are not the diff's.
  const units = old && find(`${scope}[data-earlier]`) ? [] : numbered(scope, old);
  const covered = units.filter((each) => each.from <= to && each.to >= from);
  // Only the page knows the nodes of some diagrams.
  const figure = anchor && around(find(`#reader figure [data-anchor="${CSS.escape(anchor)}"]`), ".drawing, .mockup");
  const above = (from > 0 ? covered.at(-1) : units.findLast((each) => each.from <= under))?.element;
  const host = figure || (removed ? pastRemoved(above) : above);
  return {
    holder: host ? marginUnder(host) : (find(`${scope} > .strays`) ?? find(`${text} > .strays`) ?? find("#strays")),
    covered: figure ? [] : covered.map(({ element }) => element),
    // Whether the marked units are just what it is on. If not, its box shows its quote.
    exact: Boolean(figure) || (covered[0]?.from === from && covered.at(-1)?.to === to),
  };
}

export function placeComments() {
  const shown = new Set(spots.map(({ box }) => box));
  for (const [id, box] of boxes) {
    if (shown.has(id)) continue;
    box.remove();
    boxes.delete(id);
  }
  /** @type {Map<string, Numbered[]>} */
  const known = new Map();
  /** @type {(scope: string, old: boolean) => Numbered[]} */
  const numbered = (scope, old) => {
    const units = known.get(scope + old) ?? findAll(`${scope} ${unit}`).map((element) => ({ element, ...linesOf(element, old) }));
    known.set(scope + old, units);
    return units;
  };
  for (const element of onUnit.keys()) delete element.dataset.marked;
  onUnit = new Map();
  /** @type {Map<HTMLElement | null, Element>} */
  const lastIn = new Map();
  for (const spot of spots) {
    const box = boxes.get(spot.box);
    if (!box) continue;
    const { holder, covered, exact } = locate(spot, numbered);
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
  for (const margin of findAll(".margin:not(svg *)")) if (!find(".comment", margin)) margin.remove();
}
