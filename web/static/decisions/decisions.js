// The page of a project's standing decisions.

import { inTurn, postAction } from "../mirror/api.js";
import { refreshFields, saveFields, startFields } from "../mirror/fields.js";
import { connect, look, view } from "../mirror/live.js";
import { startAppearance } from "../page/appearance.js";
import { ignoreSecondClicks } from "../page/clicks.js";
import { around, byId, find, findAll, focusOnceUnfolded, localizeTimes, messageOf, takesText, valuesOf } from "../page/dom.js";
import { keepingFocus, patch } from "../page/morph.js";
import { say } from "../page/notices.js";
import { commandKey } from "../page/typing.js";

/**
 * Does an action on the decision that element is in, and says what came of it.
 * @param {HTMLElement} element
 * @param {import("../mirror/api.js").Request} action
 */
async function act(element, action) {
  const decision = around(element, "[data-decision]")?.dataset.decision;
  await saveFields();
  try {
    const { decided = [], said } = await inTurn(() => postAction({ decision, ...action }));
    element.closest(".editor")?.removeAttribute("open");
    if (takesText(document.activeElement)) document.activeElement.blur();
    await (decided.length > 0 ? search("") : look());
    if (decided.length > 0) byId(decided[0]).focus();
    if (said) say(said, action.do === "retire" ? { label: "Undo", run: () => void act(element, { do: "restore" }) } : undefined);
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

/** @satisfies {Record<string, (data: DOMStringMap, element: HTMLElement) => unknown>} as on a session's page */
const actions = {
  next: () => step(1),
  previous: () => step(-1),
  add: () => startEditing(byId("new-decision")),
  edit: () => startEditing(find(".decision:focus-within .editor")),
  unfold: () => find(".decision:focus-within .more")?.toggleAttribute("open"),
  filter: () => searchField().focus(),
  topic: ({ term = "" }, element) => search(element.ariaPressed === "true" ? "" : term),
  back: () => (view.filter ? search("") : byId("back").click()),
  close: () => byId("back").click(),
  propose: (values, form) => act(form, { ...values, do: "propose" }),
  "cancel-decision": (_, element) => act(element, { do: "cancel-decision" }),
  forget: ({ number }, element) => act(element, { do: "forget", number: Number(number) }),
  retire: (_, element) => act(element, { do: "retire" }),
  restore: (_, element) => act(element, { do: "restore" }),
  uphold: (_, element) => act(element, { do: "uphold" }),
  correct: (_, element) => act(element, { do: "correct" }),
};

/** @type {Partial<Record<keyof typeof actions, string[]>>} */
const keys = { next: ["j"], previous: ["k"], add: ["a"], edit: ["e"], unfold: ["o"], filter: ["/"], back: ["Escape"], close: ["D", "q"] };

/** @type {(name: string | undefined, data: DOMStringMap, element: HTMLElement) => void} */
const perform = (name, data, element) => void actions[/** @type {keyof typeof actions} */ (name)](data, element);

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!takesText(target)) {
    const command = commandKey(event);
    const [name] = Object.entries(keys).find(([, bound]) => bound.includes(command)) ?? [];
    if (!name) return;
    perform(name, {}, document.body);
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
  perform(form.dataset.submit, valuesOf(form), form);
});
document.addEventListener("click", ({ target, detail }) => {
  const button = around(target, "[data-do]");
  // The second click of a double click would land on whatever has taken the button's place.
  if (button && detail < 2) perform(button.dataset.do, button.dataset, button);
  const editor = around(target, ".editor > summary")?.parentElement;
  if (editor) focusOnceUnfolded(editor, "textarea");
});
