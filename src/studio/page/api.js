// Requests to the studio. Their addresses are relative, so each carries the page's token.

/** @import { Routes } from './types.js' */

/** The server's refusal, as against a failure to reach it. */
export class Refusal extends Error {}

/**
 * @template {keyof Routes} Name
 * @param {Name} name
 * @param {Routes[Name][0]} given
 * @returns {Promise<Routes[Name][1]>}
 */
export async function ask(name, given) {
  const response = await fetch(`api/${name}`, { method: 'POST', body: JSON.stringify(given) });
  // Another studio has this port now, and knows nothing of this page.
  if (response.status === 403) throw new Error(await response.text());
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Refusal ? error.message : 'the studio does not answer';
}

/**
 * Makes a job that never overlaps itself: calls that come while it runs make it run once more.
 * @param {() => Promise<unknown>} job
 * @returns {() => Promise<void>}
 */
export function inTurn(job) {
  /** @type {Promise<void> | null} */
  let running = null;
  let isDue = false;
  const drain = async () => {
    try {
      while (isDue) {
        isDue = false;
        await job();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    isDue = true;
    return (running ??= drain());
  };
}

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
