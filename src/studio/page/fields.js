// Fields that edit a value. Each shows the true value, or what is being typed over it, or text that is marked as refused.

import { causeOf } from './api.js';
import { toast } from './dom.js';

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/** @type {WeakMap<Element, {commit: () => void, warn: () => void}>} */
const bound = new WeakMap();
/** @type {Set<Promise<unknown>>} the commits that have yet to be answered */
const unanswered = new Set();

/**
 * Makes a field send what is typed in it, on Enter or when it is left. Esc takes the typing back.
 * @param {Field} field
 * @param {object} options
 * @param {string} options.what names the value in a message, as in "gain of moo"
 * @param {(text: string, shown: string) => Promise<unknown>} options.send shows the new value before it settles, or throws a `Refusal`
 * @param {() => void} [options.onRefusal] draws `refusal()` beside the field; without it, a toast tells the cause
 */
export function bindField(field, { what, send, onRefusal }) {
  let value = field.value;
  /** The value that is being typed over, which a text editor may have changed since. */
  let shown = value;
  let refusal = '';
  /** @type {string | null} the text that is on its way, or was refused */
  let sent = null;

  const warn = () => toast(`Not saved: the ${what}, because ${refusal}`, true);
  /** @param {string} cause */
  function setRefusal(cause) {
    if (cause === refusal) return;
    refusal = cause;
    field.setAttribute('aria-invalid', String(Boolean(cause)));
    onRefusal?.();
  }
  function revert() {
    // Setting even the same text would lose the selection.
    if (field.value !== value) field.value = value;
    shown = value;
    sent = null;
    delete field.dataset.typed;
    setRefusal('');
  }
  function commit() {
    const text = field.value;
    if (text === sent) return;
    if (text === value && (sent === null || refusal)) return revert();
    sent = text;
    setRefusal('');
    const answer = send(text, shown).then(
      () => {
        shown = value;
        if (field.value === text) revert();
        else if (sent === text) sent = null;
      },
      (error) => {
        if (sent !== text) return;
        setRefusal(causeOf(error));
        if (!onRefusal || field !== document.activeElement) warn();
      },
    );
    unanswered.add(answer);
    void answer.then(() => unanswered.delete(answer));
  }

  bound.set(field, { commit, warn });
  field.addEventListener('change', commit);
  field.addEventListener('blur', () => {
    commit();
    if (refusal) warn();
  });
  /** @type {HTMLElement} */ (field).addEventListener('keydown', ({ key }) => {
    if (key === 'Enter') commit();
    else if (key === 'Escape') revert();
  });
  return {
    /** Typing is left alone. Refused text gives way only to a value that has changed. @param {string} fresh */
    show(fresh) {
      const follows = sent === null ? field.value === value : Boolean(refusal) && fresh !== value;
      value = fresh;
      if (follows) revert();
    },
    refusal: () => refusal,
    revert,
  };
}

/** Sends what is being typed, for a field that is about to go without losing the focus first. */
export const commitTyping = () => document.activeElement && bound.get(document.activeElement)?.commit();

/** Sends what is being typed, and waits for every field. If one in sight was refused, says so and gives false. */
export async function commitFields() {
  commitTyping();
  await Promise.all(unanswered);
  const refused = [...document.querySelectorAll('[aria-invalid="true"]')].find((field) => field.getClientRects().length);
  if (!(refused instanceof HTMLElement)) return true;
  refused.focus();
  bound.get(refused)?.warn();
  return false;
}
