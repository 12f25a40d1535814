// Requests to the mirror. Actions go one at a time, so they apply in the order that they were made.

import { inbox, session, splitKey } from "./live.js";
import { noteStep } from "./typing.js";

/**
 * @typedef {object} Outcome
 * @property {string} text
 * @property {number} rev
 * @property {number} clock
 * @property {string} [said]
 * @property {string[]} [touched]
 * @property {string[]} [sent]
 * @property {string[]} [held]
 * @property {boolean} [note]
 * @property {string[]} [decided]
 * @property {string[]} [retired]
 * @property {string[]} [outdated]
 * @property {string} [started]
 * @property {string} [key]
 * @property {string} [step]
 * @property {string} [resume]
 * @property {string} [failed]
 */

export const unreachable = "The mirror does not answer. `yourcall open` starts it.";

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
 * @param {Record<string, unknown>} action
 * @returns {Promise<Outcome>}
 */
export async function postAction(action) {
  const { session, thread } = splitKey(String(action.thread ?? ""));
  /** @type {Outcome} */
  const outcome = inbox && ["send", "all", "undo"].includes(String(action.do))
    ? await post("actions", JSON.stringify(action), "inbox")
    : await post("actions", JSON.stringify({ ...action, thread }), `sessions/${session}`);
  if (outcome.step) noteStep(outcome.step);
  return outcome;
}
