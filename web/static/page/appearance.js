// Light and dark. The page follows the system until the person chooses the other.

import { byId, remember } from "./dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

/** @param {() => void} [changed] */
export function startAppearance(changed = () => {}) {
  system.addEventListener("change", changed);
  byId("theme").addEventListener("click", () => {
    const dark = !isDark();
    if (dark === system.matches) delete root.dataset.theme;
    else root.dataset.theme = dark ? "dark" : "light";
    remember("theme", root.dataset.theme ?? null);
    changed();
  });
}
