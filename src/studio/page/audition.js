// Playing through the engine: the transport, conditions, parameters, and the pad on which the emitter is dragged.

import { ask, inTurn } from './api.js';
import { begin, button, byId, fill, h, onDrag, toast } from './dom.js';
import { drawListener, drawRings } from './map.js';
import { explain } from './reasons.js';
import { complain, on, state } from './store.js';
import { clamp, roundStep } from './units.js';

/** @import { Part, Play, Steering, TakePlay } from './types.js' */

const pad = byId('pad', HTMLCanvasElement);
const conditions = byId('conditions', HTMLInputElement);
const positioned = byId('positioned', HTMLInputElement);

/** @type {Steering} */
const steering = { right: 0, ahead: 0, positioned: false, parameters: {} };
/** From the listener to the pad's edge, in the world's units. */
let reach = 20;
/** The play whose fate is yet to be told. */
let awaited = { name: '', until: 0 };

const steer = inTurn(() => ask('steer', steering).catch(complain));

/** @param {string} name @returns {Play} */
export const playOf = (name) => ({ ...steering, name, conditions: conditions.value });

/** @param {string} name @param {Partial<TakePlay>} [options] */
export async function play(name, options = {}) {
  awaited = { name, until: performance.now() + 1500 };
  try {
    const { began } = await ask('play', { ...playOf(name), ...options });
    if (!began && options.action) toast(`${name} plays nothing for ${options.action} here`);
  } catch (error) {
    complain(error);
  }
}

export const stop = () => ask('stop', {}).catch(complain);

/** Plays what is selected. A loop replaces what is playing, so that it does not pile up. */
export function audition() {
  const { kind, name } = state.subject;
  const { reply } = state.shown;
  if (kind === 'group' || kind === 'file') void play(name, { alone: kind === 'file' || isLong() });
  else if (kind === 'actor' && reply && Object.keys(reply.actions).length)
    void play(name, { action: Object.keys(reply.actions)[0] });
  else if (reply?.users.length) void play(reply.users[0]);
}

/** @param {Part} part @returns {boolean} */
const holdsLoop = (part) => part.settings.looping === 'yes' || part.children.some(holdsLoop);

function isLong() {
  const node = state.shown.reply?.node;
  return node !== undefined && (node.element === 'playlist' || holdsLoop(node) || valueOf('looping') === 'yes');
}

/** @param {string} name */
function valueOf(name) {
  return state.shown.reply?.rows.find((row) => state.catalogue.keys[row.key].name === name)?.value;
}

function drawPad() {
  const sheet = begin(pad);
  if (!sheet) return;
  const { pen, width, colour } = sheet;
  const scale = (width / 2 - 8) / reach;
  pen.translate(width / 2, width / 2);
  const near = Number(valueOf('near'));
  pen.fillStyle = colour('accent-soft');
  pen.beginPath();
  pen.arc(0, 0, clamp(near * scale || 0, 0, width), 0, 2 * Math.PI);
  pen.fill();
  drawRings(sheet, reach, scale, 2);
  drawListener(sheet, 0, 0);
  if (positioned.checked) {
    pen.fillStyle = colour('accent');
    pen.beginPath();
    pen.arc(steering.right * scale, -steering.ahead * scale, 6, 0, 2 * Math.PI);
    pen.fill();
  }
  const distance = Math.hypot(steering.right, steering.ahead);
  const degrees = Math.round((Math.atan2(steering.right, steering.ahead) * 180) / Math.PI);
  const side = degrees ? `${Math.abs(degrees)}° ${degrees < 0 ? 'left' : 'right'}` : 'ahead';
  const bearing = valueOf('positioned') === 'no' ? 'no effect while positioned is no' : `${distance.toFixed(1)} away, ${side}`;
  byId('bearing').textContent = positioned.checked ? bearing : 'or drag on the pad';
}

/** @param {number} right @param {number} ahead */
function moveTo(right, ahead) {
  steering.right = clamp(right, -reach, reach);
  steering.ahead = clamp(ahead, -reach, reach);
  steering.positioned = positioned.checked = true;
  drawPad();
  void steer();
}

/** @param {boolean} isOut */
function zoom(isOut) {
  reach = clamp(roundStep(reach * (isOut ? 1.5 : 0.3)), 1, 100000);
  if (positioned.checked) moveTo(steering.right, steering.ahead);
  drawPad();
}

function startPad() {
  onDrag(pad, (event) => {
    const box = pad.getBoundingClientRect();
    const scale = (box.width / 2 - 8) / reach;
    moveTo((event.clientX - box.left - box.width / 2) / scale, (box.top + box.height / 2 - event.clientY) / scale);
  });
  pad.addEventListener('keydown', (event) => {
    /** @type {Record<string, number[] | undefined>} */
    const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    const arrow = arrows[event.key];
    const step = reach / (event.shiftKey ? 4 : 20);
    if (arrow) moveTo(steering.right + arrow[0] * step, steering.ahead + arrow[1] * step);
    else if (['+', '=', '-'].includes(event.key)) zoom(event.key === '-');
    else return;
    event.preventDefault();
  });
  byId('pad-in').addEventListener('click', () => zoom(false));
  byId('pad-out').addEventListener('click', () => zoom(true));
  // A browser may keep the tick through a reload.
  steering.positioned = positioned.checked;
  positioned.addEventListener('change', () => {
    steering.positioned = positioned.checked;
    drawPad();
    void steer();
  });
}

/** @param {Part} part @returns {string[]} */
const termsOf = (part) => [
  ...(part.settings.when?.match(/[^\s,!=]+=[^\s,]+/g) ?? []),
  ...part.children.flatMap(termsOf),
];

/** Offers the terms that the definition's own `when`s ask for. */
function drawTerms() {
  const held = conditions.value.split(/\s+/).filter(Boolean);
  /** @param {string} term */
  const toggle = (term) => {
    const others = held.filter((each) => each.split('=')[0] !== term.split('=')[0]);
    conditions.value = [...others, ...(held.includes(term) ? [] : [term])].join(' ');
    drawTerms();
  };
  const terms = [...new Set(state.shown.reply ? termsOf(state.shown.reply.node) : [])].slice(0, 24);
  fill(
    byId('terms'),
    ...terms.map((term) =>
      button({ class: 'chip', 'aria-pressed': String(held.includes(term)), 'data-key': term }, () => toggle(term), term),
    ),
  );
}

function drawParameters() {
  const sliders = state.catalogue.parameters.map(({ name, initial, least, most }) => {
    const value = steering.parameters[name] ?? initial;
    const slider = h('input', { type: 'range', min: least, max: most, step: (most - least) / 100, value, 'data-key': name });
    const readout = h('span', { class: 'number' }, String(value));
    slider.addEventListener('input', () => {
      steering.parameters[name] = slider.valueAsNumber;
      readout.textContent = String(Number(slider.valueAsNumber.toPrecision(3)));
      void steer();
    });
    return h('label', { class: 'field' }, h('span', { title: name }, name), slider, readout);
  });
  fill(byId('parameters'), ...sliders);
}

function follow() {
  const { pulse } = state;
  byId('play').classList.toggle('playing', Boolean(pulse?.auditions));
  const mishap = performance.now() < awaited.until && pulse?.log.find((each) => each.group === awaited.name);
  if (!mishap) return;
  const { verdict, why, setting } = explain(mishap);
  toast(`${verdict}: ${why}${setting && `: ${setting}`}`);
}

export function startAudition() {
  startPad();
  byId('play').addEventListener('click', audition);
  byId('stop').addEventListener('click', stop);
  conditions.addEventListener('input', drawTerms);
  conditions.addEventListener('keydown', (event) => event.key === 'Enter' && audition());
  on(['catalogue'], drawParameters);
  on(['definition'], () => {
    const { subject, reply } = state.shown;
    byId('audition').hidden = !['group', 'file', 'actor'].includes(subject.kind) && !reply?.users.length;
    byId('play').title = `Play ${subject.kind === 'class' ? reply?.users[0] : subject.name} (Space)`;
    drawTerms();
  });
  on(['definition', 'paint', 'view'], drawPad);
  on(['pulse'], follow);
}
