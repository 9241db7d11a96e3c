// What the page knows, and the topics by which its panels hear of a change.

import { ask, causeOf, inTurn, Refusal, sleep } from './api.js';
import { toast } from './dom.js';

/** @import { Catalogue, Changes, Definition, Problem, Pulse, Subject, Take } from './types.js' */
/** @typedef {'catalogue'|'view'|'subject'|'definition'|'take'|'changes'|'problems'|'pulse'|'trouble'|'paint'} Topic */

export const state = {
  /** @type {Catalogue} */
  catalogue: { sources_revision: 0, convert_path: '', notice: '', names: {}, sources: [], keys: [], parameters: [] },
  view: 'sounds',
  /** @type {Subject} */
  subject: { kind: '', name: '', part: '' },
  /** @type {{subject: Subject, reply: Definition | null}} as it was last fetched */
  shown: { subject: { kind: '', name: '', part: '' }, reply: null },
  /** @type {Take | null} the file in the cue editor */
  take: null,
  /** @type {Changes} */
  changes: { changes: [], broken: [], offered: [], unprotected: '', can_undo: false, can_redo: false, revision: 0 },
  /** @type {Problem[] | null} */
  checked: null,
  /** @type {Pulse | null} */
  pulse: null,
  /** Why there is no pulse, or "". */
  trouble: '',
  /** The studio does not answer at all, so what the page shows is no longer held by anything. */
  isGone: false,
};

const topics = new EventTarget();

/** @param {Topic[]} names @param {() => unknown} act */
export function on(names, act) {
  for (const name of names) topics.addEventListener(name, act);
}

/** @param {Topic} name */
export function tell(name) {
  topics.dispatchEvent(new Event(name));
}

/** @param {unknown} error */
export function complain(error) {
  toast(causeOf(error), true);
}

/** @param {Subject} a @param {Subject} b */
export const isSameDefinition = (a, b) => a.kind === b.kind && a.name === b.name;

/** @type {WeakMap<Subject, string | undefined>} */
const outlines = new WeakMap();

/** For a request: the studio finds the part by this even if a text editor has moved it. @param {Subject} subject */
export const addressOf = (subject) => ({ ...subject, outline: outlines.get(subject) });

const fetchDefinition = inTurn(async () => {
  const { subject } = state;
  const reply = subject.name && subject.kind !== 'file' ? await ask('definition', addressOf(subject)).catch(() => null) : null;
  if (subject !== state.subject) return;
  if (reply) {
    // It stays the same selection, so what is being typed goes on, and goes to the part where that now is.
    subject.part = reply.part;
    outlines.set(subject, reply.outline);
  }
  state.shown = { subject, reply };
  tell('definition');
});

/** @param {string} view */
export function show(view) {
  state.view = view;
  tell('view');
}

/** @param {string} kind @param {string} name @param {string} [part] */
export function select(kind, name, part = '') {
  if (!isSameDefinition(state.subject, { kind, name, part }) || state.subject.part !== part) state.subject = { kind, name, part };
  tell('subject');
  return fetchDefinition();
}

/**
 * Follows a link, which the browser's Back then undoes. What is no group may be a file that plays by itself.
 * @param {string} kind @param {string} name @param {string} [part]
 */
export function visit(kind, name, part = '') {
  history.pushState(null, '', location.href);
  show('sounds');
  return select(kind === 'group' && state.catalogue.names.file.includes(name) ? 'file' : kind, name, part);
}

export const fetchCatalogue = inTurn(async () => {
  state.catalogue = await ask('catalogue', {});
  tell('catalogue');
});

/** @param {Changes} changes */
function takeChanges(changes) {
  if (changes.revision <= state.changes.revision) return;
  state.changes = changes;
  tell('changes');
  void fetchDefinition();
}

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/**
 * Makes changes in the order in which they were asked for, so that a save comes after the edit before it.
 * @template {Changes} Reply
 * @param {() => Promise<Reply>} request
 */
export function change(request) {
  const reply = lastChange.then(request).then((changes) => (takeChanges(changes), changes));
  lastChange = reply.catch(() => null);
  return reply;
}

/**
 * For a control that is dragged. It sends the newest value as fast as the engine takes them, and all that is sent until
 * `end` is one step to undo.
 * @template Value
 * @param {(value: Value, merge: boolean) => Promise<Changes>} request
 */
export function gesture(request) {
  /** @type {{value: Value} | null} */
  let waiting = null;
  let stroke = { isBegun: false };
  return {
    /** @param {Value} value */
    move(value) {
      if (waiting) {
        waiting.value = value;
        return;
      }
      const own = { value };
      const ownStroke = stroke;
      waiting = own;
      change(async () => {
        if (waiting === own) waiting = null;
        const before = state.changes;
        const reply = await request(own.value, ownStroke.isBegun);
        ownStroke.isBegun ||= JSON.stringify(reply.changes) !== JSON.stringify(before.changes);
        return reply;
      }).catch(complain);
    },
    /** Settles when all has been sent. */
    end() {
      waiting = null;
      stroke = { isBegun: false };
      return lastChange;
    },
  };
}

const fetchChanges = () => change(() => ask('changes', {}));

/** Has the studio look for changes in the XML, and in a large source rests for longer between looks. */
export async function watchFiles() {
  for (;;) {
    const began = performance.now();
    const reply = document.hidden ? null : await ask('poll', {}).catch(() => null);
    const rest = sleep(Math.max(250, 5 * (performance.now() - began)));
    if (reply && reply.revision > state.changes.revision) await fetchChanges().catch(() => null);
    await rest;
  }
}

/** Keeps asking for as long as the page is open. */
export async function beat() {
  for (;;) {
    try {
      const last = state.pulse;
      const wait_ms = !last || last.next_entry < last.logged ? 0 : last.auditions ? 25 : 100;
      const voices = state.view === 'profile' && !document.hidden;
      const pulse = await ask('pulse', { wait_ms, voices, next_entry: last?.next_entry ?? 0 });
      state.pulse = last ? pulse : { ...pulse, missed: 0 };
      setTrouble('');
      tell('pulse');
      if (pulse.sources_revision > state.catalogue.sources_revision) await fetchCatalogue();
      if (pulse.revision > state.changes.revision) await fetchChanges();
    } catch (error) {
      setTrouble(error instanceof Refusal ? error.message : 'the studio has closed', !(error instanceof Refusal));
      await sleep(1000);
    }
  }
}

/** @param {string} trouble @param {boolean} [isGone] */
function setTrouble(trouble, isGone = false) {
  if (trouble === state.trouble) return;
  state.trouble = trouble;
  state.isGone = isGone;
  tell('trouble');
}
