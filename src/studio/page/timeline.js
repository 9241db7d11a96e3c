// The cue editor's waveform: its zoom, its ruler and its cursor.

import { ask, inTurn } from './api.js';
import { begin, byId, onDrag } from './dom.js';
import { state } from './store.js';
import { clamp, clock, roundStep } from './units.js';
import { drawWave } from './waveform.js';

/** @import { Sheet } from './dom.js' */
/** @import { Waveform } from './types.js' */

const RULER_PIXELS = 20;
const LEAST_FRAMES = 32;
const TICK_PIXELS = 90;

export const canvas = byId('timeline', HTMLCanvasElement);
const scroll = byId('scroll', HTMLInputElement);

/** The frames from `from` to `to` are in sight. */
export const view = { file: '', from: 0, to: 1, cursor: 0, whole: /** @type {Waveform | null} */ (null) };
/** @type {Waveform | null} a finer outline of the stretch in sight and a little more */
let closeUp = null;
let onDraw = () => {};

/** @param {number} frame @returns {number} from 0 at the left edge to 1 at the right */
export const shareOf = (frame) => (frame - view.from) / (view.to - view.from);

/** @param {number} clientX */
export function frameAt(clientX) {
  const box = canvas.getBoundingClientRect();
  const frame = view.from + ((clientX - box.left) / box.width) * (view.to - view.from);
  return clamp(Math.round(frame), 0, view.whole?.frames ?? 0);
}

/** @param {Waveform | null} wave */
function suffices(wave) {
  if (!wave || wave.from > view.from || wave.to < view.to) return false;
  const framesPerColumn = (wave.to - wave.from) / (wave.extremes.length / 2);
  return framesPerColumn <= Math.max((view.to - view.from) / canvas.clientWidth, 1);
}

const fetchCloseUp = inTurn(async () => {
  const { file, from, to, whole } = view;
  if (!whole?.frames || !canvas.clientWidth || suffices(whole) || suffices(closeUp)) return;
  const margin = (to - from) / 2;
  const stretch = { from: Math.floor(from - margin), to: Math.ceil(to + margin), columns: 4 * canvas.clientWidth };
  const wave = await ask('waveform', { file, ...stretch }).catch(() => null);
  if (whole !== view.whole) return;
  closeUp = wave;
  draw();
});

/** @param {Sheet} sheet @param {Waveform} wave */
function drawRuler({ pen, width, height, colour }, { rate }) {
  const leastFrames = ((view.to - view.from) * TICK_PIXELS) / width;
  const countsFrames = leastFrames < rate / 1000;
  const step = countsFrames ? Math.max(roundStep(leastFrames), 1) : roundStep(leastFrames / rate) * rate;
  const digits = clamp(Math.ceil(-Math.log10(step / rate) - 1e-9), 0, 3);
  for (let tick = Math.ceil(view.from / step); tick * step <= view.to; tick++) {
    const x = Math.round(shareOf(tick * step) * width);
    pen.fillStyle = colour('line');
    pen.fillRect(x, 0, 1, height);
    pen.fillStyle = colour('muted');
    pen.fillText(countsFrames ? `${tick * step}f` : clock((tick * step) / rate, digits), x + 4, 13);
  }
  pen.fillStyle = colour('line');
  pen.fillRect(0, RULER_PIXELS, width, 1);
}

export function draw() {
  const sheet = begin(canvas);
  const { whole, from, to, cursor } = view;
  if (sheet && whole?.frames) {
    const { pen, width, height, colour } = sheet;
    pen.fillStyle = colour('accent-soft');
    const [loopStart, loopEnd] = [whole.loop_start, whole.loop_end].map((frame) => clamp(shareOf(frame), 0, 1) * width);
    pen.fillRect(loopStart, 0, loopEnd - loopStart, RULER_PIXELS);
    drawRuler(sheet, whole);
    const isCovered = closeUp && closeUp.from <= from && closeUp.to >= to && !suffices(whole);
    drawWave(sheet, isCovered && closeUp ? closeUp : whole, from, to, RULER_PIXELS + 4);
    pen.fillStyle = colour('text');
    pen.fillRect(shareOf(cursor) * width, 0, 1, height);
  }
  byId('cursor').textContent = whole ? `${clock(cursor / whole.rate, 3)} · frame ${cursor}` : '';
  scroll.max = String(whole ? whole.frames - (to - from) : 0);
  scroll.disabled = !Number(scroll.max);
  scroll.valueAsNumber = from;
  onDraw();
}

/** @param {number} from @param {number} frames */
function look(from, frames) {
  const all = Math.max(view.whole?.frames ?? 1, 1);
  const span = clamp(Math.round(frames), Math.min(LEAST_FRAMES, all), all);
  view.from = clamp(Math.round(from), 0, all - span);
  view.to = view.from + span;
  draw();
  void fetchCloseUp();
}

/** @param {number} factor @param {number} [about] the frame that stays where it is */
export function zoom(factor, about = clamp(view.cursor, view.from, view.to)) {
  const span = Math.max((view.to - view.from) * factor, LEAST_FRAMES);
  look(about - shareOf(about) * span, span);
}

/** Puts the cursor on a frame, and keeps it in sight. @param {number} frame */
export function seek(frame) {
  const span = view.to - view.from;
  view.cursor = clamp(Math.round(frame), 0, view.whole?.frames ?? 0);
  look(view.cursor < view.from || view.cursor > view.to ? view.cursor - span / 2 : view.from, span);
}

/** @param {string} file @param {Waveform | null} whole */
export function setWave(file, whole) {
  const isSame = file === view.file && whole?.frames === view.whole?.frames;
  Object.assign(view, { file, whole }, isSame ? {} : { from: 0, to: Infinity, cursor: 0 });
  closeUp = null;
  look(view.from, view.to - view.from);
}

/** An arrow goes a pixel, or with Shift twenty, and never less than a frame. @param {KeyboardEvent} event */
export function stepOf(event) {
  const pixel = Math.max(Math.round((view.to - view.from) / canvas.clientWidth), 1);
  return (event.key === 'ArrowLeft' ? -1 : event.key === 'ArrowRight' ? 1 : 0) * pixel * (event.shiftKey ? 20 : 1);
}

export function movePlayhead() {
  const playing = state.pulse?.playheads.find((each) => each.file === view.file);
  byId('playhead').hidden = !playing;
  if (playing) byId('playhead').style.left = `${100 * shareOf(playing.frame)}%`;
}

/** @param {() => void} afterDraw */
export function startTimeline(afterDraw) {
  onDraw = afterDraw;
  const stage = byId('stage');
  onDrag(canvas, (event) => seek(frameAt(event.clientX)));
  stage.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const span = view.to - view.from;
      const across = event.deltaX || (event.shiftKey ? event.deltaY : 0);
      if (!event.shiftKey && Math.abs(event.deltaY) > Math.abs(event.deltaX))
        zoom(2 ** clamp(event.deltaY / 200, -1, 1), frameAt(event.clientX));
      else look(view.from + (span * across) / canvas.clientWidth, span);
    },
    { passive: false },
  );
  stage.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (stepOf(event)) seek(view.cursor + stepOf(event));
    else if (event.key === 'Home' || event.key === 'End') seek(event.key === 'Home' ? 0 : Number.MAX_SAFE_INTEGER);
    else if (['+', '=', '-'].includes(event.key)) zoom(event.key === '-' ? 2 : 0.5);
    else return;
    event.preventDefault();
  });
  scroll.addEventListener('input', () => look(scroll.valueAsNumber, view.to - view.from));
  byId('zoom-in').addEventListener('click', () => zoom(0.25));
  byId('zoom-out').addEventListener('click', () => zoom(4));
  new ResizeObserver(() => zoom(1)).observe(canvas);
}
