// The nodes of a drawn diagram: their ids, their clicks, and the options tied to them.

import { findAll } from "./dom.js";

/**
 * Shows each node's id, and makes the node a button.
 * @param {SVGSVGElement} picture
 * @param {DOMStringMap} figure has the anchors of the nodes that the mirror knows. It spells the others' when they take a comment.
 * @param {(node: SVGElement) => void} activate
 */
export function markNodes(picture, { anchors = "{}", prefix = "" }, activate) {
  /** @type {Map<string, string>} */
  const known = new Map(Object.entries(JSON.parse(anchors)));
  picture.setAttribute("role", "group"); // As an image it would hide its buttons from a screen reader.
  const nodes = [...picture.querySelectorAll("g[data-id]:is(.node, .rough-node, .actor-top)")].filter((node) => node instanceof SVGGraphicsElement);
  for (const [node, box] of nodes.map((node) => /** @type {const} */ ([node, node.getBBox()]))) {
    const id = node.dataset.id ?? "";
    if (!id || !node.textContent.trim()) continue; // A start, an end or a spacer, which Mermaid named itself.
    node.setAttribute("role", "button");
    node.tabIndex = 0;
    const anchor = known.get(id) ?? prefix + id;
    node.dataset.anchor = anchor;
    const tag = node.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "text"));
    tag.setAttribute("class", "node-id");
    tag.setAttribute("x", String(node.querySelector(":scope > :is(polygon, circle)") ? box.x + box.width / 2 + 6 : box.x + 1)); // A diamond's corner is empty.
    tag.setAttribute("y", String(box.y - 4));
    tag.dataset.name = tag.textContent = `#${anchor.slice(prefix.length)}`;
    node.addEventListener("click", () => activate(node));
    node.addEventListener("keydown", ({ key }) => key === "Enter" && setTimeout(() => activate(node)));
  }
}

/** @type {Record<string, string>} */
const glyphs = { recommended: " ★", eliminated: " ✗", selected: " ✓", staged: " ✎" };

/**
 * Gives each node that is tied to an option that option's number and status.
 * @param {HTMLElement} figure
 */
export function tieNodes(figure) {
  // The last card wins: an option that was brought back follows the eliminated one.
  const cards = new Map(findAll("#options .card").flatMap((card) => [[card.dataset.nodeId, card], [card.dataset.node, card]]));
  for (const node of findAll(".canvas [data-anchor]", figure)) {
    const card = cards.get(node.dataset.anchor);
    const number = card?.dataset.number ?? "";
    const status = card?.classList.contains("staged") ? "staged" : (card?.dataset.status ?? "");
    if (node.dataset.option === number && node.dataset.status === status) continue;
    Object.assign(node.dataset, { option: number, status });
    const tag = /** @type {SVGElement | null} */ (node.querySelector(".node-id"));
    tag?.replaceChildren(card ? `${number}${glyphs[status] ?? ""} · ${tag.dataset.name}` : (tag.dataset.name ?? ""));
  }
}
