// The tree of a diff's files. It stands beside the diff where there is room, and elsewhere opens over it.

import { show } from "../mirror/api.js";
import { look, view } from "../mirror/live.js";
import { around, byId, find, findAll, takesText } from "../page/dom.js";
import { markRead, reveal, unmentioned } from "./files.js";

const rows = () => findAll("#tree [data-entry]");

/** @param {HTMLElement} element */
const pathAround = (element) => around(element, "[data-entry]")?.dataset.entry ?? "";

/** The path of the row that the keys are on, while the filter has the focus. */
let active = "";
/** The path of the file that the tree last followed to. */
let followed = "";

/**
 * Scrolls the tree, and nothing around it, so that a row shows.
 * @param {HTMLElement} row
 */
function bringIn(row) {
  const list = /** @type {HTMLElement} */ (row.parentElement);
  list.scrollTop = Math.max(Math.min(list.scrollTop, row.offsetTop - 56), row.offsetTop + 84 - list.clientHeight);
}

/**
 * Gives an attribute to one row, or to none.
 * @param {"aria-current" | "data-active"} name
 * @param {HTMLElement | undefined} row
 */
function single(name, row) {
  if (row?.hasAttribute(name)) return;
  find(`#tree [${name}]`)?.removeAttribute(name);
  row?.setAttribute(name, "true");
}

/** @param {HTMLElement | undefined} row */
function activate(row) {
  active = row?.dataset.entry ?? "";
  find("#tree .tick[tabindex='0']")?.setAttribute("tabindex", "-1");
  single("data-active", row);
  // Tab leads from the filter to this row's mark.
  if (row) find(".tick", row)?.setAttribute("tabindex", "0");
}

/**
 * Marks the row of the file that is being read, or of the folded directory that has it.
 * @param {string} path
 */
export function followInTree(path) {
  const filter = find("#file-filter");
  if (!takesText(filter)) return;
  if (filter !== document.activeElement) filter.value = view.fileFilter;
  if (active) activate(find(`#tree [data-entry="${active}"]`) ?? undefined);
  const folded = findAll("#tree [aria-expanded=false]").find((button) => pathAround(button) === unmentioned || path.startsWith(pathAround(button)));
  const row = find(`#tree [data-entry="${path}"]`) ?? folded?.parentElement ?? undefined;
  single("aria-current", row);
  // The person may be scrolling the tree itself, so it moves only when the file does.
  if (row && path !== followed) bringIn(row);
  followed = path;
}

/** @param {boolean} typing whether the filter takes the focus */
export function openTree(typing) {
  document.body.classList.add("tree-open");
  const current = find("#tree [aria-current]") ?? undefined;
  if (current) bringIn(current);
  if (!typing) return;
  const filter = /** @type {HTMLInputElement} */ (byId("file-filter"));
  filter.focus({ preventScroll: true });
  filter.select();
  activate(current);
}

export function closeTree() {
  document.body.classList.remove("tree-open");
  activate(undefined);
}

/** Leaves the filter, and shows all the files again. */
export async function leaveTree() {
  closeTree();
  byId("reader").focus({ preventScroll: true });
  followed = "";
  await look({ fileFilter: "" });
}

/** @param {HTMLElement} element one in a file's row */
export function goToFile(element) {
  closeTree();
  return reveal(find(`#round .file[data-path="${pathAround(element)}"]`));
}

/** @param {HTMLElement} element one in a directory's row */
export function foldDirectory(element) {
  const path = pathAround(element);
  return show({ closed: view.closed.includes(path) ? view.closed.filter((each) => each !== path) : [...view.closed, path] });
}

/** @param {HTMLElement} tick */
export const readEntry = (tick) => markRead(/** @type {HTMLElement} */ (find("#round .files")), pathAround(tick), { off: tick.ariaPressed === "true", filter: view.fileFilter });

/** @type {Promise<unknown>} the last change of the filter, until the tree shows it */
let narrowing = Promise.resolve();

/** @param {string} text */
async function narrow(text) {
  await look({ fileFilter: text });
  const first = find("#tree [data-do=go-file]")?.parentElement ?? undefined;
  activate(first);
  if (first) bringIn(first);
}

/**
 * Does what a binding does in the filter.
 * @param {string} name
 */
export async function treeKey(name) {
  await narrowing;
  const all = rows();
  const at = all.findIndex((row) => row.dataset.entry === active);
  if (name !== "confirm") {
    const next = name === "menu_down" ? all[(at + 1) % all.length] : all.at(Math.max(at, 0) - 1);
    activate(next);
    if (next) bringIn(next);
  } else if (at >= 0 && active.endsWith("%2F")) await foldDirectory(all[at]);
  else if (at >= 0) {
    await goToFile(all[at]);
    await leaveTree();
  }
}

export function startTree() {
  document.addEventListener("input", ({ target }) => {
    if (takesText(target) && target.id === "file-filter") narrowing = narrow(target.value);
  });
  document.addEventListener("click", ({ target }) => around(target, "#tree, [data-do=outline]") || closeTree(), true);
}
