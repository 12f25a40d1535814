// Measuring a picture before it is shown. Its own place may be folded away, where nothing has a size.

import { make } from "./dom.js";

/**
 * Runs work while the picture is laid out, unseen and at its own size.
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
