// What the person copies from a thread.

import { postAction } from "../mirror/api.js";
import { find } from "../page/dom.js";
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
  const { text } = await postAction({ do: "copy", thread });
  await copy(text, thread);
}
