// What the page and the server say to each other. routes.def lists the same requests.

export interface Place { file: string; line: number; column: number }

/** A definition, or with the kind "file" an audio file; `part` leads to an element within it, as in "layer:0/file:1". */
export interface Subject { kind: string; name: string; part: string }

export interface Key {
  name: string;
  help: string;
  control: 'gain' | 'pitch' | 'hertz' | 'word' | 'name' | 'text';
  /** The words that it takes, the kind of definition that it names, or what its text holds. */
  words: string;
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
  rows: Row[];
  users: string[];
  actions: Record<string, string[]>;
}

export interface Problem extends Place { is_error: boolean; message: string; kind: string; name: string }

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

export interface Cue { id: number; frame: number; length: number; label: string; in_xml: boolean }
export interface CueSheet { read_only: string; cues: Cue[] }
/** An audio file, as the `<file>` at `part` of the group `name` plays it; both are "" for a file by itself. */
export interface Take { file: string; name: string; part: string }

export interface Changes {
  changes: (Subject & { file: string; key: string; saved?: string; value?: string })[];
  can_undo: boolean;
  can_redo: boolean;
  revision: number;
}

export interface Point { right: number; ahead: number }
export interface Steering extends Point { parameters: Record<string, number> }
export interface Play extends Steering {
  name: string;
  conditions: string;
  positioned: boolean;
  action?: string;
  offset?: number;
  alone?: boolean;
}

export interface Voice extends Partial<Point> {
  group: string;
  file: string;
  bus: string;
  gain: number;
  priority: number;
  is_virtual: boolean;
}
export interface Bus { name: string; parent: string; gain: number; peak: number | null }
export interface Mishap { frame: number; event: string; reason: string; group: string; file: string }

export interface Pulse {
  revision: number;
  sources_revision: number;
  rate: number;
  most_voices: number;
  frame: number;
  real_voices: number;
  virtual_voices: number;
  streams: number;
  clips: number;
  clip_bytes: number;
  busy_ns: number;
  timed_frames: number;
  underruns: number;
  auditions: number;
  next_entry: number;
  logged: number;
  missed: number;
  is_rendering: boolean;
  buses: Bus[];
  voices: Voice[];
  emitters: Point[];
  listeners: (Point & { width: number; height: number })[];
  log: Mishap[];
  playheads: { file: string; frame: number }[];
}

type Nothing = Record<string, never>;

/** Each is what is sent, then what comes back. */
export interface Routes {
  catalogue: [Nothing, Catalogue];
  definition: [Subject, Definition];
  problems: [Nothing, { problems: Problem[] }];
  listen: [{ name: string }, { problems: Problem[] }];
  waveform: [{ file: string; columns: number; from?: number; to?: number }, Waveform];
  play: [Play, { began: boolean }];
  steer: [Steering, Nothing];
  stop: [Nothing, Nothing];
  mix_in: [Play & { guest: string; id: number; frame: number; rate: number }, Nothing];
  pulse: [{ wait_ms: number; voices: boolean; next_entry: number }, Pulse];
  changes: [Nothing, Changes];
  edit: [Subject & { key: string; value: string | null; merge: boolean }, Changes];
  undo: [Nothing, Changes & { name: string; key: string }];
  redo: [Nothing, Changes & { name: string; key: string }];
  cues: [Take, CueSheet];
  edit_cue: [Take & Partial<Cue> & { remove?: boolean; merge?: boolean }, Changes];
  save: [Nothing, Changes & { conflicts: string[] }];
  reload: [{ edits?: 'carry' | 'discard' }, Changes & { lost?: string[] }];
  convert: [Nothing, Changes & { lost: string[] }];
}
