// A meter and a fader for each bus, and the master's meter in the header.

import { ask } from './api.js';
import { button, byId, fill, h } from './dom.js';
import { gesture, on, state, visit } from './store.js';
import { clamp, decibels, toDecibels } from './units.js';

/** @import { Bus } from './types.js' */

const FLOOR_DB = -60;
const FALL_DB_A_SECOND = 40;

/** @param {HTMLElement} element whose one child is the bar */
function meterOf(element) {
  let shown = { level: -Infinity, at: 0 };
  /** @param {number | null} peak which is null if it is infinite */
  return (peak) => {
    const at = performance.now();
    shown = { at, level: Math.max(toDecibels(peak ?? 10), shown.level - (FALL_DB_A_SECOND * (at - shown.at)) / 1000) };
    element.style.setProperty('--level', String(clamp(1 - shown.level / FLOOR_DB, 0, 1)));
    element.classList.toggle('over', shown.level > 0);
    element.setAttribute('aria-valuenow', String(Math.round(clamp(shown.level, FLOOR_DB, 0))));
  };
}

/** @param {string} name @param {number} depth */
function stripOf(name, depth) {
  const range = { 'aria-valuemin': FLOOR_DB, 'aria-valuemax': 0 };
  const meter = h('span', { class: 'meter', role: 'meter', 'aria-label': `${name} meter`, ...range }, h('span'));
  const fader = h('input', { type: 'range', min: FLOOR_DB, max: 12, step: 0.5, 'aria-label': `${name} level` });
  const readout = h('span', { class: 'number' });
  const title = button({ class: 'link', title: name }, () => visit('bus', name), name);
  title.style.paddingLeft = `${12 * Math.min(depth, 6)}px`;
  const drag = gesture((/** @type {string} */ value, merge) =>
    ask('edit', { kind: 'bus', name, part: '', key: 'gain', value, merge }),
  );
  /** A pulse from before the engine took the edit must not pull the fader back. */
  let heldUntil = 0;
  fader.addEventListener('input', () => {
    heldUntil = Infinity;
    drag.move(fader.valueAsNumber > FLOOR_DB ? `${fader.value}dB` : '0');
  });
  fader.addEventListener('change', () => {
    heldUntil = performance.now() + 400;
    void drag.end();
  });
  const setLevel = meterOf(meter);
  /** @param {Bus} bus */
  const update = ({ gain, peak }) => {
    setLevel(peak);
    readout.textContent = decibels(gain);
    fader.setAttribute('aria-valuetext', readout.textContent);
    fader.disabled = !state.catalogue.sources.some((source) => source.writable);
    if (performance.now() > heldUntil) fader.valueAsNumber = Math.max(toDecibels(gain), FLOOR_DB);
  };
  return { element: h('div', { class: 'strip' }, title, meter, fader, readout), update };
}

/** @type {Map<string, ReturnType<typeof stripOf>>} */
let strips = new Map();
let layout = '';

/** @param {Bus[]} buses @param {string} parent @param {number} depth @returns {[string, ReturnType<typeof stripOf>][]} */
const stripsUnder = (buses, parent, depth) =>
  buses
    .filter((bus) => bus.parent === parent)
    .flatMap(({ name }) => [[name, stripOf(name, depth)], ...stripsUnder(buses, name, depth + 1)]);

export function startBuses() {
  const setMaster = meterOf(byId('master'));
  on(['pulse'], () => {
    const buses = state.pulse?.buses ?? [];
    setMaster(buses[0].peak);
    if (state.view !== 'profile') return;
    const wanted = JSON.stringify(buses.map(({ name, parent }) => [name, parent]));
    if (wanted !== layout) {
      layout = wanted;
      strips = new Map(stripsUnder(buses, '', 0));
      fill(byId('buses'), ...[...strips.values()].map((strip) => strip.element));
    }
    for (const bus of buses) strips.get(bus.name)?.update(bus);
  });
}
