// Saving and undoing, and the banner that says what stands in their way.

import { ask } from './api.js';
import { button, byId, fill, h, sentence, toast } from './dom.js';
import { commitFields } from './fields.js';
import { change, complain, on, state, visit } from './store.js';
import { baseName, counted } from './units.js';

/** @import { Child } from './dom.js' */

const dialog = byId('dialog', HTMLDialogElement);

/** @param {string} title @param {Child[]} body @param {Record<string, () => unknown>} [actions] the first is the chief */
export function openDialog(title, body, actions = {}) {
  const buttons = Object.entries(actions).map(([label, act], index) =>
    button({ class: index ? undefined : 'primary' }, () => (dialog.close(), act()), label),
  );
  const close = button({ autofocus: true }, () => dialog.close(), 'Close');
  fill(dialog, h('h2', { id: 'dialog-title' }, title), h('div', {}, ...body), h('footer', {}, ...buttons, close));
  if (!dialog.open) dialog.showModal();
}

/** @param {string[]} lines */
const listOf = (lines) => h('ul', { class: 'plain' }, ...lines.slice(0, 200).map((line) => h('li', {}, line)));

/** @param {'carry' | 'discard'} [edits] */
export async function reload(edits) {
  const reply = await change(() => ask('reload', { edits })).catch((error) => edits && complain(error));
  if (reply?.lost?.length) openDialog('These edits no longer have a place', [listOf(reply.lost)]);
  else if (reply && edits) toast(edits === 'carry' ? 'your edits are on the new files, ready to save' : 'edits discarded');
}

export async function save() {
  if (!(await commitFields())) return;
  const reply = await change(() => ask('save', {})).catch(complain);
  if (!reply) return;
  if (!reply.conflicts.length) {
    toast('Saved');
    return;
  }
  const body = [h('p', {}, 'Something else has changed or removed these since they were read:'), listOf(reply.conflicts)];
  openDialog('Nothing was saved', body, {
    'Reload and keep my edits': () => reload('carry'),
    'Discard my edits': () => reload('discard'),
  });
}

/** @param {'undo' | 'redo'} way */
export async function step(way) {
  const reply = await change(() => ask(way, {})).catch(complain);
  if (reply) toast(`${way === 'undo' ? 'Undid' : 'Redid'} ${reply.key} of ${reply.name}`);
}

function showChanges() {
  const rows = state.changes.changes.map(({ kind, name, part, key, saved, value, file }) =>
    h(
      'tr',
      {},
      h('td', { title: file }, button({ class: 'link' }, () => (dialog.close(), visit(kind, name, part.replace(/\/?cue:.*/, ''))), name)),
      h('td', {}, `${part} ${key}`),
      h('td', {}, saved !== undefined && h('del', {}, saved), ' ', value !== undefined && h('ins', {}, value)),
    ),
  );
  openDialog('Unsaved edits', [h('table', {}, ...rows)], { Save: save, 'Discard all': () => reload('discard') });
}

function drawBanner() {
  const { notice } = state.catalogue;
  fill(byId('notices'), state.trouble && h('p', { class: 'error' }, sentence(state.trouble)), notice && h('p', {}, sentence(notice)));
}

function drawControls() {
  const { changes, can_undo, can_redo } = state.changes;
  byId('undo', HTMLButtonElement).disabled = !can_undo;
  byId('redo', HTMLButtonElement).disabled = !can_redo;
  byId('save').classList.toggle('primary', changes.length > 0);
  byId('unsaved').textContent = changes.length ? counted(changes.length, 'unsaved edit') : '';
  const names = state.catalogue.sources.map((source) => baseName(source.path)).join(' + ');
  byId('source').textContent = names;
  byId('source').title = state.catalogue.sources.map((source) => source.path).join('\n');
  document.title = `${changes.length ? '• ' : ''}${names ? `${names} – ` : ''}Tocsin Studio`;
}

export function startSaving() {
  byId('save').addEventListener('click', save);
  byId('undo').addEventListener('click', () => step('undo'));
  byId('redo').addEventListener('click', () => step('redo'));
  byId('unsaved').addEventListener('click', showChanges);
  // Coming back from a text editor or a wave editor is when files have changed.
  addEventListener('focus', () => reload());
  on(['catalogue', 'trouble'], drawBanner);
  on(['catalogue', 'changes'], drawControls);
}
