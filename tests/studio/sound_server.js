// A PulseAudio server of a test's own, whose one sink goes nowhere, and a recording of what that sink is given.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { eventually, folderOf } from './rig.js';

/** @import { TestContext } from 'node:test' */

export const RATE = 48000;
const FRAME_BYTES = 8;

/** @param {TestContext} test @param {NodeJS.ProcessEnv} env @param {string} command @param {string[]} words */
async function run(test, env, command, words) {
  const child = spawn(command, words, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  await once(child, 'spawn');
  test.after(() => child.kill('SIGKILL'));
  return child;
}

/** @param {TestContext} test */
export async function startSoundServer(test) {
  const folder = folderOf(test, { 'client.conf': 'autospawn = no\nenable-shm = no\n' });
  const socket = path.join(folder, 'socket');
  /** With these, a program reaches this server and no other, and never real hardware. */
  const env = {
    ...Object.fromEntries(['HOME', 'XDG_RUNTIME_DIR', 'XDG_CONFIG_HOME', 'PULSE_RUNTIME_PATH', 'PULSE_STATE_PATH'].map((name) => [name, folder])),
    PULSE_SERVER: `unix:${socket}`,
    PULSE_SINK: 'speakers',
    PULSE_CLIENTCONFIG: path.join(folder, 'client.conf'),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/no-bus`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${folder}/no-bus`,
    SDL_AUDIODRIVER: 'pulseaudio',
    SDL_AUDIO_DRIVER: 'pulseaudio',
  };
  const own = { PATH: process.env.PATH, ...env };
  await run(test, own, 'pulseaudio', [
    ...'-n --daemonize=no --use-pid-file=no --exit-idle-time=-1 --realtime=no --high-priority=no --disable-shm'.split(' '),
    // Without rewinds, the monitor hears exactly what was played.
    `--load=module-null-sink sink_name=speakers format=float32le channels=2 rate=${RATE} norewinds=1`,
    `--load=module-native-protocol-unix auth-anonymous=1 socket=${socket}`,
  ]);
  await eventually(() => execFileSync('pactl', ['set-default-sink', 'speakers'], { env: own, stdio: 'ignore' }));
  const words = `--raw --format=float32le --channels=2 --rate=${RATE} --latency-msec=30 --device=speakers.monitor`;
  const recorder = await run(test, own, 'parec', words.split(' '));
  /** @type {Buffer[]} */
  const pieces = [];
  let bytes = 0;
  recorder.stdout.on('data', (piece) => (pieces.push(piece), (bytes += piece.length)));
  await eventually(() => assert.ok(bytes, 'parec records nothing'));

  const frames = () => Math.floor(bytes / FRAME_BYTES);
  /** The left and the right channel, from a frame until now. @param {number} first */
  const since = (first) => {
    pieces.splice(0, pieces.length, Buffer.concat(pieces));
    const length = frames() - first;
    return [0, 4].map((offset) => Float32Array.from({ length }, (_, at) => pieces[0].readFloatLE((first + at) * FRAME_BYTES + offset)));
  };
  return { env, frames, since };
}

/** The level in dBFS of one frequency, of which the samples hold whole cycles. @param {Float32Array} samples @param {number} hertz */
export function levelAt(samples, hertz) {
  let [real, imaginary] = [0, 0];
  for (const [at, sample] of samples.entries()) {
    real += sample * Math.cos((2 * Math.PI * hertz * at) / RATE);
    imaginary += sample * Math.sin((2 * Math.PI * hertz * at) / RATE);
  }
  return 20 * Math.log10((2 * Math.hypot(real, imaginary)) / samples.length);
}

/** A 16-bit WAV file. @param {number} seconds @param {((frame: number) => number)[]} channels each gives whole numbers */
export function wavOf(seconds, ...channels) {
  const frameBytes = 2 * channels.length;
  const data = Buffer.alloc(44 + seconds * RATE * frameBytes);
  data.write('RIFF....WAVEfmt ');
  data.write('data', 36);
  const fields = [[4, data.length - 8], [16, 16], [20, (channels.length << 16) | 1], [24, RATE], [28, RATE * frameBytes], [32, (16 << 16) | frameBytes], [40, data.length - 44]];
  for (const [at, value] of fields) data.writeUInt32LE(value, at);
  for (let frame = 0; frame < seconds * RATE; frame++)
    for (const [index, channel] of channels.entries()) data.writeInt16LE(channel(frame), 44 + frame * frameBytes + 2 * index);
  return data;
}
