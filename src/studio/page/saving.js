// Saving and undoing, and the banner that says what stands in their way.

import { ask } from './api.js';
import { button, byId, fill, h, sentence, toast } from './dom.js';
import { countOf, tableOf } from './edits.js';
import { commitFields } from './fields.js';
import { change, complain, on, state, visit, watchFiles } from './store.js';
import { baseName } from './units.js';

/** @import { Child } from './dom.js' */
/** @import { Change } from './types.js' */

const dialog = byId('dialog', HTMLDialogElement);
/** The unsaved edits, which are kept up to date while the dialog has them. */
const editList = h('div');

/** @param {string} title @param {Child[]} body @param {Record<string, () => unknown>} [actions] the first is the chief */
export function openDialog(title, body, actions = {}) {
  const buttons = Object.entries(actions).map(([label, act], index) =>
    button({ class: index ? undefined : 'primary' }, () => (dialog.close(), act()), label),
  );
  const close = button({ autofocus: true }, () => dialog.close(), 'Close');
  fill(dialog, h('h2', { id: 'dialog-title' }, title), h('div', {}, ...body), h('footer', {}, ...buttons, close));
  if (!dialog.open) dialog.showModal();
}

/** @param {Change['status']} status */
const changesThatAre = (status) => state.changes.changes.filter((each) => each.status === status);

export const reload = () => change(() => ask('reload', {})).catch(() => null);

export async function save() {
  if (!(await commitFields())) return;
  const reply = await change(() => ask('save', {})).catch(complain);
  if (!reply) return;
  if (!reply.changes.length) toast('Saved');
  else showEdits('These edits are not saved yet', true);
}

/** @param {'undo' | 'redo'} way */
export async function step(way) {
  const reply = await change(() => ask(way, {})).catch(complain);
  if (reply) toast(`${way === 'undo' ? 'Undid' : 'Redid'} ${reply.action}`);
}

const tellDiscarded = () => toast('edits discarded. Undo brings them back');
const discard = () => change(() => ask('discard', {})).then(tellDiscarded, complain);

/** @param {boolean} discards */
const recover = (discards) =>
  change(() => ask('recover', { discard: discards })).then(discards ? tellDiscarded : () => toast('edits restored, and ready to save'), complain);

/** Whether the dialog interrupted a save, which a choice then goes on with. */
let isSaving = false;

/** @param {number} id @param {boolean} mine */
async function choose(id, mine) {
  const reply = await change(() => ask('choose', { id, mine })).catch(complain);
  if (reply && isSaving) await save();
}

function drawEdits() {
  if (!dialog.open || !dialog.contains(editList)) return;
  const { changes } = state.changes;
  /** @param {Change} edit */
  const go = ({ kind, name, part }) => (dialog.close(), visit(kind, name, part.replace(/\/?cue:.*/, '')));
  if (changes.length) fill(editList, tableOf(changes, state.isGone ? undefined : { go, choose }));
  else dialog.close();
}

/** @param {string} title @param {boolean} [interruptsSave] */
function showEdits(title, interruptsSave = false) {
  isSaving = interruptsSave;
  openDialog(title, [editList], state.isGone || interruptsSave ? {} : { Save: save, 'Discard all': discard });
  drawEdits();
}

const showUnsaved = () => showEdits('Unsaved edits');

function showOffered() {
  openDialog('Edits that were not saved last time', [tableOf(state.changes.offered)], { Restore: () => recover(false), Discard: () => recover(true) });
}

/** @param {boolean} isError @param {string} text @param {Record<string, () => unknown>} [actions] */
function noticeOf(isError, text, actions = {}) {
  const buttons = Object.entries(actions).map(([label, act]) => button({ 'data-key': label }, act, label));
  return h('p', { class: isError ? 'error' : undefined }, sentence(text), ...buttons);
}

function noticeOfEnd() {
  const { changes, unprotected } = state.changes;
  if (!changes.length) return noticeOf(true, state.trouble);
  const fate = unprotected ? 'No copy was kept, so note them before you close this page' : 'Start the studio again, and it will offer to restore them';
  return noticeOf(true, `${state.trouble} with ${countOf(changes, 'edit')} not saved. ${fate}`, { 'Show the edits': showUnsaved });
}

function noticesOfEdits() {
  const { broken, offered, unprotected } = state.changes;
  const [waiting, clashing, orphaned] = [changesThatAre('waiting'), changesThatAre('clashing'), changesThatAre('orphaned')];
  const advice = `Mend it in a text editor${waiting.length ? `: ${countOf(waiting, 'edit')} will wait until then` : ''}`;
  return [
    ...broken.slice(0, 3).map((flaw) => h('p', { class: 'error' }, `${flaw}. ${advice}.`)),
    clashing.length > 0 &&
      noticeOf(true, `${countOf(clashing, 'value')} changed both here and on disk. Until you choose, the disk’s is heard`, { 'Choose…': showUnsaved }),
    orphaned.length > 0 && noticeOf(true, `${countOf(orphaned, 'edit')} cannot be saved: what was edited is no longer in the files`, { 'Show…': showUnsaved }),
    unprotected && noticeOf(true, `save soon: your edits would not survive a crash, because no copy of them can be kept (${unprotected})`),
    offered.length > 0 &&
      noticeOf(false, `the studio last closed with ${countOf(offered, 'edit')} not saved`, { Restore: () => recover(false), 'Review…': showOffered }),
  ];
}

let drawnNotices = '';

function drawBanner() {
  const { notice } = state.catalogue;
  const notices = state.isGone
    ? [noticeOfEnd()]
    : [state.trouble && noticeOf(true, state.trouble), notice && noticeOf(false, notice), ...noticesOfEdits()];
  // Drawing the same again would take a button from under a click, and have a screen reader repeat it all.
  const text = notices.map((each) => each && each.textContent).join();
  if (text !== drawnNotices) fill(byId('notices'), ...notices);
  drawnNotices = text;
}

function drawControls() {
  const { changes, can_undo, can_redo } = state.changes;
  byId('undo', HTMLButtonElement).disabled = !can_undo || state.isGone;
  byId('redo', HTMLButtonElement).disabled = !can_redo || state.isGone;
  byId('save', HTMLButtonElement).disabled = state.isGone;
  byId('save').classList.toggle('primary', changes.length > 0 && !state.isGone);
  for (const view of document.querySelectorAll('main')) view.inert = state.isGone;
  byId('unsaved').textContent = changes.length ? countOf(changes, 'unsaved edit') : '';
  const names = state.catalogue.sources.map((source) => baseName(source.path)).join(' + ');
  byId('source').textContent = names;
  byId('source').title = state.catalogue.sources.map((source) => source.path).join('\n');
  document.title = `${changes.length ? '• ' : ''}${names ? `${names} – ` : ''}Tocsin Studio`;
}

export function startSaving() {
  byId('save').addEventListener('click', save);
  byId('undo').addEventListener('click', () => step('undo'));
  byId('redo').addEventListener('click', () => step('redo'));
  byId('unsaved').addEventListener('click', showUnsaved);
  // Coming back from a text editor or a wave editor is when files have changed.
  addEventListener('focus', reload);
  on(['catalogue', 'changes', 'trouble'], drawBanner);
  on(['catalogue', 'changes', 'trouble'], drawControls);
  on(['changes', 'trouble'], drawEdits);
  void watchFiles();
}
