// Starts the panels, and holds what is the whole page's: its views, its address, its theme and its keys.

import { audition, startAudition, stop } from './audition.js';
import { startBuses } from './buses.js';
import { startConvert } from './convert.js';
import { startClicks, wasClicked } from './clicks.js';
import { startCues } from './cues.js';
import { startDetail } from './detail.js';
import { byId, h } from './dom.js';
import { commitTyping } from './fields.js';
import { startInspector } from './inspector.js';
import { selectFirst, startList } from './list.js';
import { startProblems } from './problems.js';
import { startProfile } from './profile.js';
import { openDialog, reload, save, startSaving, step } from './saving.js';
import { beat, complain, fetchCatalogue, on, select, show, state, tell } from './store.js';

const VIEWS = ['sounds', 'profile', 'problems'];
const KEYS = {
  '/': 'Search',
  '↑ ↓': 'Move through the list',
  'Space, Enter': 'Play; on a button that Tab led to, press it',
  Esc: 'Stop; in a field, take back what was typed',
  '1 2 3': 'Sounds, Profile, Problems',
  'Ctrl+S': 'Save',
  'Ctrl+Z, Ctrl+Shift+Z': 'Undo, redo',
  '← → ↑ ↓': 'On the pad, move the emitter; on the waveform, the cursor or a cue. Shift goes further',
  '+ −': 'On the pad or the waveform, zoom',
  C: 'On the waveform, add a cue',
  Delete: 'On a cue, remove it',
};

function showKeys() {
  const rows = Object.entries(KEYS).map(([keys, does]) => h('tr', {}, h('td', {}, h('kbd', {}, keys)), h('td', {}, does)));
  openDialog('Keys', [h('table', {}, ...rows)]);
}

function search() {
  show('sounds');
  byId('search', HTMLInputElement).select();
}

/** What had the focus is now hidden, so the list takes it back for its arrows. @param {string} view */
function turnTo(view) {
  const isBack = view === 'sounds' && state.view !== view;
  show(view);
  if (isBack) byId('list').focus();
}

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function commandOf(event) {
  const { target } = event;
  const isText = target instanceof HTMLInputElement && !['range', 'checkbox'].includes(target.type);
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key === 's') return save;
    // Only while there is typing to take back is undo the field's own.
    if (isText && (target.type === 'search' || target.dataset.typed)) return undefined;
    return key === 'z' ? () => step(event.shiftKey ? 'redo' : 'undo') : key === 'y' ? () => step('redo') : undefined;
  }
  if (key === 'escape') return isText && target.type === 'search' && target.value ? undefined : stop;
  if (event.altKey || isText || target instanceof HTMLSelectElement) return undefined;
  const takesSpace = target instanceof HTMLButtonElement || (target instanceof HTMLInputElement && target.type === 'checkbox');
  if (key === ' ') return takesSpace && !wasClicked(target) ? undefined : audition;
  const view = VIEWS[Number(key) - 1];
  return key === '/' ? search : key === '?' ? showKeys : view ? () => turnTo(view) : undefined;
}

function startKeys() {
  for (const type of ['input', 'change', 'focusout'])
    addEventListener(type, ({ target }) => {
      if (target instanceof HTMLInputElement) target.dataset.typed = type === 'input' ? 'yes' : '';
    });
  addEventListener('keydown', (event) => {
    const command = event.defaultPrevented || byId('dialog', HTMLDialogElement).open ? undefined : commandOf(event);
    if (!command) return;
    event.preventDefault();
    command();
  });
  byId('keys').addEventListener('click', showKeys);
}

function startTheme() {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  /** @param {boolean} isDark */
  const apply = (isDark) => {
    document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
    tell('paint');
  };
  prefersDark.addEventListener('change', () => apply(prefersDark.matches));
  byId('theme').addEventListener('click', () => apply(document.documentElement.dataset.theme !== 'dark'));
  addEventListener('resize', () => tell('paint'));
  apply(prefersDark.matches);
}

function startViews() {
  for (const view of VIEWS) byId(`${view}-tab`).addEventListener('click', () => show(view));
  // The browser's Back leaves a definition while a field still has the focus.
  on(['subject'], commitTyping);
  on(['view'], () => {
    for (const view of VIEWS) {
      byId(`${view}-view`).hidden = view !== state.view;
      byId(`${view}-tab`).setAttribute('aria-current', String(view === state.view));
    }
  });
  on(['view', 'definition'], writeAddress);
}

let writtenAddress = '';

/** A definition is fetched again after every change. Writing the same address then would undo a link that is being followed. */
function writeAddress() {
  const address = `#${new URLSearchParams({ view: state.view, ...state.subject })}`;
  if (address !== writtenAddress) history.replaceState(null, '', address);
  writtenAddress = address;
}

function followAddress() {
  writtenAddress = '';
  const { view = '', kind, name, part } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  void (kind && name ? select(kind, name, part) : selectFirst());
  show(VIEWS.includes(view) ? view : VIEWS[0]);
}

for (const start of [startTheme, startViews, startClicks, startKeys, startList, startDetail, startAudition, startInspector]) start();
for (const start of [startCues, startProblems, startBuses, startProfile, startSaving, startConvert]) start();
await fetchCatalogue().catch(complain);
followAddress();
addEventListener('popstate', followAddress);
byId('list').focus();
void beat();
void reload();
