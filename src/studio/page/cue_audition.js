// Hearing the file in the cue editor: playing it from a place, and mixing something in at a cue.

import { ask } from './api.js';
import { play, playOf } from './audition.js';
import { byId, toast } from './dom.js';
import { offer } from './inspector.js';
import { complain, state } from './store.js';
import { view } from './timeline.js';

/** @import { Cue, Take } from './types.js' */

const guest = byId('guest', HTMLInputElement);

/** @param {Take} take @param {Cue} cue */
export async function mixIn(take, { id, frame }) {
  if (!guest.value.trim()) {
    guest.focus();
    toast('name the group or file to mix in');
    return;
  }
  // The group gives the music its level and its loop, but only if it cannot pick another file.
  const parts = state.shown.reply?.node.children ?? [];
  const music = parts.length === 1 && parts[0].files.length === 1 ? take.name : take.file;
  const rate = view.whole?.rate ?? 0;
  await ask('mix_in', { ...playOf(music), alone: true, guest: guest.value.trim(), id, frame, rate }).catch(complain);
}

/** @param {number} frame */
export const playFrom = (frame) => view.whole && play(view.file, { offset: frame / view.whole.rate, alone: true });

export function startCueAudition() {
  byId('play-from').addEventListener('click', () => playFrom(view.cursor));
  const suggest = () => offer(state.catalogue.names.group.filter((name) => name.toLowerCase().includes(guest.value.toLowerCase())));
  guest.addEventListener('focus', suggest);
  guest.addEventListener('input', suggest);
}
