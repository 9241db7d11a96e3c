// A source that has rooms: they are listed, shown and saved.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { folderOf, launch, open, serve, wav } from './rig.js';
import { find, holds, save, shows } from './user.js';

const browser = await launch();
after(() => browser.close());

const XML = `<audio version="1">
  <group name="drips"> <file>drip.wav</file> </group>
  <room name="cave" box="-10 0 -12 10 5 2" ambience="drips"> <box turn="30">10 0 -12 14 5 -8</box> </room>
  <portal name="mouth" box="7 0 1.8 9 3 2.2" open="0.5"/>
</audio>
`;

test('a room and a portal are shown, edited and saved', async (context) => {
  const folder = folderOf(context, { 'audio.xml': XML, 'drip.wav': wav() });
  const { address } = await serve(context, folder);
  const page = await open(context, browser, address);
  /** @param {string} name */
  const field = (name) => page.locator(`.property[data-name="${name}"] input:not([type=range])`);

  await find(page, 'mouth');
  await holds(field('open'), '0.5');
  await find(page, 'cave');
  await shows(page.locator('.part'), /box\s*10 0 -12 14 5 -8\s*turn 30/);
  await holds(field('box'), '-10 0 -12 10 5 2');
  await field('box').fill('-10 0 -20 10 5 2');
  await field('box').press('Enter');
  await page.locator('#unsaved').waitFor();
  await save(page);
  assert.equal(fs.readFileSync(path.join(folder, 'audio.xml'), 'utf8'), XML.replace('-10 0 -12', '-10 0 -20'));
});
