// Has Tailwind write the CSS of mock-ups. It runs once for the whole page, in the frame of styler.js.

import { make } from "./dom.js";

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
 * @param {Needs} needs
 * @returns {Promise<Styled>}
 */
export function stylesFor(needs) {
  const styled = last.then(async () => {
    const { css, failure } = await ask(needs);
    return { css: failure && needs.styles ? (await ask({ ...needs, styles: "" })).css : css, failure };
  });
  last = styled;
  return styled;
}
