// Sliders that edit an attribute. A drag is one step to undo, and moving back to the start gives back the very value.

import { ask } from './api.js';
import { h } from './dom.js';
import { addressOf, gesture, state } from './store.js';

/** @import { Subject } from './types.js' */

/**
 * @typedef {object} Setting
 * @property {string} text the value, as the XML spells it
 * @property {string} [exact] the same, where `text` is rounded
 * @property {boolean} own whether it is written here, and not inherited
 * @property {number} place on the slider
 */

/**
 * By attribute, the value that its slider set out from, and those that it has made since. Each move starts from that
 * value and not from the last one, so rounding cannot add up and wear a range away.
 * @type {Map<string, Setting & {made: Set<string>}>}
 */
const starts = new Map();

/**
 * @param {Subject} subject
 * @param {string} key
 * @param {{min: number, max: number, step: number, 'aria-label': string}} shape
 * @param {(start: string, place: number) => string} spell gives the value for a place
 */
export function sliderOf(subject, key, shape, spell) {
  const slider = h('input', { type: 'range', ...shape });
  const id = JSON.stringify([subject, key]);
  /** @type {Setting} */
  let setting = { text: '', own: false, place: 0 };
  /** Until some other edit is made, what is shown may be older than the slider's own last move, and must not pull it back. */
  let heldThroughRevision = -1;
  let moves = 0;
  let isRefused = false;
  const isHeld = () => state.changes.revision <= heldThroughRevision;
  /** @type {string | undefined} the value that the next move replaces, which a text editor may have changed since */
  let shown;
  const drag = gesture(async (/** @type {string | null} */ value, merge) => {
    isRefused = true;
    const reply = await ask('edit', { ...addressOf(subject), key, value, shown, merge });
    shown = value ?? undefined;
    isRefused = false;
    return reply;
  });

  /** @param {Setting} fresh */
  function show(fresh) {
    setting = fresh;
    if (isHeld()) return;
    slider.valueAsNumber = fresh.place;
    // The slider rounds to its step.
    setting = { ...fresh, place: slider.valueAsNumber };
  }
  function move() {
    let start = starts.get(id);
    if (!start || !(isHeld() || start.made.has(setting.text))) starts.set(id, (start = { ...setting, made: new Set() }));
    if (!isHeld()) shown = setting.exact ?? setting.text;
    heldThroughRevision = Infinity;
    moves++;
    if (slider.valueAsNumber === start.place) return drag.move(start.own ? start.text : null);
    const text = spell(start.text, slider.valueAsNumber);
    start.made.add(text);
    drag.move(text);
  }
  async function release() {
    const released = moves;
    if (heldThroughRevision !== Infinity) return;
    await drag.end();
    if (released !== moves) return;
    heldThroughRevision = isRefused ? -1 : state.changes.revision;
    show(setting);
  }

  slider.addEventListener('input', move);
  // A drag that ends where it began raises no `change`.
  for (const type of ['change', 'pointerup', 'blur']) slider.addEventListener(type, release);
  return { slider, show };
}
