// Pinning a comment on a picture: each click makes a pin, whose box opens beside it.

import { onBehalfOfClick } from "../page/clicks.js";
import { around, byId, find, findAll } from "../page/dom.js";
import { focusField } from "../threads/navigate.js";
import { commentOnPixel } from "./comments.js";
import { visit } from "./cursor.js";

/** @type {HTMLElement | null} the picture from which a box is being opened */
let opening = null;

/**
 * Brings a box from under its picture, which may be screens away, to its pin for as long as it is written in.
 * @param {HTMLElement} box
 * @param {HTMLElement} mark
 */
function lift(box, mark) {
  const [gap, widest] = [8, 380];
  const [from, to] = [box.getBoundingClientRect(), mark.getBoundingClientRect()];
  const room = box.parentElement?.getBoundingClientRect() ?? from;
  const width = Math.min(from.width, widest);
  const left = Math.max(room.left, Math.min(to.left, room.right - width));
  const place = { translate: `${left - from.left}px ${to.bottom + gap - from.top}px`, maxWidth: `${width}px`, boxShadow: "var(--float)", zIndex: 2 };
  // An animation outlasts the patching of the box, as a style would not.
  const lifted = box.animate(place, { fill: "forwards" });
  const done = new AbortController();
  // When the agent rewrites the text, the box loses the focus for a moment, and must stay where it is.
  box.addEventListener("focusout", () => setTimeout(() => {
    if (box.contains(document.activeElement)) return;
    lifted.cancel();
    done.abort();
  }), { signal: done.signal });
}

/**
 * @param {HTMLElement} element something in the picture
 * @param {() => unknown} open gives the focus to a pin's field
 */
async function openFrom(element, open) {
  opening = around(element, ".picture");
  try {
    await open();
  } finally {
    opening = null;
  }
}

/** @param {HTMLElement} button a pin's mark, which goes to its comment, or its number in that, which goes to the mark */
export async function openPicturePin(button) {
  const id = button.dataset.value ?? "";
  if (around(button, ".comment")) return findAll(`.pinboard > [data-value="${id}"]`).at(-1)?.scrollIntoView({ block: "center" });
  if (find("textarea", byId(id))) return openFrom(button, () => focusField(`${id}-text`));
  await visit(byId(id), "center");
}

/** @param {MouseEvent} event */
function onClick(event) {
  const image = around(event.target, "img[data-figure]");
  if (!image) return;
  event.preventDefault(); // It may stand in a link.
  const { left, top, width, height } = image.getBoundingClientRect();
  const position = { across: (event.clientX - left) / width, down: (event.clientY - top) / height };
  onBehalfOfClick(() => openFrom(image, () => commentOnPixel({ figure: image.dataset.figure ?? "", position })));
}

export function startPictures() {
  document.addEventListener("click", onClick);
  document.addEventListener("focusin", ({ target }) => {
    const box = around(target, ".comment");
    const mark = box && opening && find(`.pin[data-value="${box.id}"]`, opening);
    if (box && mark && box.getAnimations().length === 0) lift(box, mark);
  });
}
