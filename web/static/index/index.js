// The list of sessions.

import { connect } from "../mirror/live.js";
import { startAppearance } from "../page/appearance.js";
import { find, findAll, localizeTimes } from "../page/dom.js";
import { keepingFocus, patch } from "../page/morph.js";

localizeTimes(document);
startAppearance();
connect(({ regions = [] }) => keepingFocus(() => regions.forEach(patch)));

document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "I") find("#inbox-link")?.click();
  if (ctrlKey || metaKey || (key !== "j" && key !== "k")) return;
  const entries = findAll(".session");
  const at = entries.findIndex((entry) => entry === document.activeElement);
  entries[Math.max(0, at + (key === "j" ? 1 : -1))]?.focus();
});
