// The attributes of the selected definition or part, each with where its value comes from.

import { ask } from './api.js';
import { button, byId, fill, h, icon, iconButton, sentence } from './dom.js';
import { bindField } from './fields.js';
import { problemsOf } from './problems.js';
import { movedTo, placeOf, scaleOf } from './scales.js';
import { sliderOf } from './sliders.js';
import { addressOf, change, complain, on, select, state, visit } from './store.js';
import { placeName } from './units.js';

/** @import { Definition, Key, Part, Row, Subject } from './types.js' */

/** These show even while they have their defaults. */
const COMMON = ['class', 'parent', 'gain', 'pitch', 'looping', 'priority', 'bus', 'near', 'far', 'limit', 'cooldown'];
const FEW = 14;
const MOST_OFFERED = 500;
/** A value of up to this many characters fits beside its name, and need not be measured. */
const SHORT_VALUE = 10;

const filter = byId('property-filter', HTMLInputElement);
const showsAll = byId('all-properties', HTMLInputElement);

/** @type {Map<number, (row: Row) => void>} */
let updaters = new Map();
/** @type {{subject: Subject | null, signature: string}} what the rows were made for */
let built = { subject: null, signature: '' };

/** @param {Row} row @param {Subject} subject */
function originOf({ origin, own }, subject) {
  if (!origin) return h('span', { class: 'origin' }, 'default');
  const title = `${origin.file}${origin.line ? `:${origin.line}` : ''}`;
  if (own) return h('span', { class: 'origin path', title }, placeName(origin));
  const go =
    origin.element === 'class' || origin.element === 'channel'
      ? () => visit(origin.element, origin.name)
      : () => select(subject.kind, subject.name, origin.element === 'layer' ? subject.part.split('/')[0] : '');
  return button({ class: 'origin link', title, 'data-key': 'origin' }, go, `${origin.element} ${origin.name}`);
}

/** @param {Key} key @param {string} id */
function fieldOf(key, id) {
  if (key.control === 'word') return h('select', { id }, ...key.words.split(' ').map((word) => h('option', {}, word)));
  const kind = key.control === 'name' ? key.words : key.name === 'class' ? 'class' : key.name === 'play' ? 'group' : '';
  const field = h('input', { id, spellcheck: 'false', autocomplete: 'off', list: kind ? 'offered' : undefined });
  if (kind) field.addEventListener('focus', () => offer(state.catalogue.names[kind]));
  return field;
}

/** @param {string[]} names for the field that has the focus */
export function offer(names) {
  fill(byId('offered'), ...names.slice(0, MOST_OFFERED).map((value) => h('option', { value })));
}

/** @param {Key} key @param {Subject} subject */
function slidingOf(key, subject) {
  const scale = scaleOf(key);
  if (!scale) return null;
  const max = Math.min(scale.most, scale.from(key.most));
  const shape = { min: scale.least, max, step: scale.step, 'aria-label': `${key.name} slider` };
  const { slider, show } = sliderOf(subject, key.name, shape, (start, place) => movedTo(scale, start, place, key.most));
  const open = key.name.includes('low_pass') ? max : key.name.includes('high_pass') ? scale.least : 0;
  /** @param {Row} row */
  const place = ({ value, own }) => {
    slider.setAttribute('aria-valuetext', value);
    show({ text: value, own, place: placeOf(scale, value, open) });
  };
  return { slider, place };
}

/** A row is made once and then updated, so that it keeps the focus and a drag. @param {Row} row @param {Subject} subject */
function rowOf(row, subject) {
  const key = state.catalogue.keys[row.key];
  const field = fieldOf(key, `property-${key.name}`);
  const sliding = slidingOf(key, subject);
  const [origin, notes] = [h('span', { class: 'source' }), h('span', { class: 'notes', 'aria-live': 'polite' })];
  /** @param {string | null} value @param {string} [shown] */
  const set = (value, shown) => change(() => ask('edit', { ...addressOf(subject), key: key.name, value, shown, merge: false }));
  const typing = bindField(field, {
    what: `${key.name} of ${subject.name}`,
    async send(text, shown) {
      await set(text.trim() || null, shown);
      if (text.trim()) update({ ...row, value: text.trim() });
    },
    onRefusal: () => update(row),
  });
  const inherit = () => (typing.revert(), set(null).catch(complain));
  // The button is about to be hidden. The row takes the focus from it, so that Tab goes on from here and Space plays.
  const reset = iconButton('remove', `Remove ${key.name} here, and inherit it`, () => (element.focus(), inherit()));
  sliding?.slider.addEventListener('dblclick', inherit);
  const label = h('label', { for: field.id, title: key.help }, key.name);
  const element = h('div', { class: 'property', tabindex: -1, 'data-name': key.name }, h('span', { class: 'about' }, label, origin), sliding?.slider, field, reset, notes);
  field.addEventListener('focus', () => (byId('help').textContent = `${key.name}: ${key.help.replaceAll('`', '')}`));
  element.addEventListener('keydown', (event) => event.key === 'Escape' && typing.revert());

  /** @param {Row} fresh */
  function update(fresh) {
    row = fresh;
    const isFixed = Boolean(state.shown.reply?.read_only);
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === row.value))
      field.append(h('option', {}, row.value));
    typing.show(row.value);
    const refusal = typing.refusal();
    field.title = row.value;
    if (field instanceof HTMLSelectElement) field.disabled = isFixed;
    else field.readOnly = isFixed;
    sliding?.place(row);
    if (sliding) sliding.slider.disabled = isFixed;
    reset.disabled = isFixed || !row.own;
    element.classList.toggle('own', row.own);
    element.classList.toggle('edited', row.edited);
    fill(origin, originOf(row, subject));
    const { origin: at } = row;
    const problems = problemsOf(subject).filter((each) => each.file === at?.file && each.line === at.line && each.column === at.column);
    fill(
      notes,
      ...(refusal ? [{ is_error: true, message: refusal }] : problems).map(({ is_error, message }) =>
        h('span', { class: is_error ? 'error' : '' }, sentence(message)),
      ),
    );
    const overriders = state.shown.reply ? overridersOf(state.shown.reply, key.name) : [];
    if (at && overriders.length && !refusal)
      notes.append(h('span', { class: 'note' }, `Not for ${overriders.slice(0, 3).join(', ')}${overriders.length > 3 ? ' and others' : ''}, which set${overriders.length > 1 ? '' : 's'} it too.`));
    const words = filter.value.trim().toLowerCase();
    const isPlain = !at && !row.edited && !COMMON.includes(key.name) && updaters.size > FEW && !(subject.kind === 'bus' && subject.part) && !showsAll.checked;
    element.hidden = (words ? !`${key.name} ${key.help}`.toLowerCase().includes(words) : isPlain) && !element.contains(document.activeElement);
    // A value that would be cut off gets a line of its own.
    element.classList.remove('long');
    if (row.value.length > SHORT_VALUE) element.classList.toggle('long', field.scrollWidth > field.clientWidth);
  }
  updaters.set(row.key, update);
  return element;
}

/** @param {Part} node @param {string} part @returns {Part[]} from the definition down to the part */
function pathTo(node, part) {
  const child = node.children.find((each) => `${part}/`.startsWith(`${each.part}/`));
  return child ? [node, ...pathTo(child, part)] : [node];
}

/** The layers and files under the selected part whose own value goes over its. @param {Definition} reply @param {string} name */
function overridersOf({ node, part }, name) {
  /** @param {Part} parent @returns {string[]} */
  const under = (parent) =>
    parent.children
      .filter((child) => child.element === 'layer' || child.element === 'file')
      .flatMap((child, index) => (name in child.settings && name !== 'when' ? [child.name || `layer ${index + 1}`] : under(child)));
  return under(pathTo(node, part).at(-1) ?? node);
}

function draw() {
  const { reply } = state.shown;
  byId('inspector').hidden = !reply;
  if (!reply) return;
  const { subject } = state.shown;
  const signature = JSON.stringify([Boolean(reply.part), reply.rows.map((row) => row.key)]);
  if (subject !== built.subject || signature !== built.signature) {
    built = { subject, signature };
    updaters = new Map();
    const isLineage = (/** @type {Row} */ row) => ['class', 'parent'].includes(state.catalogue.keys[row.key].name);
    const rows = [...reply.rows].sort((a, b) => Number(isLineage(b)) - Number(isLineage(a)));
    fill(byId('properties'), ...rows.map((row) => rowOf(row, subject)));
    byId('help').textContent = '';
  }
  const crumbs = pathTo(reply.node, reply.part).flatMap(({ element, name, part }) => [
    part && icon('go'),
    button(
      { class: 'path', 'aria-current': String(part === reply.part), title: name, 'data-key': part },
      () => select(subject.kind, subject.name, part),
      part && name ? name : element,
    ),
  ]);
  fill(byId('crumbs'), ...crumbs);
  byId('read-only').textContent = reply.read_only && sentence(`Read-only: ${reply.read_only}`);
  for (const row of reply.rows) updaters.get(row.key)?.(row);
}

/**
 * Leads to one property: opens its definition at the part, and shows and focuses its row, even if that has its default.
 * @param {string} kind @param {string} name @param {string} part as in "layer:0/file:1", or "" @param {string} key as in "gain"
 */
export async function visitProperty(kind, name, part, key) {
  filter.value = '';
  await visit(kind, name, part);
  const field = document.getElementById(`property-${key}`);
  const row = field?.closest('.property');
  if (!field || !(row instanceof HTMLElement) || state.shown.subject.name !== name) return;
  row.hidden = false;
  row.scrollIntoView({ block: 'center' });
  (field.matches(':disabled') ? row : field).focus();
}

export function startInspector() {
  filter.addEventListener('input', draw);
  showsAll.addEventListener('change', draw);
  on(['definition', 'problems', 'paint', 'view'], draw);
}
