// Mock-ups, which load by themselves in their frames.

import { commentOnAnchor } from "./comments.js";
import { find, findAll, make } from "./dom.js";
import { onBehalfOfClick } from "./pointer.js";

const tallest = 2400;

/** @param {MessageEvent<{height?: number, anchors?: string[], comment?: string, unstyled?: boolean}>} event */
function onMessage({ source, data }) {
  const frame = [...document.querySelectorAll("iframe")].find(({ contentWindow }) => contentWindow === source);
  const figure = frame?.parentElement;
  if (!frame || !figure) return;
  if (data.height) frame.style.height = `${Math.min(data.height, tallest)}px`;
  if (data.comment) onBehalfOfClick(() => commentOnAnchor(String(data.comment)));
  if (data.anchors) {
    for (const old of findAll("[data-anchor]", figure)) old.remove();
    for (const anchor of data.anchors) figure.appendChild(make("span", { hidden: true })).dataset.anchor = anchor;
  }
  if (data.unstyled && !find(".aside", figure)) {
    figure.append(make("p", { className: "aside" }, "This is unstyled: Tailwind is not in this build of yourcall, and could not be fetched."));
  }
}

export function startFrames() {
  addEventListener("message", onMessage);
  // A frame in the first page may have spoken before this script ran.
  for (const frame of document.querySelectorAll("iframe")) frame.contentWindow?.postMessage("again", "*");
  // A click in a mock-up takes the focus into the frame, where the page's keys would go unheard.
  addEventListener("blur", () => setTimeout(() => document.activeElement?.matches("iframe:hover") && find("#reader")?.focus({ preventScroll: true })));
}
