// Keeps the page out of a picture. Mermaid's classes and an author's may be named as the page's are: notes, commit, card.
// So each gets a prefix that the page never uses, and neither its styles nor its scripts take a part of a diagram for their own.

import { shape } from "./svg.js";

const prefix = "m-";

/** @param {SVGSVGElement} picture as Mermaid drew it */
export function isolate(picture) {
  // A link would lead where the agent chose, and look as the page's do.
  for (const link of picture.querySelectorAll("a")) {
    const kept = [...link.attributes].filter(({ name }) => !name.endsWith("href")).map(({ name, value }) => [name, value]);
    link.replaceWith(shape("g", Object.fromEntries(kept), ...link.childNodes));
  }
  for (const element of [picture, ...picture.querySelectorAll("[class]")]) {
    element.setAttribute("class", [...element.classList].map((name) => prefix + name).join(" "));
  }
  for (const sheet of picture.querySelectorAll("style")) sheet.textContent = sheet.textContent.replace(/(?<=^|[{};])[^{};@]*\{/g, prefixed);
}

/** @param {string} selector where a dot before a digit is in a keyframe's percentage */
const prefixed = (selector) => selector.replace(/\.(?!\d)/g, `.${prefix}`);
