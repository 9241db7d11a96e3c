// usage: node tests/studio/opening.js SOURCE
// Times the studio's opening in a browser that is already running: until the command prints its address, and from then
// until the page shows its first definition.

import { launch, serve } from './rig.js';

const browser = await launch();
for (let round = 0; round < 5; round++) {
  const page = await browser.newPage();
  const began = performance.now();
  const { address, stop } = await serve({ after() {} }, process.argv[2]);
  const served = performance.now();
  await page.goto(address, { waitUntil: 'commit' });
  await page.waitForFunction(() => document.querySelector('#heading h1'));
  const [command, all] = [served, performance.now()].map((at) => Math.round(at - began));
  console.log(`the command ${command} ms, the page ${all - command} ms, in all ${all} ms`);
  await page.close();
  await stop();
}
await browser.close();
