// Buttons and forms. An element names what it does in data-do or data-submit.

import { typedIn } from "../mirror/fields.js";
import { look, view } from "../mirror/live.js";
import { ignoreSecondClicks, onBehalfOfClick, once } from "../page/clicks.js";
import { around, byId, find, findAll, focusOnceUnfolded, messageOf, takesText, valuesOf } from "../page/dom.js";
import { closeMenus, dialog, onScreen, threadAround } from "../page/layout.js";
import { attempt } from "../page/notices.js";
import { attach } from "../threads/answer.js";
import { followHistory, setFilter } from "../threads/navigate.js";
import { perform } from "./actions.js";

/** @typedef {import("./actions.js").ActionName} ActionName */

/** @param {HTMLFormElement} form */
export function submit(form) {
  return once(form, async () => {
    const problem = find(".problem", form);
    try {
      await perform(/** @type {ActionName} */ (form.dataset.submit), valuesOf(form), form);
    } catch (error) {
      if (!problem) throw error;
      return problem.replaceChildren(messageOf(error).replaceAll("`", ""));
    }
    form.closest("details")?.removeAttribute("open");
    for (const input of findAll("input, textarea", form).filter(takesText)) {
      input.value = "";
      input.blur();
      if (input.isConnected && "field" in input.dataset) typedIn(input);
    }
  });
}

/** @param {MouseEvent} event */
function onClick(event) {
  const { target } = event;
  if (!(target instanceof Element)) return;
  closeMenus(target);
  if (target instanceof HTMLDialogElement) target.close(); // Only its backdrop is the dialog itself.
  // A diagram is made from an agent's text, so nothing in it may pass for a button.
  const element = around(target, ".canvas") ? null : around(target, "[data-do]");
  if (element && !(element instanceof HTMLAnchorElement && (event.metaKey || event.ctrlKey || event.shiftKey))) {
    event.preventDefault();
    onBehalfOfClick(() => perform(/** @type {ActionName} */ (element.dataset.do), element.dataset, element));
  }
  const unfolding = around(target, "summary")?.parentElement;
  if (unfolding?.matches(".inline, .menu")) focusOnceUnfolded(unfolding, "input");
}

function startImages() {
  const picker = /** @type {HTMLInputElement} */ (byId("image-picker"));
  picker.addEventListener("change", () => {
    void attempt(() => attach(picker.files ?? [], picker.dataset.target ?? onScreen().thread));
    picker.value = "";
  });
  document.addEventListener("paste", (event) => {
    const { files = [], types = [] } = event.clipboardData ?? {};
    // Office programs put a picture of the copied text beside the text, which is what was meant.
    const isText = takesText(event.target) && types.some((type) => type === "text/rtf");
    if (files.length === 0 || isText) return;
    event.preventDefault();
    void attempt(() => attach(files, threadAround(event.target)));
  });
  /** @param {DragEvent} event */
  const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.dataset.drop = threadAround(event.target) ? "thread" : "note";
  });
  document.addEventListener("dragleave", () => delete document.body.dataset.drop);
  document.addEventListener("drop", (event) => {
    delete document.body.dataset.drop;
    if (!carriesFiles(event)) return;
    event.preventDefault();
    void attempt(() => attach(event.dataTransfer?.files ?? [], threadAround(event.target)));
  });
}

export function startPointer() {
  ignoreSecondClicks();
  // The button shows only while its field has the focus, so it must not take that before the click.
  document.addEventListener("mousedown", (event) => around(event.target, ".comment .done") && event.preventDefault());
  document.addEventListener("click", onClick);
  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    event.preventDefault();
    void attempt(() => submit(form));
  });
  document.addEventListener("focusin", ({ target }) => {
    // A comment stays open while it is being rewritten from nothing.
    const anchor = takesText(target) && target.dataset.anchor;
    if (anchor && anchor !== view.comment) void look({ comment: anchor });
  });
  byId("filter").addEventListener("input", ({ target }) => void (takesText(target) && setFilter(target.value)));
  dialog("send").addEventListener("close", () => void (dialog("send").open || look({ sending: false })));
  addEventListener("popstate", () => onBehalfOfClick(followHistory));
  startImages();
}
