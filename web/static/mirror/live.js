// The tab's connection: it says what it is looking at, and gets what has changed.

import { find } from "../page/dom.js";
import { trouble } from "../page/notices.js";

/**
 * @typedef {object} Update
 * @property {number} seq
 * @property {string} version
 * @property {string} title
 * @property {"person" | "agent" | ""} turn
 * @property {string} [session]
 * @property {string} thread
 * @property {number} clock
 * @property {Decided} [decided]
 * @property {string} [problem]
 * @property {string[]} [regions]
 * @property {string[]} [rows]
 * @property {string[][]} [lanes]
 * @property {string[]} [blocks]
 * @property {string[]} [comments]
 * @property {import("../text/margin.js").Spot[]} [spots]
 * @property {Found} [found]
 */

/** @typedef {{text: string, hits: {file: string, old?: boolean, line?: number}[], more: boolean}} Found what a search of the diff finds; see view_search.go */

/** @typedef {{in?: string, path?: string, old?: boolean, line?: number, whole?: boolean, last_turn?: boolean}} Bookmark a place in a review */

/** @typedef {{in?: string, line?: number, comment?: string}} Place where the agent has changed a thread */

/**
 * What the mirror has decided for the keys and the buttons. decided.go says what each means.
 * @typedef {{seen: number, seenToKeep: number, unseen?: Place[], next?: string, plan?: string, work?: string, calling?: number, left?: Bookmark, bulk?: Record<string, number>} & Partial<Record<
 *   "awaited" | "unviewed" | "newer" | "drifted" | "hasChanges" | "since" | "hasLastTurn" | "lastTurn" | "atEnd" | "held" | "ready" | "multi" | "dismissed"
 *   | "answersBeside" | "complete" | "drafted" | "asking" | "goOn" | "options" | "team" | "teammates" | "onlyTeammates" | "folds", boolean>>} Decided
 */

/** @type {Decided} */
export let decided = JSON.parse(document.body.dataset.decided ?? "{}");

export const inbox = "inbox" in document.body.dataset;

/** The session on screen. In the inbox it is the open thread's, and changes with that. */
export let session = document.body.dataset.session ?? "";

/**
 * Returns what the page calls a thread, or a note: in the inbox session/T7, and elsewhere T7.
 * @param {string} thread one of the session on screen, unless it names another
 */
export const keyOf = (thread) => (inbox && !thread.includes("/") ? `${session}/${thread}` : thread);

/** @param {string} key as {@link keyOf} takes or gives it */
export function splitKey(key) {
  const [thread, named = session] = key.split("/").reverse();
  return { session: named, thread };
}

/** Returns the address of a thread on screen, or of the list. */
export function pathOf(thread = "") {
  if (inbox) return thread ? `/inbox/${keyOf(thread)}` : "/inbox";
  return thread ? `/s/${session}/${thread}` : `/s/${session}`;
}

const drawn = find("#thread > article")?.dataset;

/** The fields are those of the mirror's view, in live.go. */
export const view = {
  seq: 0, thread: drawn?.thread ?? "", filter: "", follow: false, comment: "", sending: false, only: "", question: "", decisions: false,
  inbox, session, hidden: document.hidden, all: location.search === "?all",
  seen: Number(drawn?.rev ?? 0), known: decided.seen, take: 0, pointing: false, whole: false, lastTurn: false, split: false, bulk: false,
  near: /** @type {string[] | null} */ (null), closed: /** @type {string[]} */ ([]), fileFilter: "", search: "",
  saw: { thread: "", rev: 0, places: /** @type {Place[]} */ ([]) },
  folded: /** @type {Record<string, boolean>} */ ({}),
  more: /** @type {Record<string, {first: number, last: number}[]>} */ ({}),
};

/** @type {WebSocket | undefined} */
let socket;
let down = false;
/** @type {{seq: number, resolve: (shown: boolean) => void}[]} */
let waiting = [];

/**
 * Changes what the tab looks at. It resolves once the page shows that and all
 * that was saved before, or with false if the mirror is not there.
 * @param {Partial<typeof view>} [change]
 * @returns {Promise<boolean>}
 */
export function look(change) {
  if (down) return Promise.resolve(false);
  Object.assign(view, { follow: false }, change).seq++;
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(view));
  return new Promise((resolve) => waiting.push({ seq: view.seq, resolve }));
}

/**
 * @param {number} seq
 * @param {boolean} shown
 */
function release(seq, shown) {
  for (const waiter of waiting) if (waiter.seq <= seq) waiter.resolve(shown);
  waiting = waiting.filter((waiter) => waiter.seq > seq);
}

/**
 * Connects, and goes on reconnecting.
 * @param {(update: Update, first: boolean, another: boolean) => void} show first marks a connection's first update, and another one of another session
 */
export function connect(show, failures = 0) {
  let first = true;
  const opened = new WebSocket(`ws://${location.host}/api/live?session=${inbox ? "" : session}`);
  socket = opened;
  opened.onopen = () => opened.send(JSON.stringify(view));
  opened.onmessage = (event) => {
    /** @type {Update} */
    const update = JSON.parse(event.data);
    if (update.version !== document.body.dataset.version) return location.reload();
    down = false;
    trouble("offline", "");
    trouble("session", update.problem ?? "");
    if (update.seq === view.seq) Object.assign(view, { thread: update.thread, follow: false }, inbox && { session: update.session ?? "" });
    if (!update.problem) {
      const another = inbox && session !== (update.session ?? "");
      if (another) session = update.session ?? "";
      decided = update.decided ?? decided;
      view.known = decided.seen;
      showTitle(update);
      show(update, first, another);
      first = false;
    }
    document.body.dataset.live = "on";
    release(update.seq, true);
  };
  opened.onclose = () => {
    down = true;
    document.body.dataset.live = "off";
    release(Infinity, false);
    const failed = first ? failures + 1 : 0;
    // A restart takes a moment, and is not worth an alarm.
    if (failed >= 2) void explainOutage();
    setTimeout(() => connect(show, failed), Math.min(100 * 2 ** failed, 1500));
  };
}

/** A socket does not say why it failed, so a plain request finds out. */
async function explainOutage() {
  const response = await fetch("/api/sessions", { method: "HEAD", signal: AbortSignal.timeout(3000) }).catch(() => undefined);
  if (!down) return;
  trouble("offline", response?.status === 401
    ? "This browser is no longer signed in. What you type is kept in it. `yourcall open` signs it in again."
    : "yourcall does not answer at this address. What you type is kept, and saved if it returns here. `yourcall open` starts it, or opens its new address.");
}

/** @param {Update} update */
function showTitle({ title, turn }) {
  if (title) document.title = title;
  const icon = /** @type {HTMLLinkElement} */ (find("link[rel=icon]"));
  const href = new URL(turn === "person" ? "../icon-turn.svg" : "../icon.svg", import.meta.url).href;
  if (icon.href !== href) icon.href = href;
}
