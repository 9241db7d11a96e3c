// The world from above, with the listener in the middle and facing up.

import { begin } from './dom.js';
import { baseName, clamp, roundStep, toDecibels } from './units.js';

/** @import { Sheet } from './dom.js' */
/** @import { Pulse } from './types.js' */

const MOST_NAMED = 6;

/** @param {Sheet} sheet @param {number} reach @param {number} scale pixels a unit @param {number} count */
export function drawRings({ pen, colour }, reach, scale, count) {
  pen.strokeStyle = colour('line-strong');
  pen.fillStyle = colour('faint');
  pen.textAlign = 'center';
  for (let ring = 1; ring <= count; ring++) {
    const distance = (reach * ring) / count;
    pen.beginPath();
    pen.arc(0, 0, distance * scale, 0, 2 * Math.PI);
    pen.stroke();
    pen.fillText(String(distance), 0, distance * scale - 4);
  }
}

/** @param {Sheet} sheet @param {number} x @param {number} y */
export function drawListener({ pen, colour }, x, y) {
  pen.fillStyle = colour('text');
  pen.beginPath();
  for (const [right, down] of [[0, -7], [5.5, 6], [0, 3], [-5.5, 6]]) pen.lineTo(x + right, y + down);
  pen.fill();
}

let reach = 10;

/** It grows at once to hold all that sounds, and shrinks only when that has become small. @param {Pulse} pulse */
function fit({ voices, emitters, listeners }) {
  const placed = voices.filter((voice) => voice.right !== undefined);
  const distances = (placed.length ? placed : emitters).map(({ right = 0, ahead = 0 }) => Math.hypot(right, ahead));
  const farthest = Math.max(1, ...distances, ...listeners.map(({ width, height }) => Math.max(width, height) / 2));
  if (farthest > reach || (distances.length && farthest < reach / 6)) reach = roundStep(farthest);
}

/** @param {HTMLCanvasElement} canvas @param {Pulse} pulse */
export function drawMap(canvas, pulse) {
  const sheet = begin(canvas);
  if (!sheet) return;
  const { pen, width, height, colour } = sheet;
  fit(pulse);
  const scale = (Math.min(width, height) / 2 - 8) / reach;
  pen.translate(width / 2, height / 2);
  drawRings(sheet, reach, scale, 4);
  for (const { right, ahead } of pulse.emitters) pen.fillRect(right * scale - 1, -ahead * scale - 1, 2, 2);
  const placed = pulse.voices.filter((voice) => voice.right !== undefined).sort((a, b) => b.gain - a.gain);
  pen.textAlign = 'left';
  /** @type {{x: number, y: number}[]} */
  const named = [];
  for (const { right = 0, ahead = 0, gain, group, is_virtual } of placed) {
    const radius = is_virtual ? 3 : clamp(8 + toDecibels(gain) / 8, 2.5, 8);
    pen.fillStyle = colour('accent');
    pen.strokeStyle = colour('muted');
    pen.beginPath();
    pen.arc(right * scale, -ahead * scale, radius, 0, 2 * Math.PI);
    if (is_virtual) pen.stroke();
    else pen.fill();
    const [x, y] = [right * scale + radius + 3, -ahead * scale + 3];
    if (named.length === MOST_NAMED || named.some((at) => Math.abs(at.x - x) < 80 && Math.abs(at.y - y) < 12)) continue;
    named.push({ x, y });
    pen.fillStyle = colour('text');
    pen.fillText(baseName(group), x, y, 140);
  }
  for (const listener of pulse.listeners) {
    const [x, y, across, up] = [listener.right, -listener.ahead, listener.width, listener.height].map((each) => each * scale);
    pen.strokeStyle = colour('text');
    pen.strokeRect(x - across / 2, y - up / 2, across, up);
    drawListener(sheet, x, y);
  }
}
