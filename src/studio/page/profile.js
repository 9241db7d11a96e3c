// The engine as it runs: figures over time, the voices, their map, and the log of what was not heard.

import { begin, button, byId, fill, h, sentence } from './dom.js';
import { visitProperty } from './inspector.js';
import { drawMap } from './map.js';
import { explain } from './reasons.js';
import { on, state, visit } from './store.js';
import { baseName, clock, counted, decibels, roundStep } from './units.js';

/** @import { Mishap, Pulse } from './types.js' */
/** @typedef {Record<'load' | 'voices' | 'memory' | 'underruns', number> & {at: number}} Sample */

const SAMPLE_MS = 250;
const HISTORY_MS = 60000;
const MOST_VOICES_SHOWN = 100;
const MOST_LOGGED = 10000;
const MOST_LOG_SHOWN = 200;
/** The same mishap within this long of its first is counted on one line. */
const REPEAT_SECONDS = 2;

const logFilter = byId('log-filter', HTMLInputElement);
const frozen = byId('freeze', HTMLInputElement);

/** @type {Sample[]} */
let samples = [];
/** @type {Pulse | null} as of the last sample */
let sampled = null;
/** @type {(Mishap & {count: number, key: string, serial: number})[]} */
let log = [];
/** @type {Map<string, (typeof log)[number]>} */
const latest = new Map();
let [serial, missed] = [0, 0];
let isLogDrawn = false;

/** @param {Pulse} pulse */
function sample(pulse) {
  const at = performance.now();
  if (at - (samples.at(-1)?.at ?? -Infinity) < SAMPLE_MS) return;
  const last = sampled ?? pulse;
  const sound_ns = ((pulse.timed_frames - last.timed_frames) / pulse.rate) * 1e9;
  samples = samples.filter((each) => at - each.at < HISTORY_MS);
  samples.push({
    at,
    load: sound_ns ? (100 * (pulse.busy_ns - last.busy_ns)) / sound_ns : 0,
    voices: pulse.real_voices,
    memory: pulse.clip_bytes / 2 ** 20,
    underruns: pulse.underruns - last.underruns,
  });
  sampled = pulse;
}

/** @param {Pulse} pulse */
function collect(pulse) {
  missed += pulse.missed;
  for (const mishap of pulse.log) {
    const key = JSON.stringify([mishap.event, mishap.reason, mishap.group, mishap.rule]);
    const last = latest.get(key);
    if (last && mishap.frame - last.frame < REPEAT_SECONDS * pulse.rate) {
      last.count++;
    } else {
      log.push({ ...mishap, key, count: 1, serial: serial++ });
      latest.set(key, log[log.length - 1]);
    }
    isLogDrawn = false;
  }
  for (const old of log.splice(0, log.length - MOST_LOGGED)) if (latest.get(old.key) === old) latest.delete(old.key);
}

/** @param {Exclude<keyof Sample, 'at'>} name @param {string} figure @param {string} note */
function drawChart(name, figure, note) {
  byId(`${name}-figure`).textContent = figure;
  byId(`${name}-note`).textContent = note;
  const sheet = begin(byId(`${name}-chart`, HTMLCanvasElement));
  if (!sheet) return;
  const { pen, width, height, colour } = sheet;
  const top = roundStep(Math.max(1, ...samples.map((each) => each[name])));
  const now = samples[samples.length - 1].at;
  const points = samples.map((each) => [width * (1 - (now - each.at) / HISTORY_MS), (height - 2) * (1 - each[name] / top) + 1]);
  pen.fillStyle = colour('line');
  for (const y of [0, height - 1]) pen.fillRect(0, y, width, 1);
  pen.strokeStyle = colour('wave');
  pen.lineWidth = 1.5;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
  pen.lineTo(width, height);
  pen.lineTo(points[0][0], height);
  pen.fillStyle = colour('wave-soft');
  pen.fill();
  pen.fillStyle = colour('faint');
  pen.fillText(String(top), 0, 12);
  pen.fillText('a minute ago', 0, height - 5);
}

/** @param {string} group @param {string} key */
const groupLink = (group, key) => button({ class: 'link', title: group, 'data-key': key }, () => visit('group', group), group);

/** @param {Pulse} pulse */
function drawVoices({ voices, real_voices, virtual_voices }) {
  const ranked = [...voices].sort((a, b) => Number(a.is_virtual) - Number(b.is_virtual) || b.gain - a.gain);
  const rows = ranked.slice(0, MOST_VOICES_SHOWN).map((voice, index) =>
    h(
      'tr',
      { class: voice.is_virtual ? 'virtual' : undefined },
      h('td', { title: voice.file }, voice.group ? groupLink(voice.group, String(index)) : 'the game’s own stream'),
      h('td', {}, voice.bus),
      h('td', { class: 'number' }, decibels(voice.gain)),
      h('td', { class: 'number' }, String(voice.priority)),
      h('td', {}, voice.is_virtual ? 'virtual' : 'real'),
    ),
  );
  const all = Math.max(voices.length, real_voices + virtual_voices);
  const more = all > MOST_VOICES_SHOWN ? `and ${counted(all - rows.length, 'more voice')}` : all ? '' : 'Nothing is playing.';
  fill(byId('voices'), ...rows, more && h('tr', {}, h('td', { class: 'empty', colspan: 5 }, more)));
}

/** @param {(typeof log)[number]} entry @param {string} setting */
function ruleLink(entry, setting) {
  const { rule } = entry;
  if (!rule?.kind) return setting && h('span', { class: 'rule' }, setting);
  const go = () => visitProperty(rule.kind, rule.name, rule.part, rule.key);
  return button({ class: 'rule link', 'data-key': `rule ${entry.serial}` }, go, setting);
}

/** @param {Pulse} pulse */
function drawLog({ rate }) {
  const words = logFilter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = [];
  for (let index = log.length; index-- && rows.length < MOST_LOG_SHOWN; ) {
    const entry = log[index];
    const { verdict, why, setting } = explain(entry);
    const text = `${entry.group} ${entry.file} ${verdict} ${why} ${setting}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    rows.push(
      h(
        'tr',
        {},
        h('td', { class: 'number' }, clock(entry.frame / rate, 1)),
        h('td', {}, h('span', { class: 'tag', 'data-verdict': verdict }, verdict), entry.count > 1 && ` ×${entry.count}`),
        h('td', { title: entry.file }, groupLink(entry.group, String(entry.serial))),
        h('td', { class: 'why' }, sentence(why), ruleLink(entry, setting), entry.file && h('span', { class: 'place' }, baseName(entry.file))),
      ),
    );
  }
  const note = missed
    ? `${counted(missed, 'more play')} came too fast to be kept.`
    : rows.length
      ? ''
      : log.length
        ? 'None matches.'
        : 'No play has been dropped, stolen or inaudible since the page opened.';
  fill(byId('log'), note && h('tr', {}, h('td', { class: 'empty', colspan: 4 }, note)), ...rows);
  isLogDrawn = true;
}

/** A row that is replaced between the press and the release of a click is never clicked. */
let isPressed = false;

function draw() {
  const { pulse } = state;
  if (!pulse || state.view !== 'profile' || document.hidden || frozen.checked) return;
  const { load, memory } = samples[samples.length - 1];
  drawChart('load', `${load.toFixed(load < 10 ? 2 : 0)} %`, pulse.is_rendering ? 'of one core' : 'nothing is rendering');
  drawChart('voices', `${pulse.real_voices} of ${pulse.most_voices}`, `and ${pulse.virtual_voices.toLocaleString('en')} virtual`);
  drawChart('memory', `${memory.toFixed(1)} MB`, `${counted(pulse.clips, 'clip')}; ${counted(pulse.streams, 'stream')}`);
  drawChart('underruns', String(pulse.underruns), 'renders that came too late');
  drawMap(byId('map', HTMLCanvasElement), pulse);
  if (isPressed) return;
  drawVoices(pulse);
  if (!isLogDrawn) drawLog(pulse);
}

export function startProfile() {
  const redrawLog = () => state.pulse && drawLog(state.pulse);
  logFilter.addEventListener('input', redrawLog);
  byId('clear-log').addEventListener('click', () => {
    [log, missed] = [[], 0];
    latest.clear();
    redrawLog();
  });
  for (const type of ['pointerdown', 'pointerup', 'pointercancel'])
    addEventListener(type, () => (isPressed = type === 'pointerdown'));
  on(['pulse'], () => {
    if (!state.pulse) return;
    sample(state.pulse);
    collect(state.pulse);
  });
  on(['pulse', 'view', 'paint'], draw);
}
