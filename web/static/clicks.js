// A click changes what is under the pointer, so the second click of a double click goes nowhere.

import { around } from "./dom.js";

const pressable = "button, summary, a, label:has([type=checkbox]), [data-do], .canvas [data-anchor]";

/** These stay where they are, and are meant to be pressed again and again. */
const repeatable = ".diagram [aria-label^=Zoom], [data-do=next-comment], .choice-of > button";

export function ignoreSecondClicks() {
  let spent = false;
  /** @param {MouseEvent} event */
  const swallow = (event) => {
    const { target, detail, type } = event;
    if (detail === 1 && type === "mousedown") spent = target instanceof HTMLDialogElement || Boolean(around(target, pressable) && !around(target, repeatable));
    if (detail < 2 || !spent) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  document.addEventListener("mousedown", swallow, true);
  document.addEventListener("click", swallow, true);
}
