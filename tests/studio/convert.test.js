// Converting a read-only source from the page.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { eventually, folderOf, launch, open, serve, wav } from './rig.js';
import { find, holds, save, shows } from './user.js';

/** @import { TestContext } from 'node:test' */

const browser = await launch();
after(() => browser.close());

/** An archive, and a folder that holds nothing but what is converted into it. @param {TestContext} context */
function prepare(context) {
  const xml = '<audio><group name="cow" gain="0.9"><file>a.wav</file></group><group name="ox" gain="0.3"><file>a.wav</file></group></audio>';
  const source = folderOf(context, { 'a.wav': wav(), 'audio.xml': xml });
  execFileSync('zip', ['-qm', 'mod.zip', 'a.wav', 'audio.xml'], { cwd: source });
  const home = folderOf(context, {});
  /** @param {string[]} words */
  const start = async (...words) => {
    const studio = await serve(context, path.join(source, 'mod.zip'), '--convert-to', path.join(home, 'out'), ...words);
    return { ...studio, page: await open(context, browser, studio.address) };
  };
  return { home, start };
}

// A game of so many files that converting it outlasts a test. They are links, so they take no room.
const game = fs.mkdtempSync(path.join(os.tmpdir(), 'tocsin-game-'));
after(() => fs.rmSync(game, { recursive: true, force: true }));
for (let folder = 0; folder < 200; folder++) {
  const file = (/** @type {number} */ index) => path.join(game, String(folder), `${index}.wav`);
  fs.mkdirSync(path.dirname(file(0)));
  fs.writeFileSync(file(0), wav());
  for (let index = 1; index < 200; index++) fs.linkSync(file(0), file(index));
}

/** @param {import('playwright-core').Page} page */
async function begin(page) {
  await page.getByRole('button', { name: 'Convert into' }).click();
  await shows(page.locator('#conversion'), /[1-9][\d,]* of 40,001 files/);
}

test('converting shows its progress, leaves the page in use, and can be cancelled with nothing left', async (context) => {
  const { home, start } = prepare(context);
  const { page } = await start('--base', game);
  await begin(page);
  await page.getByRole('option', { name: 'ox', exact: true }).click();
  await holds(page.locator('#property-gain'), '0.3');
  assert.ok(await page.getByRole('progressbar').evaluate((/** @type {HTMLProgressElement} */ bar) => bar.value > 0 && bar.value < 1));
  await page.getByRole('button', { name: 'Cancel' }).click();
  await shows(page.locator('#toast'), /Cancelled/);
  assert.deepEqual(fs.readdirSync(home), []);
  await page.getByRole('button', { name: 'Convert into' }).waitFor();
});

test('Ctrl-C leaves nothing, and a kill only what is hidden, which the next start clears', async (context) => {
  const { home, start } = prepare(context);
  const stopped = await start('--base', game);
  await begin(stopped.page);
  await stopped.stop();
  assert.deepEqual(fs.readdirSync(home), []);

  const killed = await start('--base', game);
  await begin(killed.page);
  await killed.crash();
  assert.deepEqual(fs.readdirSync(home).sort(), ['.out.unfinished', '.out.unfinished.lock']);
  const { page } = await start();
  await eventually(() => assert.deepEqual(fs.readdirSync(home), []));
  await page.getByRole('button', { name: 'Convert into' }).click();
  await shows(page.locator('#toast'), /Converted/);
  assert.deepEqual(fs.readdirSync(home, { recursive: true }).sort(), ['out', 'out/a.wav', 'out/audio_class.xml', 'out/audio_group.xml']);
});

test('the next start offers the converted folder, with the edits that were saved in it', async (context) => {
  const { home, start } = prepare(context);
  fs.mkdirSync(path.join(home, 'out'));
  const first = await start();
  await first.page.getByRole('button', { name: 'Convert into' }).click();
  await first.page.locator('#property-gain').fill('0.5');
  await save(first.page);
  await first.stop();

  const { page } = await start();
  await shows(page.locator('#conversion'), /has been converted before/);
  await page.getByRole('button', { name: `Open ${path.join(home, 'out')}` }).click();
  await holds(page.locator('#property-gain'), '0.5');
  await find(page, 'ox');
  await page.locator('#property-gain').fill('0.25');
  await save(page);
  assert.match(fs.readFileSync(path.join(home, 'out/audio_group.xml'), 'utf8'), /gain="0.5"[^]*gain="0.25"/);
  await shows(page.locator('#conversion'), /^$/);
});

test('a folder that holds something else is left as it is', async (context) => {
  const { home, start } = prepare(context);
  fs.mkdirSync(path.join(home, 'out'));
  fs.writeFileSync(path.join(home, 'out/notes.txt'), 'mine');
  const { page } = await start();
  await page.getByRole('button', { name: 'Convert into' }).click();
  await shows(page.locator('#toast'), /is not empty/);
  assert.deepEqual(fs.readdirSync(home, { recursive: true }).sort(), ['out', 'out/notes.txt']);
});
