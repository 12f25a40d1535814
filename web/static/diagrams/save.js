// Saves a diagram as a file: all of it, in the colours on screen and with its options' marks, but without the names of its parts.

import { make } from "../page/dom.js";
import { colourOf, spell } from "./colours.js";

/** What the page's styles and Mermaid's variables decide, and a file must therefore say itself. */
const inherited = ["fill", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-size", "font-weight", "font-style", "text-anchor", "paint-order"];
const uninherited = { opacity: "1", "text-decoration-line": "none", "stop-color": "rgb(0,0,0)", "flood-color": "rgb(0,0,0)" };

const margin = 12;

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} property
 */
function plainValue(style, property) {
  const value = style.getPropertyValue(property);
  const colour = /^(fill|stroke|.*-color)$/.test(property) && colourOf(value);
  return colour ? spell(colour) : value;
}

/**
 * Writes into copy what element looks like, in plain values: few programs but browsers know variables and relative colours.
 * @param {Element} element
 * @param {SVGElement} copy
 * @param {Record<string, string>} fromParent
 */
function writeLooks(element, copy, fromParent) {
  const style = getComputedStyle(element);
  if (style.display === "none" && element.closest("[data-anchor]")) return copy.remove();
  /** @type {Record<string, string>} */
  const looks = {};
  for (const [property, usual] of [...inherited.map((name) => [name, fromParent[name]]), ...Object.entries(uninherited)]) {
    looks[property] = plainValue(style, property);
    const stated = copy.hasAttribute(property) || copy.style.getPropertyValue(property);
    copy.removeAttribute(property);
    if (stated || looks[property] !== usual) copy.style.setProperty(property.replace("-line", ""), looks[property]);
  }
  for (const { name, value } of [...copy.attributes]) {
    if (name !== "style" && value.includes("var(")) copy.setAttribute(name, plainValue(style, name));
  }
  for (const name of ["tabindex", "role", "aria-label"]) copy.removeAttribute(name);
  const copies = /** @type {SVGElement[]} */ ([...copy.children]);
  [...element.children].forEach((child, i) => writeLooks(child, copies[i], looks));
}

/** @param {SVGSVGElement} picture */
function standalone(picture) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  picture.classList.add("at-rest");
  writeLooks(picture, copy, {});
  picture.classList.remove("at-rest");
  // Mermaid keeps its variables here. A diagram with a style sheet of its own still needs them.
  const variables = copy.innerHTML.includes("var(") ? [] : [...copy.style].filter((name) => name.startsWith("--"));
  for (const name of ["width", "height", "max-width", ...variables]) copy.style.removeProperty(name);

  const box = picture.viewBox.baseVal;
  const page = { x: box.x - margin, y: box.y - margin, width: Math.ceil(box.width) + 2 * margin, height: Math.ceil(box.height) + 2 * margin };
  const paper = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  for (const [name, value] of Object.entries(page)) paper.setAttribute(name, String(value));
  paper.style.fill = copy.style.background = plainValue(getComputedStyle(picture.closest("figure") ?? picture), "background-color");
  copy.prepend(paper);
  copy.setAttribute("viewBox", Object.values(page).join(" "));
  copy.setAttribute("width", String(page.width));
  copy.setAttribute("height", String(page.height));
  return { text: new XMLSerializer().serializeToString(copy), ...page };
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
  const scale = Math.min(2, 16000 / Math.max(width, height), Math.sqrt(64e6 / (width * height))); // A canvas has its limits.
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(await canvas.convertToBlob(), `${name}.png`);
}
