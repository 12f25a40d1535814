// Draws an exported page's diagrams as the mirror draws them. Without it the page still has the source of each.

import { DiagramView, failure, viewInSight } from "../diagrams/diagram-view.js";
import { tieOptions } from "../diagrams/nodes.js";
import { around, find, findAll, make, messageOf } from "../page/dom.js";

/** Paper is light whatever the screen is, and the query changes while the page is printed. */
const dark = matchMedia("(prefers-color-scheme: dark)");
let printing = false;

/** The room for a picture on an upright page and on one turned sideways, in pixels. */
const [upright, sideways] = [{ width: 650, height: 830 }, { width: 910, height: 530 }];

/** @type {Record<string, import("../diagrams/diagram-view.js").Command>} */
const keys = {
  "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit", h: "left", l: "right", k: "up", ArrowUp: "up", j: "down", ArrowDown: "down",
  Escape: "window", Z: "window", z: "window", q: "window",
};

/** @param {HTMLElement} figure */
function optionsFor(figure) {
  const article = around(figure, "article");
  return article && !around(figure, ".option, .said") ? findAll(".option", article) : [];
}

/**
 * Keeps a second picture for paper: light, whole, and on a page turned sideways if it is too wide to read otherwise.
 * @param {DiagramView} view
 */
async function drawForPaper(view) {
  const picture = await view.picture(false);
  const { width, height } = picture.viewBox.baseVal;
  const [scale, turnedScale] = [upright, sideways].map((room) => Math.min(1, room.width / width, room.height / height));
  const turned = scale < 0.5 && turnedScale > 1.2 * scale && figureStandsAlone(view.figure);
  Object.assign(picture.style, { width: `${width * (turned ? turnedScale : scale)}px`, height: "auto", maxWidth: "100%" });
  view.figure.classList.toggle("sideways", turned);
  find(".on-paper", view.figure)?.remove();
  view.figure.append(make("div", { className: "canvas on-paper" }, picture));
  tieOptions(view.figure, optionsFor(view.figure));
}

/** @param {HTMLElement} figure */
const figureStandsAlone = (figure) => !around(figure, ".option, .said, .reviewed, li, blockquote, details");

/** @type {DiagramView[]} */
const views = findAll("figure.diagram").map((figure, i) => new DiagramView(figure, {
  name: `${around(figure, "article")?.id ?? "summary"}-diagram`,
  attempt: (task) => task(),
  isDark: () => dark.matches,
  named: true,
  drawn: () => drawForPaper(views[i]),
}));

async function drawAll() {
  for (const view of views) await view.draw().catch((error) => failure(view.figure, messageOf(error)));
}

addEventListener("beforeprint", () => {
  printing = true;
  views.find((view) => view.hasWindow)?.toggleWindow();
});
addEventListener("afterprint", () => (printing = false));
dark.addEventListener("change", () => printing || drawAll());
addEventListener("keydown", (event) => {
  const view = viewInSight(null);
  if (event.ctrlKey || event.metaKey || event.altKey || !(view?.hasWindow || event.key === "Z")) return;
  if (!view || !(event.key in keys)) return;
  event.preventDefault();
  view.commands[keys[event.key]]();
});
await drawAll();
