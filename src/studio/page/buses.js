// A meter and a fader for each bus, and the master's meter in the header.

import { ask } from './api.js';
import { button, byId, fill, h, iconButton } from './dom.js';
import { bindField } from './fields.js';
import { sliderOf } from './sliders.js';
import { change, complain, on, state, visit } from './store.js';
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

/** A fader's field shows decibels, so a bare number that is typed there is in decibels too. @param {string} typed */
function gainOf(typed) {
  const text = typed.trim().replace('−', '-').replace(/\s*dB$/i, '');
  return !text ? null : /^-(∞|inf)$/i.test(text) ? '0' : /^[-+]?[\d.,]+$/.test(text) ? `${text}dB` : typed;
}

/** The shorter spelling of a bus's gain, which is how it was most likely written. @param {number} gain */
function spellingOf(gain) {
  const [plain, level] = [String(Number(gain.toPrecision(6))), String(Number(toDecibels(gain).toFixed(4)))];
  return level.length < plain.length - 1 ? `${level}dB` : plain;
}

/** @param {string} name @param {number} depth */
function stripOf(name, depth) {
  const range = { 'aria-valuemin': FLOOR_DB, 'aria-valuemax': 0 };
  const meter = h('span', { class: 'meter', role: 'meter', 'aria-label': `${name} meter`, ...range }, h('span'));
  const title = button({ class: 'link', title: name }, () => visit('bus', name), name);
  title.style.paddingLeft = `${12 * Math.min(depth, 6)}px`;
  const subject = { kind: 'bus', name, part: '' };
  const shape = { min: FLOOR_DB, max: 12, step: 0.5, 'aria-label': `${name} level` };
  const fader = sliderOf(subject, 'gain', shape, (_, place) => (place > FLOOR_DB ? `${place}dB` : '0'));
  /** @param {string | null} value @param {string} [shown] */
  const set = (value, shown) => change(() => ask('edit', { ...subject, key: 'gain', value, shown, merge: false }));
  /** @type {Map<string, string>} the gains that the field's rounded texts have stood for */
  const gains = new Map();
  const field = h('input', { class: 'number', 'aria-label': `${name} in decibels`, spellcheck: 'false', autocomplete: 'off' });
  const typing = bindField(field, { what: `level of ${name}`, send: (text, shown) => set(gainOf(text), gains.get(shown)) });
  const clear = () => (typing.revert(), set(null).catch(complain));
  const reset = iconButton('undo', `Reset ${name} to 0 dB`, () => (fader.slider.focus(), clear()));
  fader.slider.addEventListener('dblclick', clear);
  const setLevel = meterOf(meter);
  /** @param {Bus} bus */
  const update = ({ gain, peak }) => {
    setLevel(peak);
    gains.set(decibels(gain), String(gain));
    typing.show(decibels(gain));
    fader.show({ text: spellingOf(gain), exact: String(gain), own: gain !== 1, place: Math.max(toDecibels(gain), FLOOR_DB) });
    fader.slider.setAttribute('aria-valuetext', decibels(gain));
    field.readOnly = fader.slider.disabled = !state.catalogue.sources.some((source) => source.writable);
    reset.disabled = field.readOnly || gain === 1;
  };
  return { element: h('div', { class: 'strip' }, title, meter, fader.slider, field, reset), update };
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
