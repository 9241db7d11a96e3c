// What the page and the server say to each other. routes.def lists the same requests.

import type { LiveRoutes } from './live.js';

export type * from './live.js';

export interface Place { file: string; line: number; column: number }

/** A definition, or with the kind "file" an audio file; `part` leads to an element within it, as in "layer:0/file:1". */
export interface Subject { kind: string; name: string; part: string }

export interface Key {
  name: string;
  help: string;
  control: 'gain' | 'pitch' | 'hertz' | 'number' | 'word' | 'name' | 'text';
  /** The words that it takes, the kind of definition that it names, or what its text holds. */
  words: string;
  least: number;
  most: number;
}

export interface Catalogue {
  sources_revision: number;
  convert_path: string;
  notice: string;
  names: Record<string, string[]>;
  sources: { path: string; on_host: boolean; writable: boolean }[];
  keys: Key[];
  parameters: { name: string; initial: number; least: number; most: number }[];
}

export interface Part extends Place {
  element: string;
  name: string;
  part: string;
  settings: Record<string, string>;
  files: string[];
  children: Part[];
}

export interface Row {
  key: number;
  value: string;
  own: boolean;
  edited: boolean;
  origin?: Place & { element: string; name: string };
}

export interface Definition {
  node: Part;
  is_cut_short: boolean;
  classes: string[];
  /** Why it cannot be edited, or "". */
  read_only: string;
  part: string;
  /** By which the part is found again after a text editor has moved it. */
  outline?: string;
  rows: Row[];
  users: string[];
  actions: Record<string, string[]>;
}

export interface Waveform {
  rate: number;
  channels: number;
  frames: number;
  loop_start: number;
  loop_end: number;
  from: number;
  to: number;
  full_scale: number;
  /** The least and the greatest sample of each column. */
  extremes: number[];
  peak?: number;
  lufs?: number | null;
}

/** One that a page added has a `handle`, which lasts when it has to take another id. */
export interface Cue { id: number; frame: number; length: number; label: string; in_xml: boolean; handle?: string }
export interface CueSheet { read_only: string; cues: Cue[] }
/** An audio file, as the `<file>` at `part` of the group `name` plays it; both are "" for a file by itself. */
export interface Take { file: string; name: string; part: string }

/** One attribute of an edit. Those of one cue share an `id`. */
export interface Change extends Subject {
  id: number;
  /** Only what is ready is saved. The rest wait for a broken file, clash with the file's value, or have lost their element. */
  status: 'ready' | 'waiting' | 'clashing' | 'orphaned';
  file: string;
  key: string;
  saved?: string;
  /** It clashes with a later edit of the page's, which `saved` then is. */
  meets_edit?: boolean;
  value?: string;
}

export interface Changes {
  changes: Change[];
  /** For each file that is not well-formed, where and how. */
  broken: string[];
  /** The edits that an earlier studio left unsaved. */
  offered: Change[];
  /** Why the edits would not outlast the studio, or "". */
  unprotected: string;
  can_undo: boolean;
  can_redo: boolean;
  revision: number;
}

export type Nothing = Record<string, never>;

/** Each is what is sent, then what comes back. */
export interface Routes extends LiveRoutes {
  catalogue: [Nothing, Catalogue];
  definition: [Subject & { outline?: string }, Definition];
  waveform: [{ file: string; columns: number; from?: number; to?: number }, Waveform];
  changes: [Nothing, Changes];
  /** `shown` is the value that was typed over: if the file has another by now, the two clash. */
  edit: [Subject & { outline?: string; key: string; value: string | null; shown?: string; merge: boolean }, Changes];
  undo: [Nothing, Changes & { action: string }];
  redo: [Nothing, Changes & { action: string }];
  cues: [Take, CueSheet];
  edit_cue: [Take & Partial<Cue> & { shown?: Cue; remove?: boolean; merge?: boolean }, Changes];
  save: [Nothing, Changes];
  reload: [Nothing, Changes];
  poll: [Nothing, { revision: number }];
  discard: [Nothing, Changes];
  choose: [{ id: number; mine: boolean }, Changes];
  recover: [{ discard: boolean }, Changes];
}
