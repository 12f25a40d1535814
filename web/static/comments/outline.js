// The picker of the open thread's headings, nodes and files.

import { around, byId, find, findAll, make } from "../page/dom.js";
import { openPalette } from "../threads/palette.js";

/** @type {HTMLElement[]} what the picker's entries lead to */
let targets = [];

/** @param {HTMLElement} target */
function entryFor(target) {
  const { anchor } = target.dataset;
  if (anchor) return make("button", { className: "node" }, make("span", { className: "name" }, `#${anchor}`));
  if (target.matches(".file")) return make("button", { className: "path" }, make("span", { className: "name" }, new URLSearchParams(`path=${target.dataset.path}`).get("path") ?? ""));
  const words = [...target.childNodes].filter((node) => !(node instanceof Element && node.matches("button, .cut"))).map((node) => node.textContent).join("");
  return make("button", { className: `level-${Number(target.tagName[1]) - 1}` }, make("span", { className: "name" }, words));
}

/**
 * @param {HTMLElement} [within]
 * @param {HTMLElement[]} [elements] the entries for a mock-up's elements
 */
export function openOutline(within = byId("reader"), elements = []) {
  targets = findAll(":is(h2, h3, h4, h5, h6)[data-from], .file, figure [data-anchor]", within);
  if (targets.length + elements.length === 0) throw new Error("This thread has no headings, nodes or files to go to.");
  byId("anchors").replaceChildren(...targets.map((target, i) => {
    const entry = entryFor(target);
    // The cursor cannot enter a mock-up, so choosing one of its headings comments on it.
    const inMockup = around(target, ".mockup");
    entry.dataset.do = inMockup ? "comment-on" : "go-entry";
    Object.assign(entry.dataset, inMockup ? { anchor: target.dataset.anchor } : { entry: i });
    return make("li", {}, entry);
  }), ...elements.map((entry) => make("li", {}, entry)));
  find("#anchors-dialog input")?.setAttribute("placeholder", within.matches("[data-mockup]") ? "Comment on…" : "Go to…");
  void openPalette("anchors");
}

/** @param {number} entry */
export const outlineTarget = (entry) => targets[entry];
