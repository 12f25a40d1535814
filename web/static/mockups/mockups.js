// The open thread's mock-ups: their small pictures, the one at full size, and the switches that hold for all of them.

import { saveFields } from "../mirror/fields.js";
import { inbox, keyOf, look, session, view } from "../mirror/live.js";
import { onBehalfOfClick } from "../page/clicks.js";
import { around, byId, find, findAll, make, recall, remember, takesText } from "../page/dom.js";
import { closeDialogs, onScreen, viewing } from "../page/layout.js";
import { announce } from "../page/notices.js";
import { pinSpots, placeComments } from "../text/margin.js";
import { drawPins, elementOf, showPinBox } from "./pins.js";
import { crop, devices, Screen } from "./screen.js";
import { startStyler } from "./styles.js";

/** The inbox has one switch, whichever session its open thread is of. */
const deviceKey = `device:${inbox ? "inbox" : session}:`;
let device = recall(deviceKey).find((name) => name in devices) ?? "desktop";
/** Whether revised mock-ups show as they were. */
let earlier = false;
/** The thread and its mock-ups' versions, as they were last drawn. */
let drawn = { thread: "", versions: "" };
/** The name of the mock-up that is at full size, the number of its open pin, and the key of the comment being written. */
let [current, openPin, writing] = ["", 0, ""];
/** How far down the person has scrolled at full size. */
let scrolled = 0;
/** @type {(targets: import("./screen.js").Target[]) => void} */
let onTargets = () => {};
/** @typedef {(at: ReturnType<typeof placeOf>) => unknown} OnPin hears of a click on an element of the mock-up at full size */
/** @type {OnPin} */
let onPin = () => {};

/** The mirror describes each mock-up on its tab. */
const tabs = () => findAll("#viewer .tabs > button");

/** @param {string} name */
const figureOf = (name) => find(`figure[data-mockup="${name}"]`);

/** @param {Element | null} holder */
function shownIn(holder) {
  const element = holder && find(".screen:not(.behind)", holder);
  return element ? Screen.of(element) : undefined;
}

const atFullSize = () => shownIn(find("#stage .slide:not(.behind)"));

/**
 * Gives a holder a screen for the version that is to show. One for the other version stays behind it, so that switching is instant.
 * @param {HTMLElement} holder
 * @param {DOMStringMap} mockup its tab's
 * @param {boolean} live
 */
function fill(holder, mockup, live) {
  const [src, version] = earlier && mockup.earlier ? [mockup.earlier, mockup.earlierVersion] : [mockup.frame, mockup.version];
  if (!find(`.screen[data-version="${version}"]`, holder)) {
    const frame = make("iframe", { src, title: "Mock-up", tabIndex: -1, referrerPolicy: "no-referrer" });
    frame.sandbox.add("allow-scripts");
    const element = make("div", { className: "screen" }, make("div", { className: "glass" }, frame));
    element.dataset.version = version;
    holder.prepend(element);
  }
  for (const element of findAll(".screen", holder)) {
    if (element.dataset.version !== mockup.version && element.dataset.version !== mockup.earlierVersion) element.remove();
    element.classList.toggle("behind", element.dataset.version !== version);
    const screen = Screen.of(element) ?? new Screen(element, devices[device], live);
    screen.onReport = (report) => heard(screen, report);
    screen.setDevice(devices[device]);
  }
  if (!live) holder.dataset.revision = !mockup.earlier ? "" : earlier ? "Before" : "Revised";
  holder.dataset.device = device;
}

/**
 * @param {Screen} screen
 * @param {import("./screen.js").Report} report
 */
function heard(screen, { pin, position, targets, needs, top, worked }) {
  if (top !== undefined && screen === atFullSize()) scrolled = top;
  if (targets) onTargets(targets);
  if (worked && screen === atFullSize()) closePin();
  if (pin && screen === atFullSize()) onBehalfOfClick(() => onPin(placeOf(pin, position)));
  if (needs && screen === atFullSize()) takePlace();
  if (find("#viewer")) mark();
}

/** Crops the pictures, and puts the pins on them. */
function mark() {
  for (const row of [findAll(".cards figure.mockup"), findAll("figure.mockup:not(.cards *)")]) crop(row.flatMap((figure) => shownIn(figure) ?? []), false);
  for (const holder of findAll("[data-mockup]")) {
    const screen = shownIn(holder);
    if (screen) drawPins(screen, holder.dataset.mockup ?? "", screen.live ? openPin : 0);
  }
  if (viewing()) showPinBox(atFullSize(), openPin);
}

/** Shows the mock-up that has come to the front from where the last one was, so that they compare in place. */
function takePlace() {
  atFullSize()?.ask({ top: scrolled });
  revealPin();
}

export function show(pinned = onPin) {
  onPin = pinned;
  const inFront = atFullSize();
  const all = tabs();
  const now = { thread: keyOf(onScreen().thread), versions: all.map(({ dataset }) => `${dataset.version} ${dataset.earlier}`).join() };
  const gone = now.thread !== drawn.thread || !all.some(({ dataset }) => dataset.value === current);
  earlier &&= now.versions === drawn.versions;
  if (now.thread !== drawn.thread) scrolled = 0;
  drawn = now;
  if (viewing() && gone) return close();
  if (all.length === 0) return;
  startStyler({ src: "/styler" });
  for (const { dataset } of all) {
    const figure = figureOf(dataset.value ?? "");
    if (figure) fill(figure, dataset, false);
    if (viewing()) fill(slideFor(dataset.value ?? ""), dataset, true);
  }
  for (const slide of findAll("#stage .slide")) slide.classList.toggle("behind", slide.dataset.mockup !== current);
  /** @type {Record<string, string>} */
  const chosen = { device, version: earlier ? "before" : "after", "open-mockup": current };
  for (const button of findAll(".switches button, #viewer .tabs > button")) button.ariaPressed = String(chosen[button.dataset.do ?? ""] === button.dataset.value);
  followWriting();
  if (atFullSize() !== inFront) takePlace();
  mark();
}

/** A pin's box opens when the person starts to write in it, and closes when they have done. */
function followWriting() {
  const spot = pinSpots().find(({ box }) => view.comment && document.getElementById(box)?.dataset.key === view.comment);
  if (viewing() && (spot || writing) && writing !== view.comment) openPin = spot?.pin.number ?? 0;
  else if (viewing() && spot) openPin = spot.pin.number;
  writing = spot ? view.comment : "";
  if (!pinSpots().some(({ pin }) => pin.number === openPin)) openPin = 0;
}

export function slideFor(name = current) {
  const slide = find(`#stage [data-mockup="${name}"]`) ?? byId("stage").appendChild(make("div", { className: "slide" }));
  slide.dataset.mockup = name;
  return slide;
}

/** @param {string} [name] the mock-up to show at full size, or else the first option's */
export function open(name = tabs().find(({ dataset }) => dataset.value !== "body")?.dataset.value ?? "body") {
  closeDialogs();
  if (name !== current || !viewing()) closePin();
  current = name;
  document.body.classList.add("viewing");
  placeComments();
  show();
  const tab = find("#viewer .tabs > [aria-pressed=true]");
  tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
  announce(`${tab?.textContent}, at full size.`);
}

export function close() {
  if (!viewing()) return;
  closePin();
  document.body.classList.remove("viewing");
  placeComments();
  show();
  if (!takesText(document.activeElement)) find("#reader")?.focus({ preventScroll: true });
}

/** What was typed in it stays in the draft. */
function closePin() {
  if (document.activeElement instanceof HTMLElement && around(document.activeElement, "#pin-boxes")) document.activeElement.blur();
  const key = writing;
  openPin = 0;
  if (key) void saveFields().then(() => view.comment === key && look({ comment: "" }));
}

export function leaveEarlier() {
  const was = earlier;
  earlier = false;
  if (was) show();
  return was;
}

/**
 * @param {number} element its number in the mock-up that is at full size
 * @param {import("./screen.js").Position} [position] where it was clicked, if it is an image
 */
export const placeOf = (element, position) => ({ in: current, snapshot: atFullSize()?.element.dataset.version ?? "", width: devices[device].width, element, position });

export function revealPin() {
  const [spot, screen] = [pinSpots().find(({ pin }) => pin.number === openPin), atFullSize()];
  if (spot && screen) screen.ask({ reveal: elementOf(spot, screen) });
}

/** @param {import("../text/margin.js").Spot | undefined} spot */
export async function goToPin(spot) {
  if (!spot) throw new Error("There is no pin yet. Click what you want to comment on.");
  open(spot.in);
  closePin();
  await saveFields();
  await look({ comment: "" });
  openPin = spot.pin.number;
  mark();
  revealPin();
}

/**
 * Returns the picker's entries for a mock-up's elements, for a pin without the mouse.
 * @param {HTMLElement} holder
 */
export async function entriesFor(holder) {
  const screen = shownIn(holder);
  /** @type {import("./screen.js").Target[]} */
  const targets = !screen || !("drawn" in screen.element.dataset) ? [] : await new Promise((resolve) => {
    onTargets = resolve;
    screen.ask({ list: true });
    setTimeout(resolve, 2000, []); // The agent may replace it before it answers, and keys wait for this.
  });
  const alike = Map.groupBy(targets, ({ tag, words }) => `${tag} ${words}`);
  return targets.map((target) => {
    const { number, tag, words } = target;
    const like = alike.get(`${tag} ${words}`) ?? [];
    const which = like.length > 1 ? ` (${like.indexOf(target) + 1} of ${like.length})` : "";
    const entry = make("button", { className: "element" }, make("span", { className: "name" }, make("code", {}, tag), ` ${words}${which}`));
    entry.dataset.do = "pin-on";
    entry.dataset.value = `${holder.dataset.mockup} ${number}`;
    return entry;
  });
}

/**
 * Returns the entry that is some places on from another, going round at the ends.
 * @template T
 * @param {T[]} list
 * @param {number} from -1 for none
 * @param {number} by
 */
const onFrom = (list, from, by) => list.at((from < 0 ? Math.min(by, 0) : from + by) % list.length);

/** @param {number} by 1 or -1 */
export const flip = (by) => open(onFrom(tabs(), tabs().findIndex(({ dataset }) => dataset.value === current), by)?.dataset.value ?? current);

/** @param {number} by 1 or -1 */
export const goByPin = (by) => goToPin(onFrom(pinSpots(), pinSpots().findIndex(({ pin }) => pin.number === openPin), by));

/** @param {number} screens */
export const scroll = (screens) => atFullSize()?.ask({ scroll: screens });

export const back = () => (openPin ? (closePin(), mark()) : close());

/** @param {string} [name] or else the next one */
export function setDevice(name) {
  const names = Object.keys(devices);
  device = name ?? onFrom(names, names.indexOf(device), 1) ?? device;
  remember(deviceKey, device);
  show();
}

/** @param {string} [name] "before" or "after", or else the other one */
export function setVersion(name) {
  if (!tabs().some(({ dataset }) => dataset.earlier)) throw new Error("The agent has not revised these mock-ups since you answered.");
  earlier = name ? name === "before" : !earlier;
  show();
}

// The arrows are no part of any word, so they need not wait their turn among the keys.
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || !viewing() || takesText(event.target) || find("dialog[open]") || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  flip(by);
});

// A mock-up's scroll bar or label can take the focus into its frame, where keys would go unheard.
addEventListener("blur", () => setTimeout(() => {
  if (document.activeElement instanceof HTMLIFrameElement) (find("#pin-boxes > [open] textarea") ?? find("#viewer .tabs > [aria-pressed=true]"))?.focus();
}));
addEventListener("resize", () => viewing() && mark());
document.addEventListener("input", () => viewing() && mark());
