// A thread's texts come as blocks, apart from the thread and once for each version.

import { find, parse } from "../page/dom.js";
import { morphChildren } from "../page/morph.js";
import { bookmark, firstInView, inView, stopAfter, undrawn } from "./lines.js";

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
    if (current.matches(".file > *")) current.replaceChildren(...next.childNodes);
    else {
      morphChildren(current, next);
      bringBack();
    }
  }
  for (const block of filled) if (!block.isConnected) filled.delete(block);
}

/** Returns the first stop in the window. One that is drawn is better than the room for a file, which is about to change. */
function firstSteady() {
  const first = firstInView();
  const drawn = first?.matches(undrawn) ? stopAfter(first, 1, (each) => !each.closest(undrawn) || !inView(each)) : first;
  return drawn && inView(drawn) ? drawn : first;
}

/**
 * Returns an element's height in the window. A file's header sticks to the top, so the file's counts.
 * @param {HTMLElement} element
 */
const heightOf = (element) => (element.matches(".file-head") ? (element.parentElement ?? element) : element).getBoundingClientRect().top;

/**
 * Runs change, and scrolls so that what the person is writing or reading stays where it is in the window.
 * @param {HTMLElement | null} cursor
 * @param {() => void} change
 */
export function keepingPlace(cursor, change) {
  const reader = find("#reader");
  if (!reader || (reader.scrollTop === 0 && !cursor)) return change();
  // A field that sticks to the window says nothing of where the text is.
  const field = find("#reader :is(input, textarea):focus:not(.tree *, .round-bar *, .drawing + .margin *)");
  const steady = [field, cursor].find((element) => element && inView(element)) ?? firstSteady();
  if (!steady) return change();
  const [again, height] = [bookmark(steady), heightOf(steady)];
  // Someone who has jumped to the end wants that, however tall the last files turn out to be.
  const toEnd = steady.matches(undrawn) && reader.scrollTop + reader.clientHeight >= reader.scrollHeight - 1;
  change();
  const now = reader.isConnected ? again() : undefined;
  const moved = toEnd ? reader.scrollHeight : now ? heightOf(now) - height : 0;
  if (Math.abs(moved) >= 1) reader.scrollTop += moved;
}
