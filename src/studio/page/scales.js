// What a slider means for a value as the XML spells it. A range moves as a whole, and a value keeps its unit.

import { clamp, toDecibels } from './units.js';

/**
 * @typedef {object} Scale
 * @property {number} least
 * @property {number} most
 * @property {number} step
 * @property {string} unit in which the slider is even
 * @property {(plain: number) => number} from
 * @property {(place: number) => number} to
 */

/** @type {Record<string, Scale | undefined>} */
const SCALES = {
  gain: { least: -60, most: 12, step: 0.5, unit: 'dB', from: toDecibels, to: (place) => 10 ** (place / 20) },
  pitch: { least: -24, most: 24, step: 0.25, unit: 'st', from: (rate) => 12 * Math.log2(rate), to: (place) => 2 ** (place / 12) },
  hertz: { least: 4.4, most: 14.3, step: 0.1, unit: 'octaves', from: Math.log2, to: (place) => 2 ** place },
};

/** A plain number slides over its own range: by ratio, if that is wide. @param {import('./types.js').Key} key @returns {Scale | undefined} */
export function scaleOf({ control, least, most }) {
  if (control !== 'number') return SCALES[control];
  const byRatio = least > 0 && most / least >= 50;
  const same = (/** @type {number} */ value) => value;
  const from = byRatio ? Math.log2 : same;
  const to = (/** @type {number} */ place) => clamp(byRatio ? 2 ** place : place, least, most);
  const step = 10 ** Math.floor(Math.log10((from(most) - from(least) || 1) / 40));
  return { least: from(least), most: from(most), step, unit: 'steps', from, to };
}

/** @param {Scale} scale @param {string} text @returns {number[]} where its one or two ends lie; none if it is no number */
function endsOf(scale, text) {
  const isEven = text.toLowerCase().endsWith(scale.unit.toLowerCase());
  const ends = text.split('..').map((end) => parseFloat(end) * (/khz/i.test(end) ? 1000 : /ms/i.test(end) ? 0.001 : 1));
  return ends.some(Number.isNaN) ? [] : ends.map((end) => Math.max(isEven ? end : scale.from(end), 2 * scale.least - scale.most));
}

/** @param {number[]} ends */
const middleOf = (ends) => (ends[0] + ends[ends.length - 1]) / 2;

/** @param {Scale} scale @param {string} text @param {number} otherwise */
export function placeOf(scale, text, otherwise) {
  const ends = endsOf(scale, text);
  return ends.length ? middleOf(ends) : otherwise;
}

/** @param {Scale} scale @param {string} text @param {number} place @param {number} most that the attribute allows */
export function movedTo(scale, text, place, most) {
  const ends = endsOf(scale, text);
  const isEven = text.toLowerCase().endsWith(scale.unit.toLowerCase());
  const moved = (ends.length ? ends.map((end) => end - middleOf(ends) + place) : [place]).map((end) =>
    clamp(end, -Infinity, scale.from(most)),
  );
  return moved.map((end) => (isEven ? Number(end.toFixed(2)) + scale.unit : Number(scale.to(end).toPrecision(3)))).join('..');
}
