// The keys for a cursor or a selection in the text. Any other key does what it does outside.

import { accept, commentAtCursor, commentHere, commentOnLines, drop, repeat, strike } from "./comments.js";
import { cursor, goByPart, goTo, move, stepOut, toggleRange } from "./cursor.js";
import { stopAfter } from "./lines.js";
import { goByFile, moreHere, readAndGoOn, switchChanges, toggleFold } from "./review.js";

/** @param {string} key */
function commentOrOpen(key) {
  const { head } = cursor;
  if (key === "Enter" && head?.matches(".file-head")) return toggleFold(head);
  return key === "Enter" && head?.matches(".gap") ? moreHere() : commentHere();
}

/** @param {string} key */
function goToEnd(key) {
  const end = stopAfter(null, key === "g" ? 1 : -1);
  if (end) goTo(end, "center");
}

const returned = () => commentAtCursor(":is(.changed, .answered, .untouched)", "No comment here has come back from the agent.");

/** @type {Record<string, import("./keys.js").Binding[]>} */
export const textGroups = {
  "In the text: move": [
    { keys: ["j", "k", "ArrowDown", "ArrowUp"], shown: "j k", does: "Down, up", run: (key) => move(key === "j" || key === "ArrowDown" ? 1 : -1) },
    { keys: ["v"], does: "Start or end a range", run: () => toggleRange() },
    { keys: ["J", "K"], does: "Extend it down, up", run: (key) => move(key === "J" ? 1 : -1, true) },
    { keys: ["]", "["], does: "Next, previous heading or change", run: (key) => goByPart(key === "]" ? 1 : -1) },
    { keys: ["}", "{"], does: "Next, previous file", run: (key) => goByFile(key === "}" ? 1 : -1) },
    { keys: ["g", "G"], does: "Top, end", run: goToEnd },
    { keys: ["+"], does: "Show more lines, or unfold", run: () => moreHere() },
    { keys: ["d"], does: "What changed, or the whole", run: () => switchChanges() },
    { keys: ["Escape"], shown: "Esc", does: "End the range; leave the text", run: () => stepOut() },
  ],
  "In the text: comment": [
    { keys: ["c", "Enter"], does: "Comment, or change the comment", run: commentOrOpen },
    { keys: ["x"], does: "Strike out, or stop", run: () => strike() },
    { keys: ["r"], does: "Suggest a replacement", run: () => commentOnLines("suggest") },
    { keys: ["X"], does: "Remove an unsent comment", run: () => drop(commentAtCursor(".unsent", "There is no unsent comment here.")) },
    { keys: ["a"], does: "Accept a comment as dealt with", run: () => accept(returned()) },
    { keys: ["A"], does: "Send a comment again", run: () => repeat(returned()) },
    { keys: ["m"], does: "Mark the file as read, and go on", run: () => readAndGoOn() },
  ],
};
