// One cue's controls: a flag on the timeline, and a row to type in.

import { Refusal } from './api.js';
import { mixIn, playFrom } from './cue_audition.js';
import { h, iconButton, onDrag } from './dom.js';
import { bindField } from './fields.js';
import { canvas, frameAt, seek, shareOf, stepOf, view } from './timeline.js';
import { clamp, clock, readFrames } from './units.js';

/** @import { Cue, Take } from './types.js' */

/**
 * Each edit is shown at once, through `update`. It changes only what it names, and says what the cue was when it began.
 * @typedef {object} CueEditor
 * @property {(shown: Cue, changed: Partial<Cue>) => Promise<unknown>} set
 * @property {(shown: Cue, frame: number) => void} move is one step to undo, until `release`
 * @property {() => unknown} release
 * @property {(shown: Cue) => unknown} remove
 */

/** @param {string} text @param {number} most frames @param {string} beyond why more is refused */
function framesOf(text, most, beyond) {
  const rate = view.whole?.rate ?? 0;
  const frames = rate ? readFrames(text, rate) : NaN;
  const meant = [text.replace(',', '.'), `${text.replace(',', '.').trim()}s`].find((each) => readFrames(each, rate) >= 0);
  if (Number.isNaN(frames))
    throw new Refusal(`it takes whole frames, or a time such as 4.5s or 0:04.5, not "${text}"${meant ? `; did you mean "${meant}"?` : ''}`);
  if (frames > most) throw new Refusal(`${beyond}: the most is ${most} frames, or ${clock(most / rate, 3)}`);
  return frames;
}

/** @param {Take} take @param {Cue} cue @param {CueEditor} editor */
export function controlsOf(take, cue, editor) {
  let isFixed = false;
  const frames = () => view.whole?.frames ?? 0;
  /** A region stops where its end meets the file's, and so keeps its length. */
  const lastFrame = () => Math.max(frames() - cue.length, cue.frame);

  /**
   * @param {'label' | 'frame' | 'length'} key @param {string} title @param {Record<string, string>} attributes
   * @param {(text: string) => string | number} read
   */
  function fieldOf(key, title, attributes, read) {
    const input = h('input', { spellcheck: 'false', autocomplete: 'off', ...attributes });
    /** @param {string} text @param {string} shown */
    const send = async (text, shown) => {
      const value = read(text);
      if (key === 'frame') seek(Number(value));
      await editor.set({ ...cue, [key]: key === 'label' ? shown : Number(shown) }, { [key]: value });
    };
    return { input, title, ...bindField(input, { what: `${key} of cue ${cue.id}`, send }) };
  }
  const label = fieldOf('label', 'Label', { placeholder: 'Label' }, (text) => text);
  const frame = fieldOf('frame', 'Frame', { class: 'frames', title: 'Its place: a frame, or a time such as 4.5s or 0:04.5' }, (text) =>
    framesOf(text, lastFrame(), cue.length ? 'the region would end after the file' : 'that is past the end of the file'),
  );
  const length = fieldOf('length', 'Length', { class: 'frames', placeholder: 'Length', title: 'Makes it a region: frames, or a time such as 2s' }, (text) =>
    framesOf(text.trim() || '0', Math.max(frames() - cue.frame, 0), 'the region would end after the file'),
  );
  const name = h('span');
  const flag = h('div', { class: 'flag', role: 'slider', tabindex: 0, 'aria-valuemin': 0 }, name);
  const time = h('span', { class: 'number' });
  const remove = () => !isFixed && (canvas.focus(), editor.remove(cue));
  const removal = iconButton('remove', 'Remove', remove);
  const playing = iconButton('play', 'Play', () => playFrom(cue.frame));
  const mixing = iconButton('mix', 'Mix in', () => mixIn(take, cue));
  const number = h('span', { class: 'id' });
  const row = h(
    'div',
    { class: 'cue' },
    number,
    label.input,
    h('span', { class: 'times' }, frame.input, time, length.input),
    h('span', { class: 'buttons' }, playing, mixing, removal),
  );
  row.addEventListener('focusin', () => seek(cue.frame));

  /** @param {number} to */
  function move(to) {
    const at = clamp(to, 0, lastFrame());
    seek(at);
    if (isFixed || at === cue.frame) return;
    editor.move(cue, at);
  }
  let grip = { offset: 0, x: 0 };
  onDrag(
    flag,
    (event, isFirst) => {
      if (isFirst) grip = { offset: event.clientX - flag.getBoundingClientRect().left, x: event.clientX };
      if (isFirst || event.clientX !== grip.x) move(isFirst ? cue.frame : frameAt(event.clientX - grip.offset));
      grip.x = event.clientX;
    },
    editor.release,
  );
  flag.addEventListener('keyup', editor.release);
  flag.addEventListener('keydown', (event) => {
    if (stepOf(event)) move(cue.frame + stepOf(event));
    else if (event.key === 'Delete' || event.key === 'Backspace') remove();
    else if (event.key === 'Enter') label.input.select();
    else return;
    event.preventDefault();
  });

  function place() {
    const share = shareOf(cue.frame);
    flag.hidden = share < 0 || share > 1;
    flag.style.left = `${100 * share}%`;
    flag.style.width = `${100 * Math.min(shareOf(cue.frame + cue.length) - share, 1)}%`;
    flag.classList.toggle('last', share > 0.9);
    name.textContent = cue.label || String(cue.id);
    flag.setAttribute('aria-label', `Cue ${cue.id} ${cue.label}`);
    flag.setAttribute('aria-valuemax', String(frames()));
    flag.setAttribute('aria-valuenow', String(cue.frame));
    label.show(cue.label);
    frame.show(String(cue.frame));
    length.show(cue.length ? String(cue.length) : '');
    time.textContent = clock(cue.frame / (view.whole?.rate ?? 1), 3);
    label.input.readOnly = frame.input.readOnly = length.input.readOnly = removal.disabled = isFixed;
  }
  /** A new cue's id changes if another program takes it first. */
  function showId() {
    number.textContent = row.dataset.id = flag.dataset.id = String(cue.id);
    for (const { input, title } of [label, frame, length]) input.setAttribute('aria-label', `${title} of cue ${cue.id}`);
    for (const [button, verb] of new Map([[playing, 'Play from'], [mixing, 'Mix in at'], [removal, 'Remove']]))
      button.setAttribute('aria-label', (button.title = `${verb} cue ${cue.id}`));
  }
  /** @param {Cue} fresh @param {boolean} isReadOnly */
  function update(fresh, isReadOnly) {
    [cue, isFixed] = [fresh, isReadOnly];
    showId();
    place();
  }
  return { flag, row, label: label.input, place, update };
}
