// A thread's texts come as blocks, apart from the thread and once for each version.

import { find, parse, takesText } from "../page/dom.js";
import { morphChildren } from "../page/morph.js";
import { bookmark, firstInView } from "./lines.js";

/** @type {Set<HTMLElement>} the blocks that the mirror has sent, and will not send again while they are on the page */
const filled = new Set();

/**
 * Patches the page's regions and fills its blocks. A block whose place had to be made anew keeps its content.
 * @param {string[]} drawn
 * @param {() => void} patchRegions
 */
export function showBlocks(drawn, patchRegions) {
  const bringBack = () => {
    for (const block of filled) if (!block.isConnected) document.getElementById(block.id)?.replaceWith(block);
  };
  patchRegions();
  bringBack();
  for (const html of drawn) {
    const next = /** @type {HTMLElement} */ (parse(html).firstElementChild);
    const current = document.getElementById(next.id);
    if (current) filled.add(current);
    if (!current || current.dataset.block === next.dataset.block) continue;
    current.dataset.block = next.dataset.block;
    // A file's rows hold nothing worth keeping, and patching thousands is slow.
    if ("rows" in next.dataset) current.replaceChildren(...next.childNodes);
    else {
      morphChildren(current, next);
      bringBack();
    }
  }
  for (const block of filled) if (!block.isConnected) filled.delete(block);
}

/**
 * Runs change, and scrolls so that what the person is writing or reading stays where it is in the window.
 * @param {HTMLElement | null} cursor
 * @param {() => void} change
 */
export function keepingPlace(cursor, change) {
  const reader = find("#reader");
  if (!reader || reader.scrollTop === 0) return change();
  const { top, bottom } = reader.getBoundingClientRect();
  const shows = (/** @type {Element} */ element) => ((box) => box.bottom > top && box.top < bottom)(element.getBoundingClientRect());
  const field = takesText(document.activeElement) && reader.contains(document.activeElement) ? document.activeElement : null;
  const steady = [field, cursor].find((element) => element && shows(element)) ?? firstInView();
  if (!steady) return change();
  const [again, height] = [bookmark(steady), steady.getBoundingClientRect().top];
  change();
  const now = reader.isConnected ? again() : undefined;
  const moved = now ? now.getBoundingClientRect().top - height : 0;
  if (Math.abs(moved) >= 1) reader.scrollTop += moved;
}
