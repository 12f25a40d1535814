// Draws an exported page's mock-ups as the mirror draws them. The page holds each library once, however many there are.

import { crop, devices, Screen } from "../mockups/screen.js";
import { startStyler } from "../mockups/styles.js";
import { find, findAll } from "../page/dom.js";

/** @param {string} id a template's */
const held = (id) => find(`#${id}`)?.innerHTML ?? "";

startStyler({ srcdoc: `<!doctype html>${held("styler")}` });

for (const element of findAll(".screen")) {
  const plain = /** @type {HTMLIFrameElement} */ (find("iframe", element));
  // A new frame, because one whose srcdoc changes while it is still loading can stay blank.
  const frame = /** @type {HTMLIFrameElement} */ (plain.cloneNode());
  frame.srcdoc = `<!doctype html>${held("frame-layers")}${"daisyui" in element.dataset ? held("daisyui") : ""}${held("frame-script")}${plain.srcdoc}`;
  plain.replaceWith(frame);
  const screen = new Screen(element, devices.desktop, false);
  screen.onReport = () => crop([screen], true);
}
