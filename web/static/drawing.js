// Turns Mermaid into a picture, for the mirror and for an exported page.

import { make } from "./dom.js";
import { keepLabels } from "./labels.js";
import { repair } from "./repair.js";

/**
 * @typedef {object} Mermaid
 * @property {(config: object) => void} initialize
 * @property {(id: string, source: string) => Promise<{svg: string}>} render
 */

let drawings = 0;

/** @param {boolean} dark */
function configuration(dark) {
  const [paper, ink, line, fill, border, group] = dark
    ? ["#1b1b1e", "#e9e8e6", "#8f8e93", "#272a3a", "#59639c", "#212125"]
    : ["#ffffff", "#1c1b19", "#77746e", "#f1f3fd", "#a9b4e8", "#f8f7f5"];
  const fontFamily = getComputedStyle(document.body).fontFamily;
  return {
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    // Labels are SVG text and never HTML, and a diagram's own settings cannot change that.
    htmlLabels: false,
    secure: ["secure", "securityLevel", "startOnLoad", "maxTextSize", "suppressErrorRendering", "maxEdges", "htmlLabels", "themeCSS", "dompurifyConfig"],
    theme: "base",
    look: "classic",
    fontFamily,
    flowchart: { padding: 12 },
    themeVariables: {
      darkMode: dark, fontFamily, fontSize: "14px", background: paper, textColor: ink, lineColor: line, useGradient: false, dropShadow: "none",
      primaryColor: fill, primaryTextColor: ink, primaryBorderColor: border, secondaryColor: group, tertiaryColor: group,
      clusterBkg: group, clusterBorder: dark ? "#3a3a40" : "#dedbd5", edgeLabelBackground: paper,
      noteBkgColor: dark ? "#3a3220" : "#fdf6dd", noteTextColor: ink, noteBorderColor: dark ? "#6b5c2e" : "#e5d38f",
      rowOdd: paper, rowEven: group,
    },
  };
}

/**
 * Draws the source as written, or else mended. A failure is that of the source as written.
 * @param {Mermaid} mermaid
 * @param {string} source
 * @param {boolean} dark
 */
export async function render(mermaid, source, dark) {
  mermaid.initialize(configuration(dark));
  /** @param {string} text */
  const attemptOn = (text) => mermaid.render(`diagram${++drawings}`, keepLabels(text));
  const { svg } = await attemptOn(source).catch((error) => attemptOn(repair(source, String(error))).catch(() => Promise.reject(error)));
  const picture = make("template", { innerHTML: svg }).content.querySelector("svg");
  if (!picture) throw new Error("Mermaid drew nothing.");
  for (const link of picture.querySelectorAll("a")) for (const name of ["href", "xlink:href"]) link.removeAttribute(name);
  return picture;
}
