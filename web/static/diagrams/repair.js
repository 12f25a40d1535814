// Mends the slips that models make in Mermaid, for drawing only: the thread keeps its source.

import { coded, kindOf } from "./labels.js";

/** The brackets of a flowchart's shapes, the longest first. */
const shapes = [["(((", ")))"], ["([", "])"], ["[[", "]]"], ["[(", ")]"], ["((", "))"], ["{{", "}}"], ["[/", "/]"], ["[\\", "\\]"], ["[", "]"], ["(", ")"], ["{", "}"]];

/** What may follow a node: a link, another node, a class, or the statement's end. */
const afterNode = /^\s*($|;|&|:::|%%|[<xo]?(--|==|-\.|~~~|->)|→)/;

const notNodes = /^\s*(%%|(classDef|class|style|linkStyle|click|direction)\b(?!\s*([[({]|--))|accTitle|accDescr)/;

/** The words that cannot name a node. One that does is drawn under its name with an underscore. */
const keywords = ["end", "graph", "class", "style", "click", "call"];
const keyword = new RegExp(`^(${keywords.join("|")})(?![\\p{L}\\p{N}_]|-\\w)`, "u");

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
      // In A[items[0] & the rest] the near bracket is the label's own.
      const insideBrackets = open.length === 1 && !label.startsWith('"') && label.split(open).length > label.split(close).length;
      if (insideBrackets && text.slice(end + 1).trimStart().startsWith("&")) continue;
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
    const edgeLabel = /[->=.ox]\s*$/.test(mended) && /^\|([^|]*)\|>?/.exec(rest);
    const thinArrow = !/[-.=<]$/.test(mended) && /^(->|→)/.exec(rest);
    const word = !/[\p{L}\p{N}_]$/u.test(mended) && keyword.exec(rest)?.[0];
    const keywordNode = word && (/[>|&-]\s*$/.test(mended) || /^\s*([[({]|--)/.test(rest.slice(word.length)));
    const kept = /^"[^"]*"|^@\{[^}]*\}/.exec(rest)?.[0] ?? rest[0];
    /** @type {[string, number]} */
    let step = [kept, kept.length];
    if (shape) step = [shape.text, shape.length];
    else if (edgeLabel) step = [`|${quoted(edgeLabel[1])}|`, edgeLabel[0].length];
    else if (thinArrow) step = ["-->", thinArrow[0].length];
    else if (keywordNode) step = [`${word}_`, word.length];
    mended += step[0];
    rest = rest.slice(step[1]);
  }
  return mended;
}

/** @param {string} line */
function repairFlowchartLine(line) {
  if (/^\s*title\s+[^-=.&[({]/.test(line) && !/--|==|-\./.test(line)) return ""; // Only other kinds have this statement.
  if (notNodes.test(line) || line.length > 2000) return line;
  const [, head, id, title] = /^(\s*subgraph\s+)(?:([\w-]+)\s*\[(.*)\]\s*$)?/.exec(line) ?? [];
  if (!head) return repairStatement(line.replace(/^(\s*)\/\//, "$1%%"));
  const name = line.slice(head.length);
  return id ? `${head}${id}[${quoted(title)}]` : head + (/^[\w\s-]*$/.test(name) ? name : quoted(name));
}

/**
 * Drops a comment that follows a statement, which Mermaid allows only in some kinds. In a subgraph's
 * bare title %% is text, and before a link it may be, as in A -- 5 %% off --> B.
 * @param {string} line
 */
function withoutComment(line) {
  if (/^\s*subgraph\s[^["]*$|%%.*(--|==|\.-)/.test(line)) return line;
  const pieces = /"[^"]*"|\[[^\]]*\]|\([^)]*\)|\|[^|]*\||(?<=\S)\s+%%.*/g;
  return line.replace(pieces, (piece) => (/^\s/.test(piece) ? "" : piece));
}

/**
 * In an ER diagram a label or a title of several words needs quotes, and a quoted name cannot hold a percent sign.
 * @param {string} line
 */
function repairEntityLine(line) {
  const [, head, title] = /^(\s*subgraph\s+)([^"[]+)$/i.exec(line) ?? [];
  if (head) return head + quoted(title.trim());
  const [, relationship, label] = /^((?:[^:"]|"[^"]*")*(?:--|\.\.)(?:[^:"]|:::|"[^"]*")*:(?!::))(.*)$/.exec(line) ?? [];
  if (!relationship && /^[^:%]*[|}o](--|\.\.)[|o][|{o]\s*[^:]*$/.test(line)) return `${line} : ""`;
  const mended = relationship && !line.trim().startsWith("%%") ? relationship + quoted(label.trim()) : line;
  return mended.replace(/"[^"]*"/g, (name) => name.replace(/[%\\]/g, coded));
}

/**
 * A message needs a colon even with no text, and Mermaid refuses to end an activation twice, as the branches of an alt often do.
 * @param {string[]} lines
 */
function repairSequence(lines) {
  /** @type {Map<string, number>} */
  const active = new Map();
  /**
   * @param {string} name
   * @param {number} by
   */
  const change = (name, by) => {
    const depth = (active.get(name) ?? 0) + by;
    if (depth >= 0) active.set(name, depth);
    return depth >= 0;
  };
  return lines.map((line) => {
    const [, ends, name] = /^\s*(de)?activate\s+(.*?)\s*$/.exec(line) ?? [];
    if (name) return change(name, ends ? -1 : 1) ? line : "";
    const [, from, arrow, sign, to, text = ": "] = /^\s*([\p{L}\p{N}_]+)\s*(--?(?:>>?|[x)]))\s*([+-]?)\s*([\p{L}\p{N}_]+)\s*(:.*)?$/u.exec(line) ?? [];
    if (!arrow) return line;
    const kept = sign && change(sign === "+" ? to : from, sign === "+" ? 1 : -1) ? sign : "";
    return from + arrow + kept + to + text;
  });
}

/**
 * In a class diagram only some statements may have a comment after them, and a relation's label cannot hold a colon.
 * @param {string} line
 */
function repairClassLine(line) {
  const [, relation, label] = /^((?:[^:"]|"[^"]*")*(?:--|\.\.)(?:[^:"]|"[^"]*")*:(?!::))(.*)$/.exec(line) ?? [];
  return relation ? relation + label.replaceAll(":", coded) : line.replace(/^(\s*(?:class\s[^%]*|\}\s*))%%.*/, "$1");
}

/** The first words that models write in the wrong case. */
const firstWords = ["flowchart", "graph", "sequenceDiagram", "stateDiagram", "stateDiagram-v2", "erDiagram", "classDiagram"];

/**
 * Returns source with its slips mended. It is for a source that failed to parse.
 * @param {string} source
 * @param {string} error what Mermaid said of it
 */
export function repair(source, error) {
  const bare = source.replace(/^\s*```\w*\s*\n|\n\s*```\s*$/g, "").replace(/^\s*mermaid\s*\n/, "").replace(/[“”]/g, '"');
  const kind = kindOf(bare);
  const word = firstWords.find((each) => each.toLowerCase() === kind);
  const text = word ? bare.replace(new RegExp(`^(\\s*)${word}`, "im"), `$1${word}`) : bare;
  const lines = text.split("\n");
  if (/^(flowchart|graph)/.test(kind)) {
    // A linkStyle that counts wrongly is not worth the whole chart.
    const kept = lines.filter((line) => !(error.includes("linkStyle") && /^\s*linkStyle\s/.test(line)));
    const upper = kept.map((line) => line.replace(/(?<=^\s*(?:flowchart|graph)\s+)(?:td|tb|bt|lr|rl)\b/, (direction) => direction.toUpperCase()));
    const mended = upper.map(withoutComment).map(repairFlowchartLine).join("\n");
    const has = (/** @type {string} */ within, /** @type {string} */ pattern) => new RegExp(`\\b${pattern}`).test(within);
    const unlabelled = keywords.filter((name) => has(mended, `${name}_\\b`) && !has(text, `${name}_\\b`) && !has(mended, `${name}_[[({]`));
    return [mended, ...unlabelled.map((name) => `${name}_["${name}"]`)].join("\n");
  }
  if (kind === "erdiagram") return lines.map(withoutComment).map(repairEntityLine).join("\n");
  if (kind.startsWith("classdiagram")) return lines.map(repairClassLine).join("\n");
  if (kind === "sequencediagram") return repairSequence(lines).join("\n");
  return text;
}
