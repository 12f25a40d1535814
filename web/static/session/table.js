// The table of keys. A row gives actions the names of their bindings, and the same rows make the help.

import { cursor } from "../comments/cursor.js";
import { diagramHasWindow } from "../diagrams/diagram.js";
import { viewing } from "../page/layout.js";

/**
 * @typedef {object} Row
 * @property {Partial<Record<import("./actions.js").ActionName, string>>} keys each action's bindings, with spaces between
 * @property {string} [does] its line in the help
 * @property {"options" | "team" | "hasLastTurn" | "plan"} [needs] what the mirror must have decided for the help's first screen to list it
 * @property {boolean} [rare] whether only the help's second screen does
 * @property {Row} [next] the keys that complete it
 * @property {boolean} [onThread] whether it needs an open thread
 * @property {boolean} [field] whether it gives a field to type in, which it does from a dialog too
 * @property {boolean} [waits] whether it cannot be undone, and so waits to see that it is no part of a word
 */

/** @typedef {Record<string, Row[]>} Groups */

/** @type {Row} */
export const answersForAll = { keys: { "choose-all": "choose", "resolve-all": "resolve", "defer-all": "defer", "recommended-all": "recommend" } };

/** @type {Groups} */
export const threadKeys = {
  Answer: [
    { keys: { choose: "choose" }, does: "Choose, and go on", onThread: true },
    { keys: { reply: "reply confirm" }, does: "Write a reply", field: true },
    { keys: { "reply-to-last": "reply_to_last" }, does: "Write on the one just answered", field: true },
    { keys: { "enter-text": "comment" }, does: "Put the cursor in the text", onThread: true },
    { keys: { resolve: "resolve", defer: "defer" }, does: "Resolve, defer", onThread: true },
    { keys: { look: "same_answer" }, does: "Give the same answer to a thread that changed", onThread: true, rare: true },
    { keys: { stand: "standing" }, does: "Make it a standing decision; on a comment, a rule", onThread: true, field: true, rare: true },
    { keys: { "one-off": "one_off" }, does: "Take that back, or leave its decision alone", onThread: true, rare: true },
    { keys: { "answer-all": "all" }, does: "Answer all that are shown", next: answersForAll },
    { keys: { note: "note" }, does: "Write a note", field: true },
    { keys: { undo: "undo" }, does: "Undo", waits: true },
    { keys: { "offer-send": "send" }, does: "Open the send screen; again to send" },
  ],
  Options: [
    { keys: { eliminate: "eliminate" }, does: "Eliminate, or bring back", next: { keys: { "eliminate-option": "choose" } }, needs: "options" },
    { keys: { recommend: "recommend" }, does: "Recommend", next: { keys: { "recommend-option": "choose" }, waits: true }, needs: "options" },
    { keys: { "add-option": "add" }, does: "Add your own", field: true, needs: "options" },
    { keys: { compare: "view" }, does: "Compare, or see the change or fix", onThread: true, needs: "options" },
  ],
  "An agent’s turns": [
    { keys: { "last-turn": "last_turn" }, does: "The last turn alone, or all", onThread: true, needs: "hasLastTurn" },
    { keys: { compare: "view" }, does: "The approved plan, and back", onThread: true, needs: "plan" },
    { keys: { wake: "wake" }, does: "Wake an idle agent", onThread: true, waits: true, rare: true },
  ],
  Move: [
    { keys: { "next-thread": "down", "previous-thread": "up" }, does: "Next, previous thread" },
    { keys: { "first-thread": "first", "last-thread": "last" }, does: "First, last thread", rare: true },
    { keys: { "page-down": "page_down", "page-up": "page_up" }, does: "Page down, up", onThread: true },
    { keys: { "scroll-left": "left", "scroll-right": "right" }, does: "Scroll wide code", rare: true },
    { keys: { wrap: "wrap" }, does: "Wrap wide code, or stop", rare: true },
    { keys: { outline: "outline" }, does: "Outline, or tree of files", onThread: true, rare: true },
    { keys: { "next-comment": "next_comment", "previous-comment": "previous_comment" }, does: "Next, previous comment", onThread: true, rare: true },
    { keys: { "next-step": "next_step", "previous-step": "previous_step" }, does: "Next, previous step of the walkthrough", onThread: true, rare: true },
    { keys: { "marked-thread": "marked_thread" }, does: "The thread that is marked in the diff, and back", onThread: true, rare: true },
    { keys: { filter: "search" }, does: "Filter; on a review, search it", field: true },
    { keys: { "toggle-split": "side_by_side" }, does: "A diff side by side, or unified", onThread: true, rare: true },
    { keys: { sessions: "sessions" }, does: "Switch session", field: true },
    { keys: { "next-session": "next_session" }, does: "Next session that needs you", rare: true },
    { keys: { inbox: "inbox" }, does: "The inbox of every project, and back", waits: true },
    { keys: { terminal: "terminal" }, does: "Go to the agent’s terminal", onThread: true, waits: true, rare: true },
  ],
  More: [
    { keys: { "start-review": "review" }, does: "Start a review", field: true },
    { keys: { ask: "ask" }, does: "Ask the agent", field: true },
    { keys: { ask: "ask" }, does: "On a teammate’s question: ask back, or answer", needs: "team" },
    { keys: { decisions: "decisions" }, does: "Standing decisions", waits: true, rare: true },
    { keys: { zen: "zoom" }, does: "Use the whole window", rare: true },
    { keys: { "diagram-window": "diagram" }, does: "Give a diagram the whole window", rare: true },
    { keys: { copy: "copy", "copy-location": "open_location" }, does: "Copy the thread, its location", onThread: true, waits: true, rare: true },
    { keys: { back: "back" }, does: "Back, keeping what is staged", rare: true },
    { keys: { help: "help" }, does: "This help", rare: true },
  ],
};

/** @type {Groups} for a cursor or a selection in the text. Any other key does what it does in the thread. */
const textKeys = {
  "In the text: move": [
    { keys: { down: "down", up: "up" }, does: "Down, up" },
    { keys: { range: "range" }, does: "Start or end a range" },
    { keys: { "extend-down": "extend_down", "extend-up": "extend_up" }, does: "Extend it down, up" },
    { keys: { "next-part": "next_section", "previous-part": "previous_section" }, does: "Next, previous heading or change" },
    { keys: { "next-file": "next_file", "previous-file": "previous_file" }, does: "Next, previous file" },
    { keys: { filter: "search", "next-match": "next_match", "previous-match": "previous_match" }, does: "Search the review; next, previous match" },
    { keys: { top: "first", end: "last" }, does: "Top, end" },
    { keys: { "more-here": "more" }, does: "Show more lines, or unfold" },
    { keys: { changes: "changes" }, does: "What changed, or the whole" },
    { keys: { "leave-text": "back" }, does: "End the range; leave the text" },
  ],
  "In the text: comment": [
    { keys: { "comment-lines": "comment", "open-or-comment": "confirm" }, does: "Comment, change the comment, or reply" },
    { keys: { strike: "strike" }, does: "Strike out, or stop" },
    { keys: { suggest: "replace" }, does: "Suggest a replacement" },
    { keys: { revert: "revert" }, does: "Ask to revert the hunk, range or file" },
    { keys: { ask: "ask" }, does: "Ask about this line" },
    { keys: { "drop-comment": "discard" }, does: "Discard a staged comment" },
    { keys: { accept: "accept_comment" }, does: "Accept a comment as dealt with" },
    { keys: { repeat: "send_again" }, does: "Send a comment again" },
    { keys: { "read-and-go-on": "mark_read" }, does: "Mark the file as read, and go on" },
  ],
};

/** @type {Groups} */
const diagramKeys = {
  "A diagram in the whole window": [
    { keys: { "zoom-in": "more", "zoom-out": "less" }, does: "Zoom in, out" },
    { keys: { fit: "fit" }, does: "Show all of it" },
    { keys: { "pan-left": "left", "pan-down": "down", "pan-up": "up", "pan-right": "right" }, does: "Pan" },
    { keys: { "diagram-comment": "comment confirm" }, does: "Pick a part; again to comment" },
    { keys: { "diagram-back": "back", "diagram-window": "diagram zoom quit" }, does: "Back to the thread" },
  ],
};

/** @type {Groups} Any other key does what it does in the thread. */
const mockupKeys = {
  "A mock-up at full size": [
    { keys: { "previous-mockup": "left", "next-mockup": "right" }, does: "Flip between the options; also ← →" },
    { keys: { "mockup-down": "down", "mockup-up": "up", "mockup-page-down": "page_down", "mockup-page-up": "page_up" }, does: "Scroll" },
    { keys: { device: "device" }, does: "Desktop, tablet or phone" },
    { keys: { version: "before_after" }, does: "Before or after the revision" },
    { keys: { pin: "comment" }, does: "Pin a comment on an element" },
    { keys: { "next-pin": "next_comment", "previous-pin": "previous_comment" }, does: "Next, previous pin" },
    { keys: { accept: "accept_comment", repeat: "send_again", "drop-comment": "discard" }, does: "Accept a pin, send it again, discard it" },
    { keys: { "mockup-back": "back view" }, does: "Close the pin, and then the mock-up" },
  ],
};

/** @type {Groups} */
export const sendKeys = {
  "On the send screen": [
    { keys: { send: "send" }, does: "Send all that is not kept back", waits: true },
    { keys: { "next-entry": "down", "previous-entry": "up" }, does: "Next, previous answer" },
    { keys: { "send-one": "send_one" }, does: "Send only this one", waits: true },
    { keys: { "keep-back": "keep_back" }, does: "Keep it back, or stop" },
    { keys: { "one-off": "one_off" }, does: "Keep it out of the decisions", rare: true },
    { keys: { "discard-entry": "discard" }, does: "Discard it" },
    { keys: { undo: "undo" }, does: "Undo", waits: true },
  ],
};

/** @type {Groups} */
export const allKeys = { ...threadKeys, ...sendKeys, ...textKeys, ...diagramKeys, ...mockupKeys };

/** Returns the groups that have the first say outside any dialog. */
export function keysInForce() {
  if (diagramHasWindow()) return diagramKeys;
  if (viewing()) return mockupKeys;
  return cursor.head ? textKeys : threadKeys;
}
