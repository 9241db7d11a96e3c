// The cues of one file: as flags on the timeline, and as rows to type in.

import { ask, inTurn } from './api.js';
import { mixIn, playFrom, startCueAudition } from './cue_audition.js';
import { byId, fill, h, iconButton, onDrag, sentence } from './dom.js';
import { change, complain, gesture, on, state } from './store.js';
import { canvas, draw, frameAt, movePlayhead, seek, setWave, shareOf, startTimeline, stepOf, view } from './timeline.js';
import { baseName, clock, counted, decibels, loudness } from './units.js';
import { waveformOf } from './waveform.js';

/** @import { Cue, CueSheet, Take } from './types.js' */

const MOST_SHOWN = 500;

/** @type {CueSheet} */
let sheet = { read_only: '', cues: [] };
/** @type {Map<number, ReturnType<typeof controlsOf>>} by id; they last as long as their cue, and so keep the focus */
const controls = new Map();
/** @type {Take | null} the one that the controls are of */
let shownTake = null;

/** @param {Take} take @param {Partial<Cue> & {remove?: boolean}} cue */
const send = (take, cue) =>
  change(() => ask('edit_cue', { ...take, ...cue }))
    .catch(complain)
    .then(fetchCues);

/** @param {Take} take @param {Cue} cue */
function controlsOf(take, cue) {
  const name = h('span');
  const flag = h('div', { class: 'flag', role: 'slider', tabindex: 0, 'aria-valuemin': 0, 'data-id': cue.id }, name);
  const label = h('input', { placeholder: 'Label', 'aria-label': `Label of cue ${cue.id}`, spellcheck: 'false' });
  const frame = h('input', { type: 'number', min: 0, 'aria-label': `Frame of cue ${cue.id}` });
  const time = h('span', { class: 'number' });
  const remove = () => (canvas.focus(), send(take, { id: cue.id, remove: true }));
  const removal = iconButton('remove', `Remove cue ${cue.id}`, remove);
  const row = h(
    'div',
    { class: 'cue', 'data-id': cue.id },
    h('span', { class: 'id' }, String(cue.id)),
    label,
    frame,
    time,
    iconButton('play', `Play from cue ${cue.id}`, () => playFrom(cue.frame)),
    iconButton('mix', `Mix in at cue ${cue.id}`, () => mixIn(take, cue)),
    removal,
  );
  const drag = gesture((/** @type {Cue} */ moved, merge) => ask('edit_cue', { ...take, ...moved, merge }));
  /** While the server is behind a move, the page's own frame holds. */
  let [moves, settledMoves] = [0, 0];
  let grip = { offset: 0, x: 0 };
  const isFixed = () => Boolean(sheet.read_only) && !cue.in_xml;
  /** @param {number} to */
  const move = (to) => {
    seek(to);
    if (isFixed() || view.cursor === cue.frame) return;
    moves++;
    cue = { ...cue, frame: view.cursor };
    drag.move(cue);
    place();
  };
  const release = async () => {
    const released = moves;
    if (released === settledMoves) return;
    await drag.end();
    await fetchCues();
    settledMoves = released;
    await fetchCues();
  };
  onDrag(
    flag,
    (event, isFirst) => {
      if (isFirst) grip = { offset: event.clientX - flag.getBoundingClientRect().left, x: event.clientX };
      if (isFirst || event.clientX !== grip.x) move(isFirst ? cue.frame : frameAt(event.clientX - grip.offset));
      grip.x = event.clientX;
    },
    release,
  );
  flag.addEventListener('keyup', release);
  flag.addEventListener('keydown', (event) => {
    if (stepOf(event)) move(cue.frame + stepOf(event));
    else if (event.key === 'Delete' || event.key === 'Backspace') void remove();
    else if (event.key === 'Enter') label.select();
    else return;
    event.preventDefault();
  });
  label.addEventListener('change', () => send(take, (cue = { ...cue, label: label.value })));
  frame.addEventListener('change', () => {
    if (frame.value) move(frame.valueAsNumber);
    void release();
    place();
  });
  for (const field of [label, frame])
    field.addEventListener('keydown', (event) => event.key === 'Escape' && (field.value = field.defaultValue));
  row.addEventListener('focusin', () => seek(cue.frame));

  function place() {
    const share = shareOf(cue.frame);
    flag.hidden = share < 0 || share > 1;
    flag.style.left = `${100 * share}%`;
    flag.style.width = `${100 * Math.min(shareOf(cue.frame + cue.length) - share, 1)}%`;
    flag.classList.toggle('last', share > 0.9);
    name.textContent = cue.label || String(cue.id);
    flag.setAttribute('aria-label', `Cue ${cue.id} ${cue.label}`);
    flag.setAttribute('aria-valuemax', String(view.whole?.frames ?? 0));
    flag.setAttribute('aria-valuenow', String(cue.frame));
    if (frame.defaultValue !== String(cue.frame)) frame.value = frame.defaultValue = String(cue.frame);
    if (label.defaultValue !== cue.label) label.value = label.defaultValue = cue.label;
    time.textContent = clock(cue.frame / (view.whole?.rate ?? 1), 3);
    label.readOnly = frame.readOnly = removal.disabled = isFixed();
  }
  /** @param {Cue} fresh */
  const update = (fresh) => {
    if (moves === settledMoves) cue = fresh;
    place();
  };
  return { flag, row, label, place, update };
}

/** @param {Take} take */
function drawCues(take) {
  const cues = sheet.cues.slice(0, MOST_SHOWN).sort((a, b) => a.frame - b.frame);
  for (const [id, { flag, row }] of controls) {
    if (take === shownTake && cues.some((cue) => cue.id === id)) continue;
    controls.delete(id);
    flag.remove();
    row.remove();
  }
  shownTake = take;
  const list = byId('cue-list');
  const keepsOrder = list.contains(document.activeElement);
  for (const cue of cues) {
    const own = controls.get(cue.id) ?? controlsOf(take, cue);
    if (!controls.has(cue.id)) byId('flags').append(own.flag);
    if (!controls.has(cue.id) || !keepsOrder) list.append(own.row);
    controls.set(cue.id, own);
    own.update(cue);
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
  if (!take) return;
  const reply = await ask('cues', take).catch(() => ({ read_only: 'the file cannot be read', cues: [] }));
  if (take !== state.take) return;
  sheet = reply;
  drawCues(take);
});

async function open() {
  const { take } = state;
  byId('dock').hidden = !take;
  if (!take) return;
  if (take.file !== view.file) setWave(take.file, null);
  void fetchCues();
  fill(byId('take'), h('b', { title: take.file }, baseName(take.file)));
  const wave = await waveformOf(take.file).catch(() => null);
  if (take !== state.take) return;
  setWave(take.file, wave);
  const layout = wave && (['mono', 'stereo'][wave.channels - 1] ?? counted(wave.channels, 'channel'));
  const facts = wave ? `${wave.rate / 1000} kHz ${layout} · peak ${decibels(wave.peak ?? 0)}` : 'unreadable';
  // In a group, the file's own row has its loudness.
  const more = wave && !take.name ? ` · ${loudness(wave.lufs)}` : '';
  fill(byId('take'), h('b', { title: take.file }, baseName(take.file)), h('span', {}, facts + more));
}

async function add() {
  const { take } = state;
  if (!take || !view.whole || sheet.read_only) return;
  const id = sheet.cues.reduce((highest, cue) => Math.max(highest, cue.id), 0) + 1;
  sheet.cues.push({ id, frame: view.cursor, length: 0, label: '', in_xml: false });
  await send(take, { id, frame: view.cursor });
  controls.get(id)?.label.focus();
}

export function startCues() {
  startTimeline(() => controls.forEach((own) => own.place()));
  startCueAudition();
  byId('add-cue').addEventListener('click', add);
  canvas.addEventListener('dblclick', add);
  canvas.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key === 'c' || event.key === 'Enter') void add();
    else if (event.key === ' ') void playFrom(view.cursor);
    else return;
    event.preventDefault();
  });
  on(['take', 'catalogue'], open);
  on(['changes'], fetchCues);
  on(['pulse'], movePlayhead);
  on(['paint'], draw);
}
