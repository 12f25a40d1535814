// A click changes what is under the pointer, so the second click of a double click goes nowhere.

import { around } from "./dom.js";
import { attempt } from "./notices.js";

const pressable = "button, summary, a, label:has([type=checkbox]), [data-do], [data-figure], .canvas [data-anchor]";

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

/** @type {Set<Promise<unknown>>} the clicks that are still at work, which keys must wait for */
export const clicking = new Set();

/**
 * Does what a click asks for. Keys wait meanwhile, so that they land in the field that it opens.
 * @param {() => unknown} task
 */
export function onBehalfOfClick(task) {
  /** @type {Promise<unknown>} */
  const work = attempt(task).then(() => clicking.delete(work));
  clicking.add(work);
}

/** @type {WeakSet<HTMLElement>} */
const busy = new WeakSet();

/**
 * Runs task unless the element's last one is still under way, as in a double click.
 * @param {HTMLElement} element
 * @param {() => Promise<unknown>} task
 */
export async function once(element, task) {
  if (busy.has(element)) return;
  busy.add(element);
  await task().finally(() => busy.delete(element));
}
