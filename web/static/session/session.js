// A session's page: starts its parts, and shows each update.

import { tellOfAnswers } from "../comments/ask.js";
import { commentOnElement } from "../comments/comments.js";
import { cursor, keepingCursor, setCursor } from "../comments/cursor.js";
import { startPictures } from "../comments/pictures.js";
import { startSelecting } from "../comments/select.js";
import { startTouch } from "../comments/touch.js";
import { drawDiagrams, redrawDiagrams } from "../diagrams/diagram.js";
import { refreshFields, startFields } from "../mirror/fields.js";
import { connect, decided, look, pathOf, view } from "../mirror/live.js";
import { showMockups } from "../mockups/embeds.js";
import { startAppearance } from "../page/appearance.js";
import { byId, find, localize } from "../page/dom.js";
import { onScreen } from "../page/layout.js";
import { keepingFocus, patch } from "../page/morph.js";
import { announce } from "../page/notices.js";
import { followPlace, startPlaces } from "../review/place.js";
import { reportViewed, startReviews } from "../review/review.js";
import { showFound, startSearch } from "../review/search.js";
import { startTree } from "../review/tree.js";
import { keepingPlace, showBlocks } from "../text/blocks.js";
import { showComments } from "../text/margin.js";
import { foldLanes, markCurrent, removeSlack, rowOf, showRows } from "../threads/list.js";
import { narrowPalette } from "../threads/palette.js";
import { reportSeen, startSeeing } from "../threads/seen.js";
import { chime, startSound } from "../threads/sound.js";
import { startKeyboard } from "./keyboard.js";
import { startKeys } from "./keys.js";
import { startPointer } from "./pointer.js";

/** @type {string | undefined} */
let turn;
/** How many agents' turns and prompts waited for the person at the last update. */
let calling = 0;

/**
 * @param {import("../mirror/live.js").Update} update
 * @param {boolean} first
 * @param {boolean} another
 */
function show(update, first, another) {
  if (another) forgetThread();
  const notes = byId("earlier-notes");
  const noteCount = notes.querySelectorAll(".note").length;
  const picked = find(".palette [data-active]")?.id;
  /** @type {HTMLElement[]} */
  let answered = [];
  const change = () => keepingFocus(() => {
    showRows(update);
    showBlocks(update.blocks ?? [], () => update.regions?.forEach(patch));
    answered = showComments(update);
    showMockups(commentOnElement);
    refreshFields(update.clock, first);
  });
  // Most updates only echo a keystroke in the reply, and move nothing in the text.
  if (update.blocks || update.spots || update.comments) keepingPlace(cursor.head, () => keepingCursor(change));
  else change();
  if (!cursor.head?.isConnected) setCursor({});
  document.body.classList.toggle("reviewing", Boolean(find("#round, .cards.with-mockups", byId("thread"))));
  view.seen = onScreen().seen;
  tellOfAnswers(answered);
  showFound(update);
  followPlace();
  reportViewed();
  void reportSeen();
  markCurrent(update.thread);
  foldLanes(false);
  markScrolled();
  if (picked) narrowPalette(picked);
  if (notes.querySelectorAll(".note").length > noteCount) notes.scrollTop = notes.scrollHeight;
  if (update.seq === view.seq && update.thread && /\/T\d+$/.test(location.pathname) && location.pathname !== pathOf(update.thread)) {
    history.replaceState(history.state, "", pathOf(update.thread));
  }
  drawDiagrams();
  if (turn === undefined) rowOf(update.thread)?.scrollIntoView({ block: "nearest" });
  else if (update.turn === "person" && (turn !== "person" || (decided.calling ?? 0) > calling)) {
    chime("turn");
    announce("It is your turn.");
  }
  turn = update.turn;
  calling = decided.calling ?? 0;
}

/** Two sessions' threads and their parts may have the same ids, so nothing of the one may be patched into the other. */
function forgetThread() {
  showBlocks([], () => byId("thread").replaceChildren());
  showComments({ spots: [] });
}

/** Once the title has scrolled away, the bar above the thread takes it over. */
function markScrolled() {
  requestAnimationFrame(() => document.body.classList.toggle("scrolled", (find("#reader")?.scrollTop ?? 0) > 36));
}

document.addEventListener("scroll", markScrolled, true);
byId("bulk").addEventListener("toggle", () => byId("bulk").hasAttribute("open") !== view.bulk && look({ bulk: !view.bulk }));
document.addEventListener("keydown", removeSlack, true);
byId("lanes").addEventListener("pointerleave", removeSlack);
document.addEventListener("visibilitychange", () => void look({ hidden: (view.hidden = document.hidden) }));
localize(document);
startFields();
startPointer();
startSelecting();
startTouch();
startPictures();
startReviews();
startPlaces();
startTree();
startSearch();
startKeys();
startKeyboard();
startSound();
startAppearance(redrawDiagrams);
startSeeing();
markCurrent(view.thread);
foldLanes(true);
byId("earlier-notes").scrollTop = byId("earlier-notes").scrollHeight;
connect(show);
showMockups(commentOnElement);
drawDiagrams();
