// Saves a diagram as a file, whole and without the page's marks.

import { make } from "./dom.js";

/** @param {SVGSVGElement} picture */
function standalone(picture) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  const { width, height } = picture.viewBox.baseVal;
  for (const tag of copy.querySelectorAll(".node-id")) tag.remove();
  copy.setAttribute("style", `background: ${getComputedStyle(picture.closest("figure") ?? picture).backgroundColor}`);
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  return { text: new XMLSerializer().serializeToString(copy), width, height };
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {SVGSVGElement} picture
 * @param {string} name
 */
export function saveSVG(picture, name) {
  download(new Blob([standalone(picture).text], { type: "image/svg+xml" }), `${name}.svg`);
}

/**
 * @param {SVGSVGElement} picture
 * @param {string} name
 */
export async function savePNG(picture, name) {
  const { text, width, height } = standalone(picture);
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(2, 8000 / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(await canvas.convertToBlob(), `${name}.png`);
}
