// The requests that play, measure, check and convert. types.d.ts has those that edit.

import type { Changes, Nothing, Place, Subject, Take } from './types.js';

/** Its subject is the element that it lies in, and has empty texts if there is none. */
export interface Problem extends Place, Subject {
  is_error: boolean;
  message: string;
  /** The attribute that is at fault, or "". */
  key: string;
  /** Whether that element or attribute is the very thing. If not, only the text shows it. */
  is_exact: boolean;
  excerpt?: { first_line: number; lines: string[] };
}

/** Of a group: one number changes with what listening to it hears, and one with where its files are written. */
export type Digest = [sound: number, places: number];

export interface Point { right: number; ahead: number }
export interface Steering extends Point { positioned: boolean; parameters: Record<string, number> }
export interface Play extends Steering {
  name: string;
  conditions: string;
  action?: string;
  alone?: boolean;
}
/** One file of the group `name`, from a frame at the file's own rate. */
export interface TakePlay extends Play, Take { frame: number; rate: number }

export interface Voice extends Partial<Point> {
  group: string;
  file: string;
  bus: string;
  gain: number;
  priority: number;
  is_virtual: boolean;
}
export interface Bus { name: string; parent: string; gain: number; peak: number | null }
/** The setting that refused a play, and where it is written. The subject is empty if the game's call set it. */
export interface Rule extends Subject { key: string; value: string }
export interface Mishap { frame: number; event: string; reason: string; group: string; file: string; rule?: Rule }

export interface Pulse {
  revision: number;
  sources_revision: number;
  rate: number;
  most_voices: number;
  most_auditions: number;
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

/** `done` and `total` count files. `is_there` says that the folder already holds converted sounds. */
export interface Conversion { is_running: boolean; done: number; total: number; is_there: boolean }

export interface LiveRoutes {
  problems: [Nothing, { problems: Problem[]; digests: Record<string, Digest> }];
  listen: [{ name: string }, { problems: Problem[]; digest: Digest }];
  play: [Play | TakePlay, { began: boolean }];
  steer: [Steering, Nothing];
  stop: [Nothing, Nothing];
  mix_in: [TakePlay & { guest: string; id: number; label: string }, { joined: string[] }];
  pulse: [{ wait_ms: number; voices: boolean; next_entry: number }, Pulse];
  convert: [Nothing, { is_cancelled: boolean; lost: string[] }];
  conversion: [{ cancel?: boolean; sweep?: boolean }, Conversion];
  open_converted: [Nothing, Changes];
}
