// Has Tailwind write the CSS of mock-ups. It runs once for the whole page, in the frame of styler.js.

import { make } from "../page/dom.js";

/**
 * @typedef {object} Needs
 * @property {string} classes all that a mock-up has
 * @property {string} styles its own, written for Tailwind
 */

/** @typedef {{css: string, failure: string}} Styled */

/** @type {Partial<HTMLIFrameElement>} */
let source = {};
/** @type {Promise<HTMLIFrameElement> | undefined} */
let styler;
/** @type {Promise<unknown>} */
let last = Promise.resolve();
/** @type {Map<string, {classes: string[], styled: Promise<Styled>}>} those that wait their turn, by their own styles */
const waiting = new Map();

/** @returns {Promise<HTMLIFrameElement>} */
const newStyler = () => new Promise((resolve) => {
  const frame = make("iframe", { ...source, hidden: true, title: "Tailwind", onload: () => resolve(frame) });
  frame.sandbox.add("allow-scripts");
  document.body.append(frame);
});

/**
 * Starts Tailwind, while the mock-ups are still loading.
 * @param {{src: string} | {srcdoc: string}} from the frame's document
 */
export function startStyler(from) {
  source = from;
  styler ??= newStyler();
}

/** @param {Needs} needs */
async function ask(needs) {
  const frame = await (styler ??= newStyler());
  const { port1, port2 } = new MessageChannel();
  frame.contentWindow?.postMessage(needs, "*", [port2]);
  /** @type {Styled} */
  const styled = await new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  if (styled.failure) {
    frame.remove(); // After one error, Tailwind does nothing more.
    styler = undefined;
  }
  return styled;
}

/**
 * Returns a mock-up's CSS. If Tailwind refuses its own styles, it gets that of its classes alone.
 * Mock-ups that wait with the same styles, as all do while Tailwind loads, share one run.
 * @param {Needs} needs
 * @returns {Promise<Styled>}
 */
export function stylesFor({ classes, styles }) {
  const run = waiting.get(styles) ?? { classes: [], styled: last.then(() => styler).then(() => styleWaiting(styles)) };
  run.classes.push(classes);
  if (!waiting.has(styles)) last = run.styled;
  waiting.set(styles, run);
  return run.styled;
}

/** @param {string} styles */
async function styleWaiting(styles) {
  const classes = waiting.get(styles)?.classes.join(" ") ?? "";
  waiting.delete(styles);
  const { css, failure } = await ask({ classes, styles });
  return { css: failure && styles ? (await ask({ classes, styles: "" })).css : css, failure };
}
