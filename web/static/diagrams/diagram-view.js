// A drawn diagram with its controls, in the mirror and in an exported page.

import { labelOf } from "../page/bindings.js";
import { around, find, findAll, make } from "../page/dom.js";
import { render, turnedDown } from "./drawing.js";
import { Lifelines } from "./lifelines.js";
import { markParts } from "./nodes.js";
import { savePNG, saveSVG } from "./save.js";
import { readableIn, Viewport } from "./viewport.js";

/**
 * @typedef {object} Host
 * @property {string} name a saved file's, without its ending
 * @property {(task: () => unknown) => unknown} attempt runs a button's work, and shows what goes wrong
 * @property {() => boolean} isDark
 * @property {boolean} named whether the parts show their anchors
 * @property {(picture: SVGSVGElement) => unknown} drawn hears of each new picture
 */

/** @typedef {keyof DiagramView["commands"]} Command */

const zoomStep = 1.25;
const panStep = 80;

/** @type {WeakMap<Element, DiagramView>} */
const views = new WeakMap();

/** @param {Element | null} figure */
export const viewOf = (figure) => (figure ? views.get(figure) : undefined);

// The page scrolls a diagram up and down, and its own canvas sideways. Neither event bubbles.
document.addEventListener("scroll", () => {
  for (const figure of findAll("figure.diagram")) viewOf(figure)?.lifelines.follow();
}, { capture: true, passive: true });

/**
 * Returns the diagram that a key is meant for: the one that has the window, the cursor or the focus, or else the one most in sight.
 * @param {Element | null} cursor
 */
export function viewInSight(cursor) {
  const drawn = findAll("figure.diagram[data-state=drawn]").filter((figure) => figure.checkVisibility());
  /** @param {HTMLElement} figure */
  const claim = (figure) => {
    if (viewOf(figure)?.hasWindow) return Infinity;
    const { top, bottom } = figure.getBoundingClientRect();
    const inSight = Math.min(bottom, innerHeight) - Math.max(top, 0);
    const pointedAt = figure.matches(":hover, :focus-within") || (around(cursor, ".drawing")?.contains(figure) ?? false);
    return inSight > 0 && pointedAt ? inSight + innerHeight : inSight;
  };
  return viewOf(drawn.sort((a, b) => claim(b) - claim(a))[0]);
}

/**
 * Shows why a diagram is not drawn, above its source.
 * @param {HTMLElement} figure
 * @param {string} reason
 * @param {Node | string} [offer]
 */
export function failure(figure, reason, offer = "") {
  const notice = make("div", { className: "failure" }, make("strong", {}, "This diagram could not be drawn."), offer, make("pre", {}, reason));
  figure.replaceChildren(notice, find(".source", figure) ?? "");
  figure.dataset.state = "failed";
}

export class DiagramView {
  /** Whether the person has asked for a turned chart as it was written. */
  #asWritten = false;
  /** Takes the picture from the whole window back to the page. */
  #goBack = () => {};
  #host;
  #source;
  #scale = make("output", { ariaLabel: "Scale" });
  lifelines = new Lifelines();
  #viewport = new Viewport((scale) => {
    this.#scale.value = `${Math.round(scale * 100)}%`;
    requestAnimationFrame(() => this.lifelines.follow());
  });
  #turn = this.#button("Turn", "Turn the chart: it was written sideways", () => {
    this.#asWritten = !this.#asWritten;
    return this.draw();
  });
  #window = this.#button("", "Give the diagram the whole window", () => this.toggleWindow());
  #element;
  /** What its buttons and keys do. */
  commands = {
    "zoom-in": () => this.#viewport.zoom(zoomStep),
    "zoom-out": () => this.#viewport.zoom(1 / zoomStep),
    fit: () => this.#viewport.fit(),
    left: () => this.#viewport.pan(-panStep, 0),
    right: () => this.#viewport.pan(panStep, 0),
    up: () => this.#viewport.pan(0, -panStep),
    down: () => this.#viewport.pan(0, panStep),
    window: () => this.toggleWindow(),
  };

  /**
   * @param {HTMLElement} figure
   * @param {Host} host
   */
  constructor(figure, host) {
    this.figure = figure;
    this.#host = host;
    this.#source = /** @type {HTMLElement} */ (find(".source", figure));
    this.#window.classList.add("window");
    this.#window.append(make("span", {}, "Expand"), make("kbd", { ariaHidden: "true" }, labelOf("diagram", "Z")));
    const zoomOut = this.#button("−", "Zoom out", this.commands["zoom-out"]);
    const zoomIn = this.#button("+", "Zoom in", this.commands["zoom-in"]);
    const controls = make("div", { className: "controls" },
      zoomOut, this.#scale, zoomIn, this.#button("Fit", "Fit the diagram", this.commands.fit), this.#turn,
      make("span", { className: "spacer" }),
      this.#button("Source", "Show or hide the source", () => figure.classList.toggle("with-source")),
      this.#button("SVG", "Save as SVG", () => saveSVG(this.#viewport.picture, host.name)),
      this.#button("PNG", "Save as PNG", () => savePNG(this.#viewport.picture, host.name)),
      this.#window, this.lifelines.element);
    this.#element = make("div", { className: "diagram-view" }, controls, this.#viewport.canvas);
    views.set(figure, this);
  }

  /**
   * @param {string} label
   * @param {string} title
   * @param {() => unknown} run
   */
  #button(label, title, run) {
    return make("button", { className: "button ghost", title, ariaLabel: title, onclick: () => void this.#host.attempt(run) }, label);
  }

  /**
   * Returns a new picture, turned if that is how it can be read in the room that there is.
   * @param {boolean} dark
   */
  async picture(dark) {
    const source = this.figure.dataset.visible ?? this.#source.textContent;
    const room = this.figure.clientWidth || Math.min(innerWidth, 680);
    let picture = await render(source, dark);
    const { width } = picture.viewBox.baseVal;
    const downwards = !readableIn(picture, room) && turnedDown(source);
    const turned = downwards && (await render(downwards, dark).catch(() => null));
    const helps = turned && turned.viewBox.baseVal.width < 0.75 * width;
    this.#turn.hidden = !helps && !this.#asWritten;
    if (helps && !this.#asWritten) picture = turned;
    if (this.#host.named) markParts(picture, this.figure.dataset);
    return picture;
  }

  async draw() {
    const picture = await this.picture(this.#host.isDark());
    if (!this.#element.isConnected) {
      this.#viewport.canvas.before(this.#source);
      this.figure.replaceChildren(this.#element);
    }
    this.figure.dataset.state = "drawn";
    this.#viewport.show(picture);
    this.lifelines.show(picture);
    await this.#host.drawn(picture);
  }

  /** @param {number} pixels */
  scrollDown(pixels) {
    this.#viewport.pan(0, pixels);
  }

  get hasWindow() {
    return this.#element.matches(":popover-open");
  }

  #takeWindow() {
    const viewport = this.#viewport;
    const [restore, inPage] = [viewport.remember(), viewport.place];
    // The figure keeps its room, so that the page behind is as it was when the diagram returns.
    this.figure.style.height = `${this.figure.getBoundingClientRect().height}px`;
    this.#element.popover = "manual";
    this.#element.showPopover();
    viewport.open();
    viewport.goTo(inPage);
    viewport.canvas.focus({ preventScroll: true });
    const arrived = viewport.place;
    this.#goBack = () => {
      const { x, y } = viewport.place;
      this.#element.popover = null;
      restore();
      this.figure.style.height = "";
      // The page follows only as far as the person has moved in the window.
      viewport.goTo({ x: x === arrived.x ? undefined : x, y: y === arrived.y ? undefined : y });
      viewport.canvas.blur(); // Or the arrows would go on panning it.
    };
  }

  toggleWindow() {
    const opening = !this.hasWindow;
    if (opening) this.#takeWindow();
    else this.#goBack();
    const title = opening ? "Back to the page" : "Give the diagram the whole window";
    Object.assign(this.#window, { title, ariaLabel: title });
    this.#window.replaceChildren(make("span", {}, opening ? "Close" : "Expand"), make("kbd", { ariaHidden: "true" }, opening ? labelOf("back", "Esc") : labelOf("diagram", "Z")));
    this.figure.dispatchEvent(new Event("diagram-window", { bubbles: true }));
  }
}
