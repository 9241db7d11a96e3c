// Why a play was not heard, in plain words. The keys are the engine's names for its reasons.

import { state } from './store.js';
import { counted } from './units.js';

/** @import { Mishap, Rule } from './types.js' */

/** @type {Record<string, string | undefined>} */
const REASONS = {
  unknown: 'no group, file or actor has this name',
  no_file: 'it has no file for the conditions that held',
  load: 'its file could not be read',
  cooldown: 'it last played less than its cooldown ago',
  limit: 'as many as its limit allows were playing',
  burst: 'as many as its burst allows had just started, and louder',
  channel: 'its channel was full',
  overlap: 'its file was already sounding, and overlap is off',
  inaudible: 'it was too far from the listener',
  expired: 'it would already have been over by the time it could join',
  stopped: 'it was stopped before it began',
  unloaded: 'its group or its file was unloaded',
  memory: 'there was no memory for it, or too many sounds',
};

/** "layer:1/file:0" reads "layer 2, file 1". @param {string} part */
export const partName = (part) => part.replace(/:(\d+)/g, (_, index) => ` ${Number(index) + 1}`).replaceAll('/', ', ');

/** As in "limit 2 of class footstep". @param {Rule} rule */
function settingOf({ kind, name, part, key, value }) {
  const shown = key === 'cooldown' && /\d$/.test(value) ? `${value} s` : value;
  const holder = kind ? `of ${kind} ${name}${part && `, ${partName(part)}`}` : 'from the game’s call';
  // Only a channel that nothing defines is told by its name.
  return key === 'channel' ? `channel ${value} ${holder}, which holds 1 sound as it is not defined` : `${key} ${shown} ${holder}`;
}

/** @param {string} reason */
function whyOf(reason) {
  const { most_voices = 0, most_auditions = 0 } = state.pulse ?? {};
  if (reason === 'budget') return `the budget of ${counted(most_voices, 'voice')} went to sounds of higher priority, or louder ones`;
  if (reason === 'auditions') return `the studio plays ${most_auditions} auditions at once, and cut this one, the oldest. A game would not`;
  return REASONS[reason] ?? reason;
}

/** @param {Mishap} mishap */
function verdictOf({ event, reason }) {
  const why = whyOf(reason);
  if (event === 'late') return { verdict: 'Late', why: 'its file was not loaded in time, so it joined part-way' };
  if (event === 'starved') return { verdict: 'Starved', why: 'its stream was not read as fast as it played' };
  if (reason === 'inaudible') return { verdict: 'Inaudible', why };
  if (event === 'virtual') return { verdict: 'Virtual', why: `${why}; it keeps time, unheard` };
  if (event === 'drop') return { verdict: 'Dropped', why };
  if (['limit', 'burst', 'channel'].includes(reason))
    return { verdict: 'Stolen', why: `a newer play took its place in its ${reason}` };
  return { verdict: reason === 'budget' ? 'Stolen' : 'Cut short', why };
}

/** @param {Mishap} mishap */
export const explain = (mishap) => ({ ...verdictOf(mishap), setting: mishap.rule ? settingOf(mishap.rule) : '' });
