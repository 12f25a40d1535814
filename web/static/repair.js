// Mends the slips that models make in Mermaid, for drawing only: the thread keeps its source.

/** The brackets of a flowchart's shapes, the longest first. */
const shapes = [["(((", ")))"], ["([", "])"], ["[[", "]]"], ["[(", ")]"], ["((", "))"], ["{{", "}}"], ["[/", "/]"], ["[\\", "\\]"], ["[", "]"], ["(", ")"], ["{", "}"]];

/** What may follow a node: a link, another node, a class, or the statement's end. */
const afterNode = /^\s*($|;|&|:::|%%|[<xo]?(--|==|-\.|~~~|->)|→)/;

const notNodes = /^\s*(%%|classDef\b|class\b|style\b|linkStyle\b|click\b|direction\b|accTitle|accDescr)/;

/** @param {string} label */
function quoted(label) {
  const inner = /^".*"$/s.test(label.trim()) ? label.trim().slice(1, -1) : label;
  return `"${inner.replaceAll('\\"', '"').replaceAll('"', "#quot;") || " "}"`;
}

/**
 * Finds the end of the node whose shape opens at the start of text.
 * @param {string} text
 */
function readShape(text) {
  for (const [open, close] of shapes) {
    if (!text.startsWith(open)) continue;
    for (let end = text.indexOf(close, open.length); end >= 0; end = text.indexOf(close, end + 1)) {
      const label = text.slice(open.length, end);
      const insideQuotes = label.startsWith('"') && label.split('"').length % 2 === 0;
      // In A[a] --> B[b/] the far bracket is another node's.
      if (open.length > 1 && !label.startsWith('"') && /[\])}]\s*(--|==|-\.)/.test(label)) break;
      if (!insideQuotes && afterNode.test(text.slice(end + close.length))) return { text: open + quoted(label) + close, length: end + close.length };
    }
  }
  return null;
}

/** @param {string} line */
function repairStatement(line) {
  let mended = "";
  for (let rest = line; rest; ) {
    const shape = /[\p{L}\p{N}_]$/u.test(mended) && readShape(rest);
    const edgeLabel = /[->=.ox]\s*$/.test(mended) && /^\|([^|]*)\|/.exec(rest);
    const thinArrow = !/[-.=<]$/.test(mended) && /^(->|→)/.exec(rest);
    // "end" closes a subgraph, so it cannot name a node.
    const endNode = !/[\p{L}\p{N}_]$/u.test(mended) && /^end\b/.test(rest) && (/[>|&-]\s*$/.test(mended) || /^end\s*([[({]|--)/.test(rest));
    const kept = /^"[^"]*"|^@\{[^}]*\}/.exec(rest)?.[0] ?? rest[0];
    /** @type {[string, number]} */
    let step = [kept, kept.length];
    if (shape) step = [shape.text, shape.length];
    else if (edgeLabel) step = [`|${quoted(edgeLabel[1])}|`, edgeLabel[0].length];
    else if (thinArrow) step = ["-->", thinArrow[0].length];
    else if (endNode) step = ["end_", 3];
    mended += step[0];
    rest = rest.slice(step[1]);
  }
  return mended;
}

/** @param {string} line */
function repairFlowchartLine(line) {
  if (notNodes.test(line) || line.length > 2000) return line;
  const [, head, id, title] = /^(\s*subgraph\s+)(?:([\w-]+)\s*\[(.*)\]\s*$)?/.exec(line) ?? [];
  if (!head) return repairStatement(line.replace(/^(\s*)\/\//, "$1%%"));
  const name = line.slice(head.length);
  return id ? `${head}${id}[${quoted(title)}]` : head + (/^[\w\s-]*$/.test(name) ? name : quoted(name));
}

/**
 * Returns source with its slips mended. It is for a source that failed to parse.
 * @param {string} source
 */
export function repair(source) {
  const text = source.replace(/^\s*```\w*\s*\n|\n\s*```\s*$/g, "").replace(/^\s*mermaid\s*\n/, "").replace(/[“”]/g, '"');
  const lines = text.split("\n");
  if (/^\s*(flowchart|graph)\b/m.test(text)) {
    const mended = lines.map(repairFlowchartLine).join("\n");
    const renamedBare = /\bend_\b/.test(mended) && !/\bend_\b/.test(text) && !/\bend_[[({]/.test(mended);
    return renamedBare ? `${mended}\nend_["end"]` : mended;
  }
  // In a sequence diagram a semicolon ends the statement, also in the middle of a message.
  if (/^\s*sequenceDiagram\b/m.test(text)) return lines.map((line) => line.replace(/(?<=:.*)(?<!#\w+);/g, "#59;")).join("\n");
  return text;
}

/**
 * Keeps the <T> of a label, which Mermaid would take for a tag and drop.
 * @param {string} source
 */
export function keepGenerics(source) {
  if (!/^\s*(flowchart|graph|stateDiagram)/m.test(source)) return source;
  const generic = /(?<!<)<(?!\/?(?:br|b|i|em|strong)\s*\/?>)(\/?[A-Za-z][^<>\n]*?)(?<![-=])>/g;
  let kept = source;
  for (let before = ""; before !== kept; ) {
    before = kept;
    kept = kept.replace(generic, "#lt;$1#gt;");
  }
  return kept;
}
