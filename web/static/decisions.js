// The page of a project's standing decisions.

import { inTurn, postAction } from "./api.js";
import { startAppearance } from "./appearance.js";
import { ignoreSecondClicks } from "./clicks.js";
import { around, byId, find, findAll, focusOnceUnfolded, localizeTimes, messageOf, takesText } from "./dom.js";
import { saveFields, refreshFields, startFields } from "./fields.js";
import { connect, look, view } from "./live.js";
import { keepingFocus, patch } from "./morph.js";
import { say } from "./notices.js";
import { commandKey } from "./typing.js";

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
    await (decided.length > 0 ? search("") : look());
    if (decided.length > 0) {
      say(`Saved as decision ${decided[0]}.`);
      byId(decided[0]).focus();
    } else if (action.do === "retire") {
      say(`${decision} is retired, and answers nothing from now on.`, { label: "Undo", run: () => void act(element, { do: "restore" }) });
    } else if (action.do === "restore") say(`${decision} is in use again.`);
    else if (action.do === "correct") say("Sent the correction.");
  } catch (error) {
    const message = messageOf(error).replaceAll("`", "");
    const replace = { label: "Replace", run: () => void act(element, { ...action, do: "settle" }) };
    say(message, action.do === "propose" && message.endsWith("Replace it?") ? replace : undefined);
  }
}

const searchField = () => /** @type {HTMLInputElement} */ (byId("find"));

/** @param {string} filter */
function search(filter) {
  searchField().value = filter;
  return look({ filter });
}

/** @param {HTMLElement | null | undefined} editor */
function startEditing(editor) {
  editor?.closest(".more")?.setAttribute("open", "");
  editor?.setAttribute("open", "");
  editor?.querySelector("textarea")?.focus();
}

/** Unfolds the decision that the address names. */
function showTarget() {
  const target = document.getElementById(location.hash.slice(1));
  target?.closest("#ended")?.setAttribute("open", "");
  target?.querySelector(".more")?.setAttribute("open", "");
  target?.scrollIntoView();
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
  o: () => find(".decision:focus-within .more")?.toggleAttribute("open"),
  "/": () => searchField().focus(),
  Escape: () => (view.filter ? search("") : back()),
  D: back,
  q: back,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!takesText(target)) {
    const command = commandKey(event);
    if (!Object.hasOwn(keys, command)) return;
    keys[command]();
  } else if (target === searchField() && (key === "Enter" || key === "Escape")) {
    if (key === "Escape") void search("");
    target.blur();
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
ignoreSecondClicks();
view.decisions = true;
connect(({ regions = [] }, first) =>
  keepingFocus(() => {
    regions.forEach(patch);
    refreshFields(0, first);
  }),
);

showTarget();
addEventListener("hashchange", showTarget);
document.addEventListener("input", ({ target }) => {
  if (target === searchField()) void look({ filter: searchField().value });
});
document.addEventListener("keydown", onKey);
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  void act(form, { do: "propose", ...Object.fromEntries(new FormData(form)) });
});
document.addEventListener("click", ({ target, detail }) => {
  const topic = around(target, "[data-term]");
  if (topic) void search(topic.ariaPressed === "true" ? "" : (topic.dataset.term ?? ""));
  const button = around(target, "[data-do]");
  // The second click of a double click would land on whatever has taken the button's place.
  if (button && detail < 2) void act(button, { do: button.dataset.do, number: Number(button.dataset.number ?? 0) });
  const editor = around(target, ".editor > summary")?.parentElement;
  if (editor) focusOnceUnfolded(editor, "textarea");
});
