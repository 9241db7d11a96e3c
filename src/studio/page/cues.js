// The cues of one file: fetching them, listing them, and sending their edits.

import { ask, inTurn } from './api.js';
import { playFrom, startCueAudition } from './cue_audition.js';
import { controlsOf } from './cue_controls.js';
import { byId, fill, h, sentence } from './dom.js';
import { change, complain, gesture, on, state } from './store.js';
import { canvas, draw, movePlayhead, setWave, startTimeline, view } from './timeline.js';
import { baseName, counted, decibels, loudness } from './units.js';
import { waveformOf } from './waveform.js';

/** @import { CueEditor } from './cue_controls.js' */
/** @import { Cue, CueSheet, Take } from './types.js' */

const MOST_SHOWN = 500;

/** @type {CueSheet} */
let sheet = { read_only: '', cues: [] };
/** @type {Map<number | string, ReturnType<typeof controlsOf>>} by `keyOf`; they last as long as their cue, and so keep the focus */
const controls = new Map();
/** @type {Take | null} the one that the controls are of */
let shownTake = null;

/** Counts the edits that were shown ahead of the server, so that an older answer does not take one back. */
let edits = 0;

/** @param {Cue} cue */
const keyOf = (cue) => cue.handle ?? cue.id;

/** Shows an edit at once, so that the next click or key finds it made. @param {Take} take @param {Cue} shown @param {Partial<Cue> | null} changed */
function showEdit(take, shown, changed) {
  if (take !== shownTake) return;
  edits++;
  const index = sheet.cues.findIndex((each) => keyOf(each) === keyOf(shown));
  sheet.cues.splice(Math.max(index, 0), index < 0 ? 0 : 1, ...(changed ? [{ ...(sheet.cues[index] ?? shown), ...changed }] : []));
  drawCues(take, false);
}

/** @param {Take} take @returns {CueEditor} */
function editorOf(take) {
  /** @param {Cue} shown */
  const requestFor = (shown) => ({ ...take, id: shown.id, handle: shown.handle, shown });
  /** @type {Cue | null} as it was when the drag began */
  let gripped = null;
  const drag = gesture((/** @type {{shown: Cue, frame: number}} */ { shown, frame }, merge) => ask('edit_cue', { ...requestFor(shown), frame, merge }));
  /** @param {Cue} shown @param {Partial<Cue> | null} changed */
  const send = (shown, changed) => {
    showEdit(take, shown, changed);
    const reply = change(() => ask('edit_cue', { ...requestFor(shown), ...(changed ?? { remove: true }) }));
    void fetchCues();
    return reply;
  };
  return {
    set: send,
    remove: (shown) => send(shown, null).catch(complain),
    move: (shown, frame) => (drag.move({ shown: (gripped ??= shown), frame }), showEdit(take, shown, { frame })),
    release: () => ((gripped = null), drag.end(), fetchCues()),
  };
}

/** @param {Take} take @param {boolean} sorts whether rows may change places */
function drawCues(take, sorts) {
  const cues = sheet.cues.slice(0, MOST_SHOWN).sort((a, b) => a.frame - b.frame);
  for (const [key, { flag, row }] of controls) {
    // A cue that another program removes keeps its row while it is being typed in, since that would be lost with it.
    if (take === shownTake && (cues.some((cue) => keyOf(cue) === key) || row.querySelector('[data-typed="yes"]:focus'))) continue;
    controls.delete(key);
    flag.remove();
    row.remove();
  }
  shownTake = take;
  /** @type {Element | null} */
  let next = null;
  for (const cue of cues.reverse()) {
    const own = controls.get(keyOf(cue)) ?? controlsOf(take, cue, editorOf(take));
    if (!controls.has(keyOf(cue))) byId('flags').prepend(own.flag);
    if (!controls.has(keyOf(cue)) || (sorts && own.row.nextElementSibling !== next)) byId('cue-list').insertBefore(own.row, next);
    next = own.row;
    controls.set(keyOf(cue), own);
    own.update(cue, Boolean(sheet.read_only) && !cue.in_xml);
  }
  byId('add-cue', HTMLButtonElement).disabled = Boolean(sheet.read_only);
  byId('mixing').hidden = !cues.length;
  byId('cue-note').textContent = sheet.read_only
    ? sentence(`No cue can be added: ${sheet.read_only}`)
    : sheet.cues.length > MOST_SHOWN
      ? `These are the first ${MOST_SHOWN} of ${counted(sheet.cues.length, 'cue')}.`
      : '';
}

const fetchCues = inTurn(async () => {
  const { take } = state;
  const before = edits;
  if (!take) return;
  // The edits that are on their way go first.
  await change(async () => state.changes);
  const reply = await ask('cues', take).catch(() => ({ read_only: 'the file cannot be read', cues: [] }));
  if (take !== state.take || edits !== before) return;
  sheet = reply;
  // A row that moves loses the focus, or puts another cue's button under the pointer.
  drawCues(take, !byId('cue-list').matches(':focus-within, :hover'));
});

async function open() {
  const { take } = state;
  byId('dock').hidden = !take;
  if (!take) return;
  if (take.file !== view.file) setWave(take.file, null);
  void fetchCues();
  fill(byId('take'), h('b', { class: 'path', title: take.file }, baseName(take.file)));
  const wave = await waveformOf(take.file).catch(() => null);
  if (take !== state.take) return;
  setWave(take.file, wave);
  const layout = wave && (['mono', 'stereo'][wave.channels - 1] ?? counted(wave.channels, 'channel'));
  const facts = wave ? `${wave.rate / 1000} kHz ${layout} · peak ${decibels(wave.peak ?? 0)}` : 'unreadable';
  // In a group, the file's own row has its loudness.
  const more = wave && !take.name ? ` · ${loudness(wave.lufs)}` : '';
  fill(byId('take'), h('b', { class: 'path', title: take.file }, baseName(take.file)), h('span', {}, facts + more));
}

/** Adds a cue at the cursor, and what is typed next is its label. One that is there and still has no label serves instead. */
function add() {
  const { take } = state;
  if (!take || take !== shownTake || !view.whole || sheet.read_only) return;
  const blank = sheet.cues.find((cue) => cue.frame === view.cursor && !cue.label);
  const id = sheet.cues.reduce((highest, cue) => Math.max(highest, cue.id), 0) + 1;
  const cue = blank ?? { id, frame: view.cursor, length: 0, label: '', in_xml: false, handle: crypto.randomUUID() };
  if (!blank) editorOf(take).set(cue, {}).catch(complain);
  controls.get(keyOf(cue))?.label.focus();
}

export function startCues() {
  startTimeline(() => controls.forEach((own) => own.place()));
  startCueAudition();
  byId('add-cue').addEventListener('click', add);
  canvas.addEventListener('dblclick', add);
  canvas.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key === 'c' || event.key === 'Enter') add();
    else if (event.key === ' ') void playFrom(view.cursor);
    else return;
    event.preventDefault();
  });
  on(['take', 'catalogue'], open);
  on(['changes'], fetchCues);
  on(['pulse'], movePlayhead);
  on(['paint'], draw);
}
