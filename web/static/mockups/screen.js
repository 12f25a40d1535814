// A mock-up's frame, laid out at a device's size and scaled to the room that it has. The page and the export both draw with this.
// It only sets the numbers. The scaling is in prose.css, so that it holds in print too.

import { around, find, findAll, make } from "../page/dom.js";
import { stylesFor } from "./styles.js";

/** @typedef {{width: number, height: number}} Size */
/** @typedef {Size & {x: number, y: number}} Area */
/** @typedef {Area & {number: number, picture?: Area}} Box where an element is in its frame's viewport, and all of an image's picture, which it may crop */
/** @typedef {{across: number, down: number}} Position a place in a picture, as shares of its width and its height */
/** @typedef {{number: number, tag: string, words: string}} Target */

/**
 * @typedef {object} Measured
 * @property {Size} screen the viewport that it was laid out in
 * @property {number} width the whole page's
 * @property {number} height
 * @property {number} fixedTo how far down anything reaches that is placed on the screen and not on the page, or 0
 * @property {{left: number, right: number, top: number, bottom: number}} ink how far its drawing reaches
 * @property {string} ground the colour behind that, or "" if it is a gradient or a picture
 */

/**
 * What the page asks of frame.js.
 * @typedef {{hello?: true, css?: string, live?: boolean, measure?: Size, watch?: number[], reveal?: number, scroll?: number, top?: number, list?: true}} Request
 */

/**
 * What frame.js says.
 * @typedef {{needs?: import("./styles.js").Needs, lacksSheet?: boolean, measured?: Measured, boxes?: Box[], pin?: number, position?: Position, top?: number, targets?: Target[], worked?: true}} Report
 */

/** @typedef {Size & {longest: number, largest: number}} Device with how much of a page a small picture shows, and at what scale at most */

/** @type {Record<string, Device>} */
export const devices = {
  desktop: { width: 1280, height: 800, longest: 1600, largest: 1 },
  tablet: { width: 768, height: 1024, longest: 1280, largest: 0.5 },
  phone: { width: 390, height: 844, longest: 1000, largest: 0.56 },
};

/** @type {WeakMap<Element, Screen>} */
const screens = new WeakMap();

export class Screen {
  /** @type {Measured | undefined} */
  measured;
  /** @type {Box[]} */
  boxes = [];
  /** @type {number[]} */
  #watched = [];
  #styling = false;
  #styled = false;
  /** @type {(report: Report) => void} */
  onReport = () => {};

  /**
   * @param {HTMLElement} element a .screen with its frame
   * @param {Device} device
   * @param {boolean} live whether it is at full size, where it scrolls and takes the pointer
   */
  constructor(element, device, live) {
    this.element = element;
    this.device = device;
    this.live = live;
    screens.set(element, this);
    this.#layOut();
    this.ask({ hello: true }); // It may have spoken before this script ran.
  }

  /** @param {Element} element */
  static of = (element) => screens.get(element);

  get window() {
    return this.element.querySelector("iframe")?.contentWindow;
  }

  /** @param {Request} request */
  ask(request) {
    this.window?.postMessage(request, "*");
  }

  /** @param {Record<string, number>} numbers */
  set(numbers) {
    for (const [name, value] of Object.entries(numbers)) this.element.style.setProperty(`--${name}`, String(value));
  }

  /** @param {Device} device */
  setDevice(device) {
    if (device === this.device) return;
    this.device = device;
    this.#layOut();
  }

  /** @param {number[]} numbers the elements whose boxes are wanted */
  watch(numbers) {
    if (String(numbers) === String(this.#watched)) return;
    this.#watched = numbers;
    if (this.#styled) this.ask({ watch: numbers });
  }

  #layOut() {
    const { width, height, largest } = this.device;
    this.measured = undefined;
    this.set({ width, height, left: 0, across: width, down: height, largest });
    if (this.#styled) this.ask(this.live ? { watch: this.#watched } : { measure: { width, height } });
  }

  /** @param {Report} report */
  async hear(report) {
    const { needs, measured, boxes } = report;
    if (needs) {
      if (this.#styling) return; // It has answered the greeting as well.
      this.#styling = true;
      const { css, failure } = await stylesFor(needs);
      this.#styling = false;
      this.#warn(failure || (report.lacksSheet ? "daisyUI is not in this build of yourcall, and could not be fetched." : ""));
      this.ask({ css, live: this.live });
      this.#styled = true;
      this.#layOut();
    }
    if (measured?.screen.width === this.device.width && !this.measured) {
      this.measured = measured;
      if (this.#watched.length > 0) this.ask({ watch: this.#watched });
    }
    this.boxes = boxes ?? this.boxes;
    if (this.measured || (boxes && this.live)) this.element.dataset.drawn = "";
    this.onReport(report);
  }

  /** @param {string} failure */
  #warn(failure) {
    find(".unstyled", this.element)?.remove();
    if (failure) this.element.append(make("p", { className: "unstyled", title: failure }, `Some styles are missing. ${failure}`));
  }
}

/** What is left around a lone control, and the least width that its picture has. */
const [margin, narrowest] = [24, 240];

/**
 * Reports whether a page is only something in the top of its screen. A card in the middle, or on a gradient, is designed with the room around it.
 * @param {Measured} page
 */
function isFragment({ fixedTo, ink, ground, screen }) {
  const centred = Number.isFinite(ink.top) && ink.top > 0.2 * screen.height;
  return fixedTo === 0 && ground !== "" && !centred && ink.bottom < 0.75 * screen.height;
}

/**
 * Chooses how much of each page its picture shows. A page that is long is shown long, and a lone control
 * without the empty screen around it. Pictures that are compared get the same scale.
 * @param {Screen[]} row
 * @param {boolean} whole whether nothing may be left out, as on paper
 */
export function crop(row, whole) {
  const all = row.flatMap(({ measured }) => measured ?? []);
  if (all.length < row.length) return;
  const short = all.every(isFragment);
  const widest = Math.max(...all.map(({ ink }) => ink.right - ink.left));
  row.forEach((screen, i) => {
    const [{ device, element }, { fixedTo, ink, ground, ...page }] = [screen, all[i]];
    // A desktop's window can be made wider, and a phone's cannot: there, what sticks out is a fault to be seen.
    const width = device === devices.desktop ? Math.min(Math.max(device.width, page.width), 3 * device.width) : device.width;
    // A dialog or a bottom bar is in its place only on one screen. A bar at the top is so on a page of any length.
    const oneScreen = fixedTo > device.height / 4 && !whole;
    const height = oneScreen ? device.height : Math.min(Math.max(device.height, page.height), 30 * device.height);
    const lone = short && device === devices.desktop && widest < 0.6 * width && ink.left < ink.right;
    const across = lone ? Math.max(widest + 2 * margin, narrowest) : width;
    const down = short ? Math.max(ink.bottom + margin, 3 * margin) : Math.min(height, whole ? height : device.longest);
    screen.set({ width, height, across, down, left: lone ? (ink.left + ink.right - across) / 2 : 0, largest: short ? 1 : device.largest });
    element.style.setProperty("--behind", ground);
    element.toggleAttribute("data-lone", lone);
    element.toggleAttribute("data-more", !short && page.height > down + margin);
  });
}

addEventListener("message", (/** @type {MessageEvent<Report>} */ { source, data }) => {
  const frame = findAll(".screen iframe").find((each) => each instanceof HTMLIFrameElement && each.contentWindow === source);
  const element = around(frame ?? null, ".screen");
  if (element) void screens.get(element)?.hear(data);
});
