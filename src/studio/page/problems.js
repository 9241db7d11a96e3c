// What `tocsin check` finds: fetched, filed by definition, and listed.

import { ask, inTurn, sleep } from './api.js';
import { button, byId, fill, h, icon, sentence } from './dom.js';
import { visitProperty } from './inspector.js';
import { partName } from './reasons.js';
import { openDialog } from './saving.js';
import { complain, on, state, tell, visit } from './store.js';
import { baseName, counted, placeName } from './units.js';

/** @import { Digest, Problem } from './types.js' */

const MOST_LISTED = 1000;
/** Long enough for a slider to come to rest. */
const SETTLING_MS = 300;

/** @type {Problem[]} */
let all = [];
/** @type {Map<string, Problem[]>} */
let filed = new Map();
/** @type {Map<string, {problems: Problem[], digest: Digest}>} by group, what listening to its files has found */
const heard = new Map();
/** @type {Set<string>} the groups that have changed since. What was found stays until they have been heard again. */
const stale = new Set();
let isListening = false;

/** @param {{kind: string, name: string}} definition */
export const problemsOf = ({ kind, name }) => filed.get(`${kind} ${name}`) ?? [];

function file() {
  const files = new Set(state.catalogue.names.file);
  /** One that lies in no definition may be about an audio file, which it then names first. @param {Problem} problem */
  const placed = (problem) => {
    const name = problem.name ? '' : (/^"(.+?)" /.exec(problem.message)?.[1] ?? '');
    return files.has(name) ? { ...problem, kind: 'file', name, is_exact: true } : problem;
  };
  const each = [...(state.checked ?? []).map(placed), ...[...heard.values()].flatMap((group) => group.problems)];
  const distinct = new Map(each.map((one) => [JSON.stringify([one.file, one.line, one.column, one.name, one.message]), one]));
  all = [...distinct.values()].sort((a, b) => Number(b.is_error) - Number(a.is_error));
  filed = new Map();
  for (const problem of all) {
    const key = `${problem.kind} ${problem.name}`;
    if (!filed.get(key)?.push(problem)) filed.set(key, [problem]);
  }
  tell('problems');
}

/** @param {string} name @returns {Promise<void>} */
async function listen(name) {
  const fresh = await ask('listen', { name });
  const before = heard.get(name)?.problems.length;
  heard.set(name, fresh);
  if (before || fresh.problems.length) file();
}

const listenAgain = inTurn(async () => {
  for (const name of stale) {
    stale.delete(name);
    await listen(name).catch(() => null);
  }
});

/** @param {Record<string, Digest>} digests of the groups as they now are */
function findStale(digests) {
  for (const [name, { problems, digest }] of heard) {
    const now = Object.hasOwn(digests, name) ? digests[name] : null;
    if (!now) heard.delete(name);
    else if (now[0] !== digest[0] || (problems.length && now[1] !== digest[1])) stale.add(name);
  }
}

const check = inTurn(async () => {
  for (let revision = -1; revision !== state.changes.revision; await sleep(SETTLING_MS))
    revision = state.changes.revision;
  const reply = await ask('problems', {}).catch(() => null);
  if (!reply) return;
  state.checked = reply.problems;
  findStale(reply.digests);
  file();
  void listenAgain();
});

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
    if (!heard.has(name)) await listen(name).catch((error) => (complain(error), (isListening = false)));
  }
  isListening = false;
  control.textContent = 'Listen to every group';
  draw();
}

/** @param {Problem} problem */
function showLine({ file: path, line, column, message, excerpt }) {
  const rows = (excerpt?.lines ?? []).map((text, index) => {
    const number = (excerpt?.first_line ?? 0) + index;
    return h('tr', { 'aria-current': number === line && 'true' }, h('th', {}, String(number)), h('td', {}, text));
  });
  const advice = h('p', { class: 'note' }, `${path}:${line}${column ? `:${column}` : ''}`);
  openDialog(`Line ${line} of ${baseName(path)}`, [h('p', {}, sentence(message)), h('table', { class: 'excerpt' }, ...rows), advice]);
}

/** To the very property or element, or else to the line, which only a text editor can mend. @param {Problem} problem */
function follow(problem) {
  const { kind, name, part, key, is_exact, excerpt } = problem;
  if (!is_exact && excerpt) showLine(problem);
  else if (is_exact && key) void visitProperty(kind, name, part, key);
  else if (name) void visit(kind, name, is_exact ? part : '');
}

/** @param {Problem} problem @param {boolean} links whether to name its definition */
export function problemLine(problem, links) {
  const { kind, name, part, key, message, excerpt } = problem;
  const way = [links && (kind === 'file' ? baseName(name) : name), (links || key) && partName(part), key].filter(Boolean).join(' › ');
  const place = { class: excerpt ? 'place link' : 'place', title: problem.file, 'data-key': `line ${placeName(problem)} ${message}` };
  const line = h(
    'li',
    { class: problem.is_error ? 'problem error' : 'problem' },
    h('span', { role: 'img', 'aria-label': problem.is_error ? 'error' : 'warning' }, icon('warning')),
    h('span', { class: 'message' }, sentence(message)),
    way && button({ class: 'link', 'data-key': way + message }, () => follow(problem), way),
    kind !== 'file' && (excerpt ? button(place, () => showLine(problem), placeName(problem)) : h('span', place, placeName(problem))),
  );
  line.classList.toggle('leads', Boolean(name || excerpt));
  // A drag that selects the message, to copy it, ends in a click too.
  line.addEventListener('click', ({ target }) => target instanceof HTMLButtonElement || String(getSelection()) || follow(problem));
  return line;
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
    `${heard.size.toLocaleString('en')} of ${counted(state.catalogue.names.group.length, 'group')} have.`;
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
