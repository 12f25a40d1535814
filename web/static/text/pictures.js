// The numbered marks on pictures. A pin shows on the version that it was made on, wherever the page draws that.

import { find, findAll, make } from "../page/dom.js";

/** @typedef {import("./margin.js").Spot} Spot */

/**
 * Returns the pictures that a pin is on.
 * @param {Spot} spot
 * @param {ParentNode} [within]
 */
export function picturesOf({ in: text, pin: { pixel } }, within) {
  return !pixel ? [] : findAll(`.picture[data-of="${text}"][data-asset="${pixel.asset}"]`, within).filter(({ dataset }) => dataset.name === pixel.name);
}

/** @param {Spot[]} spots */
export function markPictures(spots) {
  const stale = new Set(findAll(".pinboard > .pin"));
  for (const spot of spots.filter(({ mark }) => mark)) {
    const { number, pixel } = spot.pin;
    for (const picture of picturesOf(spot)) {
      // A mark that stays is not made again, since a click on it may be under way.
      const mark = find(`.pin[data-value="${spot.box}"]`, picture) ?? find(".pinboard", picture)?.appendChild(make("button", {}));
      if (!mark) continue;
      stale.delete(mark);
      Object.assign(mark, { className: `pin on-pixel ${spot.mark}`, ariaLabel: `Pin ${number}` });
      mark.dataset.do = "open-picture-pin";
      mark.dataset.value = spot.box;
      mark.dataset.number = String(number);
      mark.style.cssText = `--x: ${pixel?.x}; --y: ${pixel?.y}`;
    }
  }
  for (const mark of stale) mark.remove();
}
