// Draws Mermaid. The library is loaded when the first diagram is shown, and a
// diagram that cannot be drawn stays on the page as its source.

import { act, attempt, comment } from "./answer.js";
import { isDark } from "./appearance.js";
import { around, byId, find, findAll, make, messageOf } from "./dom.js";
import { onScreen } from "./navigate.js";
import { markNodes, tieNodes } from "./nodes.js";
import { say } from "./notices.js";
import { keepGenerics, repair } from "./repair.js";
import { savePNG, saveSVG } from "./save.js";
import { makeViewport } from "./viewport.js";

/**
 * @typedef {object} Mermaid
 * @property {(config: object) => void} initialize
 * @property {(id: string, source: string) => Promise<{svg: string}>} render
 */

/** @type {Promise<Mermaid> | undefined} */
let loading;
let drawings = 0;
/** @type {Promise<unknown>} Mermaid has one configuration, so diagrams are drawn one at a time. */
let queue = Promise.resolve();

function loadMermaid() {
  return (loading ??= new Promise((resolve, reject) => {
    const { mermaid: src = "", integrity = "" } = document.body.dataset;
    const script = make("script", integrity ? { src, integrity, crossOrigin: "anonymous" } : { src });
    script.onload = () => resolve(Reflect.get(window, "mermaid"));
    script.onerror = () => {
      loading = undefined;
      reject(new Error(integrity ? `Mermaid is not in this build of yourcall, and could not be fetched from ${new URL(src).host}.` : "Mermaid could not be loaded from the mirror."));
    };
    document.head.append(script);
  }));
}

function configuration() {
  const dark = isDark();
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
 */
async function render(mermaid, source) {
  mermaid.initialize(configuration());
  /** @param {string} text */
  const attemptOn = (text) => mermaid.render(`diagram${++drawings}`, keepGenerics(text));
  const { svg } = await attemptOn(source).catch((error) => attemptOn(repair(source)).catch(() => Promise.reject(error)));
  const picture = make("template", { innerHTML: svg }).content.querySelector("svg");
  if (!picture) throw new Error("Mermaid drew nothing.");
  for (const link of picture.querySelectorAll("a")) for (const name of ["href", "xlink:href"]) link.removeAttribute(name);
  return picture;
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => unknown} run
 */
const button = (label, title, run) => make("button", { className: "button ghost", title, ariaLabel: title, onclick: () => void attempt(run) }, label);

/** @param {HTMLElement} figure */
async function draw(figure) {
  if (!figure.isConnected) return;
  const source = /** @type {HTMLElement} */ (find(".source", figure));
  let loaded = false;
  try {
    const mermaid = await loadMermaid();
    loaded = true;
    const picture = await render(mermaid, source.textContent);
    const { canvas, zoom, fit } = makeViewport(picture);
    const name = `${onScreen().thread || "summary"}-diagram`;
    const tools = make("figcaption", {},
      button("−", "Zoom out", () => zoom(1 / 1.3)), button("+", "Zoom in", () => zoom(1.3)), button("Fit", "Fit the diagram", fit),
      make("span", { className: "spacer" }),
      button("Source", "Show or hide the source", () => figure.classList.toggle("with-source")),
      button("SVG", "Save as SVG", () => saveSVG(picture, name)), button("PNG", "Save as PNG", () => savePNG(picture, name)));
    figure.replaceChildren(canvas, tools, source);
    figure.dataset.state = "drawn";
    if (around(figure, "article")) markNodes(picture, figure.dataset.prefix ?? "", onNode);
    tieNodes(figure);
  } catch (error) {
    figure.replaceChildren(failure(messageOf(error), loaded), source);
    figure.dataset.state = "failed";
  }
}

/**
 * @param {string} reason
 * @param {boolean} agentCanMend
 */
function failure(reason, agentCanMend) {
  const { thread } = onScreen();
  const tell = make("button", { className: "button" }, "Tell the agent");
  tell.onclick = () => attempt(async () => {
    await act({ do: "send-note", text: `A Mermaid diagram in ${thread || "the summary"} cannot be drawn. Please correct it. The error:\n${reason.slice(0, 1000)}` });
    tell.disabled = true;
    say("Told the agent.");
  });
  return make("div", { className: "failure" }, make("strong", {}, "This diagram could not be drawn."), agentCanMend ? tell : "", make("pre", {}, reason));
}

/** @param {SVGElement} node */
function onNode({ dataset: { anchor = "", option } }) {
  if (!option) return void attempt(() => comment(anchor));
  const card = byId(`option-${option}`);
  card.scrollIntoView({ block: "nearest", behavior: "smooth" });
  card.focus({ preventScroll: true });
  card.animate({ boxShadow: ["0 0 0 5px var(--accent-line)", "0 0 0 0 transparent"] }, 1200);
}

/** Draws the diagrams that are new, and brings the options' marks on the others up to date. */
export function drawDiagrams() {
  for (const figure of findAll("figure.diagram")) {
    if (figure.dataset.state) {
      tieNodes(figure);
      continue;
    }
    figure.dataset.state = "drawing";
    queue = queue.then(() => draw(figure));
  }
}

export function redrawDiagrams() {
  for (const figure of findAll("figure.diagram")) queue = queue.then(() => draw(figure));
}
