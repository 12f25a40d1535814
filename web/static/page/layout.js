// What the window shows: which thread, and which dialogs and menus.

import { around, byId, find, findAll } from "./dom.js";

/** Returns the thread on screen, and its revision as shown. */
export function onScreen() {
  const { thread = "", rev = "0" } = find("#thread > article")?.dataset ?? {};
  return { thread, seen: Number(rev) };
}

/** @param {EventTarget | null} target */
export const threadAround = (target) => around(target, "[data-thread]")?.dataset.thread ?? onScreen().thread;

export const toggleZen = () => document.body.classList.toggle("zen");

/** Reports whether a mock-up is open at full size. */
export const viewing = () => document.body.classList.contains("viewing");

/** Reports whether the window shows one column at a time. */
export const narrow = () => matchMedia("(max-width: 760px)").matches;

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(`${id}-dialog`));

export function closeDialogs() {
  for (const open of document.querySelectorAll("dialog")) open.close();
}

/**
 * Folds the menus away, all but the one around keep.
 * @param {Node | null} [keep]
 */
export function closeMenus(keep = null) {
  for (const menu of findAll("details.menu[open]")) if (!menu.contains(keep)) menu.removeAttribute("open");
}
