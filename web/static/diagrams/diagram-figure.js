// A diagram in the mirror: its parts take comments and lead to options. One that cannot be drawn stays as its source.

import { commentOnAnchor } from "../comments/comments.js";
import { cursor, goTo, setCursor } from "../comments/cursor.js";
import { isDark } from "../page/appearance.js";
import { onBehalfOfClick } from "../page/clicks.js";
import { withKeys } from "../page/bindings.js";
import { around, byId, find, findAll, make, messageOf } from "../page/dom.js";
import { onScreen } from "../page/layout.js";
import { keepingFocus } from "../page/morph.js";
import { attempt, say } from "../page/notices.js";
import { commentedAnchors, placeComments } from "../text/margin.js";
import { act } from "../threads/answer.js";
import { DiagramView, failure, viewInSight, viewOf } from "./diagram-view.js";
import { makePressable, tieOptions } from "./nodes.js";

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Draws a figure, or draws it again, in its turn. A plan may have a dozen, and keys must get theirs between them.
 * @param {HTMLElement} figure
 */
export function draw(figure) {
  queue = queue.then(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    if (!figure.isConnected) return;
    const view = viewOf(figure) ?? new DiagramView(figure, {
      name: `${onScreen().thread || "summary"}-diagram`,
      attempt,
      isDark,
      named: Boolean(around(figure, "article")),
      drawn: (picture) => (makePressable(picture, onPart), refresh(figure)),
    });
    try {
      await view.draw();
      keepingFocus(placeComments);
    } catch (error) {
      failure(figure, messageOf(error), tellButton(messageOf(error)));
    }
  });
}

/** @param {string} reason */
function tellButton(reason) {
  const { thread } = onScreen();
  const tell = make("button", { className: "button" }, "Tell the agent");
  tell.onclick = () => attempt(async () => {
    await act({ do: "send-note", text: `A Mermaid diagram in ${thread || "the summary"} cannot be drawn. Please correct it. The error:\n${reason.slice(0, 1000)}` });
    tell.disabled = true;
    say("Told the agent.");
  });
  return tell;
}

/** @param {HTMLElement | SVGElement} part */
async function commentOn(part) {
  await commentOnAnchor(part.dataset.anchor ?? "");
  // The comment's box lies over the bottom of the diagram, and rises once the answer below it has a draft.
  const rise = 80;
  const box = around(document.activeElement, ".margin")?.getBoundingClientRect();
  const { top, bottom } = (part.querySelector(".reach-words") ?? part).getBoundingClientRect();
  const covered = box ? Math.min(bottom + rise - box.top, top - innerHeight / 3) : 0;
  if (covered > 0) viewOf(around(part, "figure"))?.scrollDown(covered);
}

/** @param {HTMLElement | SVGElement} part */
function onPart(part) {
  const { option } = part.dataset;
  if (!option) return onBehalfOfClick(() => commentOn(part));
  const card = byId(`option-${option}`);
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest", behavior: "smooth" });
  card.animate({ boxShadow: ["0 0 0 5px var(--accent-line)", "0 0 0 0 transparent"] }, 1200);
}

/**
 * Marks the parts that have an option or a comment.
 * @param {HTMLElement} figure
 */
export function refresh(figure) {
  tieOptions(figure, findAll("#options .card"));
  const commented = commentedAnchors();
  for (const part of findAll(".canvas [data-anchor]", figure)) part.toggleAttribute("data-commented", commented.includes(part.dataset.anchor ?? ""));
  liftComments(figure);
}

/**
 * Keeps a diagram's comments in front of it while it has the whole window, so that one can be written there.
 * @param {HTMLElement} figure
 */
function liftComments(figure) {
  const margin = around(figure, ".drawing")?.nextElementSibling;
  if (!(margin instanceof HTMLElement) || !margin.matches(".margin")) return;
  const lifted = Boolean(viewOf(figure)?.hasWindow);
  margin.popover = lifted ? "manual" : null;
  if (lifted) margin.togglePopover(true);
}

/** Gives the diagram in sight the whole window, or takes it back. It reports whether there is one. */
export function toggleWindow() {
  const view = viewInSight(cursor.head);
  view?.toggleWindow();
  return Boolean(view);
}

/** @param {import("./diagram-view.js").Command | "comment" | "back"} command */
export async function inWindow(command) {
  const view = viewInSight(null);
  if (!view) return;
  const parts = findAll(".canvas [data-anchor]", view.figure);
  const at = cursor.head ? parts.indexOf(cursor.head) : -1;
  if (at >= 0 && (command === "down" || command === "up")) goTo(parts[(at + (command === "down" ? 1 : -1) + parts.length) % parts.length]);
  else if (at >= 0 && command === "comment") await commentOn(parts[at]);
  else if (at >= 0 && command === "back") setCursor({});
  else if (command !== "comment") view.commands[command === "back" ? "window" : command]();
  else if (parts.length > 0) goTo(parts[0]);
  else throw new Error(withKeys("No part of this diagram takes a comment. Press {reply} to reply."));
}

document.addEventListener("diagram-window", ({ target }) => liftComments(/** @type {HTMLElement} */ (target)));

// Whatever takes the focus behind the diagram, such as the reply's field, must be seen.
document.addEventListener("focusin", ({ target }) => {
  const behind = target !== find("#reader") && !around(target, ":popover-open, dialog");
  if (behind && find(".diagram-view:popover-open")) toggleWindow();
});
