// A table of edits: what each changes, and what keeps it from being saved.

import { button, h } from './dom.js';
import { baseName, counted } from './units.js';

/** @import { Change } from './types.js' */
/** @typedef {{go: (edit: Change) => unknown, choose: (id: number, mine: boolean) => unknown}} Actions */

const MOST_LISTED = 500;

/** A cue is one edit, however many of its attributes change. @param {Change[]} changes @param {string} noun */
export const countOf = (changes, noun) => counted(new Set(changes.map((each) => each.id)).size, noun);

/** "layer:0/cue:4" is "layer 1, cue 4": a designer counts from 1, and a cue goes by its id. @param {string} part */
const partName = (part) => part.replace(/(\w+):(\d+)/g, (_, kind, number) => `${kind} ${Number(number) + Number(kind !== 'cue')}`).replaceAll('/', ', ');

/** @param {Change} edit */
function valuesOf({ status, saved, value, meets_edit }) {
  if (status !== 'clashing') return [saved !== undefined && h('del', {}, saved), ' ', value !== undefined && h('ins', {}, value)];
  /** @param {string} whose @param {string | undefined} text */
  const side = (whose, text) => h('div', {}, h('span', { class: 'whose' }, whose), ' ', text === undefined ? h('i', {}, 'none') : h('b', {}, text));
  return [side(meets_edit ? 'Typed since' : 'On disk', saved), side(meets_edit ? 'Restored' : 'Mine', value)];
}

/** @param {Change} edit @param {Actions} actions */
function remedyOf({ id, status, file, meets_edit }, { choose }) {
  /** @param {string} label @param {boolean} mine */
  const choice = (label, mine) => button({ 'data-key': `${id} ${label}` }, () => choose(id, mine), label);
  if (meets_edit) return [choice('Use the restored', true), choice('Keep the newer', false)];
  if (status === 'clashing') return [choice('Keep mine', true), choice('Use the disk’s', false)];
  if (status === 'orphaned') return [h('span', {}, `No longer in ${baseName(file)}, or has a look-alike there`), choice('Discard', false)];
  return status === 'waiting' ? [h('span', {}, `Waits until ${baseName(file)} is mended`)] : [];
}

/** Those that need the designer come first. @param {Change[]} changes @param {Actions} [actions] */
export function tableOf(changes, actions) {
  const sorted = changes.toSorted((a, b) => Number(a.status === 'ready') - Number(b.status === 'ready'));
  const rows = sorted.slice(0, MOST_LISTED).map((edit, index) => {
    const { id, name, part, key, file, status } = edit;
    const link = actions && status !== 'orphaned' && button({ class: 'link' }, () => actions.go(edit), name);
    return h(
      'tr',
      {},
      h('td', { title: file }, link || name),
      h('td', {}, part ? `${partName(part)}: ${key}` : key),
      h('td', {}, ...valuesOf(edit)),
      h('td', { class: 'remedy' }, ...(actions && id !== sorted[index - 1]?.id ? remedyOf(edit, actions) : [])),
    );
  });
  const rest = changes.length > MOST_LISTED && h('tr', {}, h('td', { colspan: 4 }, `And ${changes.length - MOST_LISTED} more.`));
  return h('table', { class: 'edits' }, ...rows, rest);
}
