// A session's page: starts its parts, and shows each update.

import { startAppearance } from "./appearance.js";
import { drawDiagrams, redrawDiagrams } from "./diagram.js";
import { byId, find, localizeTimes } from "./dom.js";
import { loadCommits, startFrames } from "./embeds.js";
import { refreshFields, startFields } from "./fields.js";
import { startKeyboard } from "./keyboard.js";
import { startKeys } from "./keys.js";
import { markCurrent, rowOf, showRows } from "./list.js";
import { connect, session, view } from "./live.js";
import { keepingFocus, patch } from "./morph.js";
import { announce } from "./notices.js";
import { narrowPalette } from "./palette.js";
import { startPointer } from "./pointer.js";
import { chime, startSound } from "./sound.js";

/** @type {string | undefined} */
let turn;

/**
 * @param {import("./live.js").Update} update
 * @param {boolean} first
 */
function show(update, first) {
  const notes = byId("earlier-notes");
  const noteCount = notes.querySelectorAll(".note").length;
  const picked = find(".palette [data-active]")?.id;
  keepingFocus(() => {
    showRows(update);
    update.regions?.forEach(patch);
    refreshFields(update.clock, first);
  });
  markCurrent(update.thread);
  markScrolled();
  if (picked) narrowPalette(picked);
  if (notes.querySelectorAll(".note").length > noteCount) notes.scrollTop = notes.scrollHeight;
  if (update.thread && /\/T\d+$/.test(location.pathname) && !location.pathname.endsWith(`/${update.thread}`)) {
    history.replaceState(history.state, "", `/s/${session}/${update.thread}`);
  }
  drawDiagrams();
  loadCommits();
  if (turn === undefined) rowOf(update.thread)?.scrollIntoView({ block: "nearest" });
  else if (update.turn === "person" && turn !== "person") {
    chime("turn");
    announce("It is your turn.");
  }
  turn = update.turn;
}

/** Once the title has scrolled away, the bar above the thread takes it over. */
function markScrolled() {
  requestAnimationFrame(() => document.body.classList.toggle("scrolled", (find("#reader")?.scrollTop ?? 0) > 36));
}

document.addEventListener("scroll", markScrolled, true);
localizeTimes(document);
startFields();
startPointer();
startKeys();
startKeyboard();
startSound();
startFrames();
startAppearance(redrawDiagrams);
markCurrent(view.thread);
byId("earlier-notes").scrollTop = byId("earlier-notes").scrollHeight;
connect(show);
drawDiagrams();
