// A diff's files are drawn only near the window. The others are empty blocks that keep their room.

import { show } from "../mirror/api.js";
import { look, view } from "../mirror/live.js";
import { around, find, findAll } from "../page/dom.js";
import { atHeight, undrawn } from "./lines.js";
import { placeComments } from "./margin.js";

/** How many windows away a file is drawn, and how many away it is taken off again. */
const reach = { draw: 1.5, keep: 3 };

/** How many requests for files have had no answer yet. */
let asking = 0;

/** @param {HTMLElement} file */
const keyOf = (file) => `${around(file, "[data-in]")?.dataset.in} ${file.dataset.path}`;

/**
 * @param {HTMLElement} reader
 * @param {number} windows
 */
function filesWithin(reader, windows) {
  const { top, bottom, height } = reader.getBoundingClientRect();
  const [above, below] = [top - windows * height, bottom + windows * height];
  const near = [];
  for (const list of findAll(".files", reader).filter((each) => each.checkVisibility())) {
    const first = atHeight(/** @type {HTMLElement[]} */ ([...list.children]), above);
    for (let file = first; file && file.getBoundingClientRect().top < below; file = /** @type {HTMLElement} */ (file.nextElementSibling)) {
      if (file.matches(".file") && file.getBoundingClientRect().bottom > above) near.push(file);
    }
  }
  return near;
}

/** Returns the files that have the cursor, the focus or an end of the selection. */
function filesInUse() {
  const { anchorNode, focusNode } = getSelection() ?? {};
  const used = [find("#reader [data-cursor]"), document.activeElement, anchorNode?.parentElement, focusNode?.parentElement];
  return used.flatMap((element) => around(element ?? null, ".file") ?? []);
}

/** @param {HTMLElement[]} blocks */
function takeOff(blocks) {
  const heights = blocks.map((block) => block.getBoundingClientRect().height);
  for (const [i, block] of blocks.entries()) {
    if (heights[i] > 0) block.style.setProperty(block.matches("[data-folded] > *") ? "--folded" : "--unfolded", `${heights[i]}px`);
    block.dataset.block = "";
    block.replaceChildren();
  }
  if (blocks.length > 0) placeComments();
}

/** Asks for the files that have come near, and takes off those that are far. The update that answers calls it again. */
export function followWindow() {
  const reader = find("#reader");
  // What is taken off while the mirror is down could not be drawn again.
  if (asking > 0 || document.body.dataset.live !== "on" || !reader?.checkVisibility() || !find(".files", reader)) return;
  const drawn = findAll('.file > .block:not([data-block=""])', reader);
  const kept = filesWithin(reader, reach.keep).filter((file) => !find(undrawn, file));
  const files = new Set([...filesWithin(reader, reach.draw), ...kept, ...filesInUse()]);
  const near = [...files].map(keyOf).sort();
  takeOff(drawn.filter((block) => !files.has(/** @type {HTMLElement} */ (block.parentElement))));
  if (near.join("\n") === view.near?.join("\n")) return;
  asking++;
  void look({ near }).finally(() => asking--);
}

/**
 * Has the file that an element is in drawn, wherever it is.
 * @param {HTMLElement | null | undefined} element
 */
export async function drawFileOf(element) {
  const file = around(element ?? null, ".file");
  if (!file || !find(undrawn, file)) return;
  asking++;
  await show({ near: [...(view.near ?? []), keyOf(file)] }).finally(() => asking--);
  if (file.isConnected && find(undrawn, file)) throw new Error("That file could not be drawn. Reload the page.");
}
