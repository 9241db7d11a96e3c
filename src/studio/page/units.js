// Numbers, as a designer reads them.

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {number} gain */
export const toDecibels = (gain) => 20 * Math.log10(gain);

/** @param {number} value @param {number} digits */
const fixed = (value, digits) =>
  Number.isFinite(value) ? (Number(value.toFixed(digits)) + 0).toFixed(digits).replace('-', '−') : '−∞';

/** @param {number} gain */
export const decibels = (gain) => `${fixed(toDecibels(gain), 1)} dB`;

/** @param {number | null | undefined} lufs none for silence, or in a build without libebur128 */
export const loudness = (lufs) => `${typeof lufs === 'number' ? fixed(lufs, 1) : '–'} LUFS`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} seconds @param {number} digits */
export function clock(seconds, digits) {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, '0')}`;
}

/**
 * Reads a place in a file: frames, as in "4410" or "4410f", or a time, as in "4.5s", "250ms" or "0:04.5".
 * @param {string} text @param {number} rate @returns {number} whole frames, or NaN
 */
export function readFrames(text, rate) {
  const [, frames] = /^\s*(\d+)\s*f?\s*$/i.exec(text) ?? [];
  const [, count, unit] = /^\s*(\d+\.?\d*|\.\d+)\s*(m?s)\s*$/i.exec(text) ?? [];
  const [, hours = 0, minutes, seconds] = /^\s*(?:(\d+):)?(\d+):([0-5]?\d(?:\.\d*)?)\s*$/.exec(text) ?? [];
  if (frames) return Number(frames);
  if (count) return Math.round((Number(count) * rate) / (unit.length > 1 ? 1000 : 1));
  return Math.round((3600 * Number(hours) + 60 * Number(minutes) + Number(seconds)) * rate);
}

/** @param {number} seconds */
export const duration = (seconds) => (seconds < 60 ? `${seconds.toFixed(2)} s` : clock(seconds, 0));

/** @param {number} least @returns {number} the next of 1, 2, 5, 10, 20 and so on */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}

/** @param {string} path */
export const baseName = (path) => path.replace(/[\\/]+$/, '').replace(/^.*[\\/]/, '') || path;

/** @param {{file: string, line: number}} place */
export const placeName = ({ file, line }) => baseName(file) + (line ? `:${line}` : '');
