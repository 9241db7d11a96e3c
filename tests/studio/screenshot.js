// usage: node tests/studio/screenshot.js FOLDER
// Draws each view of the demo's sounds in light and in dark. The manual's picture is sounds-dark.png.

import path from 'node:path';
import { build, launch, open, serve } from './rig.js';

/** @type {(() => unknown)[]} */
const endings = [];
const run = { after: (/** @type {unknown} */ ending) => endings.unshift(/** @type {() => unknown} */ (ending)) };
const browser = await launch();

for (const colorScheme of /** @type {const} */ (['light', 'dark'])) {
  const { address, ask } = await serve(run, path.join(build, 'demo/sounds'), '--voices', '6');
  const page = await open(run, browser, address, { colorScheme, viewport: { width: 1280, height: 760 } });
  /** @param {string} name */
  const shoot = async (name) => {
    await page.waitForTimeout(900);
    await page.screenshot({ path: path.join(process.argv[2], `${name}-${colorScheme}.png`) });
  };
  await page.getByRole('option', { name: 'lumbering' }).click();
  await page.locator('#property-near').fill('12');
  await page.keyboard.press('Enter');
  await page.locator('#pad').click({ position: { x: 120, y: 50 } });
  await page.keyboard.press('Space');
  await shoot('sounds');
  await page.getByRole('option', { name: 'theme', exact: true }).click();
  await page.keyboard.press('Space');
  await shoot('cues');
  await page.keyboard.press('2');
  for (let round = 0; round < 40; round++) {
    const name = ['footstep', 'moo', 'lumbering', 'bell', 'cow_footstep'][round % 5];
    await ask('play', { name, positioned: true, right: 12 * Math.sin(round), ahead: 9 * Math.cos(round) });
    await page.waitForTimeout(100);
  }
  await shoot('profile');
  await page.keyboard.press('3');
  await shoot('problems');
}
for (const ending of endings) await ending();
await browser.close();
