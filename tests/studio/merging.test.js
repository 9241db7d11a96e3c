// Unsaved edits while the files change under them, and after the studio has gone: the page in Chromium.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { eventually, folderOf, launch, open, serve, stateFolder, tocsin, wav } from './rig.js';

/** @import { TestContext } from 'node:test' */
/** @import { Locator, Page } from 'playwright-core' */

const browser = await launch();
after(() => browser.close());

const village = `<audio>
  <group name="moo" class="fauna" gain="0.6"> <file>moo.wav</file> </group>
  <group name="lumbering">
    <layer gain="0.7"> <file>chop.wav</file> </layer>
  </group>
  <group name="narration" gain="0.6"> <file>welcome.wav</file> </group>
  <group name="theme" class="music"> <file>theme.wav</file> </group>
</audio>
`;
const actors = '<audio><actor name="cow"><on action="call" play="moo"/><on action="sing" play="theme"/></actor></audio>';

/** @param {Locator} locator @param {RegExp} pattern */
const shows = (locator, pattern) => eventually(async () => assert.match((await locator.allInnerTexts()).join('\n'), pattern));

/** @param {Locator} locator @param {string} value */
const holds = (locator, value) => eventually(async () => assert.equal(await locator.inputValue(), value));

/** @param {TestContext} context @param {string} folder */
async function openOn(context, folder) {
  const studio = await serve(context, folder);
  const page = await open(context, browser, studio.address);
  return { ...studio, page, banner: page.locator('#banner'), unsaved: page.locator('#unsaved'), gain: page.locator('#property-gain') };
}

/** @param {TestContext} context */
async function start(context, xml = village) {
  const sounds = Object.fromEntries(['moo', 'chop', 'welcome', 'theme'].map((name) => [`${name}.wav`, wav()]));
  const folder = folderOf(context, { 'audio.xml': xml, 'cow.xml': actors, ...sounds });
  const file = path.join(folder, 'audio.xml');
  const write = (/** @type {string} */ text) => fs.writeFileSync(file, text);
  return { ...(await openOn(context, folder)), folder, write, read: () => fs.readFileSync(file, 'utf8') };
}

/** @param {Page} page @param {string} name */
async function find(page, name) {
  await page.locator('#search').fill(name);
  await page.getByRole('option', { name, exact: true }).click();
  await shows(page.locator('#heading h1'), new RegExp(name));
}

/** @param {Page} page @param {string} key @param {string} value */
async function type(page, key, value) {
  await page.locator(`#property-${key}`).fill(value);
  await Promise.all([page.waitForResponse(/api\/edit$/), page.keyboard.press('Enter')]);
  await page.locator(`[data-name="${key}"].edited`).waitFor();
}

/** One press, and no dialog. @param {Page} page */
async function save(page) {
  await Promise.all([page.waitForResponse(/api\/save$/), page.locator('#save').click()]);
  await page.locator('#unsaved').waitFor({ state: 'hidden' });
  assert.equal(await page.getByRole('dialog').count(), 0);
}

test('what a text editor changes under unsaved edits is shown, and saved with them', async (context) => {
  const { page, gain, write, read } = await start(context);
  await find(page, 'moo');
  await type(page, 'gain', '0.3');
  const theirs = village
    .replace('"narration" gain="0.6"', '"narration" gain="0.1"')
    .replace('</audio>', '  <group name="newcomer"> <file>moo.wav</file> </group>\n$&')
    .replace('chop.wav', 'chpo.wav');
  write(theirs);
  await find(page, 'newcomer');
  await type(page, 'near', '2');
  await page.locator('#problems-tab').click();
  await shows(page.locator('#problem-list'), /There is no file "chpo.wav"/);
  await page.locator('#sounds-tab').click();
  await find(page, 'narration');
  await holds(gain, '0.1');
  await page.getByLabel('gain slider').first().press('ArrowLeft');
  await holds(gain, '0.0944');
  await save(page);
  assert.equal(read(), theirs.replace('"0.6"', '"0.3"').replace('"0.1"', '"0.0944"').replace('"newcomer"', '$& near="2"'));
});

for (const [choice, kept] of [['Keep mine', '0.3'], ['Use the disk’s', '0.1']]) {
  test(`a value that changed on both sides is shown twice, and "${choice}" finishes the save`, async (context) => {
    const { page, banner, unsaved, gain, write, read } = await start(context);
    await find(page, 'moo');
    await type(page, 'gain', '0.3');
    await type(page, 'near', '2');
    write(village.replace('0.6', '0.1'));
    await shows(banner, /1 value changed both here and on disk/);
    await page.keyboard.press('Control+s');
    await shows(page.getByRole('dialog'), /moo\s+gain\s+On disk 0.1\s+Mine 0.3/);
    assert.equal(read(), village.replace('"0.6"', '"0.1" near="2"'));
    await page.getByRole('button', { name: choice }).click();
    await unsaved.waitFor({ state: 'hidden' });
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await holds(gain, kept);
    assert.equal(read(), village.replace('"0.6"', `"${kept}" near="2"`));
  });
}

test('a value that changes on disk while another is being typed is not written over', async (context) => {
  const { page, gain, write, read } = await start(context);
  await find(page, 'moo');
  await holds(gain, '0.6');
  await gain.fill('0.3');
  const theirs = village.replace('"0.6"', '"0.1" near="9"');
  write(theirs);
  await holds(page.locator('#property-near'), '9');
  await page.keyboard.press('Control+s');
  await shows(page.getByRole('dialog'), /On disk 0.1\s+Mine 0.3/);
  assert.equal(read(), theirs);
});

test('a cue from the page and one from the command are both kept', async (context) => {
  const { page, folder, unsaved } = await start(context);
  const file = path.join(folder, 'theme.wav');
  await find(page, 'theme');
  await shows(page.locator('#take'), /theme.wav.*peak/s);
  await page.locator('#add-cue').click();
  await page.getByLabel('Label of cue 1').fill('mine');
  await page.keyboard.press('Enter');
  await unsaved.click();
  await shows(page.getByRole('dialog'), /cue 1: label\s+mine/);
  await page.keyboard.press('Escape');
  tocsin('cue', 'add', file, '--at', '0.25', '--label', 'theirs');
  await holds(page.getByLabel('Label of cue 1'), 'theirs');
  await holds(page.getByLabel('Label of cue 2'), 'mine');
  await save(page);
  /** @returns {string[]} */
  const cues = () => JSON.parse(tocsin('info', file, '--json')).cues.map((/** @type {Record<string, unknown>} */ cue) => `${cue.id} ${cue.label}`).sort();
  assert.deepEqual(cues(), ['1 theirs', '2 mine']);
  for (let steps = 0; steps < 2; steps++) await page.locator('#undo').click();
  await page.getByLabel('Label of cue 2').waitFor({ state: 'detached' });
  await save(page);
  assert.deepEqual(cues(), ['1 theirs']);
});

test('an edit, its history and the selection stay with a layer when another is put above it', async (context) => {
  const { page, gain, write, read } = await start(context);
  await find(page, 'lumbering');
  await page.getByRole('button', { name: /^layer 1/ }).click();
  await holds(gain, '0.7');
  await type(page, 'gain', '0.5');
  await type(page, 'gain', '0.4');
  const theirs = village.replace('    <layer', '    <layer gain="0.9"> <file>chop.wav</file> </layer>\n$&');
  write(theirs);
  await page.waitForURL(/part=layer%3A1/);
  await holds(gain, '0.4');
  await page.locator('#undo').click();
  await holds(gain, '0.5');
  await save(page);
  assert.equal(read(), theirs.replace('0.7', '0.5'));
});

test('"Discard all" is one step to undo', async (context) => {
  const { page, unsaved, gain, read } = await start(context);
  await find(page, 'moo');
  await type(page, 'gain', '0.3');
  await type(page, 'near', '2');
  await unsaved.click();
  await page.getByRole('button', { name: 'Discard all' }).click();
  await holds(gain, '0.6');
  await page.locator('#undo').click();
  await shows(unsaved, /2 unsaved edits/);
  await page.locator('#undo').click();
  await shows(unsaved, /1 unsaved edit/);
  await save(page);
  assert.equal(read(), village.replace('0.6', '0.3'));
});

for (const ending of /** @type {const} */ (['stop', 'crash'])) {
  test(`after a ${ending} the page says that its edits are not saved, and the next start offers them back`, async (context) => {
    const first = await start(context);
    const files = fs.readdirSync(first.folder);
    await find(first.page, 'lumbering');
    await first.page.getByRole('button', { name: /^layer 1/ }).click();
    await holds(first.gain, '0.7');
    await type(first.page, 'gain', '0.3');
    await first.ask('edit_cue', { file: 'theme.wav', id: 1, frame: 99, label: '<b>é' });
    await shows(first.unsaved, /2 unsaved edits/);
    const beside = await serve(context, first.folder);
    assert.deepEqual((await beside.ask('changes')).offered, [], 'they are still the first studio’s');
    await first[ending]();
    await shows(first.banner, /The studio has closed with 2 edits not saved. Start the studio again/);
    assert.ok(await first.page.locator('#save').isDisabled());
    assert.ok(await first.gain.evaluate((field) => Boolean(field.closest('[inert]'))));
    assert.deepEqual([fs.readdirSync(first.folder), first.read()], [files, village]);
    assert.equal(fs.statSync(path.join(stateFolder, 'tocsin/unsaved')).mode & 0o777, 0o700);
    assert.deepEqual((await (await start(context)).ask('changes')).offered, [], 'they are not another project’s');

    const theirs = village.replace('    <layer', '    <layer> <file>moo.wav</file> </layer>\n$&');
    first.write(theirs);
    const ignoring = await serve(context, first.folder);
    assert.equal((await ignoring.ask('changes')).offered.length, 3);
    await ignoring.crash();
    const { page, banner, unsaved, stop } = await openOn(context, first.folder);
    await shows(banner, /The studio last closed with 2 edits not saved/);
    await page.getByRole('button', { name: 'Restore' }).click();
    await shows(unsaved, /2 unsaved edits/);
    await save(page);
    assert.equal(first.read(), theirs.replace('0.7', '0.3'));
    assert.deepEqual(JSON.parse(tocsin('info', path.join(first.folder, 'theme.wav'), '--json')).cues, [{ id: 1, frame: 99, label: '<b>é', length: 0 }]);
    await stop();
    assert.deepEqual((await (await serve(context, first.folder)).ask('changes')).offered, []);
  });
}

test('edits from last time can be looked at and declined, and that can be undone', async (context) => {
  const first = await start(context);
  await first.ask('edit', { kind: 'group', name: 'moo', key: 'gain', value: '0.3' });
  await first.crash();
  const { page, unsaved } = await openOn(context, first.folder);
  await page.getByRole('button', { name: 'Review' }).click();
  await shows(page.getByRole('dialog'), /moo\s+gain\s+0.6 0.3/);
  await page.getByRole('button', { name: 'Discard' }).click();
  await page.getByRole('button', { name: 'Review' }).waitFor({ state: 'detached' });
  assert.ok(await unsaved.isHidden());
  await page.locator('#undo').click();
  await shows(unsaved, /1 unsaved edit/);
});

test('the page says so when no copy of the edits can be kept', async (context) => {
  process.env.XDG_STATE_HOME = path.join(folderOf(context, { file: '' }), 'file');
  context.after(() => (process.env.XDG_STATE_HOME = stateFolder));
  const { page, banner, crash } = await start(context);
  await type(page, 'gain', '0.3');
  await shows(banner, /would not survive a crash/);
  await crash();
  await shows(banner, /No copy was kept/);
  await page.getByRole('button', { name: 'Show the edits' }).click();
  await shows(page.getByRole('dialog'), /gain\s+0.3/);
});

const mistyped = village.replace('theme.wav</file> </group>', 'theme.wav</file> </gruop>').replace('<file>theme.wav</file> ', '');

test('a mistyped closing tag is named by its line, with no false warning, and the edits wait', async (context) => {
  const { page, banner, gain, write, read } = await start(context);
  await find(page, 'moo');
  await type(page, 'gain', '0.3');
  write(mistyped);
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await shows(banner, /audio.xml is broken at line 7: <group> is not closed.*1 edit will wait/);
  await shows(page.locator('#problem-count'), /^1$/);
  assert.doesNotMatch(await page.locator('body').innerText(), /read-only|convert/i);
  await holds(gain, '0.3');
  await page.locator('#save').click();
  await shows(page.getByRole('dialog'), /Waits until audio.xml is mended/);
  assert.equal(read(), mistyped);
  await page.keyboard.press('Escape');
  write(`<!-- mended -->\n${village}`);
  await page.locator('#problem-count').waitFor({ state: 'hidden' });
  await save(page);
  assert.equal(read(), `<!-- mended -->\n${village.replace('0.6', '0.3')}`);
});

test('a file that is broken from the start is not called read-only, and edits from last time wait for it', async (context) => {
  const first = await start(context);
  await first.ask('edit', { kind: 'group', name: 'theme', key: 'gain', value: '0.3' });
  await first.crash();
  first.write(village.replace('</group>', '</gruop>'));
  const { page, banner } = await openOn(context, first.folder);
  await page.getByRole('button', { name: 'Restore' }).click();
  await shows(banner, /audio.xml is broken at line 2.*1 edit will wait/);
  assert.doesNotMatch(await banner.innerText(), /read-only|convert/i);
  await page.locator('#problems-tab').click();
  await shows(page.locator('#problem-summary'), /^1 error, 0 warnings/);
  first.write(village);
  await shows(page.locator('#problem-summary'), /No problems/);
  await save(page);
  assert.equal(first.read(), village.replace('"music"', '$& gain="0.3"'));
});

test('an edit of a built-in class that is saved and undone leaves nothing in the file', async (context) => {
  const { page, unsaved, read } = await start(context);
  await find(page, 'moo');
  await page.locator('#properties').getByRole('button', { name: 'class fauna' }).first().click();
  await shows(page.locator('#heading h1'), /fauna/);
  await type(page, 'near', '7');
  await save(page);
  const defined = read();
  assert.match(defined, /<class name="fauna".* near="7"/);
  for (const [way, expected] of [['#undo', village], ['#redo', defined], ['#undo', village]]) {
    await page.locator(way).click();
    await shows(unsaved, /1 unsaved edit/);
    await save(page);
    assert.equal(read(), expected);
  }
});

test('restored edits, once saved, are undone to the values that they replaced', async (context) => {
  const first = await start(context);
  await find(first.page, 'moo');
  await type(first.page, 'gain', '0.3');
  await first.crash();
  const { page, gain } = await openOn(context, first.folder);
  await find(page, 'moo');
  await page.getByRole('button', { name: 'Restore' }).click();
  await holds(gain, '0.3');
  await save(page);
  await page.locator('#undo').click();
  await holds(gain, '0.6');
  await save(page);
  assert.equal(first.read(), village);
});

test('a restored edit that meets a newer one does not call it the disk’s', async (context) => {
  const first = await start(context);
  await find(first.page, 'moo');
  await type(first.page, 'gain', '0.3');
  await first.crash();
  const { page, unsaved } = await openOn(context, first.folder);
  await find(page, 'moo');
  await type(page, 'gain', '0.45');
  await page.getByRole('button', { name: 'Restore' }).click();
  await shows(unsaved, /2 unsaved edits/);
  await unsaved.click();
  await shows(page.getByRole('dialog'), /Typed since 0.45\s+Restored 0.3/);
});

test('undoing "Keep mine" brings back the value that it went over', async (context) => {
  const { page, unsaved, gain, write, read } = await start(context);
  await find(page, 'moo');
  await type(page, 'gain', '0.3');
  const theirs = village.replace('0.6', '0.2');
  write(theirs);
  await page.keyboard.press('Control+s');
  await page.getByRole('button', { name: 'Keep mine' }).click();
  await unsaved.waitFor({ state: 'hidden' });
  await page.locator('#undo').click();
  await holds(gain, '0.2');
  await save(page);
  assert.equal(read(), theirs);
});

test('what is being typed goes to its own layer when another is put above it', async (context) => {
  const { page, gain, write, read } = await start(context);
  await find(page, 'lumbering');
  await page.getByRole('button', { name: /^layer 1/ }).click();
  await holds(gain, '0.7');
  await page.locator('#property-near').fill('2');
  const theirs = village.replace('    <layer', '    <layer> <file>moo.wav</file> </layer>\n$&');
  write(theirs);
  await page.waitForURL(/part=layer%3A1/);
  await page.keyboard.type('5');
  await page.keyboard.press('Control+s');
  await eventually(() => assert.equal(read(), theirs.replace('"0.7"', '$& near="25"')));
});

test('an edit waits while its layer has a look-alike, and never moves to a replacement', async (context) => {
  const { page, ask, write, read } = await start(context);
  const statuses = async () => (await ask('reload')).changes.map(({ status, part }) => `${status} ${part}`);
  await ask('edit', { kind: 'group', name: 'lumbering', part: 'layer:0', key: 'near', value: '7' });
  const doubled = village.replace(/ *<layer.*\n/, '$&$&');
  write(doubled);
  assert.deepEqual(await statuses(), ['orphaned layer:0']);
  write(village.replace(/<layer.*/, '<layer pitch="2"> <file>moo.wav</file> </layer>'));
  assert.deepEqual(await statuses(), ['orphaned layer:0']);
  const theirs = doubled.replace('chop.wav', 'moo.wav');
  write(theirs);
  assert.deepEqual(await statuses(), ['ready layer:1']);
  await save(page);
  assert.equal(read(), theirs.replace('"0.7"> <file>chop', '"0.7" near="7"> <file>chop'));
});

/** @param {string} file @returns {string[]} */
const cuesOf = (file) =>
  JSON.parse(tocsin('info', file, '--json')).cues.map((/** @type {Record<string, unknown>} */ cue) => `${cue.id} ${cue.frame} ${cue.label}`).sort();

/** The studio learns of what `act` changes on disk, and the page does not. @param {Page} page @param {() => Promise<unknown>} act */
async function behindItsBack(page, act) {
  await page.route(/api\/(cues|definition)$/, () => {});
  await act();
}

for (const isFirst of [true, false]) {
  test(`a new cue keeps its label when the command takes its id ${isFirst ? 'first' : 'during the typing'}`, async (context) => {
    const { page, folder, ask } = await start(context);
    const file = path.join(folder, 'theme.wav');
    const addTheirs = () => (tocsin('cue', 'add', file, '--at', '0.25', '--label', 'theirs'), ask('reload'));
    await find(page, 'theme');
    await shows(page.locator('#take'), /theme.wav.*peak/s);
    if (isFirst) await behindItsBack(page, addTheirs);
    await Promise.all([page.waitForResponse(/api\/edit_cue$/), page.locator('#add-cue').click()]);
    await page.keyboard.type('mi');
    if (!isFirst) await addTheirs().then(() => holds(page.getByLabel('Label of cue 1'), 'theirs'));
    await page.keyboard.type('ne');
    await page.keyboard.press('Control+s');
    await eventually(() => assert.deepEqual(cuesOf(file), ['1 12000 theirs', '2 0 mine']));
  });
}

test('a cue’s label that changes on disk while another is being typed is not written over', async (context) => {
  const { page, folder, ask } = await start(context);
  const file = path.join(folder, 'theme.wav');
  tocsin('cue', 'add', file, '--at', '0.25', '--label', 'old');
  await ask('reload');
  await find(page, 'theme');
  await holds(page.getByLabel('Label of cue 1'), 'old');
  await page.getByLabel('Label of cue 1').fill('mine');
  tocsin('cue', 'remove', file, '1');
  await ask('reload');
  await page.locator('#mixing').waitFor({ state: 'hidden' });
  tocsin('cue', 'add', file, '--at', '0.3', '--label', 'theirs');
  await ask('reload');
  await holds(page.getByLabel('Frame of cue 1'), '14400');
  await page.keyboard.press('Control+s');
  await shows(page.getByRole('dialog'), /label\s+On disk theirs\s+Mine mine/);
  assert.deepEqual(cuesOf(file), ['1 14400 theirs']);
});

test('nor is a value that a slider has not yet shown, or a fader’s', async (context) => {
  const { page, gain, ask, write, read } = await start(context);
  await find(page, 'narration');
  await holds(gain, '0.6');
  const dimmed = village.replace('"narration" gain="0.6"', '"narration" gain="0.1"');
  await behindItsBack(page, () => (write(dimmed), ask('reload')));
  await Promise.all([page.waitForResponse(/api\/edit$/), page.getByLabel('gain slider').first().press('ArrowLeft')]);
  await page.locator('#profile-tab').click();
  await page.getByLabel('music in decibels').fill('-6');
  const theirs = dimmed.replace('</audio>', '<bus name="music" gain="-20dB"/>$&');
  write(theirs);
  await holds(page.getByLabel('music level'), '-20');
  await page.keyboard.press('Control+s');
  await shows(page.getByRole('dialog'), /On disk 0.1\s+Mine 0.562.*On disk -20dB\s+Mine -6dB/s);
  assert.equal(read(), theirs);
});

test('two studios that save one file at once keep both edits', async (context) => {
  const { ask, folder, read } = await start(context);
  const other = await serve(context, folder);
  for (let near = 1; near <= 12; near++) {
    await ask('edit', { kind: 'group', name: 'moo', part: '', key: 'near', value: String(near) });
    await other.ask('edit', { kind: 'group', name: 'theme', part: '', key: 'near', value: String(near) });
    await Promise.all([ask('save'), other.ask('save')]);
    assert.equal(read().split(`near="${near}"`).length - 1, 2);
  }
});

test('a selected part stays selected through the saves of its own edits', async (context) => {
  const { page, read } = await start(context, village.replace('</audio>', '<bus name="hall"><reverb decay="2"/></bus>$&'));
  for (const [kind, name, part, key] of [['bus', 'hall', 'reverb:0', 'decay'], ['group', 'lumbering', 'layer:0/file:0', 'gain']]) {
    await page.goto(`${page.url().split('#')[0]}#${new URLSearchParams({ view: 'sounds', kind, name, part })}`);
    await page.reload();
    for (const value of ['0.5', '0.25']) {
      await type(page, key, value);
      await save(page);
    }
  }
  assert.match(read(), /<file gain="0.25">chop.*<reverb decay="0.25"/s);
});

test('an edit and its save leave the address alone, so they cannot undo a link that is being followed', async (context) => {
  const { page } = await start(context);
  await find(page, 'moo');
  let navigations = 0;
  page.on('framenavigated', () => navigations++);
  await type(page, 'gain', '0.3');
  await save(page);
  assert.equal(navigations, 0);
  await find(page, 'theme');
  assert.match(page.url(), /name=theme/);
});

test('a definition that live reload has only just read can be edited', async (context) => {
  const folder = folderOf(context, { 'audio.xml': '<audio><group name="moo"><file>moo.wav</file></group></audio>', 'moo.wav': wav() });
  const { ask } = await serve(context, folder);
  await ask('definition', { kind: 'group', name: 'moo', part: '' });
  fs.writeFileSync(path.join(folder, 'audio.xml'), '<audio><bus name="hall" gain="0.5"/></audio>');
  await eventually(async () => assert.ok((await ask('pulse', { wait_ms: 0 })).buses.some(({ name }) => name === 'hall')));
  const { changes } = await ask('edit', { kind: 'bus', name: 'hall', part: '', key: 'gain', value: '0.25', shown: '0.5' });
  assert.deepEqual(changes.map(({ status, saved, value }) => [status, saved, value]), [['ready', '0.5', '0.25']]);
});
