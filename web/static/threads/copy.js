// What the person copies from a thread.

import { session } from "../mirror/live.js";
import { byId, find } from "../page/dom.js";
import { onScreen } from "../page/layout.js";
import { say } from "../page/notices.js";

/**
 * @param {string} text
 * @param {string} what
 */
async function copy(text, what) {
  await navigator.clipboard.writeText(text);
  say(`Copied ${what}.`);
}

export async function copyLocation() {
  const location = find("#location")?.innerText;
  if (!location) throw new Error("This thread has no location.");
  await copy(location, location);
}

export async function copyThread() {
  const { thread } = onScreen();
  /** @type {{threads: {id: string, title: string, body?: string}[]}} */
  const { threads } = await (await fetch(`/api/sessions/${session}`)).json();
  const { title = byId("title").innerText, body = "" } = threads.find(({ id }) => id === thread) ?? {};
  await copy(`${thread} ${title}\n\n${body}`.trim(), thread);
}
