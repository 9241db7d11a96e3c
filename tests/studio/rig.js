// What the studio's tests share: scratch sources, a running `tocsin studio`, and Chromium.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

/** @import { TestContext } from 'node:test' */
/** @import { Browser } from 'playwright-core' */
/** @import { Routes } from '../../src/studio/page/types.js' */

export const build = path.resolve(process.env.TOCSIN_BUILD_DIR ?? 'build');
const command = path.join(build, 'tocsin');

/** @param {string[]} words */
export const tocsin = (...words) => execFileSync(command, words, { encoding: 'utf8', stdio: 'pipe' });

/** A 16-bit mono WAV file of a sine. */
export function wav({ seconds = 0.5, level = 0.25, rate = 48000 } = {}) {
  const frames = Math.round(seconds * rate);
  const data = Buffer.alloc(44 + 2 * frames);
  data.write('RIFF....WAVEfmt ');
  data.write('data', 36);
  for (const [at, value] of [[4, 36 + 2 * frames], [16, 16], [20, 0x10001], [24, rate], [28, 2 * rate], [32, 0x100002], [40, 2 * frames]])
    data.writeUInt32LE(value, at);
  for (let frame = 0; frame < frames; frame++) {
    const sample = 32768 * level * Math.sin((2 * Math.PI * 1000 * frame) / rate);
    data.writeInt16LE(Math.max(-32768, Math.min(32767, Math.round(sample))), 44 + 2 * frame);
  }
  return data;
}

/** A folder that lasts as long as the test. @param {TestContext} test @param {Record<string, string | Buffer>} files */
export function folderOf(test, files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tocsin-studio-'));
  test.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, data] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), data);
  }
  return folder;
}

// A studio keeps its unsaved edits in the user's own folder, which is no place for a test's.
export const stateFolder = fs.mkdtempSync(path.join(os.tmpdir(), 'tocsin-state-'));
process.env.XDG_STATE_HOME = stateFolder;
process.on('exit', () => fs.rmSync(stateFolder, { recursive: true, force: true }));

/** Starts a studio whose sound goes nowhere, in real time. @param {Pick<TestContext, 'after'>} test @param {string[]} words */
export const serve = (test, ...words) => serveWith({ SDL_AUDIODRIVER: 'disk', SDL_DISKAUDIOFILE: os.devNull }, test, ...words);

/** @param {NodeJS.ProcessEnv} env says where its sound goes @param {Pick<TestContext, 'after'>} test @param {string[]} words */
export async function serveWith(env, test, ...words) {
  const child = spawn(command, ['studio', '--no-open', ...words], { env: { ...process.env, ...env } });
  const closed = once(child, 'close');
  let errors = '';
  child.stderr.on('data', (data) => (errors += data));
  /** @type {NodeJS.Signals} */
  let ending = 'SIGINT';
  const stop = async () => {
    child.kill(ending);
    const [, signal] = await closed;
    assert.equal(signal, ending, errors);
    return errors;
  };
  const crash = () => ((ending = 'SIGKILL'), stop());
  test.after(stop);
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  const address = String(line);
  assert.match(address, /^http:/, errors);
  /**
   * @template {keyof Routes} Name
   * @param {Name} name @param {Partial<Routes[Name][0]>} given @returns {Promise<Routes[Name][1]>}
   */
  const ask = async (name, given = {}) => {
    const response = await fetch(`${address}api/${name}`, { method: 'POST', body: JSON.stringify(given) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return { address, ask, stop, crash };
}

export function launch() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const executablePath = folders.map((folder) => path.join(folder, 'chromium')).find((file) => fs.existsSync(file));
  assert.ok(executablePath, 'these tests need chromium on the PATH');
  return chromium.launch({ executablePath });
}

/**
 * Opens the page. The test fails if it throws, breaks its own policy, or asks any other address for anything.
 * @param {Pick<TestContext, 'after'>} test @param {Browser} browser @param {string} address
 * @param {import('playwright-core').BrowserContextOptions} [options]
 */
export async function open(test, browser, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 850 }, ...options });
  /** @type {string[]} */
  const faults = [];
  page.on('pageerror', (error) => faults.push(String(error.stack)));
  page.on('console', (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  await page.locator('#heading h1').waitFor();
  return page;
}

/** Runs `check` until it stops throwing, for up to twenty seconds. @param {() => unknown} check */
export async function eventually(check) {
  for (const began = Date.now(); ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - began > 20000) throw error;
    }
  }
}
