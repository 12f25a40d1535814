// The page of a project's standing decisions.

import { inTurn, postAction } from "./api.js";
import { startAppearance } from "./appearance.js";
import { around, byId, find, findAll, focusOnceUnfolded, localizeTimes, messageOf, takesText } from "./dom.js";
import { saveFields, refreshFields, startFields } from "./fields.js";
import { connect, look, view } from "./live.js";
import { keepingFocus, patch } from "./morph.js";
import { say } from "./notices.js";

/**
 * Does an action on the decision that element is in, and says what came of it.
 * @param {HTMLElement} element
 * @param {Record<string, unknown>} action
 */
async function act(element, action) {
  const decision = around(element, "[data-decision]")?.dataset.decision;
  await saveFields();
  try {
    const { decided = [] } = await inTurn(() => postAction({ decision, ...action }));
    element.closest(".editor")?.removeAttribute("open");
    if (takesText(document.activeElement)) document.activeElement.blur();
    await look();
    say(decided.length > 0 ? `${decided[0]} now stands.` : `${decision} is retired, and answers nothing from now on.`);
    if (decided.length > 0) byId(decided[0]).focus();
  } catch (error) {
    say(messageOf(error).replaceAll("`", ""));
  }
}

/** @param {HTMLElement | null | undefined} editor */
function startEditing(editor) {
  editor?.setAttribute("open", "");
  editor?.querySelector("textarea")?.focus();
}

/** @param {number} by */
function step(by) {
  const all = findAll(".decision").filter((decision) => decision.checkVisibility());
  const at = all.findIndex((decision) => decision.contains(document.activeElement));
  all[Math.max(0, at + by)]?.focus();
}

const back = () => byId("back").click();

/** @type {Record<string, () => unknown>} */
const keys = {
  j: () => step(1),
  k: () => step(-1),
  a: () => startEditing(byId("new-decision")),
  e: () => startEditing(find(".decision:focus-within .editor")),
  Escape: back,
  D: back,
  q: back,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!takesText(target)) {
    if (!Object.hasOwn(keys, key)) return;
    keys[key]();
  } else if (key === "Escape") {
    target.closest(".editor")?.removeAttribute("open");
    target.blur();
  } else if (key === "Enter" && !event.shiftKey && !matchMedia("(pointer: coarse)").matches) {
    const empty = [...(target.form?.elements ?? [])].filter(takesText).find((field) => field.value === "");
    if (empty) empty.focus();
    else target.form?.requestSubmit();
  } else return;
  event.preventDefault();
}

localizeTimes(document);
startAppearance();
startFields();
view.decisions = true;
connect(({ regions = [] }, first) =>
  keepingFocus(() => {
    regions.forEach(patch);
    refreshFields(0, first);
  }),
);

document.addEventListener("keydown", onKey);
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  void act(form, { do: "settle", ...Object.fromEntries(new FormData(form)) });
});
document.addEventListener("click", ({ target }) => {
  const button = around(target, "[data-do]");
  if (button) void act(button, { do: button.dataset.do, number: Number(button.dataset.number ?? 0) });
  const editor = around(target, ".editor > summary")?.parentElement;
  if (editor) focusOnceUnfolded(editor, "textarea");
});
