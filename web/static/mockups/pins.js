// The numbered marks on a mock-up, and at full size the box of the one that is open.

import { byId, find, findAll, make } from "../page/dom.js";
import { pinSpots } from "../text/margin.js";

/** @typedef {import("./screen.js").Screen} Screen */

/**
 * Returns the number of a pin's element in a version of its mock-up, or 0 if it is not known there.
 * @param {import("../text/margin.js").Spot} spot
 * @param {Screen} screen
 */
export function elementOf({ pin }, { element: { dataset: { version } } }) {
  return version === pin.version ? pin.element : version === pin.madeIn ? pin.madeOn : 0;
}

/**
 * Returns where a pin is in its frame: at its element, or at one point of that element's picture.
 * @param {import("../text/margin.js").Spot} spot
 * @param {Screen} screen
 */
function areaOf(spot, screen) {
  const box = screen.boxes.find(({ number }) => number === elementOf(spot, screen));
  const [pixel, picture] = [spot.pin.pixel, box?.picture];
  if (!pixel || !picture) return box;
  return { x: picture.x + (picture.width * pixel.x) / pixel.width, y: picture.y + (picture.height * pixel.y) / pixel.height, width: 0, height: 0 };
}

/**
 * @param {Screen} screen
 * @param {string} name its mock-up's
 * @param {number} open the pin whose element is outlined
 */
export function drawPins(screen, name, open) {
  const spots = pinSpots().filter((spot) => spot.in === name && elementOf(spot, screen) > 0 && (spot.mark || spot.pin.number === open));
  screen.watch(spots.map((spot) => elementOf(spot, screen)));
  const old = new Map(findAll(".pinned", screen.element).map((mark) => [mark.dataset.pin, mark]));
  /** @type {string[]} */
  const corners = [];
  for (const spot of spots) {
    const box = areaOf(spot, screen);
    if (!box || (screen.live && box.y + box.height < 0)) continue;
    const number = String(spot.pin.number);
    const mark = old.get(number) ?? newMark(number, screen);
    old.delete(number);
    // Elements that lie in each other may share their corner. Their pins stand side by side.
    const corner = [box.x, box.y].map((at) => Math.round(at / (screen.live ? 16 : 64))).join();
    const beside = spot.pin.pixel ? 0 : corners.filter((each) => each === corner).length;
    corners.push(corner);
    mark.style.cssText = `--x: ${box.x}; --y: ${box.y}; --w: ${box.width}; --h: ${box.height}; --beside: ${beside}`;
    mark.className = `pinned ${spot.mark}${spot.pin.number === open ? " open" : ""}`;
  }
  for (const mark of old.values()) mark.remove();
}

/**
 * @param {string} number
 * @param {Screen} screen
 */
function newMark(number, screen) {
  const button = make("button", { className: "pin", ariaLabel: `Pin ${number}` }, number);
  button.dataset.do = "open-pin";
  button.dataset.value = number;
  const mark = make("div", {}, button);
  mark.dataset.pin = number;
  find(".glass", screen.element)?.append(mark);
  return mark;
}

/**
 * Shows the box of one pin beside its element, and hides the others.
 * @param {Screen | undefined} screen the one that is shown
 * @param {number} open
 */
export function showPinBox(screen, open) {
  const holder = byId("pin-boxes");
  const id = pinSpots().find(({ pin }) => pin.number === open)?.box;
  for (const box of holder.children) box.toggleAttribute("open", box.id === id);
  if (!id || !screen) return;
  const [gap, stage] = [10, byId("stage").getBoundingClientRect()];
  const at = find(".pinned.open", screen.element)?.getBoundingClientRect();
  // Its place is not known yet, or it has none. It must show all the same, to take the focus.
  holder.classList.toggle("adrift", !at);
  if (!at) return holder.removeAttribute("style");
  const [width, height] = [holder.offsetWidth, holder.offsetHeight];
  const below = at.bottom + gap + Math.max(height, 140) < stage.bottom;
  const above = !below && at.top - 2 * gap - height > stage.top;
  const left = Math.max(gap, Math.min(at.left - stage.left, stage.width - width - gap));
  const beside = below ? at.bottom + gap : above ? at.top - 2 * gap - height : at.top + 3 * gap;
  // A desktop screen on a phone is so small that the box would hide most of it.
  const under = screen.element.getBoundingClientRect().bottom + gap;
  const top = under + Math.max(height, 140) < stage.bottom && stage.width < 2 * width ? under : beside;
  holder.style.cssText = `--left: ${left}px; --top: ${Math.max(gap, Math.min(top - stage.top, stage.height - height - gap))}px`;
}
