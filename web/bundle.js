// Copies the pinned libraries from node_modules to static/bundled, compressed,
// where the Go build embeds them. A file that is not the pinned one is refused.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";

/** @param {string} path */
const here = (path) => new URL(path, import.meta.url);

/** @type {Record<string, {package: string, version: string, file: string, integrity: string}>} */
const libraries = JSON.parse(readFileSync(here("libraries.json"), "utf8"));

// All are checked before any is written, so a failure leaves no half bundle for make to trust.
const checked = Object.entries(libraries).map(([name, library]) => {
  const source = readFileSync(here(`node_modules/${library.package}/${library.file}`));
  const integrity = `sha384-${createHash("sha384").update(source).digest("base64")}`;
  if (integrity !== library.integrity) {
    throw new Error(`${library.package} has the hash ${integrity}, not the one in libraries.json. Run npm ci, or pin the new version there.`);
  }
  return { file: `${name}-${library.version}${extname(library.file)}.gz`, data: gzipSync(source, { level: 9 }) };
});

rmSync(here("static/bundled"), { recursive: true, force: true });
mkdirSync(here("static/bundled"));
for (const { file, data } of checked) writeFileSync(here(`static/bundled/${file}`), data);
