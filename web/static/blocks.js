// A thread's texts come as blocks, apart from the thread and once for each version.

import { find, findAll, parse, takesText } from "./dom.js";
import { bookmark, firstInView } from "./lines.js";
import { morphChildren } from "./morph.js";

/**
 * Patches the page's regions and fills its blocks. A block whose place had to be made anew keeps its content.
 * @param {string[]} drawn
 * @param {() => void} patchRegions
 */
export function showBlocks(drawn, patchRegions) {
  const before = new Map(findAll("[data-block]").map((block) => [block.id, block]));
  const bringBack = () => {
    for (const empty of findAll('[data-block=""]')) {
      const old = before.get(empty.id);
      if (old && !old.isConnected) empty.replaceWith(old);
    }
  };
  patchRegions();
  bringBack();
  for (const html of drawn) {
    const next = /** @type {HTMLElement} */ (parse(html).firstElementChild);
    const current = document.getElementById(next.id);
    if (!current || current.dataset.block === next.dataset.block) continue;
    current.dataset.block = next.dataset.block;
    // A file's rows hold nothing worth keeping, and patching thousands is slow.
    if ("rows" in next.dataset) current.replaceChildren(...next.childNodes);
    else {
      morphChildren(current, next);
      bringBack();
    }
  }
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
