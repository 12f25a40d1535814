// Requests to the mirror. Actions go one at a time, so they apply in the order that they were made.

import { burst } from "../page/typing.js";
import { inbox, look, session, splitKey } from "./live.js";

/**
 * The names in the mirror's table of actions, in actions_table.go.
 * @typedef {"choose" | "pick" | "reword" | "edit" | "jot" | "include" | "attach" | "detach" | "mark" | "toggle" | "look" | "discard"
 *   | "eliminate" | "recommend" | "bring-back" | "add-option" | "drop-option" | "keep-back" | "go-on" | "send-note" | "copy" | "terminal" | "wake" | "reopen-session" | "send" | "all" | "undo"
 *   | "point" | "strike" | "drop" | "accept" | "repeat" | "viewed" | "suggest-nothing" | "send-question"
 *   | "read" | "keep-place" | "next-round" | "start-review" | "open-commit"
 *   | "ask-back" | "stand" | "one-off"
 *   | "settle" | "cancel-decision" | "forget" | "retire" | "restore" | "uphold" | "correct"} RequestName
 */

/** @typedef {{do: RequestName, thread?: string, [field: string]: unknown}} Request */

/**
 * @typedef {object} Outcome
 * @property {string} text
 * @property {number} clock
 * @property {string} [said]
 * @property {string} [go]
 * @property {string[]} [decided]
 * @property {string} [key]
 * @property {string} [step]
 * @property {string} [undone]
 * @property {{title: string, lines: string[]}} [change]
 */

export const unreachable = "yourcall does not answer. `yourcall open` starts it.";

/** @param {Parameters<typeof look>[0]} change one that the person asked for, and so must hear of if it cannot be shown */
export async function show(change) {
  if (!(await look(change))) throw new Error(unreachable);
}

/**
 * @param {string} path
 * @param {string | Blob} body
 * @param {string} [under] the part of the API
 */
export async function post(path, body, under = `sessions/${session}`) {
  // A small request outlives a closing tab.
  const keepalive = typeof body === "string" && body.length < 16000;
  // Keys wait for an action, so a dead tunnel must not hold one for ever.
  const signal = typeof body === "string" ? AbortSignal.timeout(20000) : null;
  const response = await fetch(`/api/${under}/${path}`, { method: "POST", body, keepalive, signal }).catch(() => {
    throw new Error(unreachable);
  });
  const answer = await response.json().catch(() => {
    throw new Error(unreachable);
  });
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Runs task after those before it have ended.
 * @template T
 * @param {() => Promise<T>} task
 */
export function inTurn(task) {
  const result = last.then(task);
  last = result.catch(() => {});
  return result;
}

/**
 * @param {Request} action
 * @returns {Promise<Outcome>}
 */
export async function postAction(action) {
  const { session, thread } = splitKey(action.thread ?? "");
  /** @type {Outcome} */
  const outcome = inbox && ["send", "all", "undo"].includes(action.do)
    ? await post("actions", JSON.stringify(action), "inbox")
    : await post("actions", JSON.stringify({ ...action, thread }), `sessions/${session}`);
  burst.staged ||= Boolean(outcome.step) && action.burst === burst.id;
  return outcome;
}
