// Runs in an exported page: draws its diagrams. Without it the page still has each one's source.

import { findAll, make, messageOf } from "./dom.js";
import { render } from "./drawing.js";

for (const figure of findAll("figure.diagram")) {
  try {
    const mermaid = Reflect.get(window, "mermaid");
    if (!mermaid) throw new Error("Mermaid could not be loaded.");
    figure.prepend(make("div", { className: "picture" }, await render(mermaid, figure.dataset.marked ?? figure.textContent, false)));
    figure.dataset.state = "drawn";
  } catch (error) {
    figure.prepend(make("div", { className: "failure" }, make("strong", {}, "This diagram could not be drawn."), make("pre", {}, messageOf(error))));
    figure.dataset.state = "failed";
  }
}
