// Goes between some words and where they are drawn, and paints them without touching the page's elements.

/** What is drawn in a unit and is no part of its source. */
const extras = "button, .sr, .address, .cut, .margin";

/** Markdown has these between the letters that are drawn. */
const marks = /[\s*_~`[\]\\>|#]/;
const linkEnds = /\]\([^)]*\)|\]\[[^\]]*\]/g;

/**
 * Returns a unit's own text, node by node, with the offset at which that starts.
 * @param {HTMLElement} unit
 */
function textsOf(unit) {
  const walker = document.createTreeWalker(unit, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const extra = node.parentElement?.closest(extras);
    // A row of a diff starts with its sign.
    if (!extra || !unit.contains(extra)) texts.push({ node, start: Number(texts.length === 0 && unit.matches(".file .line")) });
  }
  return texts;
}

/**
 * Returns the words that a range has of a unit, and what the unit has before them.
 * @param {HTMLElement} unit
 * @param {Range} range
 */
export function phraseIn(unit, range) {
  const phrase = { before: "", words: "" };
  for (const { node, start } of textsOf(unit)) {
    const from = node === range.startContainer ? Math.max(start, range.startOffset) : start;
    const to = node === range.endContainer ? range.endOffset : node.length;
    if (range.intersectsNode(node)) {
      phrase.before += node.data.slice(start, from);
      phrase.words += node.data.slice(from, to);
    } else if (range.comparePoint(node, 0) < 0) phrase.before += node.data.slice(start);
  }
  return phrase;
}

/**
 * Returns a range for each place where some units have the words.
 * @param {HTMLElement[]} units
 * @param {string} words
 * @param {(character: string) => string} spell gives what a character counts as, which may be nothing
 */
export function rangesOf(units, words, spell) {
  let text = "";
  /** @type {[Text, number][]} */
  const places = [];
  for (const { node, start } of units.flatMap(textsOf)) {
    for (let offset = start; offset < node.length; offset++) {
      text += spell(node.data[offset]);
      while (places.length < text.length) places.push([node, offset]);
    }
  }
  const wanted = spelt(words, spell);
  return indexesOf(text, wanted).map((at) => {
    const [node, offset] = places[at + wanted.length - 1];
    const range = new Range();
    range.setStart(...places[at]);
    range.setEnd(node, offset + 1);
    return range;
  });
}

/** @type {(text: string, spell: (character: string) => string) => string} */
const spelt = (text, spell) => text.split("").map(spell).join("");

/**
 * @param {string} text
 * @param {string} wanted
 */
function indexesOf(text, wanted) {
  const found = [];
  for (let at = text.indexOf(wanted); wanted && at >= 0; at = text.indexOf(wanted, at + 1)) found.push(at);
  return found;
}

/**
 * Finds where a phrase of the source is drawn.
 * @param {HTMLElement[]} units those of its lines
 * @param {{from: number, before: string, words: string}} phrase before is what its first line has ahead of it
 * @returns {Range | undefined}
 */
export function findPhrase(units, { from, before, words }) {
  const code = units[0]?.matches(".line");
  const spell = (/** @type {string} */ character) => ((code ? /\s/ : marks).test(character) ? "" : character);
  const [ahead, wanted] = [before, words].map((source) => spelt(code ? source : source.replace(linkEnds, ""), spell));
  // A paragraph may begin on an earlier line.
  const lineStart = units[0]?.querySelector(`[data-line="${from}"]`);
  const ranges = rangesOf(units, wanted, spell).filter((range) => !lineStart || range.comparePoint(lineStart, 0) < 0);
  return ranges[indexesOf(ahead + wanted, wanted).length - 1] ?? ranges.at(-1);
}

/** Whether this browser can paint ranges. In one that cannot, a comment on a phrase marks its lines and shows its quote. */
export const paints = "highlights" in CSS;

/**
 * @param {"phrase" | "struck" | "match" | "this-match"} name that of a highlight in the stylesheets
 * @param {Range[]} ranges
 */
export function paint(name, ranges) {
  if (paints) CSS.highlights.set(name, new Highlight(...ranges));
}
