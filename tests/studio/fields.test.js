// The page's fields, sliders and buttons: what is typed is kept or refused aloud, and what is shown is what is saved.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { eventually, folderOf, launch, open, serve, tocsin, wav } from './rig.js';
import { drag, find, holds, save, shows } from './user.js';

/** @import { TestContext } from 'node:test' */
/** @import { Locator, Page } from 'playwright-core' */

const browser = await launch();
after(() => browser.close());

const RATE = 22050;
const LONG_NAME = 'celtic_infantry_spearman_attack_order_acknowledged';
const XML = `<audio version="1">
  <bus name="music" parent="master" gain="0.6"/>
  <group name="bell" pitch="0.92..1.08"> <file>moo.wav</file> </group>
  <group name="moo" gain="0.6" pitch="-1.25st..1.75st" gain_by="distance 0:1 40:0.5 90:0"> <file pitch="-1.25st..1.75st">moo.wav</file> </group>
  <group name="theme" looping="yes"> <file>theme.wav</file> </group>
  <group name="written"> <file>moo.wav <cue id="1" at="0.1" length="0.2"/></file> </group>
  <group name="${LONG_NAME}_01" class="${LONG_NAME}_a"> <file>${LONG_NAME}_*.wav</file> </group>
  <group name="${LONG_NAME}_02" class="${LONG_NAME}_b"> <file>moo.wav</file> </group>
  <class name="${LONG_NAME}_a"/> <class name="${LONG_NAME}_b"/>
</audio>
`;

/** Opens a group. The theme has three cues, of which the second is a region. @param {TestContext} context @param {string} group */
async function start(context, group) {
  const folder = folderOf(context, {
    'audio.xml': XML,
    'theme.wav': wav({ seconds: 12, rate: RATE }),
    ...Object.fromEntries(['moo', `${LONG_NAME}_1`, `${LONG_NAME}_2`].map((name) => [`${name}.wav`, wav()])),
  });
  const theme = path.join(folder, 'theme.wav');
  for (const [at, label, ...more] of [['0', 'intro'], ['4', 'verse', '--length', '2'], ['8', 'bridge']])
    tocsin('cue', 'add', theme, '--at', at, '--label', label, ...more);
  const { address } = await serve(context, folder);
  const page = await open(context, browser, address);
  await find(page, group);
  await page.keyboard.press('Escape');
  await shows(page.locator('#take'), /peak/);
  if (group === 'theme') await shows(page.locator('#flags'), /intro\s+verse\s+bridge/);
  /** @returns {{id: number, frame: number, length: number, label: string}[]} */
  const savedCues = () => JSON.parse(tocsin('info', theme, '--json')).cues;
  return { page, savedCues, savedXml: () => fs.readFileSync(path.join(folder, 'audio.xml'), 'utf8') };
}

/** @param {Locator} field @param {string} text */
async function enter(field, text) {
  await field.fill(text);
  await field.press('Enter');
}

/** Holds back a request's answers until the function that it gives is called. @param {Page} page @param {string} name */
async function holdBack(page, name) {
  let letGo = () => {};
  const gate = new Promise((resolve) => (letGo = () => resolve(null)));
  await page.route(`**/api/${name}`, (route) => gate.then(() => route.continue()).catch(() => null));
  return letGo;
}

/** @param {Locator} locator */
async function boxOf(locator) {
  const box = await locator.boundingBox();
  assert.ok(box);
  return box;
}

/** Whether it can be read whole, with no scrolling but up and down a list. @param {Locator} locator */
const isWhole = (locator) =>
  locator.evaluate((element) => {
    const box = element.getBoundingClientRect();
    for (let outer = element.parentElement; outer && getComputedStyle(outer).overflowY !== 'auto'; outer = outer.parentElement) {
      const { right, bottom } = outer.getBoundingClientRect();
      if (getComputedStyle(outer).overflow === 'hidden' && (box.right > right + 1 || box.bottom > bottom + 1)) return false;
    }
    return box.width > 0 && box.left >= 0 && box.right <= innerWidth && element.scrollWidth <= element.clientWidth;
  });

// ---- Cues ----

test('a double click on a remove button removes one cue, and presses nothing that comes under it', async (context) => {
  const { page, savedCues } = await start(context, 'theme');
  // The list stands on the window's foot, so the row above comes down into the place of the last.
  for (const [id, left] of /** @type {const} */ ([[3, 2], [2, 1], [1, 0]])) {
    await page.getByLabel(`Remove cue ${id}`).hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await page.getByLabel(`Remove cue ${id}`).waitFor({ state: 'detached' });
    }
    await save(page);
    assert.equal(savedCues().length, left);
  }
});

test('a quick double click removes one cue with no complaint, and on "Add cue" adds one', async (context) => {
  const { page, savedCues } = await start(context, 'theme');
  const letGo = await holdBack(page, 'edit_cue');
  await page.getByLabel('Remove cue 1').dblclick();
  await page.locator('#timeline').click({ position: { x: 100, y: 80 } });
  await page.locator('#add-cue').dblclick();
  await page.keyboard.type('new');
  letGo();
  await save(page);
  assert.deepEqual(savedCues().map((cue) => cue.label).sort(), ['bridge', 'new', 'verse']);
});

test('a region keeps its length at the end of the file, and its length can be typed', async (context) => {
  const { page, savedCues, savedXml } = await start(context, 'theme');
  const flag = page.locator('.flag', { hasText: 'verse' }).locator('span');
  await drag(page, flag, 600);
  await shows(page.locator('#unsaved'), /unsaved/);
  await save(page);
  await drag(page, flag, -300);
  await save(page);
  const region = () => savedCues().find((cue) => cue.id === 2);
  assert.equal(region()?.length, 2 * RATE);
  await enter(page.getByLabel('Frame of cue 2'), '11s');
  await shows(page.locator('#toast.error'), /Not saved.*region would end after the file: the most is 220500 frames, or 0:10.000/);
  await enter(page.getByLabel('Frame of cue 2'), '1s');
  await enter(page.getByLabel('Length of cue 2'), '0.5s');
  await save(page);
  assert.deepEqual(region(), { id: 2, frame: RATE, length: RATE / 2, label: 'verse' });

  await find(page, 'written');
  await holds(page.getByLabel('Length of cue 1'), '9600');
  await enter(page.getByLabel('Label of cue 1'), 'low');
  await save(page);
  assert.match(savedXml(), /at="0.1" length="0.2" label="low"/);
  await enter(page.getByLabel('Length of cue 1'), '250ms');
  await save(page);
  assert.match(savedXml(), /at="0.1" length="12000f"/);
});

test('what is typed at once after a double click on the waveform names one cue', async (context) => {
  const { page, savedCues } = await start(context, 'theme');
  const letGo = await holdBack(page, 'edit_cue');
  await page.locator('#timeline').dblclick({ position: { x: 100, y: 80 } });
  await page.keyboard.type('cho');
  letGo();
  await shows(page.locator('#unsaved'), /unsaved/);
  await page.keyboard.type('rus\n');
  await save(page);
  assert.deepEqual(savedCues().map((cue) => cue.label).sort(), ['bridge', 'chorus', 'intro', 'verse']);
});

test("a cue's place may be a time, and nonsense is refused", async (context) => {
  const { page, savedCues } = await start(context, 'theme');
  const place = page.getByLabel('Frame of cue 3');
  for (const [text, frame] of Object.entries({ '4.5s': 99225, '70f': 70, '0:04.5': 99225, '500 ms': 11025, '0:00:02': 44100 })) {
    await place.selectText();
    await page.keyboard.type(`${text}\n`);
    await holds(place, String(frame));
  }
  for (const [text, cause] of Object.entries({ soon: /not "soon"/, '4.5': /did you mean "4.5s"/, '4,5s': /did you mean "4.5s"/, '-1': /not "-1"/, '0:75': /not "0:75"/, '13s': /past the end/, '': /not ""/ })) {
    await enter(place, text);
    await shows(page.locator('#toast.error'), cause);
    assert.equal(await place.getAttribute('aria-invalid'), 'true');
  }
  await page.keyboard.press('Escape');
  await save(page);
  assert.equal(savedCues().find((cue) => cue.id === 3)?.frame, 44100);
});

// ---- Properties and faders ----

test('a field follows its slider after typing that came to nothing', async (context) => {
  const { page, savedXml } = await start(context, 'moo');
  const gain = page.locator('#property-gain');
  await gain.press('End');
  await gain.press('5');
  await gain.press('Backspace');
  await drag(page, page.getByLabel('gain slider', { exact: true }), -20);
  await save(page);
  const [, saved] = /name="moo" gain="(.*?)"/.exec(savedXml()) ?? [];
  assert.notEqual(saved, '0.6');
  await holds(gain, saved);
  await gain.focus();
  await page.keyboard.press('Control+z');
  await holds(gain, '0.6');
});

test('text that is refused is said not to be saved, however its field is left', async (context) => {
  const { page, savedXml } = await start(context, 'moo');
  const toast = page.locator('#toast');
  const ways = [
    () => page.keyboard.press('Control+s'),
    () => page.locator('#save').click(),
    () => page.getByRole('option', { name: 'bell' }).click(),
    async () => {
      await page.keyboard.press('Enter');
      await page.locator('[data-name="gain"] .error').waitFor();
      await page.getByRole('option', { name: 'bell' }).click();
    },
  ];
  for (const [index, leave] of ways.entries()) {
    await find(page, 'moo');
    await page.locator('#search').clear();
    await page.locator('#property-gain').fill(`0,${index + 1}`);
    await leave();
    await shows(toast, new RegExp(`^Not saved: the gain of moo.*not a comma; did you mean "0.${index + 1}"`));
  }
  await page.keyboard.press('2');
  await page.getByLabel('music in decibels').fill('loud');
  await page.keyboard.press('Control+s');
  await shows(toast, /^Not saved: the level of music.*"loud"/);
  assert.equal(savedXml(), XML);
});

test('a list of words shows its value, and follows an undo', async (context) => {
  const { page } = await start(context, 'theme');
  const looping = page.locator('#property-looping');
  await holds(looping, 'yes');
  await looping.selectOption('no');
  await page.locator('#undo').click();
  await holds(looping, 'yes');
});

test('a refusal speaks to a designer', async (context) => {
  const { page, savedXml } = await start(context, 'moo');
  for (const [key, text, cause] of /** @type {const} */ ([
    ['limit', '0', /limit="0" is read as "none": write that, or else 1 or more/],
    ['near', '-6', /^Near must be 0 or more, not -6\.$/],
    ['gain', '-6', /did you mean "-6dB"/],
    ['pitch', '-6', /did you mean "-6st"/],
  ])) {
    await enter(page.locator(`#property-${key}`), text);
    await shows(page.locator(`[data-name="${key}"] .error`), cause);
    await page.keyboard.press('Escape');
  }
  await enter(page.locator('#property-limit'), '1');
  await save(page);
  assert.equal(savedXml(), XML.replace('90:0"', '90:0" limit="1"'));
});

test('arrow keys there and back leave a value as it was', async (context) => {
  const { page, savedXml } = await start(context, 'bell');
  /** @param {Locator} slider @param {string} key @param {number} count */
  const press = async (slider, key, count) => {
    for (let presses = 0; presses < count; presses++) await slider.press(key);
  };
  const [slider, field] = [page.getByLabel('pitch slider'), page.locator('#property-pitch')];
  for (const value of ['0.936..1.1', '0.95..1.12', '0.964..1.13']) {
    await slider.press('ArrowRight');
    await holds(field, value);
  }
  await find(page, 'moo');
  await find(page, 'bell');
  await holds(field, '0.964..1.13');
  await press(slider, 'ArrowLeft', 10);
  await press(slider, 'ArrowRight', 7);
  await holds(field, '0.92..1.08');
  const inherited = page.getByLabel('gain slider', { exact: true });
  await press(inherited, 'ArrowLeft', 2);
  await press(inherited, 'ArrowRight', 2);
  await page.keyboard.press('2');
  await holds(page.getByLabel('music in decibels'), '−4.4 dB');
  await press(page.getByLabel('music level'), 'ArrowLeft', 3);
  await holds(page.getByLabel('music in decibels'), '−6.0 dB');
  await press(page.getByLabel('music level'), 'ArrowRight', 3);
  await save(page);
  assert.equal(savedXml(), XML);
});

test('a fader can be typed in and reset', async (context) => {
  const { page, savedXml } = await start(context, 'moo');
  await page.keyboard.press('2');
  const [fader, field] = [page.getByLabel('music level'), page.getByLabel('music in decibels')];
  for (const [text, shown, place] of [['-inf', '−∞ dB', '-60'], ['−12 dB', '−12.0 dB', '-12'], ['-3.2', '−3.2 dB', '-3']]) {
    await enter(field, text);
    await holds(field, shown);
    await holds(fader, place);
  }
  await save(page);
  assert.equal(savedXml(), XML.replace('gain="0.6"/>', 'gain="-3.2dB"/>'));
  await page.getByLabel('Reset music').click();
  await holds(field, '0.0 dB');
  await drag(page, fader, -30);
  await eventually(async () => assert.match(await field.inputValue(), /^−[23]\d/));
  await fader.dblclick();
  await holds(field, '0.0 dB');
  await holds(fader, '0');
  await save(page);
  assert.equal(savedXml(), XML.replace(' gain="0.6"/>', '/>'));
});

test('Space plays after a click on a button, and presses one that Tab led to', async (context) => {
  const { page } = await start(context, 'moo');
  const gain = page.locator('#property-gain');
  for (const value of ['0.1', '0.2', '0.3']) await enter(gain, value);
  const spacePlays = () => Promise.all([page.waitForResponse(/api\/play$/), page.keyboard.press('Space')]);
  await page.locator('#undo').click();
  await holds(gain, '0.2');
  await spacePlays();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await holds(gain, '0.3');
  await page.locator('#unsaved').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await holds(gain, '0.2');
  // A checkbox by its label, a button that is made anew, one that is disabled by its press, and one that is hidden by it.
  for (const control of [page.locator('#inspector').getByText('All', { exact: true }), page.getByRole('button', { name: 'Groups' }), page.locator('#redo'), page.getByLabel('Remove pitch here')]) {
    await control.click();
    await spacePlays();
  }
  assert.ok(await page.locator('#all-properties').isChecked());
  await holds(gain, '0.3');
});

// ---- Small windows and long names ----

for (const [width, height] of [[720, 625], [900, 625], [1100, 625], [1360, 850]])
  test(`at ${width} by ${height}, Save, the values and the figures are whole, and sliders are long`, async (context) => {
    const { page } = await start(context, 'moo');
    await page.setViewportSize({ width, height });
    await enter(page.locator('#property-gain'), '-12.25dB..-10.75dB');
    await shows(page.locator('[data-name="gain"].edited'), /gain/);
    /** @param {string} selector */
    const allAreWhole = async (selector) => {
      const all = await page.locator(selector).filter({ visible: true }).all();
      assert.ok(all.length > 1, selector);
      for (const [index, each] of all.entries()) assert.ok(await isWhole(each), `${selector}: number ${index}`);
    };
    await allAreWhole('#top button');
    await allAreWhole('#properties :is(input, select)');
    await allAreWhole('#parts :is(.settings, .settings b, .figures)');
    assert.ok((await boxOf(page.getByLabel('pitch slider'))).width >= 220);
    await find(page, 'theme');
    await shows(page.locator('#flags'), /intro/);
    await allAreWhole('#centre, #centre :is(button, input)');
    await page.keyboard.press('2');
    await shows(page.locator('#voices-figure'), /of/);
    await allAreWhole('.chart :is(p, b, canvas)');
    await allAreWhole('.strip input');
    assert.ok((await boxOf(page.getByLabel('music level'))).width >= 220);
  });

test('long names that differ at their ends look different', async (context) => {
  const { page } = await start(context, 'moo');
  await page.setViewportSize({ width: 720, height: 700 });
  await page.locator('#search').clear();
  /** @param {Locator} locator */
  const look = (locator) => eventually(async () => (await locator.screenshot()).toString('base64'));
  const [first, second] = ['01', '02'].map((end) => page.getByRole('option', { name: `${LONG_NAME}_${end}`, exact: true }));
  assert.notEqual(await look(first.locator('.name')), await look(second.locator('.name')));
  await second.click();
  await shows(page.locator('#heading'), /_b/);
  const otherClass = await look(page.locator('#heading .link'));
  await first.click();
  await shows(page.locator('#heading h1'), /_01/);
  assert.notEqual(await look(page.locator('#heading .link')), otherClass);
  await shows(page.locator('#take'), /_1.wav/);
  assert.match(String(await page.locator('.file .name').last().getAttribute('data-tail')), /_2\.wav$/);
});
