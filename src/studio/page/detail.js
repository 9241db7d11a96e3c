// The selected definition: its heading, its problems, and its layers, files, actions or other parts.

import { causeOf } from './api.js';
import { play } from './audition.js';
import { begin, button, byId, fill, h, icon, iconButton, nameOf, sentence, shortenNames } from './dom.js';
import { problemLine, problemsOf } from './problems.js';
import { isSameDefinition, on, select, state, tell, visit } from './store.js';
import { baseName, counted, decibels, duration, loudness, placeName } from './units.js';
import { drawWave, waveformOf } from './waveform.js';

/** @import { Definition, Part, Take } from './types.js' */

const parts = byId('parts');

/** @type {WeakMap<Element, () => unknown>} */
const painters = new WeakMap();
/** A group may have hundreds of files, so each is decoded only when its row comes into sight. */
const sight = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) painters.get(entry.target)?.();
});
/** @type {{file: string, frames: number, head: HTMLElement}[]} */
let playheads = [];
let drawn = '';

/** @param {string} kind @param {string} name */
const link = (kind, name) => button({ class: 'link', 'data-key': `${kind} ${name}` }, () => visit(kind, name), name);

/** @param {Part} part */
const settingsOf = (part) =>
  h(
    'span',
    { class: 'settings' },
    ...Object.entries(part.settings).map(([name, value]) => h('span', {}, `${name} `, h('b', {}, value))),
  );

/** @param {Take | null} take */
function setTake(take) {
  if (JSON.stringify(take) === JSON.stringify(state.take)) return;
  state.take = take;
  tell('take');
}

/** @param {Part} part @param {string} [file] */
function choose(part, file) {
  const { kind, name } = state.subject;
  if (file) setTake({ file, name, part: part.part });
  return select(kind, name, part.part);
}

/** @param {Part} part @param {string} file */
function fileRow(part, file) {
  const canvas = h('canvas', { 'aria-hidden': 'true' });
  const head = h('span', { class: 'playhead', hidden: true });
  const figures = h('span', { class: 'figures' });
  const problems = problemsOf(state.shown.subject).filter((problem) => problem.message.includes(`"${file}"`));
  const isChosen = state.shown.reply?.part === part.part && state.take?.file === file;
  painters.set(canvas, async () => {
    try {
      const wave = await waveformOf(file);
      const sheet = begin(canvas);
      if (sheet) drawWave(sheet, wave, 0, wave.frames);
      playheads.push({ file, frames: wave.frames, head });
      fill(
        figures,
        h('span', { title: `${wave.rate} Hz, ${counted(wave.channels, 'channel')}` }, duration(wave.frames / wave.rate)),
        h('span', { title: `Integrated loudness. The peak is ${decibels(wave.peak ?? 0)}FS.` }, loudness(wave.lufs)),
      );
    } catch (error) {
      fill(figures, h('span', { title: causeOf(error) }, 'Unreadable'));
    }
  });
  sight.observe(canvas);
  return h(
    'div',
    { class: 'part file', 'data-file': file },
    iconButton('play', `Play ${file} by itself`, () => play(file, { alone: true }), `play ${part.part} ${file}`),
    button(
      { class: 'choice', 'aria-pressed': String(isChosen), 'data-key': `${part.part} ${file}`, title: file },
      () => choose(part, file),
      h('span', { class: 'label' }, nameOf(baseName(file)), settingsOf(part)),
      h('span', { class: 'wave' }, canvas, head),
      figures,
    ),
    problems.length > 0 && h('ul', {}, ...problems.map((problem) => problemLine(problem, false))),
  );
}

/** @param {Part} part @param {number} index @returns {HTMLElement[]} */
function rowsOf(part, index) {
  const inner = part.children.flatMap(rowsOf);
  if (part.files.length) return [...part.files.map((file) => fileRow(part, file)), ...inner];
  const isLayer = part.element === 'layer';
  const row = h(
    'div',
    { class: isLayer ? 'part layer' : 'part' },
    button(
      { class: 'choice', 'aria-pressed': String(state.shown.reply?.part === part.part), 'data-key': part.part },
      () => choose(part),
      h('span', { class: 'tag' }, isLayer && !part.name ? `layer ${index + 1}` : part.element),
      part.name && nameOf(part.name),
      settingsOf(part),
    ),
    part.settings.play && iconButton('go', `Go to ${part.settings.play}`, () => visit('group', part.settings.play)),
  );
  return [row, ...inner];
}

/** @param {string} title @param {HTMLElement[]} rows */
const section = (title, rows) => rows.length > 0 && h('section', {}, h('h2', {}, title), h('div', { class: 'card' }, ...rows));

/** @param {Definition} reply */
function sectionsOf({ node, actions, users, is_cut_short }) {
  const actionRows = Object.entries(actions).map(([action, groups]) =>
    h(
      'div',
      { class: 'part line' },
      iconButton('play', `Play ${action}`, () => play(node.name, { action }), `action ${action}`),
      nameOf(action),
      h('span', { class: 'links' }, ...groups.map((group) => link('group', group))),
    ),
  );
  const userRows = users.map((name) =>
    h('div', { class: 'part line' }, iconButton('play', `Play ${name}`, () => play(name), `play ${name}`), link('group', name)),
  );
  return [
    section('Actions', actionRows),
    section(state.shown.subject.kind === 'group' ? 'Files' : 'Written here', node.children.flatMap(rowsOf)),
    is_cut_short && h('p', { class: 'empty' }, 'It has more parts than are listed.'),
    section('Groups of this class', userRows),
  ];
}

/** @param {Part} part @returns {Take[]} */
const takesOf = (part) => [
  ...part.files.map((file) => ({ file, name: state.shown.subject.name, part: part.part })),
  ...part.children.flatMap(takesOf),
];

/** The cue editor keeps its file if the definition has it, and otherwise takes the first. */
function chooseTake() {
  const { subject, reply } = state.shown;
  const takes = subject.kind === 'file' ? [{ file: subject.name, name: '', part: '' }] : reply ? takesOf(reply.node) : [];
  const kept = takes.find((take) => JSON.stringify(take) === JSON.stringify(state.take));
  setTake(kept ?? takes.find((take) => take.part === subject.part) ?? takes[0] ?? null);
  return takes;
}

function drawHeading() {
  const { subject, reply } = state.shown;
  const ancestry = (reply?.classes ?? []).flatMap((name) => [icon('go'), link('class', name)]);
  fill(
    byId('heading'),
    h('h1', {}, subject.name || 'Nothing here yet'),
    h(
      'p',
      {},
      subject.kind && h('span', { class: 'tag' }, reply?.node.element ?? subject.kind),
      ...ancestry,
      reply && h('span', { class: 'place', title: reply.node.file }, placeName(reply.node)),
    ),
  );
}

let lastSubject = state.shown.subject;

function draw() {
  const { subject, reply } = state.shown;
  const takes = chooseTake();
  const problems = problemsOf(subject);
  const signature = JSON.stringify([subject, reply && { ...reply, rows: [] }, state.take, problems, state.catalogue.sources_revision]);
  if (signature === drawn) return;
  drawn = signature;
  drawHeading();
  sight.disconnect();
  playheads = [];
  const unplaced = problems.filter(({ message }) => !reply || !takes.some(({ file }) => message.includes(`"${file}"`)));
  fill(
    parts,
    unplaced.length > 0 && h('ul', { class: 'card' }, ...unplaced.map((problem) => problemLine(problem, false))),
    ...(reply ? sectionsOf(reply) : []),
    !reply && subject.kind !== 'file' && subject.name && h('p', { class: 'empty' }, sentence(`there is no such ${subject.kind}`)),
  );
  shortenNames(parts);
  if (!isSameDefinition(subject, lastSubject)) parts.scrollTop = 0;
  lastSubject = subject;
}

function movePlayheads() {
  for (const { file, frames, head } of playheads) {
    const playing = state.pulse?.playheads.find((each) => each.file === file);
    head.hidden = !playing;
    if (playing) head.style.left = `${(100 * playing.frame) / frames}%`;
  }
}

export function startDetail() {
  on(['definition', 'problems'], draw);
  on(['paint', 'view', 'catalogue'], () => {
    drawn = '';
    draw();
  });
  on(['pulse'], movePlayheads);
}
