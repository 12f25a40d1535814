// Puts each comment's box under the lines that the mirror says it is on, and marks those.

import { around, find, findAll, make, parse } from "../page/dom.js";
import { viewing } from "../page/layout.js";
import { morph } from "../page/morph.js";
import { linesOf, undrawn, unit } from "./lines.js";
import { markPictures, picturesOf } from "./pictures.js";
import { findPhrase, paint, paints } from "./words.js";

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
 * @property {boolean} leads whether its box stands above its lines
 * @property {boolean} whole
 * @property {number} oldFrom
 * @property {number} oldTo
 * @property {string} against
 * @property {string} words
 * @property {string} before
 * @property {{in: string, from: number, to: number}} made
 * @property {boolean} removed
 * @property {string} mark
 * @property {{number: number, version: string, element: number, madeIn: string, madeOn: number, pixel?: Pixel}} pin empty unless it is one
 */

/** @typedef {{asset: string, name: string, x: number, y: number, width: number, height: number}} Pixel a place in one version of a picture */

/** @typedef {{element: HTMLElement, from: number, to: number}} Numbered */

/** @type {Map<string, Element>} the boxes by id, also while their text is being drawn anew */
const boxes = new Map();
/** @type {Set<HTMLElement>} what was put under lines to hold boxes */
const margins = new Set();
/** @type {Spot[]} */
let spots = [];
/** @type {Map<HTMLElement, Element[]>} the boxes of the comments on each unit */
let onUnit = new Map();

/**
 * Returns the boxes of the questions that the update answers.
 * @param {Partial<import("../mirror/live.js").Update>} update
 */
export function showComments({ comments = [], spots: moved, blocks }) {
  const answered = [];
  for (const next of [...parse(comments.join("")).children]) {
    const current = /** @type {HTMLElement | undefined} */ (boxes.get(next.id));
    if (current?.matches(".ask.sent") && next.matches("[data-is~=replied]")) answered.push(current);
    if (current) morph(current, next);
    else boxes.set(next.id, next);
  }
  spots = moved ?? spots;
  if (moved || blocks) placeComments();
  return answered;
}

/**
 * Returns the boxes of the comments on a unit.
 * @param {HTMLElement} element
 */
export const commentsOn = (element) => /** @type {HTMLElement[]} */ (onUnit.get(element) ?? []);

/** Returns those of the pins on mock-ups. */
export const pinSpots = () => spots.filter(({ pin }) => pin.madeOn);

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
    const within = !files ? parts : file && !(old && "renumbered" in file.dataset) ? [file] : [];
    found.units = within.flatMap((each) => findAll(unit, each)).map((element) => ({ element, ...linesOf(element, old) }));
    return found;
  };
}

/**
 * @typedef {object} Located
 * @property {HTMLElement | null} holder where the box goes
 * @property {HTMLElement[]} covered the units that its comment is on
 * @property {boolean} exact whether what is marked is just what it is on. If not, its box shows its quote.
 * @property {Range} [phrase]
 */

/**
 * Returns the version that the page compares an element's text with, or "" for a diff's own old side.
 * @param {HTMLElement | null} element
 */
const earlierAt = (element) => around(element, "[data-earlier]")?.dataset.earlier ?? "";

/**
 * Returns the units that show some lines of a version as removed.
 * @param {Spot["made"]} lines
 * @param {HTMLElement} [scope]
 */
function removedUnits({ in: version, from, to }, scope) {
  const within = (/** @type {HTMLElement} */ row) => linesOf(row, true).from <= to && linesOf(row, true).to >= from;
  // A whole diff is the scope of a comment whose file it does not show, and the other files' lines are not meant.
  if (from === 0 || !scope || find(".files", scope)) return [];
  return findAll("[data-was]:not([data-from])", scope).filter((row) => within(row) && earlierAt(row) === version);
}

/**
 * Puts a pin's box under its picture or, if the text no longer has that version, under the one that took its place.
 * @param {Spot} spot
 * @param {HTMLElement} [scope]
 * @returns {Located | undefined}
 */
function locatePin(spot, scope) {
  const [own] = scope ? picturesOf(spot, scope) : [];
  const picture = own ?? (scope && findAll(".picture", scope).find(({ dataset }) => dataset.name === spot.pin.pixel?.name));
  const host = around(picture ?? null, `.pictures, ${unit}`);
  return host ? { holder: marginUnder(host), covered: [], exact: Boolean(own) } : undefined;
}

/**
 * @param {Spot} spot
 * @param {{scope?: HTMLElement, units: Numbered[]}} text its file or its text, if the page shows that
 * @returns {Located}
 */
function locate(spot, { scope, units }) {
  const { from, to, under, anchor, whole, removed, pin } = spot;
  const strays = () => (scope && find(".strays", scope)) ?? find("#strays");
  // In a file that is not drawn the box waits unseen, and so keeps its text and its turn among the comments.
  const room = scope?.matches(".file") ? find(undrawn, scope) : null;
  if (!room && pin.pixel && !pin.madeOn) return locatePin(spot, scope) ?? { holder: strays(), covered: [], exact: false };
  if (room || whole) return { holder: room ?? strays(), covered: scope?.matches(".file") ? findAll(".file-head", scope) : [], exact: true };
  const mockup = pin.madeOn && scope && find(".mockup", scope);
  if (mockup) return { holder: (viewing() && find("#pin-boxes")) || marginUnder(mockup), covered: [], exact: !pin.pixel || pin.element > 0 };
  // Only the page knows the nodes of some diagrams.
  const figure = anchor && around(find(`#reader figure [data-anchor="${CSS.escape(anchor)}"]`), ".drawing, .mockup");
  if (figure) return { holder: marginUnder(figure), covered: [], exact: true };
  // A sent comment whose text was rewritten stands under the new text, which is the answer to it.
  const dropped = from === 0 && spot.made.in && (removed || spot.mark === "unsent") ? removedUnits(spot.made, scope) : [];
  if (dropped.length > 0) return { holder: marginUnder(dropped[dropped.length - 1]), covered: dropped, exact: true };
  const own = units.filter((each) => each.from <= to && each.to >= from);
  const oldRows = removedUnits({ in: spot.against, from: spot.oldFrom, to: spot.oldTo }, scope);
  const covered = own.map(({ element }) => element);
  const above = from > 0 && !spot.leads ? covered.at(-1) : units.findLast((each) => each.from <= under)?.element;
  const lastOld = oldRows.at(-1);
  const endsOld = lastOld && (!above || above.compareDocumentPosition(lastOld) & Node.DOCUMENT_POSITION_FOLLOWING);
  const host = removed ? pastRemoved(above) : endsOld ? lastOld : above;
  const phrase = spot.words && paints ? findPhrase(covered, spot) : undefined;
  // In prose, the new side of a revert may be only a blank line.
  const sameLines = own.length === 0 ? oldRows.length > 0 : own[0].from === from && own.at(-1)?.to === to && (!spot.oldFrom || oldRows.length > 0);
  return { holder: host ? marginUnder(host) : strays(), covered: [...oldRows, ...covered], exact: spot.words ? Boolean(phrase) : sameLines, phrase };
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
  /** @type {Record<"phrase" | "struck", Range[]>} */
  const phrases = { phrase: [], struck: [] };
  for (const spot of spots) {
    const box = boxes.get(spot.box);
    if (!box) continue;
    const { holder, covered, exact, phrase } = locate(spot, textOf(spot));
    // Moving a box that is in its place would interrupt the typing in it.
    const previous = lastIn.get(holder);
    if (box.parentElement !== holder && previous) previous.after(box);
    else if (box.parentElement !== holder) holder?.prepend(box);
    lastIn.set(holder, box);
    box.toggleAttribute("data-quoted", !exact);
    box.toggleAttribute("data-compared", Boolean(around(holder, "[data-earlier] > .prose")) && spot.made.in === earlierAt(holder));
    if (phrase && spot.mark) phrases[spot.mark === "strike" ? "struck" : "phrase"].push(phrase);
    for (const element of covered) {
      onUnit.set(element, [...commentsOn(element), box]);
      if (spot.mark && !phrase && !spot.whole && element.dataset.marked !== "strike") element.dataset.marked = spot.mark === "strike" && !exact ? "unsent" : spot.mark;
    }
  }
  markPictures(spots);
  paint("phrase", phrases.phrase);
  paint("struck", phrases.struck);
  for (const margin of margins) {
    if (margin.isConnected && find(".comment", margin)) continue;
    margin.remove();
    margins.delete(margin);
  }
}
