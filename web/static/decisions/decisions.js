// The page of a project's standing decisions.

import { inTurn, postAction } from "../mirror/api.js";
import { refreshFields, saveFields, startFields } from "../mirror/fields.js";
import { connect, look, view } from "../mirror/live.js";
import { startAppearance } from "../page/appearance.js";
import { placeOf } from "../page/bindings.js";
import { ignoreSecondClicks, onBehalfOfClick } from "../page/clicks.js";
import { around, byId, find, findAll, focusOnceUnfolded, localize, make, takesText, valuesOf } from "../page/dom.js";
import { dialog } from "../page/layout.js";
import { keepingFocus, patch } from "../page/morph.js";
import { say } from "../page/notices.js";
import { insert, startTyping } from "../page/typing.js";

/** @type {(discard: boolean) => Promise<void>} makes the change that the dialog shows, or drops the words that it is made of */
let decide;

/**
 * Does an action on the decision that element is in, and says what came of it. A change is only shown, until it is confirmed.
 * @param {HTMLElement} element
 * @param {import("../mirror/api.js").Request} action
 */
async function act(element, action) {
  const request = { decision: around(element, "[data-decision]")?.dataset.decision, ...action };
  await saveFields();
  const { decided = [], said, change } = await inTurn(() => postAction(request));
  if (change) {
    decide = (discard) => (dialog("change").close(), act(element, discard ? { do: "cancel-decision" } : { ...request, confirmed: true }));
    byId("change-title").textContent = change.title;
    byId("change").replaceChildren(...change.lines.map((line) => make("p", { className: "typed" }, line)));
    dialog("change").showModal();
    return byId("change").focus(); // Not a button, which Enter would press.
  }
  element.closest(".editor")?.removeAttribute("open");
  if (takesText(document.activeElement)) document.activeElement.blur();
  await (decided.length > 0 ? search("") : look());
  if (decided.length > 0) byId(decided[0]).focus();
  if (said) say(said);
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
  // As in the pane, an edit starts at the answer.
  const fields = findAll("textarea", editor ?? undefined);
  if (editor) fields[editor.id === "new-decision" ? 0 : 1].focus();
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
  edit: (_, element) => {
    const decision = around(element, ".decision") ?? find(".decision:focus-within");
    startEditing(decision && find(".editor", decision));
  },
  unfold: () => find(".decision:focus-within .more")?.toggleAttribute("open"),
  filter: () => searchField().focus(),
  topic: ({ term = "" }, element) => search(element.ariaPressed === "true" ? "" : term),
  back: () => (dialog("change").open ? dialog("change").close() : view.filter ? search("") : byId("back").click()),
  confirm: () => decide(false),
  discard: () => decide(true),
  close: () => byId("back").click(),
  settle: (values, form) => act(form, { ...values, do: "settle" }),
  "cancel-decision": (_, element) => act(element, { do: "cancel-decision" }),
  forget: ({ number }, element) => act(element, { do: "forget", number: Number(number) }),
  retire: (_, element) => act(element, { do: "retire" }),
  restore: (_, element) => act(element, { do: "restore" }),
  uphold: (_, element) => act(element, { do: "uphold" }),
  correct: (_, element) => act(element, { do: "correct" }),
};

/** @typedef {Partial<Record<keyof typeof actions, string>>} Keys the bindings of actions */

/** @type {Keys} */
const keys = { next: "down", previous: "up", add: "add", edit: "reply", unfold: "outline", filter: "search", back: "back", close: "decisions quit" };
/** @type {Keys} */
const dialogKeys = { confirm: "send", discard: "discard undo", back: "back quit" };

/** @type {(name: string | undefined, data: DOMStringMap, element: HTMLElement) => unknown} */
const perform = (name, data, element) => actions[/** @type {keyof typeof actions} */ (name)](data, element);

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} key one that types nothing
 * @returns {(() => unknown) | undefined}
 */
function inField(field, key) {
  const { form } = field;
  if (placeOf(key, "back")) {
    return () => {
      field.closest(".editor")?.removeAttribute("open");
      field.blur();
      return form ?? search("");
    };
  }
  if (field instanceof HTMLTextAreaElement && placeOf(key, "new_line")) return () => insert("\n");
  if (!placeOf(key, "confirm") || (form && matchMedia("(pointer: coarse)").matches)) return undefined;
  if (!form) return () => field.blur();
  const empty = [...form.elements].filter(takesText).find(({ value }) => value === "");
  return () => (empty ? empty.focus() : perform(form.dataset.submit, valuesOf(form), form));
}

/** @type {import("../page/typing.js").Page["commandFor"]} */
function commandFor({ name: key, types }) {
  const focused = document.activeElement;
  if (takesText(focused)) {
    const run = types ? undefined : inField(focused, key);
    return run ? { run } : null;
  }
  if (key === "space" || (!types && placeOf(key, "down up"))) return null;
  const [name, bound] = Object.entries(dialog("change").open ? dialogKeys : keys).find(([, names]) => placeOf(key, names)) ?? [];
  // Leaving waits too: the rest of a word would be keys on the next page.
  return name ? { run: () => perform(name, {}, document.body), waits: ["confirm", "discard", "close"].includes(name) ? bound : undefined } : undefined;
}

localize(document);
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
startTyping({ commandFor });
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  onBehalfOfClick(() => perform(form.dataset.submit, valuesOf(form), form));
});
document.addEventListener("click", ({ target, detail }) => {
  const button = around(target, "[data-do]");
  // The second click of a double click would land on whatever has taken the button's place.
  if (button && detail < 2) onBehalfOfClick(() => perform(button.dataset.do, button.dataset, button));
  const editor = around(target, ".editor > summary")?.parentElement;
  if (editor) focusOnceUnfolded(editor, "textarea");
});
