// Where the person is in a review: the bar and the outline say it, and the mirror keeps it for their return.

import { cursor } from "../comments/cursor.js";
import { postAction, show } from "../mirror/api.js";
import { decided, keyOf, look, pathOf, view } from "../mirror/live.js";
import { onBehalfOfClick } from "../page/clicks.js";
import { around, byId, find, findAll, takesText, unfoldAround } from "../page/dom.js";
import { onScreen } from "../page/layout.js";
import { bookmarkHeight, firstInView, inView, linesOf, readingArea, unit, unitAround, unitAt } from "../text/lines.js";
import { followWindow } from "../text/near.js";
import { headOf } from "./files.js";
import { endSearch } from "./search.js";
import { closeTree, followInTree } from "./tree.js";

/** @typedef {import("../mirror/live.js").Bookmark} Bookmark */

/** How long the person must stay at a place before it is stored, in milliseconds. */
const rest = 1000;

/** The thread on screen, and the place in it that the mirror knows of. That is "" until the person is back there. */
const visit = { thread: "", known: "" };
/** @type {import("../mirror/api.js").Request | undefined} */
let unsaved;
/** @type {Promise<unknown> | undefined} */
let saving;
let timer = 0;
let frame = 0;

/** Returns the stop that has the cursor or, if that is out of sight, the first in the window. */
function reading() {
  const { head } = cursor;
  // A header that has stuck to the top says nothing of how far the person has scrolled.
  const stuck = head?.matches(".file-head") && (head.parentElement?.getBoundingClientRect().top ?? 0) < readingArea().top - 40;
  return head && inView(head) && !stuck ? head : firstInView();
}

/**
 * @param {HTMLElement | undefined} here
 * @returns {Bookmark}
 */
function bookmarkOf(here) {
  const how = { whole: view.whole, last_turn: view.lastTurn };
  if (!here || (byId("reader").scrollTop === 0 && here !== cursor.head)) return how;
  const beside = around(here, ".margin")?.previousElementSibling ?? (here.matches(".gap") ? find(unit, here.nextElementSibling ?? here) : here);
  const row = unitAround(beside);
  const old = Boolean(row && !row.dataset.from);
  return { ...how, in: around(here, "[data-in]")?.dataset.in, path: around(here, "[data-path]")?.dataset.path, old, line: row ? linesOf(row, old).from : 0 };
}

function save() {
  clearTimeout(timer);
  if (!unsaved) return;
  // It is not worth a word if this fails: the next move stores the place again.
  const request = postAction(unsaved).catch(() => {}).finally(() => saving === request && (saving = undefined));
  saving = request;
  unsaved = undefined;
}

/** @param {HTMLElement | undefined} here */
function notePlace(here) {
  const place = bookmarkOf(here);
  if (!visit.known || visit.known === JSON.stringify(place)) return;
  visit.known = JSON.stringify(place);
  history.replaceState(history.state, "", pathOf(visit.thread)); // An address with no thread would open whichever is first.
  unsaved = { do: "keep-place", thread: visit.thread, rev: onScreen().seen, place };
  clearTimeout(timer);
  timer = setTimeout(save, rest);
}

/** @param {Bookmark} left */
async function scrollTo({ in: name, path, old = false, line = 0 }) {
  const text = find(`#reader [data-in="${name}"]`);
  const file = text && find(`.file[data-path="${path ?? ""}"]`, text);
  if (file) await headOf(file);
  const row = text && line > 0 && (file || !find(".files", text)) ? unitAt(file ?? text, old, line) : undefined;
  if (!row) return file?.scrollIntoView({ block: "start" });
  unfoldAround(row);
  // The bar sticks to the top only once the text has been scrolled.
  row.scrollIntoView({ block: "start" });
  byId("reader").scrollTop += row.getBoundingClientRect().top - bookmarkHeight();
}

/** Goes back to where the person left the review that has just come on screen. It leaves the cursor out of the text. */
async function resume() {
  const { thread } = visit;
  if (saving) await saving.then(() => look());
  const { left } = decided;
  try {
    if (left?.whole || left?.last_turn) await show({ whole: Boolean(left.whole), lastTurn: Boolean(left.last_turn) });
    if (left?.in && visit.thread === thread) await scrollTo(left);
  } finally {
    if (visit.thread === thread) visit.known = JSON.stringify(bookmarkOf(reading()));
  }
}

/** Marks the outline's entry for the heading at the top of the window. */
function followInOutline() {
  const list = find("#round .contents:not(.tree)");
  const text = list?.nextElementSibling;
  if (!list?.checkVisibility() || !text) return;
  const top = byId("reader").getBoundingClientRect().top + 120;
  const current = findAll("button", list)[Math.max(0, findAll("h2, h3, h4, h5, h6", text).findLastIndex((part) => part.getBoundingClientRect().top < top))];
  if (!current || current.ariaCurrent) return;
  find("[aria-current]", list)?.removeAttribute("aria-current");
  current.ariaCurrent = "location";
  list.scrollTop = Math.max(Math.min(list.scrollTop, current.offsetTop - 40), current.offsetTop + 80 - list.clientHeight);
}

/** @param {HTMLElement | undefined} here */
function followInDiff(here) {
  const file = around(here ?? null, "#round .file") ?? nearestFile();
  if (!file) return;
  followInTree(file.dataset.path ?? "");
  const hunk = here?.matches(".gap") ? (here.nextElementSibling ?? here.previousElementSibling) : here;
  const { position } = (around(hunk ?? null, "#round [data-position]") ?? find(".file-head", file))?.dataset ?? {};
  if (position !== undefined && byId("position").textContent !== position) byId("position").textContent = position;
}

/** Returns the diff's first file if the person is above it, and else its last. */
function nearestFile() {
  const files = findAll("#round .file");
  return (files[0]?.getBoundingClientRect().top ?? 0) >= readingArea().top - 40 ? files[0] : files.at(-1);
}

/** Tells the stylesheets how tall the tree and the outline may be, which depends on what stands under the text. */
function measureReader() {
  find("#round .contents")?.style.setProperty("--reader", `${byId("reader").clientHeight}px`);
}

function follow() {
  frame = 0;
  followWindow();
  if (!find("#round")?.checkVisibility()) return;
  measureReader();
  const here = reading();
  followInOutline();
  followInDiff(here);
  notePlace(here);
}

function followSoon() {
  frame ||= requestAnimationFrame(follow);
}

/** Is called after each update. */
export function followPlace() {
  followSoon();
  const thread = find("#round")?.checkVisibility() ? keyOf(onScreen().thread) : "";
  if (thread === visit.thread) return;
  save();
  Object.assign(visit, { thread, known: "" });
  closeTree();
  void endSearch();
  if (view.fileFilter) void look({ fileFilter: "" });
  if (thread) onBehalfOfClick(resume); // Keys wait, so that they act at the place.
}

/** What the person has folded and unfolded, and giving a review the whole window, lasts as long as the tab. */
const arrangement = `arranged:${document.body.dataset.session}`;

function leave() {
  if (frame) follow();
  save();
  const { folded, more, closed } = view;
  sessionStorage.setItem(arrangement, JSON.stringify({ folded, more, closed, zen: Boolean(find(".zen #round")) }));
}

/**
 * The browser would glide towards an end that moves as the files on the way are drawn, and stop short of it.
 * @param {KeyboardEvent} event
 */
function jumpToEnd(event) {
  if (!["Home", "End"].includes(event.key) || event.shiftKey || takesText(event.target) || !find("#reader .files") || find("dialog[open]")) return;
  event.preventDefault();
  byId("reader").scrollTop = event.key === "End" ? byId("reader").scrollHeight : 0;
}

export function startPlaces() {
  const { zen, ...arranged } = JSON.parse(sessionStorage.getItem(arrangement) ?? "{}");
  Object.assign(view, arranged);
  if (zen && find("#round")) document.body.classList.add("zen");
  document.addEventListener("scroll", ({ target }) => target === find("#reader") && followSoon(), true);
  for (const event of ["cursor", "toggle", "click"]) document.addEventListener(event, followSoon, true);
  addEventListener("resize", followSoon);
  document.addEventListener("keydown", jumpToEnd);
  addEventListener("beforeunload", leave);
  document.addEventListener("visibilitychange", () => document.hidden && leave());
}
