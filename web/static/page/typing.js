// Tells prose from commands. Keys that follow each other without a pause are a burst. Once a burst
// shows itself to be words, the rest of it runs nothing, and one undo takes back what its start did.

/** @typedef {{key: string, command: string, at: number, shiftKey: boolean, ctrlKey: boolean, repeat: boolean}} Press */

/**
 * @typedef {object} Burst
 * @property {string} keys those pressed outside any field
 * @property {boolean} prose whether its keys are now ignored
 * @property {boolean} failed whether its last command was refused
 * @property {Element | null} ranInto the field that one of its letters opened in the middle of a word
 * @property {string[]} steps what it has done that can be undone
 */

/** The pauses, in milliseconds, that end a burst of commands, a sentence, and a word that might cancel a key. */
const pauses = { commands: 500, prose: 1000, word: 250 };

/** The runs of small letters that are sequences of commands. Any other is a word. */
const sequence = /^(?:[jkgvrdusxz]+|u+e.*)$/;

/** @returns {Burst} */
const fresh = () => ({ keys: "", prose: false, failed: false, ranInto: null, steps: [] });

let burst = fresh();
/** The burst that made the last step. */
let author = burst;
let last = { key: "", at: 0, inField: false };
/** Whether the last letter was of another script. */
let foreign = false;

/** @param {string} key */
export const isLetter = (key) => /^\p{L}$/u.test(key);

/** @param {string} key */
const isSmall = (key) => /^\p{Ll}$/u.test(key);

/** @type {Record<string, string>} the keys by their places, without and with Shift */
const punctuation = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>", Slash: "/?" };

/**
 * Returns the key as the commands name it: for another script the Latin key in that place, and for a full-width one the plain one.
 * @param {KeyboardEvent} event
 */
export function commandKey({ key, code, shiftKey }) {
  if (isLetter(key)) foreign = !/\p{Script=Latin}/u.test(key);
  if (foreign && isLetter(key) && /^Key[A-Z]$/.test(code)) return shiftKey ? code[3] : code[3].toLowerCase();
  if (foreign && (isLetter(key) || code === "Slash") && code in punctuation) return punctuation[code][Number(shiftKey)];
  return key.normalize("NFKC");
}

export function endBurst() {
  burst = fresh();
}

/**
 * Takes note of a key whose turn has come, and reports whether it is prose.
 * @param {Press} press
 * @param {Element | null} field the one that has the focus
 */
export function hear({ command: key, at }, field) {
  const paused = at - last.at > (burst.prose ? pauses.prose : pauses.commands);
  const complete = /^(Enter|Escape)$/.test(last.key) || (/^\d$/.test(last.key) && key !== " ");
  if (field) {
    if (!last.inField && !paused && isLetter(last.key) && (isSmall(key) || key === " ")) burst.ranInto = field;
  } else {
    if (paused || key === "Escape" || (complete && !burst.prose)) endBurst();
    burst.prose ||= burst.failed && isSmall(key);
    burst.failed = false;
    burst.keys += key.length === 1 ? key : "\n";
  }
  last = { key, at, inField: Boolean(field) };
  return !field && burst.prose;
}

export function markProse() {
  burst.prose = true;
}

/** A refused letter may have promised a field, so the letters after it are words. */
export function markFailed() {
  burst.failed = isLetter(last.key);
}

/**
 * Reports, once, whether a field holds the rest of a sentence whose start opened it, as "add a test" does.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function ranInto(field) {
  const word = `${burst.keys}${field.value}`.toLowerCase().replace(/\P{L}+$/u, "");
  if (burst.ranInto !== field || !(field.value.includes(" ") || document.body.dataset.openingWords?.split(" ").includes(word))) return false;
  endBurst();
  return true;
}

/**
 * Waits a moment for what is typed straight after a key, and returns up to that many of its characters.
 * @param {Press} press
 * @param {Press[]} queue the keys that have come since
 * @param {number} most
 */
async function following(press, queue, most) {
  let [text, at] = ["", press.at];
  while (text.length < most && /^\p{Ll}*$/u.test(text)) {
    while (queue.length <= text.length && performance.now() < at + pauses.word) await new Promise((resolve) => setTimeout(resolve, 10));
    const next = queue[text.length];
    if (!next || next.at > at + pauses.word || next.command.length > 1) break;
    [text, at] = [text + next.command, next.at];
  }
  return text;
}

/**
 * Reports whether a key that cannot be taken back was pressed for its own sake, and not as a part of a word.
 * @param {"send" | "undo" | "recommend" | "leave"} what
 * @param {Press} press
 * @param {Press[]} queue
 */
export async function meant(what, press, queue) {
  const before = /\p{Ll}*$/u.exec(burst.keys)?.[0] ?? "";
  const after = await following(press, queue, what === "undo" ? 3 : 1);
  if (what === "recommend") return after !== " ";
  if (what === "leave") return /^[jkg]*t?$/.test(before) && !/^[\p{L} '’]/u.test(after);
  if (what === "send") return sequence.test(before) && !/^[\p{L} ']/u.test(after);
  return sequence.test(before + (/^\p{Ll}*/u.exec(after)?.[0] ?? ""));
}

/** @param {string} step one that an action has just made or added to */
export function noteStep(step) {
  if (author.steps.at(-1) === step) return;
  author = burst;
  author.steps.push(step);
}

/** Returns the steps of the last sentence that was taken for keys, if it made the last step. */
export const straySteps = () => (author.prose || author.ranInto ? author.steps : []);

/** Reports whether the burst under way has staged anything. */
export const burstStaged = () => burst.steps.length > 0;
