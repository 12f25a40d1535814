// Mends the slips that models make in Mermaid, for drawing only: the thread keeps its source.

import { coded, kindOf } from "./labels.js";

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
  const [, keyword, title] = /^(\s*subgraph\s+)([^"[]+)$/i.exec(line) ?? [];
  if (keyword) return keyword + quoted(title.trim());
  const [, relationship, label] = /^((?:[^:"]|"[^"]*")*(?:--|\.\.)(?:[^:"]|:::|"[^"]*")*:(?!::))(.*)$/.exec(line) ?? [];
  const mended = relationship && !line.trim().startsWith("%%") ? relationship + quoted(label.trim()) : line;
  return mended.replace(/"[^"]*"/g, (name) => name.replace(/[%\\]/g, coded));
}

/**
 * Returns source with its slips mended. It is for a source that failed to parse.
 * @param {string} source
 */
export function repair(source) {
  const text = source.replace(/^\s*```\w*\s*\n|\n\s*```\s*$/g, "").replace(/^\s*mermaid\s*\n/, "").replace(/[“”]/g, '"');
  const kind = kindOf(text);
  const lines = text.split("\n");
  if (/^(flowchart|graph)/.test(kind)) {
    const mended = lines.map(withoutComment).map(repairFlowchartLine).join("\n");
    const renamedBare = /\bend_\b/.test(mended) && !/\bend_\b/.test(text) && !/\bend_[[({]/.test(mended);
    return renamedBare ? `${mended}\nend_["end"]` : mended;
  }
  if (kind === "erdiagram") return lines.map(withoutComment).map(repairEntityLine).join("\n");
  if (kind.startsWith("classdiagram")) return lines.map((line) => line.replace(/^(\s*(?:class\s[^%]*|\}\s*))%%.*/, "$1")).join("\n");
  return text;
}
