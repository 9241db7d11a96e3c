// What a designer does on the page, and what they look for there.

import assert from 'node:assert/strict';
import { eventually } from './rig.js';

/** @import { Locator, Page } from 'playwright-core' */

/** @param {Locator} locator @param {RegExp} pattern */
export const shows = (locator, pattern) => eventually(async () => assert.match((await locator.allInnerTexts()).join('\n'), pattern));

/** @param {Locator} locator @param {string} value */
export const holds = (locator, value) => eventually(async () => assert.equal(await locator.inputValue(), value));

/** By the keyboard alone. @param {Page} page @param {string} name */
export async function find(page, name) {
  await page.locator('#list').focus();
  await page.keyboard.press('/');
  await page.keyboard.type(name);
  await page.keyboard.press('Enter');
  await shows(page.locator('#heading h1'), new RegExp(name));
}

/** @param {Page} page */
export async function save(page) {
  // An earlier save's toast may still be there.
  await Promise.all([page.waitForResponse(/api\/save$/), page.keyboard.press('Control+s')]);
  await shows(page.locator('#toast.shown'), /Saved/);
  await page.locator('#unsaved').waitFor({ state: 'hidden' });
}

/** @param {Page} page @param {Locator} from @param {number} right @param {number} [down] */
export async function drag(page, from, right, down = 0) {
  const box = await from.boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 6 });
  await page.mouse.up();
}
