// Lines for the person: a toast for what just happened, a banner for what goes on being so.

import { byId, find, make, messageOf } from "./dom.js";

let toastTimer = 0;

/**
 * @param {string} text
 * @param {{label: string, run: () => void}} [offer] a button beside the text
 */
export function say(text, offer) {
  const toast = byId("toast");
  hush();
  toast.replaceChildren(make("span", {}, text));
  if (offer) toast.append(make("button", { onclick: () => (hush(), offer.run()) }, offer.label));
  (find("dialog[open]") ?? document.body).append(toast); // Outside an open dialog it could not be clicked.
  toast.showPopover();
  toastTimer = setTimeout(hush, 2500 + text.length * 40 + (offer ? 3000 : 0));
  announce(text);
}

export function hush() {
  clearTimeout(toastTimer);
  byId("toast").togglePopover(false);
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer").textContent = text;
}

/** @type {Map<string, string>} */
const troubles = new Map();

/**
 * Shows a trouble of some kind until it is cleared with "".
 * @param {"offline" | "session" | "saving"} kind
 * @param {string} text
 */
export function trouble(kind, text) {
  if ((troubles.get(kind) ?? "") === text) return;
  troubles.set(kind, text);
  drawBanner();
}

/** @type {{label: string, run: () => void} | undefined} */
let bannerOffer;

/** @param {typeof bannerOffer} offer a button beside whichever trouble shows */
export function offerInBanner(offer) {
  if (offer === bannerOffer) return;
  bannerOffer = offer;
  drawBanner();
}

function drawBanner() {
  const shown = troubles.get("offline") || troubles.get("session") || troubles.get("saving") || "";
  const banner = byId("banner");
  banner.replaceChildren(...shown.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part)));
  if (shown && bannerOffer) banner.append(make("button", { className: "button", onclick: bannerOffer.run }, bannerOffer.label));
  banner.hidden = !shown;
}

/**
 * Runs something that the person asked for, and tells them if it fails.
 * @param {() => unknown} task
 */
export async function attempt(task) {
  try {
    await task();
  } catch (error) {
    say(messageOf(error).replaceAll("`", ""));
  }
}
