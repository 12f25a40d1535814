// Draws Mermaid. The library is loaded when the first diagram is shown, and a
// diagram that cannot be drawn stays on the page as its source.

import { act, attempt } from "./answer.js";
import { isDark } from "./appearance.js";
import { commentOnAnchor } from "./comments.js";
import { around, byId, find, findAll, make, messageOf } from "./dom.js";
import { render } from "./drawing.js";
import { placeComments } from "./margin.js";
import { keepingFocus } from "./morph.js";
import { onScreen } from "./navigate.js";
import { markNodes, tieNodes } from "./nodes.js";
import { say } from "./notices.js";
import { onBehalfOfClick } from "./pointer.js";
import { savePNG, saveSVG } from "./save.js";
import { makeViewport } from "./viewport.js";

/** @typedef {import("./drawing.js").Mermaid} Mermaid */

/** @type {Promise<Mermaid> | undefined} */
let loading;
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

/**
 * @param {string} label
 * @param {string} title
 * @param {() => unknown} run
 */
const button = (label, title, run) => make("button", { className: "button ghost", title, ariaLabel: title, onclick: () => void attempt(run) }, label);

/** @param {HTMLElement} figure */
async function draw(figure) {
  await new Promise((resolve) => setTimeout(resolve)); // A plan may have a dozen diagrams, and keys must get their turn between them.
  if (!figure.isConnected) return;
  const source = /** @type {HTMLElement} */ (find(".source", figure));
  let loaded = false;
  try {
    const mermaid = await loadMermaid();
    loaded = true;
    const picture = await render(mermaid, figure.dataset.marked ?? source.textContent, isDark());
    const { canvas, zoom, fit } = makeViewport(picture);
    const name = `${onScreen().thread || "summary"}-diagram`;
    const tools = make("figcaption", {},
      button("−", "Zoom out", () => zoom(1 / 1.3)), button("+", "Zoom in", () => zoom(1.3)), button("Fit", "Fit the diagram", fit),
      make("span", { className: "spacer" }),
      button("Source", "Show or hide the source", () => figure.classList.toggle("with-source")),
      button("SVG", "Save as SVG", () => saveSVG(picture, name)), button("PNG", "Save as PNG", () => savePNG(picture, name)));
    figure.replaceChildren(canvas, tools, source);
    figure.dataset.state = "drawn";
    if (around(figure, "article")) markNodes(picture, figure.dataset, onNode);
    tieNodes(figure);
    keepingFocus(placeComments);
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
  if (!option) return onBehalfOfClick(() => commentOnAnchor(anchor));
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
