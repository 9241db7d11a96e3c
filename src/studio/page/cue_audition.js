// Hearing the file in the cue editor: playing it from a place, and mixing something in at a cue.

import { ask } from './api.js';
import { play, playOf } from './audition.js';
import { byId, h, toast } from './dom.js';
import { offer } from './inspector.js';
import { complain, on, state } from './store.js';
import { shareOf, view } from './timeline.js';
import { baseName, clock } from './units.js';
import { waveformOf } from './waveform.js';

/** @import { Cue, Take } from './types.js' */

const guest = byId('guest', HTMLInputElement);

/** What the last mix-in brought in: said in words, and marked on the waveform for as long as it lasts. */
const note = h('p', { id: 'joined', role: 'status' });
const mark = h('div', { id: 'joined-mark', hidden: true });
/** @type {{frame: number, seconds: number} | null} */
let joined = null;

function placeMark() {
  const [from, to] = joined && view.whole ? [joined.frame, joined.frame + joined.seconds * view.whole.rate].map(shareOf) : [2, 2];
  mark.hidden = from > 1 || to < 0;
  mark.style.left = `${100 * Math.max(from, 0)}%`;
  mark.style.width = `${100 * (Math.min(to, 1) - Math.max(from, 0))}%`;
}

function forgetJoined() {
  joined = null;
  note.textContent = '';
  placeMark();
}

/** A long file's cues are shown before its waveform, which has its rate. @param {Take} take @param {number} frame */
async function takePlayOf(take, frame) {
  const wave = await waveformOf(take.file).catch(complain);
  return wave && { ...playOf(take.name), ...take, frame, rate: wave.rate, alone: true };
}

/** @param {Take} take @param {Cue} cue */
export async function mixIn(take, { id, frame, label }) {
  const name = guest.value.trim();
  if (!name) {
    guest.focus();
    toast('name the group or file to mix in');
    return;
  }
  forgetJoined();
  const music = await takePlayOf(take, frame);
  if (!music) return;
  const place = `cue ${id}${label && ` “${label}”`}, ${clock(frame / music.rate, 3)}`;
  const reply = await ask('mix_in', { ...music, guest: name, id, label }).catch(complain);
  if (!reply) return;
  const waves = await Promise.all(reply.joined.map((file) => waveformOf(file).catch(() => null)));
  if (take !== state.take) return;
  mark.textContent = reply.joined.map(baseName).join(' + ');
  note.textContent = waves.length ? `${mark.textContent} joined at ${place}.` : `Nothing joined at ${place}: the profile says why.`;
  joined = waves.length ? { frame, seconds: Math.max(...waves.map((wave) => (wave ? wave.frames / wave.rate : 0))) } : null;
  placeMark();
}

/** @param {number} frame */
export async function playFrom(frame) {
  const { take } = state;
  const options = take && (await takePlayOf(take, frame));
  if (options) await play(take.name || take.file, options);
}

export function startCueAudition() {
  byId('stage').append(mark);
  byId('mixing').after(note);
  on(['take'], forgetJoined);
  on(['pulse'], placeMark);
  byId('play-from').addEventListener('click', () => playFrom(view.cursor));
  const suggest = () => offer(state.catalogue.names.group.filter((name) => name.toLowerCase().includes(guest.value.toLowerCase())));
  guest.addEventListener('focus', suggest);
  guest.addEventListener('input', suggest);
}
