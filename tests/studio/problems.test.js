// The page's problems: that they stay for as long as they are true, and lead to where they are mended.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { build, eventually, folderOf, launch, open, serve, tocsin, wav } from './rig.js';
import { find, holds, save, shows } from './user.js';

/** @import { TestContext } from 'node:test' */
/** @import { Page } from 'playwright-core' */

const browser = await launch();
after(() => browser.close());

/** @param {TestContext} context @param {string} folder */
async function start(context, folder) {
  const studio = await serve(context, folder);
  return open(context, browser, studio.address);
}

/** @param {Page} page @param {RegExp} message */
async function click(page, message) {
  await page.locator('#problems-tab').click();
  await page.locator('#problem-list .message', { hasText: message }).click();
}

test('what listening has found stays through a save, and goes when the file is mended', async (context) => {
  const xml = '<audio>\n<group name="axe"><file>soft.wav</file></group>\n<group name="saw"><file>loud.wav</file></group>\n<group name="wedge"><file>wedge.wav</file></group>\n</audio>';
  const folder = folderOf(context, { 'soft.wav': wav(), 'loud.wav': wav({ level: 2 }), 'wedge.wav': wav(), 'audio.xml': xml });
  const page = await start(context, folder);
  /** @type {string[]} */
  const listened = [];
  page.on('request', (request) => request.url().endsWith('api/listen') && listened.push(request.postDataJSON().name));
  await page.locator('#problems-tab').click();
  await page.locator('#listen').click();
  await shows(page.locator('#problem-scope'), /3 of 3 groups/);

  await page.locator('#sounds-tab').click();
  await page.locator('#property-gain').fill('2');
  await save(page);
  await page.locator('#problems-tab').click();
  await shows(page.locator('#problem-list'), /always capped[^]*"loud.wav" is clipped[^]*audio.xml:3/);
  await shows(page.locator('#problem-scope'), /3 of 3 groups/);

  fs.writeFileSync(path.join(folder, 'audio.xml'), `<!-- A line more. -->\n${xml}`);
  await shows(page.locator('#problem-list'), /^"loud.wav" is clipped[^]*audio.xml:4$/);
  assert.equal(listened.filter((name) => name === 'wedge').length, 1, 'a group that has not changed is decoded again');
  fs.writeFileSync(path.join(folder, 'loud.wav'), wav());
  fs.writeFileSync(path.join(folder, 'wedge.wav'), wav({ level: 2 }));
  await shows(page.locator('#problem-list'), /^"wedge.wav" is clipped[^]*audio.xml:5$/);
});

test('a problem in a layer or a file leads to that very property, even if its value was refused', async (context) => {
  const page = await start(context, folderOf(context, {
    'a.wav': wav(),
    'audio.xml': `<audio>
      <group name="axe"><file>a.wav</file></group>
      <group name="sägen" gain="0.5"><layer><file>a.wav</file></layer> <layer name="ü" rolloff="steep"><file>a.wav</file></layer>
        <layer><file>a.wav</file><file
          trim_start="9">a.wav</file></layer></group></audio>`,
  }));
  await click(page, /steep/);
  await holds(page.locator('#property-rolloff:focus'), 'steep');
  await shows(page.locator('#crumbs [aria-current="true"]'), /^ü$/);
  await click(page, /past the end/);
  await holds(page.locator('#property-trim_start:focus'), '9');
  assert.match(decodeURIComponent(page.url()), /part=layer:2\/file:1/);

  await page.getByRole('button', { name: 'layer 2 › rolloff' }).press('Enter');
  await page.locator('#property-rolloff:focus').fill('2');
  await page.keyboard.press('Enter');
  await shows(page.locator('#problem-count'), /^1$/);
});

for (const [what, line, message] of /** @type {[string, string, RegExp][]} */ ([
  ['a value with no quotes', '<group name=saw><file>a.wav</file></group>', /needs plain quotes/],
  ['a mistyped closing tag', '<group name="saw"><file>a.wav</file></grop>', /is not closed/],
  ['an unknown element', '<grup name="saw"><file>a.wav</file></grup>', /grup/],
]))
  test(`${what} leads to its line, and is not laid on its neighbour`, async (context) => {
    const xml = `<audio>\r\n<group name="axe"><file>a.wav</file></group> <!-- <b> -->\r\n${line}\r\n</audio>\r\n`;
    const page = await start(context, folderOf(context, { 'a.wav': wav(), 'audio.xml': xml }));
    await click(page, message);
    await shows(page.getByRole('dialog'), /^Line 3 of audio.xml/);
    assert.deepEqual(await page.locator('.excerpt [aria-current] > *').allInnerTexts(), ['3', line]);
    await page.keyboard.press('Escape');
    assert.equal(await page.locator('#problem-list').getByRole('button', { name: 'axe' }).count(), 0);
  });

test('a file that is broken while the page is open leads to its line as it now is', async (context) => {
  const xml = '<audio>\n<group name="axe"><file>a.wav</file></group>\n</audio>';
  const folder = folderOf(context, { 'a.wav': wav(), 'audio.xml': xml });
  const page = await start(context, folder);
  const line = '<group name="saw" gain="0.5" & ></group>';
  fs.writeFileSync(path.join(folder, 'audio.xml'), xml.replace('\n', `\n${line}\n`));
  await click(page, /needs plain quotes|not well-formed/);
  await shows(page.getByRole('dialog'), /^Line 2 of audio.xml/);
  assert.deepEqual(await page.locator('.excerpt [aria-current] > *').allInnerTexts(), ['2', line]);
  await page.keyboard.press('Escape');
  assert.equal(await page.locator('#problem-list').getByRole('button', { name: 'axe' }).count(), 0);
});

test('a cue that is renamed under the file that names it is warned of, and no other tune plays there', async (context) => {
  const folder = folderOf(context, {
    ...Object.fromEntries(['theme', 'tune_a', 'tune_c'].map((name) => [`${name}.wav`, wav({ seconds: 6 })])),
    'audio.xml': `<audio><group name="theme" class="music"><file>theme.wav</file></group>
      <group name="band"><file cue="verse">tune_a.wav</file> <file cue="chorus">tune_c.wav</file></group></audio>`,
  });
  for (const [at, label] of ['verse', 'chorus'].entries()) tocsin('cue', 'add', path.join(folder, 'theme.wav'), '--at', String(at), '--label', label);
  const check = () => spawnSync(path.join(build, 'tocsin'), ['check', folder], { encoding: 'utf8' }).output.join('');
  assert.doesNotMatch(check(), /chorus/);
  const page = await start(context, folder);
  await find(page, 'theme');
  await page.getByLabel('Label of cue 2').fill('refrain');
  await page.keyboard.press('Enter');
  await shows(page.locator('#problem-count'), /^1$/);
  await page.locator('#guest').fill('band');
  await page.getByLabel('Mix in at cue 2').click();
  await shows(page.locator('#toast'), /No file of "band" names cue 2 "refrain"/);

  await save(page);
  assert.match(check(), /audio.xml:2:\d+: warning: no music has a cue "chorus", so "tune_c.wav" is never mixed in there/);
  await click(page, /No music has a cue "chorus"/);
  await holds(page.locator('#property-cue:focus'), 'chorus');
  await page.locator('#property-cue').fill('refrain');
  await page.keyboard.press('Enter');
  await eventually(async () => assert.equal(await page.locator('#problem-count').textContent(), ''));
});
