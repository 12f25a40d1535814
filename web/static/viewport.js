// Zoom and pan for a diagram. The plain wheel is left to the page, which it scrolls.

import { make } from "./dom.js";

const margin = 16;

/** @param {SVGSVGElement} picture */
export function makeViewport(picture) {
  const { width, height } = picture.viewBox.baseVal;
  picture.removeAttribute("height");
  picture.removeAttribute("width");
  picture.style.maxWidth = "none";
  picture.style.width = `min(100%, ${width || 600}px)`;
  picture.style.maxHeight = `min(${height || 400}px, 78vh)`;
  const canvas = make("div", { className: "canvas", tabIndex: 0, role: "group", ariaLabel: "Diagram. Drag or use the arrows to pan." }, picture);
  canvas.style.padding = `${margin + 6}px ${margin}px ${margin}px`;
  const at = { x: 0, y: 0, scale: 1 };

  function place() {
    picture.style.transform = `translate(${at.x}px, ${at.y}px) scale(${at.scale})`;
    canvas.classList.toggle("zoomed", at.scale > 1);
  }

  /**
   * @param {number} factor
   * @param {number} [x] the point that stays still, from the canvas's centre
   * @param {number} [y]
   */
  function zoom(factor, x = 0, y = 0) {
    const by = Math.min(12, Math.max(0.4, at.scale * factor)) / at.scale;
    Object.assign(at, { x: x - (x - at.x) * by, y: y - (y - at.y) * by, scale: at.scale * by });
    place();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  function pan(x, y) {
    Object.assign(at, { x: at.x + x, y: at.y + y });
    place();
  }

  function fit() {
    Object.assign(at, { x: 0, y: 0, scale: 1 });
    place();
  }

  // A pinch on a trackpad arrives as the wheel with Ctrl.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = canvas.getBoundingClientRect();
    zoom(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150), event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
  }, { passive: false });

  /** @type {{x: number, y: number} | null} */
  let held = null;
  canvas.addEventListener("pointerdown", ({ button, clientX, clientY }) => (held = button === 0 ? { x: clientX, y: clientY } : null));
  canvas.addEventListener("pointermove", ({ buttons, clientX, clientY, pointerId }) => {
    if (!held || !buttons) return;
    // Capturing only once it moves leaves a plain click to the node under it.
    if (!canvas.hasPointerCapture(pointerId) && Math.hypot(clientX - held.x, clientY - held.y) < 4) return;
    canvas.setPointerCapture(pointerId);
    pan(clientX - held.x, clientY - held.y);
    held = { x: clientX, y: clientY };
  });
  for (const end of ["pointerup", "pointercancel"]) canvas.addEventListener(end, () => (held = null));
  canvas.addEventListener("keydown", (event) => {
    /** @type {Record<string, [number, number]>} */
    const arrows = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };
    if (!arrows[event.key]) return;
    event.preventDefault();
    pan(...arrows[event.key]);
  });
  return { canvas, zoom, fit };
}
