// What `tocsin check` finds: fetched, filed by definition, and listed.

import { ask, inTurn, sleep } from './api.js';
import { button, byId, fill, h, icon, sentence } from './dom.js';
import { complain, on, state, tell, visit } from './store.js';
import { baseName, counted, placeName } from './units.js';

/** @import { Problem } from './types.js' */

const MOST_LISTED = 1000;
/** Long enough for a slider to come to rest. */
const SETTLING_MS = 300;

/** @type {Problem[]} */
let all = [];
/** @type {Map<string, Problem[]>} */
let filed = new Map();
let isListening = false;

/** @param {{kind: string, name: string}} definition */
export const problemsOf = ({ kind, name }) => filed.get(`${kind} ${name}`) ?? [];

function file() {
  const files = new Set(state.catalogue.names.file);
  /** One that lies in no definition may be about an audio file, which it then names first. @param {Problem} problem */
  const placed = (problem) => {
    const name = problem.name ? '' : (/^"(.+?)" /.exec(problem.message)?.[1] ?? '');
    return files.has(name) ? { ...problem, kind: 'file', name } : problem;
  };
  const each = [...(state.checked ?? []).map(placed), ...[...state.heard.values()].flat()];
  const distinct = new Map(each.map((one) => [JSON.stringify([one.file, one.line, one.name, one.message]), one]));
  all = [...distinct.values()].sort((a, b) => Number(b.is_error) - Number(a.is_error));
  filed = new Map();
  for (const problem of all) {
    const key = `${problem.kind} ${problem.name}`;
    if (!filed.get(key)?.push(problem)) filed.set(key, [problem]);
  }
  tell('problems');
}

const check = inTurn(async () => {
  for (let revision = -1; revision !== state.changes.revision; await sleep(SETTLING_MS))
    revision = state.changes.revision;
  state.checked = await ask('problems', {}).then((reply) => reply.problems, () => state.checked);
  file();
});

/** @param {string} name @returns {Promise<void>} */
async function listen(name) {
  const before = state.heard.get(name)?.length;
  const { problems } = await ask('listen', { name });
  state.heard.set(name, problems);
  if (before || problems.length) file();
}

const listenToSubject = inTurn(async () => {
  await sleep(SETTLING_MS);
  if (state.subject.kind === 'group') await listen(state.subject.name).catch(() => null);
});

async function listenToAll() {
  const groups = state.catalogue.names.group;
  const control = byId('listen');
  isListening = !isListening;
  for (const [index, name] of groups.entries()) {
    if (!isListening) break;
    control.textContent = `Stop listening: ${index} of ${counted(groups.length, 'group')}`;
    if (!state.heard.has(name)) await listen(name).catch((error) => (complain(error), (isListening = false)));
  }
  isListening = false;
  control.textContent = 'Listen to every group';
  draw();
}

/** @param {Problem} problem @param {boolean} links whether to lead to its definition */
export function problemLine(problem, links) {
  const { kind, name, message } = problem;
  return h(
    'li',
    { class: problem.is_error ? 'problem error' : 'problem' },
    h('span', { role: 'img', 'aria-label': problem.is_error ? 'error' : 'warning' }, icon('warning')),
    h('span', { class: 'message' }, sentence(message)),
    links && name && button({ class: 'link', 'data-key': name + message }, () => visit(kind, name), kind === 'file' ? baseName(name) : name),
    kind !== 'file' && h('span', { class: 'place', title: problem.file }, placeName(problem)),
  );
}

function draw() {
  const errors = all.filter((problem) => problem.is_error).length;
  const badge = byId('problem-count');
  badge.textContent = all.length ? String(all.length) : '';
  badge.classList.toggle('error', errors > 0);
  if (state.view !== 'problems') return;
  byId('problem-summary').textContent = !state.checked
    ? 'Checking…'
    : all.length
      ? `${counted(errors, 'error')}, ${counted(all.length - errors, 'warning')}`
      : 'No problems';
  byId('problem-scope').textContent =
    'Clipping, clicks and uneven loudness show once a group has been listened to, as ' +
    `${state.heard.size.toLocaleString('en')} of ${counted(state.catalogue.names.group.length, 'group')} have.`;
  fill(
    byId('problem-list'),
    ...all.slice(0, MOST_LISTED).map((problem) => problemLine(problem, true)),
    all.length > MOST_LISTED && h('li', { class: 'empty' }, `${all.length - MOST_LISTED} more: tocsin check lists all.`),
  );
}

export function startProblems() {
  byId('listen').addEventListener('click', listenToAll);
  on(['changes'], check);
  on(['definition'], listenToSubject);
  on(['problems', 'view'], draw);
}
