// The page in Chromium, used as a designer would use it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { eventually, folderOf, launch, open, serve, tocsin, wav } from './rig.js';
import { drag, find, holds, save, shows } from './user.js';

/** @import { TestContext } from 'node:test' */

const browser = await launch();
after(() => browser.close());

const village = {
  'audio_class.xml': `<audio>
  <class name="footstep" parent="human" gain="0.6..0.75"/>
</audio>
`,
  'audio_group.xml': `<audio version="1">
  <group name="bell" near="16"> <file>moo.wav</file> </group>
  <group name="moo" class="fauna" gain="0.6"> <file>moo.wav</file> </group>
  <group name="footstep" class="footstep"> <file>step_*.wav</file> </group>
  <!-- The same files, an octave down. -->
  <group name="cow_footstep" class="footstep" pitch="0.4..0.6"> <file>step_*.wav</file> </group>
  <group name="lumbering">
    <layer gain="0.7..0.9" pitch="0.9..1.1"> <file>step_1.wav</file> </layer>
  </group>
  <group name="theme" class="music" looping="yes"> <file>theme.wav</file> </group>
  <group name="band"> <file cue="verse">tune_a.wav</file> <file cue="bridge">tune_b.wav</file> </group>
  <actor name="walker"> <on action="walk" play="footstep"/> </actor>
  <actor name="villager" parent="walker"> <on action="work" play="lumbering"/> </actor>
</audio>
`,
  ...Object.fromEntries(['moo', 'step_1', 'step_2'].map((name) => [`${name}.wav`, wav()])),
  ...Object.fromEntries(['theme', 'tune_a', 'tune_b'].map((name) => [`${name}.wav`, wav({ seconds: 12, rate: 22050 })])),
};

/** @param {TestContext} context @param {Record<string, string | Buffer>} [files] */
async function start(context, files = village) {
  const folder = folderOf(context, files);
  for (const [index, label] of files === village ? ['verse', 'bridge', 'chorus'].entries() : [])
    tocsin('cue', 'add', path.join(folder, 'theme.wav'), '--at', String(4 * index), '--label', label);
  const studio = await serve(context, folder);
  const read = (/** @type {string} */ name) => fs.readFileSync(path.join(folder, name), 'utf8');
  return { ...studio, folder, read, page: await open(context, browser, studio.address) };
}

test('a group shows its files, and where each property comes from', async (context) => {
  const { page } = await start(context);
  await find(page, 'cow_foot');
  await shows(page.locator('[data-file="step_1.wav"]'), /step_1.wav\s+0\.\d\d s\s+−\d+\.\d LUFS/);
  const inked = await page.locator('[data-file="step_1.wav"] canvas').evaluate((/** @type {HTMLCanvasElement} */ canvas) =>
    canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height / 2 - 2).data.some(Boolean),
  );
  assert.ok(inked);
  await holds(page.locator('#property-pitch'), '0.4..0.6');
  await shows(page.locator('[data-name="pitch"]'), /audio_group.xml:6/);
  await shows(page.locator('[data-name="gain"]'), /class footstep/);
  await shows(page.locator('[data-name="far"]'), /default/);
  await page.locator('[data-name="priority"]').getByRole('button', { name: 'class human' }).click();
  await shows(page.locator('#parts'), /Groups of this class\s+footstep\s+cow_footstep/);
  await page.goBack();
  await shows(page.locator('#heading h1'), /cow_footstep/);
  await find(page, 'villager');
  await shows(page.locator('#parts'), /Actions\s+work\s+lumbering\s+walk\s+footstep/);
});

test('with the keyboard alone: find, edit, undo, redo and save', async (context) => {
  const { page, read } = await start(context);
  const before = read('audio_group.xml');
  await find(page, 'moo');
  const gain = page.locator('#property-gain');
  for (let tabs = 0; !(await gain.evaluate((field) => field === document.activeElement)); tabs++) {
    assert.ok(tabs < 40, 'Tab does not reach the gain');
    await page.keyboard.press('Tab');
  }
  await page.keyboard.type('loud\n');
  await shows(page.locator('[data-name="gain"] .error'), /loud/);
  await page.keyboard.press('Escape');
  await holds(gain, '0.6');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('-9dB\n');
  await shows(page.locator('#unsaved'), /1 unsaved edit/);
  await page.keyboard.press('Control+z');
  await holds(gain, '0.6');
  await page.keyboard.press('Control+Shift+z');
  await holds(gain, '-9dB');
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('ArrowRight');
  await holds(gain, '-8.5dB');
  assert.equal(read('audio_group.xml'), before);
  await page.locator('#property-priority').fill('5');
  await save(page);
  assert.equal(read('audio_group.xml'), before.replace('"fauna" gain="0.6"', '"fauna" gain="-8.5dB" priority="5"'));
});

test('the arrows work after another view, and Esc takes back what was typed in a cue', async (context) => {
  const { page } = await start(context);
  await shows(page.locator('#heading h1'), /band/);
  await page.keyboard.press('2');
  await shows(page.locator('#buses'), /master/);
  await page.keyboard.press('1');
  await page.keyboard.press('ArrowDown');
  await shows(page.locator('#heading h1'), /bell/);
  await find(page, 'theme');
  for (const [field, value] of [['Label of cue 2', 'bridge'], ['Frame of cue 2', '88200']]) {
    await page.getByLabel(field).press('7');
    await page.keyboard.press('Escape');
    await holds(page.getByLabel(field), value);
  }
});

test('a group whose loop is in a layer does not pile up', async (context) => {
  const { page } = await start(context, {
    'a.wav': wav(),
    'audio.xml': '<audio><group name="wind"><layer looping="yes"><file>a.wav</file></layer></group></audio>',
  });
  for (let plays = 0; plays < 3; plays++) await Promise.all([page.waitForResponse(/api\/play$/), page.keyboard.press('Space')]);
  await page.waitForResponse(/api\/pulse$/);
  await page.keyboard.press('2');
  await shows(page.locator('#voices-figure'), /^1 of/);
});

test('in half a screen, the fields can be typed in and nothing is cut off', async (context) => {
  const { page } = await start(context);
  await page.setViewportSize({ width: 900, height: 700 });
  await find(page, 'theme');
  for (const field of [page.locator('#conditions'), page.getByLabel('Label of cue 1')]) assert.ok(Number((await field.boundingBox())?.width) > 80);
  assert.equal(await page.locator('#centre').evaluate((centre) => centre.scrollWidth - centre.clientWidth), 0);
  await page.keyboard.press('2');
  assert.ok(Number((await page.locator('#voice-card th').first().boundingBox())?.width) > 80);
});

test('a drag of a slider is one step, a layer is edited in place, and a fader writes its bus', async (context) => {
  const { page, read } = await start(context);
  const before = read('audio_group.xml');
  await find(page, 'lumbering');
  await page.getByRole('button', { name: /^layer 1/ }).click();
  const pitch = page.locator('#property-pitch');
  await holds(pitch, '0.9..1.1');
  await drag(page, page.getByLabel('pitch slider'), 200);
  await holds(pitch, '3.62..4.42');
  await page.locator('#undo').click();
  await holds(pitch, '0.9..1.1');
  await page.getByLabel('Remove gain here').click();
  await page.locator('#profile-tab').click();
  await page.getByLabel('music level').fill('-6');
  await holds(page.getByLabel('music in decibels'), '−6.0 dB');
  await save(page);
  assert.equal(read('audio_group.xml'), before.replace(' gain="0.7..0.9"', ''));
  assert.match(read('audio_class.xml'), /\n {2}<bus name="music" parent="master" gain="-6dB"\/>\n<\/audio>/);
});

test('a save over a file that has changed loses nothing', async (context) => {
  const { page, read, folder } = await start(context);
  await find(page, 'bell');
  await page.locator('#property-near').fill('8');
  await page.keyboard.press('Enter');
  await shows(page.locator('#unsaved'), /1 unsaved/);
  const theirs = `<!-- theirs -->\n${read('audio_group.xml')}`;
  fs.writeFileSync(path.join(folder, 'audio_group.xml'), theirs);
  await save(page);
  assert.equal(read('audio_group.xml'), theirs.replace('near="16"', 'near="8"'));
});

test('cues are added, named, dragged, nudged by a frame and removed', async (context) => {
  const { page, folder } = await start(context);
  const file = path.join(folder, 'theme.wav');
  const before = fs.readFileSync(file);
  await find(page, 'theme');
  await shows(page.locator('#take'), /peak/);
  await shows(page.locator('#flags'), /verse\s+bridge\s+chorus/);
  const width = (await page.locator('#timeline').boundingBox())?.width ?? 0;
  const framesAPixel = (12 * 22050) / width;

  await page.locator('#timeline').click({ position: { x: width / 2, y: 80 } });
  await page.keyboard.press('c');
  await eventually(async () => assert.ok(await page.getByLabel('Label of cue 4').evaluate((field) => field === document.activeElement)));
  await page.keyboard.type('the drop\n');
  const added = Number(await page.getByLabel('Frame of cue 4').inputValue());
  assert.ok(Math.abs(added - 6 * 22050) < framesAPixel);

  await drag(page, page.locator('.flag', { hasText: 'bridge' }).locator('span'), -40);
  const dragged = Number(await page.getByLabel('Frame of cue 2').inputValue());
  assert.ok(Math.abs(dragged - (4 * 22050 - 40 * framesAPixel)) < framesAPixel);
  for (let zooms = 0; zooms < 14; zooms++) await page.keyboard.press('+');
  for (let nudges = 0; nudges < 3; nudges++) await page.keyboard.press('ArrowRight');
  await holds(page.getByLabel('Frame of cue 2'), String(dragged + 3));

  await page.getByLabel('Frame of cue 1').fill('7');
  await page.getByLabel('Remove cue 3').click();
  assert.deepEqual(fs.readFileSync(file), before);
  await save(page);
  /** @type {{id: number, frame: number, label: string}[]} */
  const cues = JSON.parse(tocsin('info', file, '--json')).cues;
  assert.deepEqual(cues.map(({ id, frame, label }) => [id, frame, label]).sort(), [[1, 7, 'verse'], [2, dragged + 3, 'bridge'], [4, added, 'the drop']]);
  const samples = before.indexOf('data') + 8;
  assert.ok(fs.readFileSync(file).includes(before.subarray(samples, samples + 2 * 12 * 22050)));

  await page.locator('#guest').fill('band');
  await page.getByLabel('Mix in at cue 2').click();
  await page.locator('#profile-tab').click();
  await page.locator('#voices td[title="tune_b.wav"]').waitFor();
});

test('an audition obeys the conditions and the pad, and the profile says why a play was not heard', async (context) => {
  const { page } = await start(context, {
    'a.wav': wav(),
    'b.wav': wav(),
    'audio.xml': `<audio>
      <group name="call" looping="yes"><file>a.wav</file><file when="civ=gauls">b.wav</file></group>
      <group name="horn" cooldown="100"><file>a.wav</file></group></audio>`,
  });
  await page.getByRole('button', { name: 'civ=gauls', exact: true }).click();
  await drag(page, page.locator('#pad'), 37.5);
  await shows(page.locator('#bearing'), /10\.\d away, (89|90|91)° right/);
  await page.keyboard.press('Space');
  await page.keyboard.press('2');
  await page.locator('#voices td[title="b.wav"]').waitFor();
  await shows(page.locator('#voices'), /call\s+effects\s+−(19|20)\.\d dB\s+60\s+real/);
  /** @param {string} bus */
  const level = async (bus) => Number(await page.getByLabel(`${bus} meter`).getAttribute('aria-valuenow'));
  await eventually(async () => assert.deepEqual([await level('effects'), await level('music')], [-32, -60]));
  await shows(page.locator('#load-note'), /of one core/);
  await page.keyboard.press('Escape');
  await shows(page.locator('#voices'), /Nothing is playing/);

  await page.keyboard.press('1');
  await find(page, 'horn');
  await page.keyboard.press('Space');
  await shows(page.locator('#toast'), /Dropped: it last played less than its cooldown ago/);
  await page.keyboard.press('2');
  await shows(page.locator('#log'), /Dropped\s+horn\s+It last played less than its cooldown ago/);
});

test('problems appear in place, and go when they are mended', async (context) => {
  const { page } = await start(context, {
    'soft.wav': wav({ level: 0.05 }),
    'clipped.wav': wav({ level: 2 }),
    'spare.wav': wav(),
    'audio.xml': `<audio>
      <group name="axe" gain="2"><file>soft.wav</file><file>lost.wav</file></group>
      <group name="saw"><file>clipped.wav</file></group></audio>`,
  });
  await shows(page.locator('#parts'), /There is no file "lost.wav"/);
  await shows(page.locator('[data-name="gain"]'), /always capped by max_gain/);
  await page.locator('#property-gain').fill('1');
  await page.keyboard.press('Enter');
  await page.locator('[data-name="gain"] .notes span').waitFor({ state: 'detached' });
  await page.locator('#problems-tab').click();
  await shows(page.locator('#problem-summary'), /1 error, 1 warning/);
  await page.locator('#listen').click();
  await shows(page.locator('#problem-list'), /"spare.wav" is unused[^]*"clipped.wav" is clipped/);
  await page.locator('#problem-list').getByRole('button', { name: 'saw' }).click();
  await shows(page.locator('[data-file="clipped.wav"]'), /is clipped/);
  await page.locator('#problems-tab').click();
  await page.locator('#problem-list').getByRole('button', { name: 'spare.wav' }).click();
  await shows(page.locator('#parts'), /"spare.wav" is unused/);
  await shows(page.getByRole('option', { name: 'spare.wav' }).locator('.badge'), /1/);
});

test('an archive is read-only until it is converted', async (context) => {
  const folder = folderOf(context, { 'a.wav': wav(), 'audio.xml': '<audio><group name="cow"><file>a.wav</file></group></audio>' });
  execFileSync('zip', ['-qm', 'mod.zip', 'a.wav', 'audio.xml'], { cwd: folder });
  const archive = fs.readFileSync(path.join(folder, 'mod.zip'));
  const { address, ask } = await serve(context, path.join(folder, 'mod.zip'), '--convert-to', path.join(folder, 'out'));
  const page = await open(context, browser, address);
  await shows(page.locator('#read-only'), /Read-only: it is in an archive/);
  assert.equal(await page.locator('#property-gain').isEditable(), false);
  await assert.rejects(ask('edit', { kind: 'group', name: 'cow', key: 'gain', value: '0.5' }), /archive/);
  await assert.rejects(ask('edit_cue', { file: 'a.wav', id: 1 }), /read-only/);
  await page.getByRole('button', { name: 'Convert into' }).click();
  await page.locator('#property-gain').fill('0.5');
  await save(page);
  assert.match(tocsin('explain', path.join(folder, 'out'), 'cow'), /gain +0.5 /);
  assert.deepEqual(fs.readFileSync(path.join(folder, 'mod.zip')), archive);
});

test('names, labels and captions stay text', async (context) => {
  const text = '<b id="made">"a" & b';
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
  const { page } = await start(context, {
    [`${text}.wav`]: wav(),
    'audio.xml': `<audio><group name="${escaped}" class="${escaped}" looping="yes"><cue at="0" label="${escaped}"/>
      <file>${escaped}.wav</file><caption>${escaped}</caption></group></audio>`,
  });
  const literal = new RegExp(text);
  for (const place of ['#rows', '#heading h1', '#parts .file', '#parts .part:last-child', '#parts .problem', '#flags'])
    await shows(page.locator(place), literal);
  await page.keyboard.press('Space');
  await page.keyboard.press('2');
  await shows(page.locator('#voices'), literal);
  assert.equal(await page.locator('#made').count(), 0);
});

test('the page follows a file that is saved elsewhere, and says when the studio has gone', async (context) => {
  const { page, folder, stop } = await start(context, { 'a.wav': wav() });
  await shows(page.locator('#take'), /a.wav/);
  fs.writeFileSync(path.join(folder, 'audio.xml'), '<audio><group name="newcomer"><file>a.wav</file></group></audio>');
  await shows(page.locator('#rows'), /newcomer/);
  await stop();
  await shows(page.locator('#banner'), /The studio has closed/);
});

test('with 10,000 groups, search keeps up with typing', async (context) => {
  const groups = Array.from({ length: 10000 }, (_, index) => `<group name="unit/${index % 97}/sound_${index}"><file>a.wav</file></group>`);
  const xml = `<audio>\n${groups.join('\n')}\n</audio>`;
  const { page, read } = await start(context, { 'a.wav': wav(), 'audio.xml': xml });
  const times = await page.locator('#search').evaluate((/** @type {HTMLInputElement} */ field) =>
    [...'unit sound_9876'].map((letter) => {
      const began = performance.now();
      field.value += letter;
      field.dispatchEvent(new Event('input'));
      document.body.getBoundingClientRect();
      return performance.now() - began;
    }),
  );
  const median = times.sort((a, b) => a - b)[times.length >> 1];
  context.diagnostic(`a key takes ${median.toFixed(1)} ms, and the slowest took ${times.at(-1)?.toFixed(1)} ms`);
  assert.ok(median < 80, 'a fast typist strikes a key every 80 ms');
  await shows(page.locator('#found'), /^1 found/);
  await find(page, 'sound_9876');
  await page.locator('#property-gain').fill('0.5');
  await save(page);
  assert.equal(read('audio.xml'), xml.replace('sound_9876"', '$& gain="0.5"'));
});
