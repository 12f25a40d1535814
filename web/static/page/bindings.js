// The bindings by their names, as the person has set them, and how a key press is matched with one.

/** @type {{keys: Record<string, string[]>, labels: Record<string, string[]>, stray: string[], moment: number, stall: number, pause: number, echo: number}} An export has none. */
export const bindings = { keys: {}, labels: {}, ...JSON.parse(document.body.dataset.keys ?? "{}") };

/**
 * Returns the place of a key among those of some bindings, from 1, or else 0.
 * @param {string} key
 * @param {string} names with spaces between
 */
export const placeOf = (key, names) => Math.max(...names.split(" ").map((name) => bindings.keys[name].indexOf(key) + 1));

/**
 * @param {string} name
 * @param {string} [otherwise] for a binding that has no key, or an export
 */
export const labelOf = (name, otherwise = `[${name}]`) => bindings.labels[name]?.[0] ?? otherwise;

/** @param {string} sentence one that names bindings in braces: "Press {reply} to write." */
export const withKeys = (sentence) => sentence.replace(/\{(\w+)\}/g, (_, name) => labelOf(name));

/**
 * Writes its key into each kbd that names a binding in data-binding, and after the title of any other element that does.
 * @param {ParentNode} within
 */
export function nameKeys(within) {
  for (const element of within.querySelectorAll("[data-binding]")) {
    const key = labelOf(element.getAttribute("data-binding") ?? "");
    if (element.matches("kbd")) element.textContent = key;
    else element.setAttribute("title", `${element.getAttribute("title")} (${key})`);
  }
}

/** @type {Record<string, string>} */
const spellings = { " ": "space", Escape: "esc", ArrowDown: "down", ArrowUp: "up" };

/** @type {Record<string, string>} the keys by their places, without and with Shift */
const punctuation = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>", Slash: "/?" };

/** Whether the last letter was of another script. */
let foreign = false;

/** @param {string} key */
export const isLetter = (key) => /^\p{L}$/u.test(key);

/**
 * Returns the character that a key stands for. One of another script, unless the person has bound
 * it, stands for the Latin key in its place, and a full-width one for the plain one.
 * @param {KeyboardEvent} event
 */
function characterOf({ key, code, shiftKey }) {
  if (isLetter(key)) foreign = !/\p{Script=Latin}/u.test(key);
  if (key > "~" && Object.values(bindings.keys).flat().includes(key)) return key;
  if (foreign && isLetter(key) && /^Key[A-Z]$/.test(code)) return shiftKey ? code[3] : code[3].toLowerCase();
  if (foreign && (isLetter(key) || code === "Slash") && code in punctuation) return punctuation[code][Number(shiftKey)];
  return key.normalize("NFKC");
}

/**
 * Returns a key as the bindings spell it, such as "s", "esc" or "ctrl+j", and whether it types a character.
 * @param {KeyboardEvent} event
 */
export function spell(event) {
  const single = [...event.key].length === 1;
  // AltGr shows as Ctrl and Alt, and on a Mac Alt makes other characters.
  const composed = single && (event.getModifierState("AltGraph") || (!event.ctrlKey && !/^[a-z0-9]$/i.test(event.key)));
  const held = `${event.ctrlKey && !composed ? "ctrl+" : ""}${event.altKey && !composed ? "alt+" : ""}`;
  const key = single ? characterOf(event) : event.key;
  const base = spellings[key] ?? (single && !held ? key : key.toLowerCase());
  return { name: `${held}${event.shiftKey && (held || !single) ? "shift+" : ""}${base}`, types: single && !held };
}
