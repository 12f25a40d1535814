// The parts of a drawn diagram that take comments: nodes, subgraphs, edges and messages. Their names, and the options tied to them.

import { findAll } from "../page/dom.js";
import { boxOf, drawnIn, gapsAt, shape, toPicture, whileLaidOut } from "./svg.js";

/** @param {string} text */
const squeezed = (text) => text.replace(/\s/g, "");

/**
 * Gives each part its anchor, and a tag that shows it.
 * @param {SVGSVGElement} picture
 * @param {DOMStringMap} figure has the anchors of the parts that the mirror knows, by their keys. It spells the others' when they take a comment.
 */
export function markParts(picture, { anchors = "{}", prefix = "" }) {
  /** @type {Map<string, string>} */
  const known = new Map(Object.entries(JSON.parse(anchors)));
  whileLaidOut(picture, () => {
    const parts = [...nodesOf(picture), ...groupsOf(picture)];
    parts.push(...edgesOf(picture, new Set(parts.map(({ name }) => name))));
    // The lines of a subgraph or an edge are too thin to click, so each has a stand-in. They come last, for the keys to reach the nodes first.
    const standIns = picture.appendChild(shape("g", { class: "stand-ins" }));
    for (const { element, keys, name, words, x, y } of parts) {
      const anchor = keys.map((key) => known.get(key)).find(Boolean) ?? prefix + name;
      const shown = `#${anchor.slice(prefix.length)}`;
      Object.assign(element.dataset, { anchor });
      element.ariaLabel = `${words} ${shown}`.trim();
      element.append(shape("text", { class: "node-id", x, y }, shape("tspan", { class: "tie" }), shape("tspan", { class: "part-name" }, shown)));
      // A tag is always shown only if it tells something: a node's id that is not its label.
      element.classList.toggle("untagged", !element.isConnected || squeezed(element.querySelector("text")?.textContent ?? "") === squeezed(name));
      if (!element.isConnected) standIns.append(element);
    }
    moveTagsAside(picture);
    makeRoomForTags(picture);
  });
}

/**
 * @typedef {object} Part
 * @property {SVGElement} element
 * @property {string[]} keys what the mirror may know it by
 * @property {string} name its anchor if the mirror does not
 * @property {string} words
 * @property {number} x where its tag goes
 * @property {number} y
 */

/**
 * A node that is named by a keyword is drawn with an underscore after it; see repair.js.
 * @param {string} id
 */
const unmended = (id) => id.replace(/^(end|graph|class|style|click|call)_$/, "$1");

/**
 * @param {SVGSVGElement} picture
 * @returns {Part[]}
 */
function nodesOf(picture) {
  return drawnIn(picture, "g[data-id]:is(.m-node, .m-rough-node, .m-actor-top):not([data-ast^='note:'])").flatMap((element) => {
    const id = (element.dataset.id ?? "").replace(/^n:/, ""); // A kanban card's has this prefix.
    const words = element.textContent.trim();
    if (!id || !words) return []; // A start, an end or a spacer, which Mermaid named itself.
    const box = element.getBBox();
    const x = element.querySelector(":scope > :is(polygon, circle)") ? box.x + box.width / 2 + 8 : box.x + 1; // A diamond's corner is empty.
    return { element, keys: [id, unmended(id)], name: unmended(id), words, x, y: box.y - 3 };
  });
}

/**
 * A subgraph is pressed at its title or its border. Its inside is for dragging.
 * @param {SVGSVGElement} picture
 * @returns {Part[]}
 */
function groupsOf(picture) {
  return drawnIn(picture, "g[data-ast^='s:']:is(.m-cluster, .m-statediagram-cluster)").flatMap((group) => {
    const { id = "" } = group.dataset;
    const [frame] = drawnIn(group, "rect");
    const titles = drawnIn(group, ":scope > text");
    const words = titles.map((title) => title.textContent).join(" ").trim();
    if (!frame || !words) return [];
    const box = boxOf(frame);
    const element = shape("g", {}, shape("rect", { class: "trace", ...box }), shape("rect", { class: "reach", ...box }),
      ...titles.map((title) => shape("rect", { class: "reach reach-words", ...boxOf(title, 3) })));
    const name = /^subGraph\d+$/.test(id) ? words.replace(/\s+/g, "-") : id;
    return { element, keys: [id, `[${squeezed(words)}`], name, words, x: box.x + 1, y: box.y - 3 };
  });
}

/**
 * Mermaid names an edge e:A>B and a message m:A>B, with #2 after the second between the same two.
 * @param {SVGSVGElement} picture
 * @param {Set<string>} names those of the nodes and subgraphs
 * @returns {Part[]}
 */
function edgesOf(picture, names) {
  const labels = Map.groupBy(drawnIn(picture, ".m-edgeLabel[data-id]"), (label) => label.dataset.id);
  const named = new Set([...names, "[*]", ...drawnIn(picture, ".m-node[data-ast^='n:']").map((node) => node.dataset.id)]);
  return drawnIn(picture, "g:is([data-ast^='e:'], [data-ast^='m:']):not(.m-edgeLabel, .m-edge-thickness-invisible)").flatMap((edge) => {
    const [, tail = "", head = "", nth = "1"] = /^.:(.*)>(.*?)(?:#(\d+))?$/.exec(edge.dataset.ast ?? "") ?? [];
    const [from, to] = [tail, head].map((end) => (/\[\*\](start|end)$/.test(end) ? "[*]" : unmended(decodeURIComponent(end))));
    const line = edge.querySelector(":scope > :is(path, line)");
    if (!(line instanceof SVGGeometryElement) || !named.has(from) || !named.has(to)) return [];
    const texts = labels.get(edge.dataset.id) ?? drawnIn(edge, ".m-messageText");
    const boxes = texts.map((text) => boxOf(text, 1));
    const matrix = toPicture(line);
    const course = { d: line.getAttribute("d") ?? `M${["x1", "y1", "x2", "y2"].map((name) => line.getAttribute(name)).join(" ")}`, transform: String(matrix) };
    const trace = shape("g", {}, shape("path", { class: "trace", ...course }));
    gapsAt([...boxes, ...drawnIn(edge, "circle").map((number) => boxOf(number))], trace, new DOMMatrix());
    const element = shape("g", {}, trace, shape("path", { class: "reach", ...course }),
      ...boxes.map((box) => shape("rect", { class: "reach reach-words", ...box })));
    const middle = matrix.transformPoint(line.getPointAtLength(line.getTotalLength() / 2));
    const at = boxes[0] ? { x: boxes[0].x, y: boxes[0].y - 3 } : { x: middle.x + 5, y: middle.y - 5 };
    const name = `${from === "[*]" ? "start" : from}-to-${to === "[*]" ? "end" : to}${nth === "1" ? "" : `-${nth}`}`;
    return { element, keys: [`${from}>${to}#${nth}`], name, words: texts.map((text) => text.textContent).join(" "), ...at };
  });
}

/**
 * Moves a tag that would cover a text, an arrowhead or another node to a free corner of its node.
 * With none, it shows only when the node is pointed at.
 * @param {SVGSVGElement} picture
 */
function moveTagsAside(picture) {
  const taken = drawnIn(picture, "text:not(.node-id), .m-edgeLabel, .m-marker, .m-node > :is(rect, path)").map((each) => each.getBoundingClientRect());
  const moves = drawnIn(picture, ".node-id:not(.untagged *)").map((tag) => {
    const { left, right, top, bottom } = tag.getBoundingClientRect();
    const node = drawnIn(tag.parentElement ?? tag, ":scope > *")[0].getBoundingClientRect();
    const [across, down] = [node.right - right, node.bottom - top + 1];
    const corner = [[0, 0], [across, 0], [0, down], [across, down]].find(([x, y]) =>
      !taken.some((box) => box.left < right + x && left + x < box.right && box.top < bottom + y - 3 && top + y + 3 < box.bottom));
    return { tag, corner };
  });
  for (const { tag, corner } of moves) {
    if (corner) tag.setAttribute("transform", `translate(${corner})`);
    else tag.parentElement?.classList.add("untagged");
  }
}

/**
 * Widens the picture by what its nodes' tags reach beyond it.
 * @param {SVGSVGElement} picture
 */
function makeRoomForTags(picture) {
  const { x, y, width, height } = picture.viewBox.baseVal;
  const tags = drawnIn(picture, ".node-id:not(.untagged *)").map((tag) => boxOf(tag, 2));
  const top = Math.floor(Math.min(y - 4, ...tags.map((tag) => tag.y)));
  const right = Math.ceil(Math.max(x + width, ...tags.map((tag) => tag.x + tag.width)));
  const bottom = Math.ceil(Math.max(y + height, ...tags.map((tag) => tag.y + tag.height)));
  picture.setAttribute("viewBox", `${x} ${top} ${right - x} ${bottom - top}`);
}

/**
 * Makes each part a button.
 * @param {SVGSVGElement} picture
 * @param {(part: SVGElement) => void} activate
 */
export function makePressable(picture, activate) {
  picture.setAttribute("role", "group"); // As an image it would hide its buttons from a screen reader.
  for (const part of drawnIn(picture, "[data-anchor]")) {
    part.setAttribute("role", "button");
    part.tabIndex = 0;
    part.addEventListener("click", () => activate(part));
    part.addEventListener("keydown", ({ key }) => key === "Enter" && setTimeout(() => activate(part)));
  }
}

/** @type {Record<string, string>} */
const glyphs = { recommended: " ★", eliminated: " ✗", selected: " ✓", staged: " ✎" };

/**
 * Gives each part that is tied to an option that option's number and status.
 * @param {Element} figure
 * @param {HTMLElement[]} options their cards
 */
export function tieOptions(figure, options) {
  // The last card wins: an option that was brought back follows the eliminated one.
  const cards = new Map(options.flatMap((card) => [[card.dataset.nodeId, card], [card.dataset.node, card]]));
  for (const part of findAll("svg [data-anchor]", figure)) {
    const card = cards.get(part.dataset.anchor);
    const number = card?.dataset.number ?? "";
    const status = card?.classList.contains("staged") ? "staged" : (card?.dataset.status ?? "");
    if (part.dataset.option === number && part.dataset.status === status) continue;
    Object.assign(part.dataset, { option: number, status });
    part.querySelector(".node-id > .tie")?.replaceChildren(card ? `${number}${glyphs[status] ?? ""} ` : "");
  }
}
