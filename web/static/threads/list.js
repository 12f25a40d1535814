// The list of threads.

import { decided, keyOf } from "../mirror/live.js";
import { around, byId, find, findAll, parse } from "../page/dom.js";
import { morph } from "../page/morph.js";

/** @type {Map<string, Element>} the rows by id, also while they are between lanes */
const items = new Map(findAll("#lanes .lane li").map((item) => [item.id, item]));

/** @type {HTMLElement | null} the row that was last marked. Looking for it would take milliseconds in a long list. */
let marked = null;

export const rows = () => findAll("#lanes .row");

/** @param {string} thread */
export const rowOf = (thread) => document.getElementById(`open-${keyOf(thread)}`);

/** @param {import("../mirror/live.js").Update} update */
export function showRows({ rows: drawn = [], lanes }) {
  const pointed = (drawn.length > 0 || lanes) && byId("lanes").matches(":hover") ? find("#lanes li:hover") : null;
  const [lane, height] = [pointed?.parentElement, pointed?.getBoundingClientRect().top ?? 0];
  for (const next of [...parse(drawn.join("")).children]) {
    const current = items.get(next.id);
    if (current) morph(current, next);
    else items.set(next.id, next);
  }
  if (lanes) showLanes(lanes);
  if (pointed?.isConnected && pointed.parentElement === lane) holdAt(pointed, height);
}

/** @param {string[][]} lanes */
function showLanes(lanes) {
  const shown = new Set(lanes.flat().map((thread) => `row-${thread}`));
  for (const [id, item] of items) {
    if (shown.has(id)) continue;
    item.remove();
    items.delete(id);
  }
  findAll("#lanes .lane").forEach((lane, i) => arrange(lane, lanes[i]));
}

/**
 * Keeps the row under the pointer at its height. Where the list cannot scroll that far, blank space makes up the rest.
 * @param {HTMLElement} item
 * @param {number} height
 */
function holdAt(item, height) {
  const list = byId("lanes");
  const drift = () => item.getBoundingClientRect().top - height;
  removeSlack();
  list.scrollTop += drift();
  const left = drift();
  if (Math.abs(left) < 1) return;
  list.style.setProperty(left < 0 ? "--above" : "--below", `${left < 0 ? -left : left + list.clientHeight}px`);
  list.scrollTop += drift();
}

/** Gives up the blank space, once the pointer is no longer what the person uses in the list. */
export function removeSlack() {
  for (const side of ["--above", "--below"]) byId("lanes").style.removeProperty(side);
}

/**
 * Folds the deferred and resolved lanes away while something needs the person. They unfold at any time, and fold only at the person's move.
 * @param {boolean} moved
 */
export function foldLanes(moved) {
  for (const lane of findAll(".lane.past:not([data-chosen])")) if (!decided.folds || moved) setFolded(lane, Boolean(decided.folds));
  const current = marked?.ariaCurrent && around(marked, ".lane.folded");
  if (current && moved) setFolded(current, false);
}

/**
 * @param {HTMLElement} lane
 * @param {boolean} folded
 */
function setFolded(lane, folded) {
  lane.classList.toggle("folded", folded);
  find("h2 button", lane)?.setAttribute("aria-expanded", String(!folded));
}

/** @param {HTMLElement} lane one that from now on stays as the person leaves it */
export function toggleLane(lane) {
  lane.dataset.chosen = "";
  setFolded(lane, !lane.matches(".folded"));
}

/**
 * @param {HTMLElement} lane
 * @param {string[]} threads
 */
function arrange(lane, threads) {
  const list = /** @type {HTMLElement} */ (find("ul", lane));
  const wanted = new Set(threads.flatMap((thread) => items.get(`row-${thread}`) ?? []));
  for (const item of [...list.children]) if (!wanted.has(item)) item.remove();
  let cursor = list.firstElementChild;
  for (const item of wanted) {
    if (item === cursor) cursor = item.nextElementSibling;
    else list.insertBefore(item, cursor);
  }
  find(".count", lane)?.replaceChildren(String(threads.length));
}

/**
 * Marks the open thread's row, which is also the list's one stop for Tab.
 * @param {string} thread
 */
export function markCurrent(thread) {
  const current = rowOf(thread);
  const stop = current ?? find("#lanes .row");
  if (marked && marked !== current) marked.removeAttribute("aria-current");
  if (marked && marked !== stop) marked.tabIndex = -1;
  marked = stop;
  current?.setAttribute("aria-current", "true");
  if (stop) stop.tabIndex = 0;
}
