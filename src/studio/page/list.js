// The searchable list of names. Only the rows in sight exist, so its length costs nothing.

import { audition } from './audition.js';
import { button, byId, fill, h, icon, nameOf, shortenNames } from './dom.js';
import { problemsOf } from './problems.js';
import { isSameDefinition, on, select, state } from './store.js';
import { baseName, clamp } from './units.js';

/** @typedef {{kind: string, name: string, part: string, folded: string}} Entry */

const ROW_PIXELS = 28;
/** Those not named here are found under "All". */
const FILTERS = { '': 'All', group: 'Groups', class: 'Classes', actor: 'Actors', bus: 'Buses', file: 'Files' };
const ORDER = ['group', 'class', 'actor', 'bus', 'channel', 'parameter', 'snapshot', 'animation', 'room', 'portal', 'file'];

const search = byId('search', HTMLInputElement);
const list = byId('list');
const rows = byId('rows');

/** @type {Entry[]} */
let entries = [];
/** @type {Entry[]} */
let found = [];
let filter = '';

function gather() {
  entries = ORDER.flatMap((kind) =>
    (state.catalogue.names[kind] ?? [])
      .map((name) => ({ kind, name, part: '', folded: name.toLowerCase() }))
      .sort((a, b) => (a.folded < b.folded ? -1 : 1)),
  );
  narrow();
}

/** Every word must be in the name. Those whose last part begins with the first word come first. */
function narrow() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {Entry[][]} */
  const ranks = [[], []];
  for (const entry of entries) {
    const { kind, folded } = entry;
    if ((!filter || kind === filter) && words.every((word) => folded.includes(word)))
      ranks[folded.startsWith(words[0] ?? '', folded.lastIndexOf('/') + 1) ? 0 : 1].push(entry);
  }
  found = ranks[0].concat(ranks[1]);
  rows.style.height = `${found.length * ROW_PIXELS}px`;
  byId('found').textContent = words.length || filter ? `${found.length.toLocaleString('en')} found` : '';
  draw();
}

const selectedIndex = () => found.findIndex((entry) => isSameDefinition(entry, state.subject));

/** @param {Entry} entry @param {number} index */
function rowOf(entry, index) {
  const problems = problemsOf(entry);
  const base = baseName(entry.name);
  const row = h(
    'div',
    {
      role: 'option',
      id: `row-${index}`,
      title: `${entry.kind} ${entry.name}`,
      'aria-selected': String(isSameDefinition(entry, state.subject)),
      'aria-posinset': index + 1,
      'aria-setsize': found.length,
      'data-kind': entry.kind,
    },
    icon(entry.kind in FILTERS ? entry.kind : 'other'),
    nameOf(base),
    h('span', { class: 'folder path' }, entry.name.slice(0, -base.length - 1) || (filter || entry.kind === 'group' ? '' : entry.kind)),
    state.changes.changes.some((change) => isSameDefinition(change, entry)) &&
      h('span', { class: 'dot', role: 'img', 'aria-label': 'edited' }),
    problems.length > 0 &&
      h('span', { class: problems.some((each) => each.is_error) ? 'badge error' : 'badge' }, String(problems.length)),
  );
  row.style.top = `${index * ROW_PIXELS}px`;
  return row;
}

function draw() {
  const first = Math.max(Math.floor(list.scrollTop / ROW_PIXELS) - 4, 0);
  const inSight = found.slice(first, first + Math.ceil(list.clientHeight / ROW_PIXELS) + 8);
  fill(rows, ...inSight.map((entry, offset) => rowOf(entry, first + offset)));
  shortenNames(rows);
  const active = rows.querySelector('[aria-selected="true"]')?.id ?? '';
  for (const owner of [search, list]) owner.setAttribute('aria-activedescendant', active);
}

function reveal() {
  const top = selectedIndex() * ROW_PIXELS;
  if (top >= 0) list.scrollTop = clamp(list.scrollTop, top + ROW_PIXELS - list.clientHeight, top);
  draw();
}

/** @param {number} index */
async function choose(index) {
  const entry = found[clamp(index, 0, found.length - 1)];
  if (entry) await select(entry.kind, entry.name);
}

/** @param {KeyboardEvent} event */
function steer(event) {
  const page = Math.floor(list.clientHeight / ROW_PIXELS);
  /** @type {Record<string, number | undefined>} */
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
  if (event.target === list) Object.assign(steps, { Home: -found.length, End: found.length });
  const step = steps[event.key];
  if (step) {
    void choose(selectedIndex() + step);
  } else if (event.key === 'Enter' && found.length) {
    list.focus();
    void choose(selectedIndex()).then(audition);
  } else {
    return;
  }
  event.preventDefault();
}

function drawFilters() {
  const buttons = Object.entries(FILTERS).map(([kind, label]) =>
    button({ 'aria-pressed': String(kind === filter), 'data-key': kind }, () => setFilter(kind), label),
  );
  fill(byId('filters'), ...buttons);
}

/** @param {string} kind */
function setFilter(kind) {
  filter = kind;
  list.scrollTop = 0;
  drawFilters();
  narrow();
}

export function selectFirst() {
  return choose(Math.max(found.findIndex((entry) => entry.kind === 'group' || entry.kind === 'file'), 0));
}

export function startList() {
  search.addEventListener('input', () => setFilter(filter));
  search.addEventListener('keydown', steer);
  list.addEventListener('keydown', steer);
  list.addEventListener('scroll', draw);
  // The rows are made anew as they are chosen, so a double click goes by its count.
  rows.addEventListener('mousedown', (event) => {
    event.preventDefault();
    list.focus();
    const chosen = choose(Math.floor((event.clientY - rows.getBoundingClientRect().top) / ROW_PIXELS));
    if (event.detail === 2) void chosen.then(audition);
  });
  on(['catalogue'], gather);
  on(['subject', 'view'], reveal);
  on(['changes', 'problems', 'paint'], draw);
  drawFilters();
}
