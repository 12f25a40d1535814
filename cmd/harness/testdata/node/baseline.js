// The benchmark's baseline: about the least that a server of this kind can be
// on the official TypeScript SDK. It keeps threads in one file, written durably.
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const file = process.argv[2];
const threads = [];

function save() {
  fs.writeFileSync(`${file}.tmp`, JSON.stringify(threads), { flush: true });
  fs.renameSync(`${file}.tmp`, file);
  const dir = fs.openSync(path.dirname(file), "r");
  fs.fsyncSync(dir);
  fs.closeSync(dir);
  return { content: [{ type: "text", text: "Saved." }] };
}

const inputSchema = { threads: z.array(z.looseObject({})) };
const server = new McpServer({ name: "baseline", version: "1" });
server.registerTool("post_threads", { inputSchema }, (args) => {
  threads.push(...args.threads);
  return save();
});
server.registerTool("update_threads", { inputSchema }, (args) => {
  for (const change of args.threads) Object.assign(threads[change.id - 1], change);
  return save();
});
await server.connect(new StdioServerTransport());
