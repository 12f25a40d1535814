// Turns Mermaid into a picture, for the mirror and for an exported page.

import { make } from "../page/dom.js";
import { isolate } from "./isolate.js";
import { keepLabels } from "./labels.js";
import { makeLegible } from "./legible.js";
import { repair } from "./repair.js";
import { whileLaidOut } from "./svg.js";

/**
 * @typedef {object} Mermaid
 * @property {(config: object) => void} initialize
 * @property {(id: string, source: string) => Promise<{svg: string}>} render
 */

const themes = {
  light: {
    paper: "#ffffff", ink: "#1c1b19", line: "#77746e", fill: "#f1f3fd", border: "#a9b4e8", group: "#f8f7f5", groupBorder: "#dedbd5",
    note: "#fdf6dd", noteBorder: "#e5d38f", alarm: "#fbdcd9",
    series: ["#8fa2f5", "#f6b26b", "#7cc9a0", "#ee93a8", "#c5a6ee", "#f0e68c", "#74c7dc", "#c9a78c", "#b5d178", "#e3a5d8", "#a7b4c2", "#f19a7e"],
  },
  dark: {
    paper: "#1b1b1e", ink: "#e9e8e6", line: "#8f8e93", fill: "#272a3a", border: "#59639c", group: "#212125", groupBorder: "#3a3a40",
    note: "#3a3220", noteBorder: "#6b5c2e", alarm: "#6b2f2c",
    series: ["#4558b8", "#9a5a17", "#23704b", "#a13a58", "#6f48a8", "#75661a", "#1a6a80", "#73523b", "#526b1f", "#8c3f80", "#505d6b", "#a5452a"],
  },
};

/** Fonts of the same widths on every system, so that a saved SVG's texts fit their boxes wherever it is opened. */
const fontFamily = 'Arial, "Liberation Sans", Arimo, Helvetica, sans-serif';

/** @param {boolean} dark */
function configuration(dark) {
  const { paper, ink, line, fill, border, group, groupBorder, note, noteBorder, alarm, series } = themes[dark ? "dark" : "light"];
  const numbered = series.flatMap((colour, i) => [`pie${i + 1}`, `cScale${i}`, `cScaleInv${i}`, `git${i}`, `fillType${i}`].map((name) => [name, colour]));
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
    groupTitlePosition: "auto",
    // Closer than Mermaid sets them, since space between the boxes costs the text its size.
    flowchart: { padding: 10, nodeSpacing: 30, rankSpacing: 42, minNodeWidth: 56, wrappingWidth: 150, subGraphTitleMargin: { top: 0, bottom: 8 } },
    state: { minNodeWidth: 56 },
    sequence: { width: 96, height: 44, actorMargin: 24, diagramMarginX: 8 },
    gantt: { useWidth: 760 },
    themeVariables: {
      darkMode: dark, fontFamily, fontSize: "14px", background: paper, textColor: ink, lineColor: line, useGradient: false, dropShadow: "none",
      primaryColor: fill, primaryTextColor: ink, primaryBorderColor: border, secondaryColor: group, tertiaryColor: group,
      clusterBkg: group, clusterBorder: groupBorder, edgeLabelBackground: paper,
      noteBkgColor: note, noteTextColor: ink, noteBorderColor: noteBorder,
      rowOdd: paper, rowEven: group, erMarkerFill: paper, sequenceNumberColor: paper, activationBkgColor: fill, activationBorderColor: border,
      pieOpacity: 1, pieStrokeColor: paper, pieOuterStrokeColor: paper,
      gridColor: groupBorder, doneTaskBkgColor: groupBorder, doneTaskBorderColor: line, critBkgColor: alarm, altSectionBkgColor: paper,
      xyChart: { backgroundColor: paper, plotColorPalette: themes[dark ? "light" : "dark"].series.join(",") }, // Its lines are thin, and need the stronger colours.
      ...Object.fromEntries(numbered),
    },
  };
}

let drawings = 0;
/** @type {Promise<unknown>} Mermaid has one configuration, so it draws one diagram at a time. */
let queue = Promise.resolve();

/**
 * Draws the source as written, or else mended. A failure is that of the source as written.
 * @param {string} source
 * @param {boolean} dark
 */
export async function render(source, dark) {
  /** @type {Mermaid | undefined} */
  const mermaid = Reflect.get(window, "mermaid");
  if (!mermaid) throw new Error("Mermaid could not be loaded.");
  /** @param {string} text */
  const attemptOn = (text) => mermaid.render(`diagram${++drawings}`, keepLabels(text));
  const drawing = queue.then(() => {
    mermaid.initialize(configuration(dark));
    return attemptOn(source).catch((error) => attemptOn(repair(source, String(error))).catch(() => Promise.reject(error)));
  });
  queue = drawing.catch(() => {});
  const picture = make("template", { innerHTML: (await drawing).svg }).content.querySelector("svg");
  if (!picture) throw new Error("Mermaid drew nothing.");
  isolate(picture);
  whileLaidOut(picture, () => makeLegible(picture, themes[dark ? "dark" : "light"], dark));
  return picture;
}

/**
 * Returns the source of a chart that runs sideways with its direction changed to downwards, and "" for any other.
 * @param {string} source
 */
export function turnedDown(source) {
  const sideways = /^(\s*(?:flowchart|graph)[ \t]+|\s*(?:state|class|er)Diagram\S*\s+direction[ \t]+)(?:LR|RL)\b/im;
  return sideways.test(source) ? source.replace(sideways, "$1TB") : "";
}
