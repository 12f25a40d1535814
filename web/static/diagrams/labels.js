// Writes a diagram's texts so that Mermaid shows all of each, as the pane does. It is for drawing only.
// Mermaid would draw these sources without an error, and wrongly, so they never reach repair.js.

/** A source's front matter, comments and directives, and then its first word. */
const opening = /^((?:\s*```\w*\n)?(?:\s*---\n.*?\n\s*---)?(?:\s*%%\{.*?\}%%|\s*%%[^\n]*\n)*\s*)([\w-]*)/s;

/** What comes before the text of a sequence diagram's statement. */
const beforeSequenceText = new RegExp([
  /^\s*(?:loop|alt|else|opt|par|par_over|and|critical|option|break|title)\s/,
  /^\s*box\s+(?:#[\da-f]+\b)?/,
  /^\s*(?:create\s+)?(?:participant|actor)\s.*?\sas\s/,
  /^(?!\s*(?:#|%%|links?\s|properties\s|details\s|participant\s|actor\s|create\s))[^:]*:/,
].map(({ source }) => source).join("|"), "i");

/** What comes before the text of a statement in a state or a class diagram. */
const beforeColonText = /^(?!\s*(?:%%|(?:classDef|style|click|link|callback|accTitle|accDescr)\b))(?:[^:"]|:::|"[^"]*")*:(?!::)/;

/**
 * Returns the first word of a source in lower case, such as "flowchart".
 * @param {string} source
 */
export const kindOf = (source) => (opening.exec(source)?.[2] ?? "").toLowerCase();

/**
 * Spells text in Mermaid's own codes, which no grammar takes for notation.
 * @param {string} text
 */
export const coded = (text) => [...text].map((character) => `#${character.codePointAt(0)};`).join("");

/**
 * Changes the text of each statement that has one.
 * @param {string} source
 * @param {RegExp} before matches a line up to its text
 * @param {(text: string) => string} change
 */
function changeTexts(source, before, change) {
  return source.replace(/^.*$/gm, (line) => {
    const start = before.exec(line)?.[0];
    return start === undefined ? line : start + change(line.slice(start.length));
  });
}

/**
 * Keeps the semicolons that are a part of a text: those that end no code, and that no statement follows.
 * @param {string} text
 * @param {RegExp} statement
 */
function keepSemicolons(text, statement) {
  return text.replace(/#\w+;|;(?=([^;]*))/g, (found, /** @type {string | undefined} */ next) => {
    const inText = next?.trim() && !next.trim().startsWith("%%") && !statement.test(next);
    return inText ? coded(found) : found;
  });
}

/**
 * Mermaid ends a statement at the semicolon of &lt;, and draws &#65; as &A.
 * @param {string} source
 */
function keepEntities(source) {
  const decoder = document.createElement("textarea");
  return source.replace(/&#?\w+;/g, (entity) => {
    decoder.innerHTML = entity;
    const known = decoder.value === ";" || !decoder.value.endsWith(";");
    return known ? coded(decoder.value) : entity;
  });
}

/**
 * Mermaid draws the &copy of ?a=1&copy=2 as a sign.
 * @param {string} source
 */
const keepParameters = (source) => source.replace(/&(?=\w+=(?!=))/g, coded);

/**
 * Mermaid takes the <T> of a label for a tag, and drops it.
 * @param {string} source
 */
function keepGenerics(source) {
  const generic = /(?<!<)<(?!\/?(?:br|b|i|em|strong)\s*\/?>)(\/?[A-Za-z][^<>\n]*?)(?<![-=])>/g;
  let kept = source;
  for (let before = ""; before !== kept; ) {
    before = kept;
    kept = kept.replace(generic, "#lt;$1#gt;");
  }
  return kept;
}

/**
 * In a sequence diagram Mermaid drops whatever follows a # that starts no code.
 * @param {string} text
 */
function keepSequenceText(text) {
  const statement = /^\s*(?:end\s*$|(?:participant|actor|(?:de)?activate|loop|alt|else|opt|par|Note)\s)|-[->x)].*:/;
  return keepSemicolons(text.replace(/#(?!\w+;)/g, coded), statement);
}

/**
 * Returns a source that says the same, and of which Mermaid loses nothing.
 * @param {string} source
 */
export function keepLabels(source) {
  const kind = kindOf(source);
  if (!/^(flowchart|graph|(sequence|state|class|er)diagram)/.test(kind)) return source;
  const head = opening.exec(source)?.[0] ?? "";
  let body = keepParameters(keepEntities(source.slice(head.length)));
  if (/^(flowchart|graph|state)/.test(kind)) body = keepGenerics(body);
  if (/^(state|class)/.test(kind)) body = changeTexts(body, beforeColonText, (text) => keepSemicolons(text, /--|\.\.[>|]/));
  if (kind === "sequencediagram") body = changeTexts(body, beforeSequenceText, keepSequenceText);
  return head + body;
}
