// Fetching and drawing the outlines of audio files.

import { ask } from './api.js';
import { on } from './store.js';

/** @import { Sheet } from './dom.js' */
/** @import { Waveform } from './types.js' */

/** Enough for the cue editor at its widest; a row's small picture is drawn from the same. */
const COLUMNS = 2048;
const MOST_KEPT = 500;
/** A browser has six connections, and the pulse and the edits must not wait behind decoding. */
const AT_ONCE = 2;

/** @type {Map<string, Promise<Waveform>>} */
const kept = new Map();
/** @type {(() => void)[]} */
const waiting = [];
let running = 0;

on(['catalogue'], () => kept.clear());

/** @param {string} file */
async function fetchInTurn(file) {
  if (running < AT_ONCE) running++;
  else await new Promise((resolve) => waiting.push(() => resolve(null)));
  try {
    return await ask('waveform', { file, columns: COLUMNS });
  } finally {
    // The newest first: the older may be for a group that has been left.
    const next = waiting.pop();
    if (next) next();
    else running--;
  }
}

/** @param {string} file */
export function waveformOf(file) {
  const waveform = kept.get(file) ?? fetchInTurn(file);
  kept.delete(file);
  kept.set(file, waveform);
  if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0]);
  return waveform;
}

/**
 * Draws the frames `from` to `to` across the sheet, below `top`: as an outline, or as samples when they are far apart.
 * @param {Sheet} sheet @param {Waveform} wave @param {number} from @param {number} to @param {number} [top]
 */
export function drawWave({ pen, width, height, colour }, wave, from, to, top = 0) {
  const { extremes } = wave;
  const columns = extremes.length / 2;
  const perFrame = columns / (wave.to - wave.from);
  const middle = (top + height) / 2;
  /** @param {number} value */
  const y = (value) => middle - (value / wave.full_scale) * (height - middle - 1);
  pen.fillStyle = pen.strokeStyle = colour('wave');
  if (perFrame === 1 && to - from < width) {
    const hasDots = width / (to - from) > 6;
    pen.beginPath();
    for (let frame = Math.max(Math.floor(from), wave.from); frame <= to && frame < wave.to; frame++) {
      const x = ((frame - from) / (to - from)) * width;
      const [low, high] = extremes.slice(2 * (frame - wave.from));
      const at = y(Math.abs(low) > Math.abs(high) ? low : high);
      pen.lineTo(x, at);
      if (hasDots) pen.fillRect(x - 1.5, at - 1.5, 3, 3);
    }
    pen.stroke();
    return;
  }
  const step = 1 / devicePixelRatio;
  /** @param {number} x */
  const columnAt = (x) => Math.floor((from + ((to - from) * x) / width - wave.from) * perFrame);
  for (let x = 0; x < width; x += step) {
    const first = columnAt(x);
    if (first < 0 || first >= columns) continue;
    let [least, most] = [extremes[2 * first], extremes[2 * first + 1]];
    for (let column = first + 1; column <= Math.min(columnAt(x + step), columns - 1); column++) {
      least = Math.min(least, extremes[2 * column]);
      most = Math.max(most, extremes[2 * column + 1]);
    }
    pen.fillRect(x, y(most), step, Math.max(y(least) - y(most), 1));
  }
}
