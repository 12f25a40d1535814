// Runs in an exported page: draws its diagrams, and styles its mock-ups. Without
// it the page still has each diagram's source, and each mock-up unstyled.

import { find, findAll, make, messageOf } from "./dom.js";
import { render } from "./drawing.js";

addEventListener("message", (/** @type {MessageEvent<{height?: number}>} */ { source, data }) => {
  const frame = [...document.querySelectorAll("iframe")].find(({ contentWindow }) => contentWindow === source);
  if (frame && data.height) frame.style.height = `${data.height}px`;
});

// The page holds Tailwind once, however many mock-ups there are.
for (const plain of document.querySelectorAll("iframe")) {
  // A new frame, because one whose srcdoc changes while it is still loading can stay blank.
  const frame = /** @type {HTMLIFrameElement} */ (plain.cloneNode());
  frame.srcdoc = `<!doctype html>${find("#frame-head")?.innerHTML}${plain.srcdoc}`;
  plain.replaceWith(frame);
  // A frame that is out of view does not notice Tailwind changing its size, and would print cut short.
  frame.onload = () => [100, 500, 2000].map((delay) => setTimeout(() => frame.contentWindow?.postMessage("again", "*"), delay));
}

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
