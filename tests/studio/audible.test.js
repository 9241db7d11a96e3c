// What the page makes audible: each test records a real sound server while it uses the page, and measures the recording.

import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { eventually, folderOf, launch, open, serveWith, tocsin } from './rig.js';
import { levelAt, RATE, startSoundServer, wavOf } from './sound_server.js';
import { drag, shows } from './user.js';

/** @import { TestContext } from 'node:test' */

const browser = await launch();
after(() => browser.close());

const [WINDOWS, WINDOW_FRAMES] = [40, RATE / 200];
const SILENT = -Infinity;
const decibels = (/** @type {number} */ gain) => 20 * Math.log10(gain);
/** A sine at a quarter of full scale. @param {number} hertz */
const tone = (hertz) => (/** @type {number} */ frame) => Math.round(8192 * Math.sin((2 * Math.PI * hertz * frame) / RATE));
const TONE_DB = decibels(0.25);

/** @param {TestContext} context @param {Record<string, string | Buffer>} files @param {Record<string, number>} [cues] of theme.wav */
async function start(context, files, cues = {}) {
  const folder = folderOf(context, files);
  for (const [label, frame] of Object.entries(cues)) tocsin('cue', 'add', path.join(folder, 'theme.wav'), '--at', `${frame}f`, '--label', label);
  const server = await startSoundServer(context);
  const { address } = await serveWith({ ...server.env, PULSE_LATENCY_MSEC: '200' }, context, folder);
  const page = await open(context, browser, address);
  assert.equal(await page.locator('#banner').innerText(), '');
  /**
   * Waits until a fifth of a second, recorded from now on, has these levels to within 0.2 dB. A level is that of the
   * loudest of many short windows, since a busy machine leaves gaps. SILENT is under -70 dBFS.
   * @param {number} hertz @param {number[]} wanted left and right
   */
  const hears = (hertz, ...wanted) => {
    const first = server.frames();
    return eventually(() => {
      assert.ok(server.frames() >= first + WINDOWS * WINDOW_FRAMES, 'the recording has stopped');
      const levels = server.since(server.frames() - WINDOWS * WINDOW_FRAMES).map((samples) => {
        const each = Array.from({ length: WINDOWS }, (_, at) => levelAt(samples.subarray(at * WINDOW_FRAMES, (at + 1) * WINDOW_FRAMES), hertz));
        return Math.max(...each);
      });
      const isRight = levels.every((level, side) => (wanted[side] === SILENT ? level < -70 : Math.abs(level - wanted[side]) < 0.2));
      assert.ok(isRight, `${hertz} Hz is at ${levels.join(' and ')} dBFS, and not at ${wanted.join(' and ')}`);
    });
  };
  return { page, server, hears };
}

const hum = { 'hum.wav': wavOf(1, tone(1000)), 'audio.xml': '<audio><group name="hum" looping="yes" gain="0.5" near="2"><file>hum.wav</file></group></audio>' };
const HUM_DB = TONE_DB + decibels(0.5);

test('Play is heard at the group’s level, a drag on the pad then moves that sound, and Stop ends it', async (context) => {
  const { page, hears } = await start(context, hum);
  await page.locator('#play').click();
  await hears(1000, HUM_DB, HUM_DB);
  /** The level that the distance on the page should give. */
  const distant = async () => HUM_DB + decibels(2 / parseFloat(await page.locator('#bearing').innerText()));
  await drag(page, page.locator('#pad'), 60);
  await shows(page.locator('#bearing'), /away, 90° right/);
  await hears(1000, SILENT, await distant());
  await drag(page, page.locator('#pad'), -30);
  await shows(page.locator('#bearing'), /away, 90° left/);
  await hears(1000, await distant(), SILENT);
  await page.getByLabel('In the world').uncheck();
  await hears(1000, HUM_DB, HUM_DB);
  await page.locator('#stop').click();
  await hears(1000, SILENT, SILENT);
});

test('a fader turns down its own bus and no other, and Undo brings it back', async (context) => {
  const { page, hears } = await start(context, {
    'both.wav': wavOf(1, tone(1000)),
    'tune.wav': wavOf(1, tone(400)),
    'audio.xml': `<audio><group name="both" looping="yes">
      <layer><file>both.wav</file></layer> <layer bus="music"><file>tune.wav</file></layer></group></audio>`,
  });
  await page.locator('#play').click();
  await hears(400, TONE_DB, TONE_DB);
  await page.locator('#profile-tab').click();
  const fader = page.getByRole('slider', { name: 'music level' });
  await drag(page, fader, 10);
  const level = Number(await fader.inputValue());
  assert.ok(level < -6 && level > -40, String(level));
  await hears(400, TONE_DB + level, TONE_DB + level);
  await hears(1000, TONE_DB, TONE_DB);
  await page.locator('#undo').click();
  await hears(400, TONE_DB, TONE_DB);
});

test('Play from a cue is that file from there, at its group’s level and on its bus', async (context) => {
  // Only a play from the cue reaches the second tone: the trim would put a start that ignored it past the end.
  const theme = wavOf(60, (frame) => tone(frame < 30 * RATE ? 400 : 1000)(frame));
  const { page, hears } = await start(context, {
    'theme.wav': theme,
    'other.wav': wavOf(1, tone(2000)),
    'audio.xml': `<audio><bus name="music" parent="master" gain="-6dB"/>
      <group name="theme" class="music" gain="0.18"><file trim_start="29" weight="0.001">theme.wav</file><file>other.wav</file></group></audio>`,
  }, { chorus: 32 * RATE });
  // A long file's cues are there before its waveform, and a press must count even then.
  let isPressed = false;
  await page.route('**/api/waveform', (route) => eventually(() => assert.ok(isPressed)).then(() => route.continue()));
  await page.reload();
  await page.getByLabel('Play from cue 1').click();
  isPressed = true;
  const level = TONE_DB + decibels(0.18) - 6;
  await hears(1000, level, level);
  await page.locator('#profile-tab').click();
  await shows(page.locator('#voices'), /^theme\s+music\s+−14.9 dB/);
});

test('a mix-in is the cue’s own file, locked to the cue’s frame, and the page shows it', async (context) => {
  // Each sample counts its own frame: the music's on the left, and a tune's on the right. So any one frame of the
  // recording says how the two are lined up, whatever gaps a busy machine leaves elsewhere in it.
  const PERIOD = 8191;
  const CHORUS_FRAME = 3 * RATE + 77;
  const count = (/** @type {number} */ frame) => 1 + (frame % PERIOD);
  const { page, server, hears } = await start(context, {
    'theme.wav': wavOf(30, count, () => 0),
    'tune_a.wav': wavOf(20, () => 0, count),
    'tune_c.wav': wavOf(20, () => 0, (frame) => -count(frame)),
    'audio.xml': `<audio><group name="theme" class="music"><file>theme.wav</file></group>
      <group name="band" class="music"><file cue="verse">tune_a.wav</file><file cue="chorus">tune_c.wav</file></group></audio>`,
  }, { verse: 0, chorus: CHORUS_FRAME });
  await page.getByRole('option', { name: 'theme', exact: true }).click();
  await page.locator('#guest').fill('band');

  for (const { id, frame, sign, said } of [
    { id: 2, frame: CHORUS_FRAME, sign: -1, said: /^tune_c.wav joined at cue 2 “chorus”, 0:03.002\.$/ },
    { id: 1, frame: 0, sign: 1, said: /^tune_a.wav joined at cue 1 “verse”, 0:00.000\.$/ },
  ]) {
    const first = server.frames();
    const control = page.getByLabel(`Mix in at cue ${id}`);
    const place = await control.boundingBox();
    await control.click();
    await shows(page.locator('#joined'), said);
    assert.deepEqual(await control.boundingBox(), place);
    await eventually(() => assert.ok(server.since(first)[1].filter(Boolean).length > RATE, 'no tune is heard'));
    const [music, tune] = server.since(first).map((samples) => Array.from(samples, (sample) => Math.round(sample * 32768)));
    const together = [...tune.keys()].filter((at) => tune[at]);
    const locked = together.filter((at) => (music[at] - sign * tune[at] - frame) % PERIOD === 0);
    context.diagnostic(`at cue ${id}, ${locked.length} of ${together.length} frames are exactly in place`);
    assert.ok(locked.length > 0.9 * together.length);
    assert.ok(together.every((at) => Math.sign(tune[at]) === sign), 'the other tune is heard');
    const runUpFrames = music.slice(0, together[0]).filter(Boolean).length;
    assert.ok(frame ? runUpFrames > 0 && runUpFrames <= 2 * RATE : runUpFrames === 0, `${runUpFrames} frames of music come first`);

    const [mark, flag] = await Promise.all(['#joined-mark', `.flag[data-id="${id}"]`].map((each) => page.locator(each).boundingBox()));
    assert.ok(mark && flag && Math.abs(mark.x - flag.x) < 1);
    await page.locator('#stop').click();
    await hears(RATE / PERIOD, SILENT, SILENT);
  }
  await page.locator('#profile-tab').click();
  await shows(page.locator('#log'), /No play has been dropped/);
});
