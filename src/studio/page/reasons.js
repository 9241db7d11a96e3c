// Why a play was not heard, in plain words. The keys are the engine's names for its reasons.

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
  budget: 'every voice was taken by a sound of higher priority, or a louder one',
  inaudible: 'it was too far from the listener',
  expired: 'it would already have been over by the time it could join',
  stopped: 'the game stopped it before it began',
  unloaded: 'its group or its file was unloaded',
  memory: 'there was no memory for it, or too many sounds',
};

/** @param {import('./types.js').Mishap} mishap */
export function explain({ event, reason }) {
  const why = REASONS[reason] ?? reason;
  if (event === 'late') return { verdict: 'Late', why: 'its file was not loaded in time, so it joined part-way' };
  if (event === 'starved') return { verdict: 'Starved', why: 'its stream was not read as fast as it played' };
  if (reason === 'inaudible') return { verdict: 'Inaudible', why };
  if (event === 'virtual') return { verdict: 'Virtual', why: `${why}; it keeps time, unheard` };
  if (event === 'drop') return { verdict: 'Dropped', why };
  if (['limit', 'burst', 'channel'].includes(reason))
    return { verdict: 'Stolen', why: `a newer play took its place in its ${reason}` };
  return { verdict: reason === 'budget' ? 'Stolen' : 'Cut short', why };
}
