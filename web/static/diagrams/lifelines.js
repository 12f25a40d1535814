// Names the lifelines of a sequence diagram whose participants have scrolled out of sight.

import { make } from "../page/dom.js";
import { drawnIn } from "./svg.js";

export class Lifelines {
  /** It hangs under the controls, which stay in view. A screen reader has the names in the picture. */
  element = make("div", { className: "lifelines", ariaHidden: "true" });
  /** @type {{head: Element, line: Element, name: HTMLElement}[]} */
  #participants = [];

  /** @param {SVGSVGElement} picture */
  show(picture) {
    const lines = new Map(drawnIn(picture, ".m-actor-line").map((line) => [line.dataset.id, line]));
    this.#participants = drawnIn(picture, "g.m-actor-top[data-id]").map((head) => {
      const rows = drawnIn(head, ":is(text, tspan):not(.node-id, .node-id *, :has(tspan))").map((row) => row.textContent);
      return { head, line: lines.get(head.dataset.id) ?? picture, name: make("span", { hidden: true }, rows.join(" ")) };
    });
    this.element.replaceChildren(...this.#participants.map(({ name }) => name));
    this.follow();
  }

  /** Puts each name over its lifeline, where the picture is now. */
  follow() {
    if (this.#participants.length === 0) return;
    const strip = this.element.getBoundingClientRect();
    const places = this.#participants.map(({ head, line, name }) => {
      const [box, { x, width, bottom }] = [head.getBoundingClientRect(), line.getBoundingClientRect()];
      return { name, middle: x + width / 2 - strip.x, needed: box.bottom < strip.bottom && box.top < strip.top && strip.bottom < bottom };
    });
    for (const { name, middle, needed } of places) {
      const room = Math.min(240, ...places.filter((other) => other.name !== name).map((other) => Math.abs(other.middle - middle) - 4));
      name.hidden = !needed;
      Object.assign(name.style, { left: `${middle}px`, maxWidth: `${room}px` });
    }
  }
}
