// Keeps a picture legible whatever colours its author chose. Models pick them for a white page, and forget the text on them.

import { colourOf, contrast, over, spell } from "./colours.js";
import { boxOf, drawnIn, gapsAt, toPicture } from "./svg.js";

/** @typedef {import("./colours.js").Colour} Colour */

/** WCAG asks 4.5 of text. Thin letters at a small scale need a little more. */
const [enoughForText, enoughForLines] = [5, 2.5];

/** @type {Colour[]} */
const inks = [[0.11, 0.106, 0.098, 1], [0.957, 0.953, 0.945, 1], [0, 0, 0, 1], [1, 1, 1, 1]];

/**
 * @param {SVGSVGElement} picture one that is laid out
 * @param {{paper: string, ink: string, line: string}} theme
 * @param {boolean} dark
 */
export function makeLegible(picture, theme, dark) {
  const [paper, ink, line] = [theme.paper, theme.ink, theme.line].map((name) => /** @type {Colour} */ (colourOf(name)));
  // Lines and texts run across a group's colour, so that is brought to the theme's lightness and keeps its hue.
  const tone = dark ? "0.29 min(c * 1.4, 0.05)" : "0.95 min(c, 0.04)";
  mend(drawnIn(picture, "rect.m-rect, .m-cluster > rect"), "fill", (fill) => contrast(line, over(fill, paper)) < 3 || contrast(ink, over(fill, paper)) < 7, tone);
  for (const property of /** @type {const} */ (["stroke", "fill"])) {
    const lines = drawnIn(picture, property === "stroke" ? ".m-edgePaths path" : ".m-edgePaths path.m-marker");
    mend(lines, property, (paint) => paint[3] > 0 && contrast(paint, paper) > 1.02 && contrast(paint, paper) < enoughForLines, dark ? "0.7 c" : "0.58 c");
  }
  mendTexts(picture, paper);
  thinOutDates(picture);
  clearTitles(picture);
  if (picture.matches(".m-mermaid-sankey")) raiseLabels(picture);
}

/**
 * Lets the edges pass under the subgraphs' titles.
 * @param {SVGSVGElement} picture
 */
function clearTitles(picture) {
  const titles = drawnIn(picture, ".m-cluster > text").map((title) => boxOf(title, 1));
  for (const edges of titles.length > 0 ? drawnIn(picture, ".m-edgePaths") : []) gapsAt(titles, edges, toPicture(edges));
}

/**
 * Mermaid multiplies a Sankey chart's bands into its labels and the paper, which makes them black on a dark one.
 * @param {SVGSVGElement} picture
 */
function raiseLabels(picture) {
  for (const band of drawnIn(picture, ".m-link")) band.style.mixBlendMode = "";
  for (const labels of drawnIn(picture, ".m-node-labels")) labels.parentElement?.append(labels);
}

/**
 * Drops each label of a time axis that runs into the one before.
 * @param {SVGSVGElement} picture
 */
function thinOutDates(picture) {
  let last = new DOMRect(-Infinity, 0, 0, 0);
  for (const label of picture.matches(".m-mermaid-gantt") ? drawnIn(picture, ".m-tick text") : []) {
    const box = label.getBoundingClientRect();
    if (box.top === last.top && box.left < last.right + 8) label.remove();
    else last = box;
  }
}

/**
 * @param {SVGGraphicsElement[]} shapes
 * @param {"fill" | "stroke"} property
 * @param {(colour: Colour) => boolean} wrong
 * @param {string} tone the lightness and chroma, in OKLCH, that a wrong colour gets
 */
function mend(shapes, property, wrong, tone) {
  for (const [shape, paint] of shapes.map((each) => /** @type {const} */ ([each, colourOf(getComputedStyle(each)[property])]))) {
    const toned = paint && wrong(paint) && colourOf(`oklch(from ${spell(paint)} ${tone} h / 1)`);
    if (toned) shape.style.setProperty(property, spell(toned), "important");
  }
}

/**
 * Gives each text that does not show on what lies under it a dark or a light ink that does.
 * @param {SVGSVGElement} picture
 * @param {Colour} paper
 */
function mendTexts(picture, paper) {
  /** @type {{shape: SVGGeometryElement, box: DOMRect, fill: Colour, opacity: number}[]} what has been painted so far */
  const painted = [];
  /** @type {[SVGElement, Colour][]} */
  const changes = [];
  for (const element of drawnIn(picture, ":is(rect, circle, ellipse, polygon, path, text, tspan):not(defs *, marker *, clipPath *)")) {
    const style = getComputedStyle(element);
    const fill = colourOf(style.fill);
    if (!fill) continue;
    const box = element.getBoundingClientRect();
    const opacity = Number(style.fillOpacity) * Number(style.opacity);
    if (element instanceof SVGGeometryElement) {
      painted.push({ shape: element, box, fill, opacity });
      continue;
    }
    if (element.childElementCount > 0 && ![...element.childNodes].some((node) => node instanceof Text)) continue;
    const grounds = [0.2, 0.5, 0.8].map((along) => {
      const point = new DOMPoint(box.x + box.width * along, box.y + box.height / 2);
      const covers = painted.filter(({ shape, box: { left, right, top, bottom } }) =>
        left <= point.x && point.x <= right && top <= point.y && point.y <= bottom && shape.isPointInFill(point.matrixTransform(shape.getScreenCTM()?.inverse())));
      return covers.reduce((under, each) => over(each.fill, under, each.opacity), paper);
    });
    const worst = (/** @type {Colour} */ colour) => Math.min(...grounds.map((ground) => contrast(colour, ground)));
    if (fill[3] === 0 || worst(fill) >= enoughForText) continue;
    changes.push([element, inks.find((each) => worst(each) >= enoughForText) ?? [fill, ...inks].reduce((a, b) => (worst(b) > worst(a) ? b : a))]);
  }
  for (const [text, colour] of changes) text.style.setProperty("fill", spell(colour), "important");
}
