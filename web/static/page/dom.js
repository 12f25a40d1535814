// Small helpers for finding and making elements, and for the browser's storage.

import { nameKeys } from "./bindings.js";

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement | null}
 */
export const find = (selector, within = document) => within.querySelector(selector);

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export const findAll = (selector, within = document) => Array.from(within.querySelectorAll(selector), (e) => /** @type {HTMLElement} */ (e));

/**
 * Returns an element that the page always has.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/**
 * Returns the nearest element, from target outwards, that matches.
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Parses HTML from the mirror, which has escaped whatever anyone else wrote.
 * @param {string} html
 */
export function parse(html) {
  const { content } = make("template", { innerHTML: html });
  localize(content);
  return content;
}

/**
 * Names the person's own keys, and shows times in the browser's zone, which over SSH is not the mirror's.
 * @param {ParentNode} within
 */
export function localize(within) {
  nameKeys(within);
  for (const time of within.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const today = at.toDateString() === new Date().toDateString();
    time.textContent = (today ? formats.time : formats.day).format(at);
    time.title = formats.whole.format(at);
  }
}

const formats = {
  time: new Intl.DateTimeFormat(undefined, { timeStyle: "short" }),
  day: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" }),
  whole: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }),
};

/**
 * @param {unknown} target
 * @returns {target is HTMLInputElement | HTMLTextAreaElement}
 */
export const takesText = (target) => target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type !== "checkbox");

/**
 * Focuses the first field of a details element that a click is opening. On a busy
 * machine the person may be in a field by then, and the caret stays there.
 * @param {HTMLElement} details
 * @param {string} selector
 */
export function focusOnceUnfolded(details, selector) {
  setTimeout(() => takesText(document.activeElement) || find(selector, details)?.focus());
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Keeps a value in this browser, or with null forgets it.
 * @param {string} key
 * @param {string | null} value
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`yourcall:${key}`);
    else localStorage.setItem(`yourcall:${key}`, value);
  } catch {
    // Storage is full or turned off. The value still holds while the page is open.
  }
}

/**
 * Returns the remembered values whose keys start with prefix.
 * @param {string} prefix
 * @returns {string[]}
 */
export function recall(prefix) {
  try {
    return Object.entries(localStorage).flatMap(([key, value]) => (key.startsWith(`yourcall:${prefix}`) ? [value] : []));
  } catch {
    return [];
  }
}

/** @param {HTMLFormElement} form one that has only text fields */
export const valuesOf = (form) => /** @type {DOMStringMap} */ (Object.fromEntries(new FormData(form)));

/**
 * Opens whatever is folded over an element.
 * @param {Element} element
 */
export function unfoldAround(element) {
  for (let part = element; part.parentElement; part = part.parentElement) {
    if (part.parentElement instanceof HTMLDetailsElement && !part.matches("summary")) part.parentElement.open = true;
  }
}
