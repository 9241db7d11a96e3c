// The requests that play, measure, check and convert. types.d.ts has those that edit.

import type { Changes, Nothing, Place } from './types.js';

export interface Problem extends Place { is_error: boolean; message: string; kind: string; name: string }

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

export interface LiveRoutes {
  problems: [Nothing, { problems: Problem[] }];
  listen: [{ name: string }, { problems: Problem[] }];
  play: [Play, { began: boolean }];
  steer: [Steering, Nothing];
  stop: [Nothing, Nothing];
  mix_in: [Play & { guest: string; id: number; frame: number; rate: number }, Nothing];
  pulse: [{ wait_ms: number; voices: boolean; next_entry: number }, Pulse];
  convert: [Nothing, Changes & { lost: string[] }];
}
