// Plays one round against `yourcall mcp` with the official TypeScript SDK, and
// prints each result. Its argument is the path of yourcall.
import { execFileSync } from "node:child_process";
import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const command = process.argv[2];
const client = new Client({ name: "typescript-sdk", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));

const print = (line) => process.stdout.write(`${line}\n`);
const call = async (name, args, options) => (await client.callTool({ name, arguments: args }, undefined, options)).content[0].text;

print((await client.listTools()).tools.map((tool) => tool.name).join(" "));
print((await client.listPrompts()).prompts.map((prompt) => prompt.name).join(" "));
print(await call("post_threads", { threads: [{ title: "Missing index", quick_replies: ["Fix"] }] }));

// The SDK cancels a call that outlasts its timeout.
await call("wait_for_feedback", {}, { timeout: 200 }).catch((error) => print(error.message));
await client.ping();

const wait = call("wait_for_feedback", {});
execFileSync(command, ["reply", "T1", "--choose", "Fix"]);
print(await wait);
await client.close();
