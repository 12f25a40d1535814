// Patches an element to match a new drawing of it. Whatever has not changed
// stays the same node, and so keeps its focus, scroll position and typed text.

import { parse, takesText } from "./dom.js";

/** What the person or the page has set, and the mirror knows nothing of. */
const ownAttributes = new Set(["open", "data-quoted", "data-compared", "data-cursor"]);

/**
 * Patches the element that has the same id as the root of html.
 * @param {string} html
 */
export function patch(html) {
  const next = parse(html).firstElementChild;
  const current = next && document.getElementById(next.id);
  if (current) morph(current, next);
}

/**
 * Runs change, and gives the focus back if its element had to be made anew or moved.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const caret = takesText(focused) ? [focused.selectionStart, focused.selectionEnd] : null;
  change();
  const successor = focused?.id && document.activeElement !== focused ? document.getElementById(focused.id) : null;
  if (!successor || document.activeElement !== document.body) return;
  successor.focus({ preventScroll: true });
  if (caret && caret[0] !== null && takesText(successor)) successor.setSelectionRange(caret[0], caret[1]);
}

/**
 * @param {Element} current
 * @param {Element} next
 */
export function morph(current, next) {
  // A drawn diagram or a frame: the same data-keep means the same content. A block is filled apart.
  if (current.hasAttribute("data-keep") || current.hasAttribute("data-block") || current.isEqualNode(next)) return;
  for (const name of current.getAttributeNames()) {
    if (!next.hasAttribute(name) && !ownAttributes.has(name)) current.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (current.getAttribute(name) !== value && !ownAttributes.has(name)) current.setAttribute(name, value);
  }
  morphChildren(current, next);
}

/**
 * @param {Element} current
 * @param {Element} next
 */
export function morphChildren(current, next) {
  const wanted = new Set([...next.children].map(identity).filter(Boolean));
  let cursor = current.firstChild;
  /** @param {ChildNode | null} end */
  const dropUntil = (end) => {
    while (cursor && cursor !== end) {
      const gone = cursor;
      cursor = cursor.nextSibling;
      gone.remove();
    }
  };
  for (const child of [...next.childNodes]) {
    const match = counterpart(child, cursor, wanted);
    if (!match) {
      current.insertBefore(child, cursor);
      continue;
    }
    dropUntil(match);
    cursor = match.nextSibling;
    if (match instanceof Element && child instanceof Element) morph(match, child);
    else if (match.nodeValue !== child.nodeValue) match.nodeValue = child.nodeValue;
  }
  dropUntil(null);
}

/** @param {Element} element */
const identity = (element) => element.id || element.getAttribute("data-keep");

/**
 * Finds the node, from cursor on, that child is a new drawing of. What lies
 * between is dropped, so a mere likeness never reaches past a node that is still wanted.
 * @param {ChildNode} child
 * @param {ChildNode | null} cursor
 * @param {Set<string | null>} wanted
 */
function counterpart(child, cursor, wanted) {
  if (!(child instanceof Element)) return cursor?.nodeType === child.nodeType ? cursor : null;
  const key = identity(child);
  for (let node = cursor; node; node = node.nextSibling) {
    if (!(node instanceof Element)) continue;
    if (node.tagName === child.tagName && identity(node) === key && (key || node.classList[0] === child.classList[0])) return node;
    if (!key && wanted.has(identity(node))) break;
  }
  return null;
}
