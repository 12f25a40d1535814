// Zoom and pan for a diagram. In the page its canvas is as tall as the picture, so the plain wheel
// scrolls the page and only what is too wide scrolls inside. In the whole window the canvas scrolls both ways.

import { around, find, make } from "../page/dom.js";

/** The smallest scale at which a diagram opens, where its text is 9.5 pixels, and the one for a diagram that must scroll anyway. */
const [smallest, comfortable] = [0.68, 0.8];
const [leastZoom, mostZoom] = [0.05, 6];
const padding = 12;
/** These say nothing in part, so they open with all of their width in sight, however small that makes them. */
const charts = ".m-mermaid-pie, .m-mermaid-xychart, .m-mermaid-quadrant, .m-mermaid-sankey";

/**
 * Reports whether a picture can be read with all of its width in a canvas that wide.
 * @param {SVGSVGElement} picture
 * @param {number} room
 */
export const readableIn = (picture, room) => (room - 2 * padding - 1) / picture.viewBox.baseVal.width >= smallest;

/**
 * What is in sight, in shares of the picture's size, which hold at any scale.
 * @typedef {object} Place
 * @property {number} [x] what is in the middle, if the person has moved sideways
 * @property {number} [y] what is just under the controls, unless all of its height is in the window
 */

export class Viewport {
  canvas = make("div", { className: "canvas", tabIndex: 0, role: "group", ariaLabel: "Diagram. Drag or use the arrows to pan." });
  picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  #scale = 1;
  /** Whether the scale is the person's, which a change of the window's size leaves alone. */
  #chosen = false;
  #scaled;
  /** How far it was scrolled sideways when it opened. */
  #start = 0;

  /** @param {(scale: number) => unknown} scaled hears of each new scale */
  constructor(scaled) {
    this.#scaled = scaled;
    this.canvas.style.padding = `${padding}px`;
    let width = 0;
    new ResizeObserver(() => {
      if (width === this.canvas.offsetWidth) return;
      const wasShown = width > 0;
      width = this.canvas.offsetWidth;
      requestAnimationFrame(() => this.#refit(wasShown));
    }).observe(this.canvas);
    // A pinch on a trackpad arrives as the wheel with Ctrl.
    this.canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoomAt(this.#scale * Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150), event.clientX, event.clientY);
    }, { passive: false });
    this.#followDrags();
  }

  /** A finger scrolls the canvas by itself. */
  #followDrags() {
    const { canvas } = this;
    /** @type {{x: number, y: number} | null} */
    let held = null;
    canvas.addEventListener("pointerdown", ({ button, pointerType, clientX, clientY, target, offsetX, offsetY }) => {
      const onScrollbar = target === canvas && (offsetX >= canvas.clientWidth || offsetY >= canvas.clientHeight);
      held = button === 0 && pointerType === "mouse" && !onScrollbar ? { x: clientX, y: clientY } : null;
    });
    canvas.addEventListener("pointermove", ({ buttons, clientX, clientY, pointerId }) => {
      if (!held || !buttons) return;
      // Capturing only once it moves leaves a plain click to the part under it.
      if (!canvas.hasPointerCapture(pointerId) && Math.hypot(clientX - held.x, clientY - held.y) < 4) return;
      canvas.setPointerCapture(pointerId);
      this.pan(held.x - clientX, held.y - clientY);
      held = { x: clientX, y: clientY };
    });
    for (const end of ["pointerup", "pointercancel"]) canvas.addEventListener(end, () => (held = null));
  }

  /** What scrolls the picture up and down. */
  get #scroller() {
    return around(this.canvas, ":popover-open") ? this.canvas : (around(this.canvas, ".reader, .summary") ?? document.documentElement);
  }

  get #controls() {
    return /** @type {HTMLElement} */ (find(".controls", this.canvas.parentElement ?? this.canvas));
  }

  /** The scales at which all of the picture's width, and all of its height, are in sight. */
  get #fits() {
    const { width, height } = this.picture.viewBox.baseVal;
    const scroller = this.#scroller;
    const tall = scroller === this.canvas ? scroller.offsetHeight : Math.min(scroller.clientHeight, innerHeight) - this.#controls.offsetHeight;
    const wide = this.canvas.offsetWidth - (scroller === this.canvas ? padding : 0); // A scroll bar may come.
    return { across: (wide - 2 * padding - 1) / width, down: (tall - 2 * padding - 1) / height };
  }

  /**
   * Shows a picture. One that is only the last in other colours takes its place as it is.
   * @param {SVGSVGElement} picture
   */
  show(picture) {
    const restore = this.remember();
    this.#keepingControls(() => {
      this.picture = picture;
      picture.style.maxWidth = "none";
      this.canvas.replaceChildren(picture);
      restore();
    });
  }

  /** Returns a function that brings back the present scale and place. */
  remember() {
    const [picture, scale, chosen, start] = [this.picture.getAttribute("viewBox"), this.#scale, this.#chosen, this.#start];
    const { scrollLeft, scrollTop } = this.canvas;
    return () => {
      if (picture !== this.picture.getAttribute("viewBox")) return this.open();
      this.#resize(scale);
      this.#chosen = chosen;
      this.#start = start;
      this.canvas.scrollTo(scrollLeft, scrollTop);
    };
  }

  /** Shows as much as can be read, from where the diagram starts. */
  open() {
    const { across, down } = this.#fits;
    const largest = this.#scroller === this.canvas ? 1.6 : 1;
    this.#chosen = false;
    const whole = across >= smallest || (across > 0 && this.picture.matches(charts));
    this.#resize(Math.min(largest, whole ? across : comfortable, whole && down >= smallest ? down : comfortable));
    const first = this.picture.querySelector(".m-node, .m-actor-top")?.getBoundingClientRect();
    const box = this.canvas.getBoundingClientRect();
    this.canvas.scrollTo(first ? this.canvas.scrollLeft + first.x + first.width / 2 - box.x - box.width / 2 : 0, 0);
    this.#start = this.canvas.scrollLeft;
  }

  /**
   * Suits the scale to a new width, unless it is the person's.
   * @param {boolean} keepPlace
   */
  #refit(keepPlace) {
    if (this.#chosen) return this.#scaled(this.#scale);
    const { x, y } = this.place;
    this.open();
    if (keepPlace) this.goTo({ x, y: this.#scroller === this.canvas ? y : undefined });
  }

  /** @returns {Place} */
  get place() {
    const { canvas } = this;
    const [box, picture] = [canvas.getBoundingClientRect(), this.picture.getBoundingClientRect()];
    const movedSideways = canvas.scrollWidth > canvas.clientWidth && canvas.scrollLeft !== this.#start;
    const scrolls = this.#scroller !== canvas || canvas.scrollHeight > canvas.clientHeight;
    return {
      x: movedSideways ? (box.x + box.width / 2 - picture.x) / picture.width : undefined,
      y: scrolls ? (this.#controls.getBoundingClientRect().bottom - picture.y) / picture.height : undefined,
    };
  }

  /** @param {Place} place */
  goTo({ x, y }) {
    const picture = () => this.picture.getBoundingClientRect();
    const box = this.canvas.getBoundingClientRect();
    if (x !== undefined) this.pan(picture().x + x * picture().width - box.x - box.width / 2, 0);
    if (y === undefined) return;
    const target = () => picture().y + y * picture().height;
    // In the page the controls move with the picture until they stick. So it goes too far first, and comes back to them.
    this.pan(0, target());
    this.pan(0, target() - this.#controls.getBoundingClientRect().bottom);
  }

  /** @param {number} scale */
  #resize(scale) {
    const { width, height } = this.picture.viewBox.baseVal;
    this.#scale = scale;
    Object.assign(this.picture.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    this.#scaled(scale);
  }

  /**
   * @param {number} scale
   * @param {number} x the point of the window that stays still
   * @param {number} y
   */
  #zoomAt(scale, x, y) {
    const before = this.picture.getBoundingClientRect();
    this.#chosen = true;
    this.#resize(Math.min(mostZoom, Math.max(leastZoom, scale)));
    const after = this.picture.getBoundingClientRect();
    const by = after.width / before.width;
    this.pan(after.x + (x - before.x) * by - x, after.y + (y - before.y) * by - y);
  }

  /**
   * Runs change, and leaves the controls where they are, under the pointer, whatever becomes of the canvas's height.
   * @param {() => void} change
   */
  #keepingControls(change) {
    const { style } = this.canvas;
    const controls = this.#controls;
    const view = controls.parentElement ?? controls;
    // Once the controls have stuck to the top of the page, the canvas may scroll under them.
    const stuck = controls.getBoundingClientRect().top > view.getBoundingClientRect().top + 1;
    const place = () => (stuck ? controls : view).getBoundingClientRect().top;
    const top = place();
    const drift = () => place() - top;
    style.minHeight = "";
    change();
    this.pan(0, drift());
    if (drift() < 1) return;
    // The page has become too short to stay where it was scrolled to. It gets more than enough, and gives back what it does not need.
    const scroller = this.#scroller;
    const ample = this.canvas.offsetHeight + drift() + scroller.clientHeight;
    style.minHeight = `${ample}px`;
    this.pan(0, drift());
    style.minHeight = `${ample - (scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop)}px`;
  }

  /** @param {number} factor */
  zoom(factor) {
    const { left, right, bottom } = this.canvas.getBoundingClientRect();
    const middle = (this.#controls.getBoundingClientRect().bottom + Math.min(bottom, innerHeight)) / 2;
    this.#keepingControls(() => this.#zoomAt(this.#scale * factor, (left + right) / 2, middle));
  }

  fit() {
    const { across, down } = this.#fits;
    this.#keepingControls(() => {
      this.#chosen = true;
      this.#resize(Math.min(across, down, this.#scroller === this.canvas ? 1.6 : 1));
      this.pan(0, Math.min(0, this.canvas.getBoundingClientRect().top - this.#controls.getBoundingClientRect().bottom));
    });
  }

  /**
   * @param {number} x how far to scroll
   * @param {number} y
   */
  pan(x, y) {
    this.canvas.scrollBy(x, 0);
    this.#scroller.scrollBy(0, y);
  }
}
