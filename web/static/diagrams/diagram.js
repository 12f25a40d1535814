// Finds the page's diagrams. What draws them is loaded when the first one is shown, so a page with none pays for none of it.

import { withKeys } from "../page/bindings.js";
import { find, findAll, make, messageOf } from "../page/dom.js";

/** @type {Promise<unknown> | undefined} */
let loading;
/** @type {typeof import("./diagram-figure.js") | undefined} */
let figures;

/**
 * @param {HTMLLinkElement | HTMLScriptElement} element
 * @param {string} problem
 */
const fetched = (element, problem) => new Promise((resolve, reject) => {
  element.onload = resolve;
  element.onerror = () => reject(new Error(problem));
  document.head.append(element);
});

async function load() {
  const { mermaid: src = "", integrity = "" } = document.body.dataset;
  const fromMirror = "Mermaid could not be loaded from yourcall.";
  const problem = integrity ? `Mermaid is not in this build of yourcall, and could not be fetched from ${new URL(src).host}.` : fromMirror;
  [figures] = await Promise.all([
    import("./diagram-figure.js"),
    fetched(make("link", { rel: "stylesheet", href: new URL("diagram.css", import.meta.url).href }), fromMirror),
    fetched(make("script", integrity ? { src, integrity, crossOrigin: "anonymous" } : { src }), problem),
  ]);
}

/** @param {HTMLElement} figure */
async function draw(figure) {
  try {
    await (loading ??= load());
    figures?.draw(figure);
  } catch (error) {
    loading = undefined;
    find(".failure", figure)?.remove();
    figure.prepend(make("div", { className: "failure" }, make("strong", {}, "This diagram could not be drawn."), make("pre", {}, messageOf(error))));
    figure.dataset.state = "failed";
  }
}

/** Draws the diagrams that are new, and brings the marks on the others up to date. */
export function drawDiagrams() {
  for (const figure of findAll("figure.diagram")) {
    if (figure.dataset.state) {
      figures?.refresh(figure);
    } else {
      figure.dataset.state = "drawing";
      void draw(figure);
    }
  }
}

export function redrawDiagrams() {
  for (const figure of findAll("figure.diagram")) void draw(figure);
}

export const diagramHasWindow = () => Boolean(find(".diagram-view:popover-open")?.checkVisibility());

export function toggleDiagramWindow() {
  if (!figures?.toggleWindow()) throw new Error(withKeys("There is no diagram here. Press {zoom} to give the thread the whole window."));
}

/** @type {(...command: Parameters<typeof import("./diagram-figure.js").inWindow>) => unknown} */
export const inDiagram = (command) => figures?.inWindow(command);
