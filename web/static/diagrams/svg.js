// Making and measuring the elements of a picture.

import { make } from "../page/dom.js";

/**
 * Runs work while the picture is laid out, unseen and at its own size. Its own place may be folded away, where nothing has a size.
 * @param {SVGSVGElement} picture
 * @param {() => void} work
 */
export function whileLaidOut(picture, work) {
  const { width, height } = picture.viewBox.baseVal;
  const holder = make("div", { className: "canvas" }, picture);
  holder.style.cssText = "position: fixed; top: 0; left: 0; visibility: hidden";
  Object.assign(picture.style, { width: `${width}px`, height: `${height}px`, maxWidth: "none" });
  document.body.append(holder);
  try {
    work();
  } finally {
    holder.remove();
  }
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
export const drawnIn = (parent, selector) => [...parent.querySelectorAll(selector)].filter((each) => each instanceof SVGGraphicsElement);

/**
 * Returns the transform from an element's own coordinates to the picture's.
 * @param {SVGGraphicsElement} element
 */
export const toPicture = (element) => DOMMatrix.fromMatrix(element.ownerSVGElement?.getScreenCTM()?.inverse()).multiply(element.getScreenCTM() ?? undefined);

/**
 * Returns the box around an element, in the picture's coordinates.
 * @param {SVGGraphicsElement} element
 * @param {number} [margin]
 */
export function boxOf(element, margin = 0) {
  const { x, y, width, height } = element.getBBox();
  const corner = toPicture(element).transformPoint({ x, y });
  return { x: corner.x - margin, y: corner.y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

let clips = 0;

/**
 * Gives the lines in a group a gap at each box, so that they do not strike out the text there.
 * @param {{x: number, y: number, width: number, height: number}[]} boxes in the picture's coordinates
 * @param {SVGElement} group
 * @param {DOMMatrix} matrix from the group's coordinates to the picture's
 */
export function gapsAt(boxes, group, matrix) {
  const id = `around-text-${++clips}`;
  const holes = boxes.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`);
  const outline = shape("path", { d: `M-1e5 -1e5H1e5V1e5H-1e5z${holes.join("")}`, "clip-rule": "evenodd", transform: String(matrix.inverse()) });
  group.prepend(shape("clipPath", { id }, outline));
  group.setAttribute("clip-path", `url(#${id})`);
}
