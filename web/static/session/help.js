// The help: first the keys that apply now and the marks that are showing, and at a second press all the rest.

import { decided } from "../mirror/live.js";
import { bindings } from "../page/bindings.js";
import { byId, make } from "../page/dom.js";
import { dialog, onScreen } from "../page/layout.js";
import { allKeys, keysInForce } from "./table.js";

/** @param {import("./table.js").Row} row */
function lineOf({ keys, next, does = "" }) {
  const names = [...Object.values(keys), ...Object.values(next?.keys ?? {}).filter((name) => name === "choose")].flatMap((each) => each.split(" "));
  return [make("dt", {}, ...names.flatMap((name) => bindings.labels[name]).map((key) => make("kbd", {}, key))), make("dd", {}, does)];
}

export function showHelp() {
  const help = dialog("help");
  if (help.open && help.matches(".all")) return help.close();
  const all = help.classList.toggle("all", help.open);
  /** @param {import("./table.js").Row} row */
  const wanted = ({ needs, onThread, rare }) => (all ? needs !== "team" || decided.team : !rare && (!needs || decided[needs]) && (!onThread || onScreen().thread));
  byId("help-keys").replaceChildren(...Object.entries(all ? allKeys : keysInForce()).flatMap(([title, rows]) => {
    const lines = rows.filter(wanted).flatMap(lineOf);
    return lines.length > 0 ? make("section", {}, make("h3", {}, title), make("dl", {}, ...lines)) : [];
  }));
  if (!help.open) help.showModal();
}
