// Searching a review. In a diff the mirror does the looking, since the page has only the files that are near the window.

import { cursor, goTo, setCursor } from "../comments/cursor.js";
import { look, view } from "../mirror/live.js";
import { withKeys } from "../page/bindings.js";
import { around, byId, find, findAll, takesText, unfoldAround } from "../page/dom.js";
import { firstInView, inView, linesOf, unit, unitAt } from "../text/lines.js";
import { paint, rangesOf } from "../text/words.js";
import { headOf } from "./files.js";

/** @typedef {import("../mirror/live.js").Found} Found */

/** @type {Found} */
const nothing = { text: "", hits: [], more: false };
let found = nothing;
/** The hit that was last gone to, and its row. */
let last = { index: -1, row: /** @type {HTMLElement | undefined} */ (undefined) };
/** Whether Enter stays in the field and goes from match to match, as in the browser's own search. */
let stepping = false;

export const searchable = () => Boolean(find("#seeker"));

/** @param {boolean} stays see {@link stepping} */
export function openSearch(stays) {
  stepping = stays;
  document.body.classList.add("searching");
  const field = /** @type {HTMLInputElement} */ (byId("seek"));
  field.value = view.search;
  field.focus();
  field.select();
}

export async function endSearch() {
  document.body.classList.remove("searching");
  if (around(document.activeElement, "#seeker")) byId("reader").focus({ preventScroll: true });
  if (view.search) await look({ search: "" });
}

/**
 * @param {HTMLElement} row
 * @param {string} text
 */
const matchesIn = (row, text) => rangesOf([row], text, (character) => (/\s/.test(character) ? " " : character.toLowerCase()));

const documentRows = () => findAll(`#round ${unit}:not(.drawing, .dropped)`);

/**
 * Looks in a document, which the page has whole. Its hits have no file.
 * @param {string} text
 * @returns {Found}
 */
function searchDocument(text) {
  const hits = documentRows().filter((row) => matchesIn(row, text).length > 0).map((row) => ({ file: "", line: linesOf(row, false).from }));
  return { text, hits, more: false };
}

/** @param {import("../mirror/live.js").Update} update */
export function showFound(update) {
  const before = found;
  if (!view.search || !searchable()) found = nothing;
  else if (find("#round .files")) found = update.found ?? found;
  else if (update.blocks || found.text !== view.search) found = searchDocument(view.search);
  if (found !== before) last = { index: -1, row: undefined };
  if (found !== before || (update.blocks && found.text)) paintMatches();
}

function paintMatches() {
  const { text } = found;
  const fileRows = () => findAll("#round .file :is(.hunk > .run > .line, .pair > .line, .fold code)").filter((row) => row.textContent.toLowerCase().includes(text.toLowerCase()));
  const rows = !text ? [] : find("#round .files") ? fileRows() : documentRows();
  paint("match", rows.flatMap((row) => matchesIn(row, text)));
  paint("this-match", text && last.row ? matchesIn(find(".fold code", last.row) ?? last.row, text) : []);
  const count = `${found.hits.length}${found.more ? "+" : ""}`;
  const [counted, among] = [found.hits.length === 1 ? "1 match" : `${count} matches`, `${last.index + 1} of ${count}`];
  find("#matches")?.replaceChildren(!text ? "" : found.hits.length === 0 ? "No match" : last.index < 0 ? counted : among);
}

/**
 * Returns the index of the first hit beyond where the person is, or in the other direction of the last before that.
 * @param {number} by 1 or -1
 */
function nearestHit(by) {
  const here = cursor.head && inView(cursor.head) ? cursor.head : firstInView();
  if (here && here === last.row) return last.index + by;
  const places = new Map(findAll("#round .file > .block").map(({ id }, i) => [id, i]));
  const file = places.get(around(here ?? null, ".file > .block")?.id ?? "") ?? -1;
  const isAhead = (/** @type {Found["hits"][number]} */ hit) => {
    const place = places.get(hit.file) ?? -1;
    if (place !== file || !here?.matches(unit)) return place >= file;
    return (hit.line ?? 0) >= (linesOf(here, Boolean(hit.old)).from || linesOf(here, !hit.old).from);
  };
  const ahead = found.hits.findIndex(isAhead);
  return (ahead < 0 ? found.hits.length : ahead) - Number(by < 0);
}

/**
 * Returns a hit's row, or its file's header, and unfolds what hides that.
 * @param {Found["hits"][number]} hit
 */
async function rowOf({ file: id, old = false, line = 0 }) {
  const file = id ? byId(id).parentElement : null;
  const head = file && (await headOf(file, line > 0));
  const row = (line > 0 && unitAt(file ?? byId("round"), old, line)) || head;
  if (!row) throw new Error("That match is no longer in the review.");
  unfoldAround(row);
  return row;
}

/**
 * Goes to the next match, and from the last round to the first.
 * @param {number} by 1 or -1
 */
export async function goByMatch(by) {
  if (!view.search) throw new Error(withKeys("Press {search} to search the review."));
  if (found.text !== view.search) await look();
  const { hits, text } = found;
  if (hits.length === 0) throw new Error(`Nothing in this review has “${text}”.`);
  const index = (nearestHit(by) + hits.length) % hits.length;
  const row = await rowOf(hits[index]);
  const file = row.matches(".file-head") ? around(row, ".file") : null;
  if (stepping && document.activeElement?.id === "seek") {
    setCursor({ head: row });
    (file ?? row).scrollIntoView({ block: file ? "start" : "center" });
  } else goTo(row, file ? "start" : "center");
  last = { index, row };
  paintMatches();
}

export function startSearch() {
  document.addEventListener("input", ({ target }) => {
    if (takesText(target) && target.id === "seek") void look({ search: target.value });
  });
  // The browser's own search would miss most of a long diff. A second press, in the field, is left to it.
  document.addEventListener("keydown", (event) => {
    const finds = event.key === "f" && (/Mac|iP/.test(navigator.platform) ? event.metaKey : event.ctrlKey) && !event.altKey;
    const hides = () => find('#round :is(.file:is([data-folded], :has(> [data-block=""])), .unchanged:not([open]))')?.checkVisibility();
    if (!finds || !searchable() || !hides() || find("dialog[open]") || document.activeElement?.id === "seek") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    openSearch(true);
  }, true);
}
