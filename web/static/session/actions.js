// Everything that the person can do on a session's page, by name. A button names its action in data-do,
// a form in data-submit, and a key in table.js.

import { accept, askHere, commentHere, commentMeant, commentOnAnchor, commentOnFile, commentOnLines, confirmComment, drop, goByComment, openPin, pickElement, pinOn, repeat, ruleAtCursor, replyTo, revert, startCommenting, strike } from "../comments/comments.js";
import { cursor, goByPart, goToEnd, move, setCursor, stepOut, toggleRange } from "../comments/cursor.js";
import { openPicturePin } from "../comments/pictures.js";
import { openOutline, outlineTarget } from "../comments/outline.js";
import { byTouch } from "../comments/touch.js";
import { inDiagram, toggleDiagramWindow } from "../diagrams/diagram.js";
import { noteBeside } from "../mirror/fields.js";
import { decided, view } from "../mirror/live.js";
import { mockups } from "../mockups/embeds.js";
import { once } from "../page/clicks.js";
import { around, find } from "../page/dom.js";
import { closeDialogs, threadAround, toggleZen } from "../page/layout.js";
import { say } from "../page/notices.js";
import { goByFile, moreHere, readAndGoOn, reveal, showMore, toggleFold, toggleRead } from "../review/files.js";
import { compare, openCommit, openOrComment, openPrompt, setSplit, showWhole, startReview, switchChanges, takeRound, toggleSplit } from "../review/review.js";
import { endSearch, goByMatch, openSearch, searchable } from "../review/search.js";
import { closeTree, foldDirectory, goToFile, openTree, readEntry } from "../review/tree.js";
import { cameFromWork, showLastTurn, switchPlan, toggleLastTurn } from "../review/turns.js";
import { goByStep, toMarkedAndBack, visitMarked } from "../review/walk.js";
import { act, actAndSay, actHavingSeen, addOption, answerAll, answerTheSame, askForOption, choose, discard, eliminate, offerAnswerAll, pickImages, recommend, toggle, undo, undoOffer, writeNote, writeOnAnswered } from "../threads/answer.js";
import { copyLocation, copyThread } from "../threads/copy.js";
import { toggleLane } from "../threads/list.js";
import { back, backToList, focusField, onward, openSend, openThread, scrollPages, scrollWide, setFilter, step } from "../threads/navigate.js";
import { nextSession, openPalette, toggleInbox } from "../threads/palette.js";
import { showUnseen } from "../threads/seen.js";
import { discardEntry, keepBack, offerSend, sendListed, sendOne, sendQuestion, stageQuestion, stepEntry } from "../threads/send.js";
import { askBack, makeStanding, oneOff, openDecisions } from "../threads/stand.js";
import { showHelp } from "./help.js";

/**
 * It gets a button's data attributes, a form's values or a key's number, and then that button or form, or for a key the body.
 * @typedef {(data: DOMStringMap, element: HTMLElement) => unknown} Action
 */

/** @typedef {keyof typeof actions} ActionName */

/** @param {HTMLElement} element */
const optionAround = (element) => around(element, "[data-option]")?.dataset.option;

/** @type {(run: (viewer: Awaited<ReturnType<typeof mockups>>, value: string | undefined) => unknown) => Action} */
const onMockups = (run) => async ({ value }, element) => {
  // A button that kept the focus would take Space and Enter, which scroll and reply.
  if (element.matches(":focus:not(:focus-visible)")) element.blur();
  setCursor({});
  return run(await mockups(), value);
};

/** A send ends the reading, so that what the agent does next shows by itself. */
const leaveText = () => setCursor({});

/** Closes what is uppermost. */
function stepBack() {
  if (find(".searching, .tree-open")) return (closeTree(), endSearch());
  return cameFromWork() && !find("details.menu[open]") ? switchPlan() : back();
}

/** A question is about the cursor's line, if it is on one. A teammate is asked back. */
const ask = () => (around(cursor.head, ".text, .comment") && !decided.teammates ? askHere(document.body) : askBack(() => openPrompt("ask")));

/**
 * Opens the tree of a diff's files, and for any other text the outline.
 * @param {HTMLElement} element
 */
function outline(element) {
  const inOtherText = element === document.body && cursor.head && !around(cursor.head, "#round");
  return find("#tree") && !inOtherText ? openTree(element === document.body || !byTouch()) : openOutline();
}

/** @satisfies {Record<string, Action>} */
const actions = {
  // Moving about.
  open: (_, element) => openThread(threadAround(element)),
  "next-thread": () => step(1),
  "previous-thread": () => step(-1),
  "first-thread": () => step(-Infinity),
  "last-thread": () => step(Infinity),
  onward,
  back: stepBack,
  "back-to-list": backToList,
  "page-down": () => scrollPages(1),
  "page-up": () => scrollPages(-1),
  "scroll-left": () => scrollWide(-120),
  "scroll-right": () => scrollWide(120),
  wrap: () => document.body.classList.toggle("wrap-code"),
  zen: toggleZen,
  lane: (_, element) => toggleLane(around(element, ".lane") ?? element),
  filter: () => (searchable() && find("#reader")?.checkVisibility() ? openSearch(false) : focusField("filter")),
  "clear-filter": () => setFilter(""),
  sessions: () => openPalette("sessions"),
  "next-session": nextSession,
  inbox: toggleInbox,
  decisions: openDecisions,
  terminal: () => actAndSay({ do: "terminal" }),
  wake: () => actAndSay({ do: "wake" }),
  copy: copyThread,
  "copy-location": copyLocation,
  help: showHelp,
  close: closeDialogs,

  // Answering.
  choose: ({ number }) => choose(Number(number)),
  pick: ({ number }) => actHavingSeen({ do: "pick", number: Number(number) }),
  reword: ({ number }) => actHavingSeen({ do: "reword", number: Number(number) }).then(() => focusField("reply")),
  reply: () => (setCursor({}), focusField("reply")),
  "reply-to-last": writeOnAnswered,
  resolve: () => toggle("resolved"),
  defer: () => toggle("deferred"),
  mark: ({ status = "" }, element) => act({ do: "mark", status: element.ariaPressed === "true" ? "" : status }),
  "show-unseen": showUnseen,
  look: answerTheSame,
  discard: (_, element) => discard(threadAround(element)),
  "answer-all": offerAnswerAll,
  "choose-all": ({ number }) => answerAll({ number: Number(number) }),
  "recommended-all": () => answerAll({}),
  "resolve-all": () => answerAll({ status: "resolved" }),
  "defer-all": () => answerAll({ status: "deferred" }),
  note: () => writeNote(true),
  "edit-note": () => writeNote(false),
  "pick-image": (_, element) => pickImages(threadAround(element)),
  "attach-url": ({ url }, form) => act({ do: "attach", thread: threadAround(form), image: { url }, beside: noteBeside(threadAround(form)) }),
  detach: ({ asset, address: url }, element) => act({ do: "detach", thread: threadAround(element), image: { asset, url } }),
  include: ({ key, rev }, element) => act({ do: "include", thread: threadAround(element), key, seen: Number(rev) }),
  "drop-words": ({ key }, element) => act({ do: "jot", thread: threadAround(element), key, text: "" }),
  undo,
  ask,
  "ask-agent": () => openPrompt("ask"),
  "stage-question": stageQuestion,
  "reopen-session": () => act({ do: "reopen-session" }),

  // The send screen.
  "open-send": () => openSend(),
  "offer-send": offerSend,
  send: (_, element) => once(element, () => (view.question ? sendQuestion() : sendListed().then(leaveText))),
  "send-one": (_, element) => once(element, () => (view.question ? sendQuestion() : sendOne(element).then(leaveText))),
  "keep-back": (_, element) => keepBack(element),
  "discard-entry": (_, element) => discardEntry(element),
  "next-entry": () => stepEntry(1),
  "previous-entry": () => stepEntry(-1),

  // Options.
  eliminate: () => askForOption("Eliminate which?"),
  "eliminate-option": ({ number }) => eliminate(Number(number)),
  "confirm-elimination": ({ text }, form) => act({ do: "eliminate", option: optionAround(form), text }).then(() => say("Eliminated.", undoOffer())),
  "bring-back": (_, element) => act({ do: "bring-back", option: optionAround(element) }),
  recommend: () => askForOption("Recommend which?"),
  "recommend-option": ({ number }) => recommend(Number(number)),
  "add-option": addOption,
  "confirm-option": ({ text, detail }) => actAndSay({ do: "add-option", text, detail }),
  "drop-option": ({ label }) => act({ do: "drop-option", text: label }),
  compare,

  // Teammates and standing decisions.
  "ask-back": ({ number }, element) => act({ do: "ask-back", thread: threadAround(element), number: Number(number) + 1 }),
  stand: ({ key }, element) => makeStanding(element, key ?? ruleAtCursor(element)),
  "one-off": ({ key }, element) => oneOff(element, key ?? ruleAtCursor(element, true)),

  // The cursor in the text, and comments.
  "enter-text": startCommenting,
  "leave-text": stepOut,
  down: () => move(1),
  up: () => move(-1),
  top: () => goToEnd(1),
  end: () => goToEnd(-1),
  range: toggleRange,
  "extend-down": () => move(1, true),
  "extend-up": () => move(-1, true),
  "next-part": () => goByPart(1),
  "previous-part": () => goByPart(-1),
  "next-comment": ({ among }) => goByComment(1, among),
  "previous-comment": () => goByComment(-1),
  outline: (_, element) => outline(element),
  go: ({ toBox = "" }) => reveal(document.getElementById(toBox)),
  "go-heading": ({ heading }) => reveal(find(`#round [data-from="${heading}"]`)),
  "go-entry": ({ entry }) => reveal(outlineTarget(Number(entry))),
  "comment-lines": commentHere,
  "comment-on": ({ anchor = "" }) => commentOnAnchor(anchor),
  "open-or-comment": openOrComment,
  suggest: () => commentOnLines("suggest"),
  strike: (_, element) => strike(element !== document.body),
  revert: (_, element) => revert(element),
  "open-picture-pin": (_, element) => openPicturePin(element),
  "comment-on-file": (_, element) => commentOnFile(element),
  "reply-to-comment": (_, element) => replyTo(commentMeant(element, "returned")),
  "ask-here": (_, element) => askHere(element),
  "confirm-comment": (_, element) => confirmComment(commentMeant(element, "unsent")),
  "drop-comment": (_, element) => drop(commentMeant(element, "unsent")),
  accept: (_, element) => accept(commentMeant(element, "returned")),
  repeat: (_, element) => repeat(commentMeant(element, "returned"), element !== document.body),

  // Reviews.
  "start-review": () => openPrompt("start"),
  "confirm-review": ({ text }) => startReview(text),
  "next-step": (_, element) => goByStep(1, element),
  "previous-step": (_, element) => goByStep(-1, element),
  "reply-to-step": (_, element) => replyTo(around(element, ".signpost") ?? element),
  "visit-marked": (_, element) => visitMarked(element),
  "marked-thread": toMarkedAndBack,
  "next-file": () => goByFile(1),
  "previous-file": () => goByFile(-1),
  fold: (_, element) => toggleFold(element),
  read: (_, element) => toggleRead(element),
  "read-and-go-on": readAndGoOn,
  more: (_, element) => showMore(element),
  "more-here": moreHere,
  take: takeRound,
  changes: switchChanges,
  "show-changes": () => showWhole(false),
  "show-whole": () => showWhole(true),
  unified: () => setSplit(false),
  split: () => setSplit(true),
  "toggle-split": toggleSplit,
  "open-commit": (_, element) => openCommit(element),
  "go-file": (_, element) => goToFile(element),
  "fold-directory": (_, element) => foldDirectory(element),
  "read-entry": (_, element) => readEntry(element),
  "close-tree": closeTree,
  find: () => openSearch(true),
  "next-match": (_, element) => (view.search || element !== document.body ? goByMatch(1) : writeNote(true)), // Its key is also the note's.
  "previous-match": () => goByMatch(-1),
  "end-search": endSearch,

  // An agent's own thread.
  "last-turn": toggleLastTurn,
  "show-last-turn": () => showLastTurn(true),
  plan: switchPlan,

  // Diagrams.
  "diagram-window": toggleDiagramWindow,
  "diagram-back": () => inDiagram("back"),
  "diagram-comment": () => inDiagram("comment"),
  "zoom-in": () => inDiagram("zoom-in"),
  "zoom-out": () => inDiagram("zoom-out"),
  fit: () => inDiagram("fit"),
  "pan-left": () => inDiagram("left"),
  "pan-down": () => inDiagram("down"),
  "pan-up": () => inDiagram("up"),
  "pan-right": () => inDiagram("right"),

  // Mock-ups.
  "open-mockup": onMockups(({ open }, name) => open(name)),
  "close-mockup": onMockups(({ close }) => close()),
  "mockup-back": onMockups(({ back }) => back()),
  "previous-mockup": onMockups(({ flip }) => flip(-1)),
  "next-mockup": onMockups(({ flip }) => flip(1)),
  "mockup-down": onMockups(({ scroll }) => scroll(0.15)),
  "mockup-up": onMockups(({ scroll }) => scroll(-0.15)),
  "mockup-page-down": onMockups(({ scroll }) => scroll(0.85)),
  "mockup-page-up": onMockups(({ scroll }) => scroll(-0.85)),
  device: onMockups(({ setDevice }, name) => setDevice(name)),
  version: onMockups(({ setVersion }, name) => setVersion(name)),
  pin: onMockups(({ slideFor }) => pickElement(slideFor())),
  "pin-on": onMockups((_, value = "") => pinOn(value)),
  "open-pin": onMockups((_, number) => openPin(Number(number))),
  "next-pin": onMockups(({ goByPin }) => goByPin(1)),
  "previous-pin": onMockups(({ goByPin }) => goByPin(-1)),
};

/** @type {(name: ActionName, ...given: Parameters<Action>) => unknown} */
export const perform = (name, data, element) => /** @type {Action} */ (actions[name])(data, element);
