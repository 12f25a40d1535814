// Tells the mirror which of the agent's changes have been in the window. It says from that which version an answer is given to.

import { decided, keyOf, look, view } from "../mirror/live.js";
import { closeViewer } from "../mockups/embeds.js";
import { around, byId, find, findAll } from "../page/dom.js";
import { onScreen, viewing } from "../page/layout.js";
import { linesOf, readingArea, undrawn, unit } from "../text/lines.js";
import { drawFileOf } from "../text/near.js";

/** @typedef {import("../mirror/live.js").Place} Place */

/** How much of a part's start, and of a line, must show, in pixels. */
const enough = { part: 120, line: 16 };

/** @type {Promise<unknown>} the last report, until the mirror has answered it */
let reporting = Promise.resolve();

/**
 * Returns the elements that show a place, any of which will do. The head stands in for one that the page lacks.
 * @param {Place} place
 */
function elementsAt({ in: name, line, comment }) {
  if (name === "reason") return decided.held ? findAll("#changes, #held").slice(0, 1) : [];
  const parts = findAll(comment ? `#reader [data-comment="${comment}"]` : `#thread [data-place="${name}"]`);
  const text = find(`#reader [data-in="${name}"]`);
  const units = line && text ? findAll(unit, text) : [];
  const nearest = units.find((each) => linesOf(each, false).to >= Number(line)) ?? units.at(-1) ?? text ?? find("#thread [data-place=head]");
  return parts.length > 0 || !nearest ? parts : [nearest];
}

/**
 * Returns the heights in the window between which a place is.
 * @param {HTMLElement} element
 * @param {Place} place
 */
function bandOf(element, { line = 0 }) {
  const { top, height } = element.getBoundingClientRect();
  const { from, to } = linesOf(element, false);
  // A paragraph or a diagram stands for many lines.
  const above = from <= line && line <= to ? (height * (line - from)) / (to - from + 1) : 0;
  return { top: top + above, bottom: top + Math.min(height, above + (line ? enough.line : enough.part)) };
}

/** @param {Place} place */
function inWindow(place) {
  if (find("dialog[open], .diagram-view:popover-open")) return false;
  if (viewing() && find(`#viewer [data-value="${place.in}"][aria-pressed=true]`)) return true;
  const area = readingArea();
  return elementsAt(place).some((element) => {
    if (!element.checkVisibility() || around(element, `details:not([open]), ${undrawn}`)) return false;
    if (around(element, "#dock")) return true;
    const { top, bottom } = bandOf(element, place);
    return !viewing() && top >= area.top - 4 && bottom <= area.bottom + 4;
  });
}

/**
 * Reports what has come into the window, and resolves once the page knows what follows from that.
 * @param {Place} [shown] one that the person has just been taken to
 */
export function reportSeen(shown) {
  const { unseen = [], awaited } = decided;
  if (document.hidden || (!awaited && unseen.length === 0)) return reporting;
  const [thread, rev] = [keyOf(onScreen().thread), onScreen().seen];
  const begun = view.saw.thread === thread && view.saw.rev === rev;
  const told = begun ? view.saw.places : [];
  const fresh = unseen.filter((place) => !JSON.stringify(told).includes(JSON.stringify(place)) && (place === shown || inWindow(place)));
  if (!begun || fresh.length > 0) reporting = look({ saw: { thread, rev, places: [...told, ...fresh] } });
  return reporting;
}

/** Brings the first change that has never been in the window there, and reports whether there is one. */
export async function showUnseen() {
  await reportSeen();
  const place = decided.unseen?.find((each) => elementsAt(each).length > 0);
  if (!place) return false;
  closeViewer();
  await drawFileOf(elementsAt(place)[0]);
  const [element] = elementsAt(place);
  around(element, "details")?.setAttribute("open", "");
  if (!around(element, "#dock")) byId("reader").scrollTop += bandOf(element, place).top - readingArea().top - 64;
  await reportSeen(place);
  return true;
}

export function startSeeing() {
  // A change also comes into the window when what covered it goes.
  for (const event of ["scroll", "resize", "toggle", "close", "keyup", "click", "visibilitychange"]) {
    addEventListener(event, () => (decided.unseen || decided.awaited) && requestAnimationFrame(() => void reportSeen()), true);
  }
}
