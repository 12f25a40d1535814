// The list of sessions.

import { connect } from "../mirror/live.js";
import { startAppearance } from "../page/appearance.js";
import { placeOf, spell } from "../page/bindings.js";
import { find, findAll, localize } from "../page/dom.js";
import { keepingFocus, patch } from "../page/morph.js";

localize(document);
startAppearance();
connect(({ regions = [] }) => keepingFocus(() => regions.forEach(patch)));

document.addEventListener("keydown", (event) => {
  const { name } = spell(event);
  if (placeOf(name, "inbox")) find("#inbox-link")?.click();
  if (event.metaKey || event.key.startsWith("Arrow") || !placeOf(name, "down up")) return;
  const entries = findAll(".session");
  const at = entries.findIndex((entry) => entry === document.activeElement);
  entries[Math.max(0, at + (placeOf(name, "down") ? 1 : -1))]?.focus();
});
