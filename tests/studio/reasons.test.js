// The profile: why a play was not heard, where that is set, and the meters.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { eventually, folderOf, launch, open, serve, serveWith, wav } from './rig.js';
import { find, holds, save, shows } from './user.js';

/** @import { TestContext } from 'node:test' */
/** @import { Page } from 'playwright-core' */

const browser = await launch();
after(() => browser.close());

const long = wav({ seconds: 120, rate: 8000 });

/** @param {TestContext} context @param {string} definitions @param {string[]} words */
async function start(context, definitions, ...words) {
  const folder = folderOf(context, { 'a.wav': long, 'audio.xml': `<audio>\n${definitions}\n</audio>\n` });
  const studio = await serve(context, folder, ...words);
  return { ...studio, folder, page: await open(context, browser, studio.address) };
}

/** @param {Page} page @param {number} count */
async function play(page, count) {
  for (let plays = 0; plays < count; plays++) await Promise.all([page.waitForResponse(/api\/play$/), page.locator('#play').click()]);
}

/** Follows the log's link to a row. @param {Page} page @param {string} setting @param {string} key @param {string} value */
async function follow(page, setting, key, value) {
  await page.locator('#profile-tab').click();
  await page.locator('#log').getByRole('button', { name: setting, exact: true }).first().click();
  await holds(page.locator(`#property-${key}:focus`), value);
}

for (const { what, definitions, words = [], why, setting, heading, key, value } of [
  {
    what: 'a cooldown that a class sets',
    definitions: '<class name="loud" cooldown="100"/> <group name="horn" class="loud"><file>a.wav</file></group>',
    why: /Dropped.*less than its cooldown ago/s,
    setting: 'cooldown 100 s of class loud', heading: 'loud', key: 'cooldown', value: '100',
  },
  {
    what: 'a limit',
    definitions: '<group name="horn" limit="2" when_full="drop"><file>a.wav</file></group>',
    why: /Dropped.*its limit allows/s,
    setting: 'limit 2 of group horn', heading: 'horn', key: 'limit', value: '2',
  },
  {
    what: 'the limit of a group within it',
    definitions: '<group name="horn"><layer play="reed"/></group> <group name="reed" limit="1"><file>a.wav</file></group>',
    why: /Stolen|Dropped/,
    setting: 'limit 1 of group reed', heading: 'reed', key: 'limit', value: '1',
  },
  {
    what: 'a channel that nothing defines',
    definitions: '<group name="horn" channel="brass" when_full="drop"><file>a.wav</file></group>',
    why: /Dropped.*channel was full/s,
    setting: 'channel brass of group horn, which holds 1 sound as it is not defined', heading: 'horn', key: 'channel', value: 'brass',
  },
  {
    what: 'a burst that a built-in class sets',
    definitions: `<group name="horn">${'<layer play="reed"/>'.repeat(4)}</group> <group name="reed" class="attack"><file>a.wav</file></group>`,
    why: /Dropped.*its burst allows/s,
    setting: 'burst 3 of class attack', heading: 'attack', key: 'burst', value: '3',
  },
  {
    what: 'the overlap of one layer',
    definitions: '<group name="horn"><layer when="never=yes"/><layer overlap="no"><file>a.wav</file></layer></group>',
    why: /Dropped.*overlap is off/s,
    setting: 'overlap no of group horn, layer 2', heading: 'horn', key: 'overlap', value: 'no',
  },
  {
    what: 'the budget, and the priority that lost',
    definitions: '<group name="horn" priority="7"><file>a.wav</file></group>',
    words: ['--voices', '2'],
    why: /Virtual.*budget of 2 voices/s,
    setting: 'priority 7 of group horn', heading: 'horn', key: 'priority', value: '7',
  },
])
  test(`the log names ${what}, and leads to its row`, async (context) => {
    const { page } = await start(context, definitions, ...words);
    await find(page, 'horn');
    await play(page, 3);
    await page.locator('#profile-tab').click();
    await shows(page.locator('#log'), why);
    await follow(page, setting, key, value);
    await shows(page.locator('#heading h1'), new RegExp(`^${heading}$`));
  });

test('for narration it leads to the built-in channel’s limit, and raising that lets two lines play', async (context) => {
  const { page, folder } = await start(context, '<group name="welcome" class="narration"><file>a.wav</file></group>');
  await play(page, 2);
  await follow(page, 'limit 1 of channel narration', 'limit', '1');
  await page.locator('#property-limit').fill('2');
  await save(page);
  assert.match(fs.readFileSync(path.join(folder, 'audio.xml'), 'utf8'), /<channel name="narration"[^>]* limit="2"/);
  await find(page, 'welcome');
  await play(page, 2);
  await follow(page, 'limit 2 of channel narration', 'limit', '2');
  await page.locator('#profile-tab').click();
  await eventually(async () => assert.equal(await page.locator('#voices tr', { hasText: 'welcome' }).count(), 2));
});

test('of 60 quick plays, the log says that the studio cut the oldest 28', async (context) => {
  const { page } = await start(context, '<group name="bell"><file>a.wav</file></group>');
  await page.locator('#list').focus();
  for (let plays = 0; plays < 60; plays++) await page.keyboard.press('Space');
  await page.locator('#profile-tab').click();
  await eventually(async () => {
    const lines = await page.locator('#log tr', { hasText: /Cut short.*bell.*plays 32 auditions at once/s }).allInnerTexts();
    assert.equal(lines.reduce((sum, line) => sum + Number(/×(\d+)/.exec(line)?.[1] ?? 1), 0), 28);
  });
});

test('with no device, the meters move', async (context) => {
  const folder = folderOf(context, { 'a.wav': wav(), 'audio.xml': '<audio><group name="hum" looping="yes"><file>a.wav</file></group></audio>' });
  const { address } = await serveWith({ SDL_AUDIODRIVER: 'dummy', SDL_AUDIO_DRIVER: 'dummy' }, context, folder);
  const page = await open(context, browser, address);
  await shows(page.locator('#banner'), /no sound device/);
  await play(page, 1);
  await page.locator('#profile-tab').click();
  const levels = () => Promise.all(['Output', 'effects meter', 'music meter'].map((name) => page.getByRole('meter', { name }).getAttribute('aria-valuenow')));
  await eventually(async () => assert.deepEqual(await levels(), ['-12', '-12', '-60']));
  await shows(page.locator('#load-note'), /nothing is rendering/);
  await page.keyboard.press('Escape');
  await eventually(async () => assert.deepEqual(await levels(), ['-60', '-60', '-60']));
});
