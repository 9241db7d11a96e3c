// Plays examples/web in Chromium. TOCSIN_PAGE is its built folder, and TOCSIN_NATIVE a native tocsin command.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";

const { TOCSIN_PAGE: folder = "", TOCSIN_NATIVE: native = "" } = process.env;
const SECONDS = 4;

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** @typedef {{ rate: number, left: number[], right: number[] }} Scheduled */

/** Runs in the page, and keeps each sample that it gives to Web Audio. */
function spy() {
  /** @type {Scheduled} */
  const scheduled = { rate: 0, left: [], right: [] };
  Reflect.set(window, "scheduled", scheduled);
  const start = AudioBufferSourceNode.prototype.start;
  /** @param {number} [when] */
  AudioBufferSourceNode.prototype.start = function (when) {
    scheduled.rate = this.context.sampleRate;
    scheduled.left.push(...(this.buffer?.getChannelData(0) ?? []));
    scheduled.right.push(...(this.buffer?.getChannelData(1) ?? []));
    start.call(this, when);
  };
}

/**
 * The largest difference from what the native command renders.
 * @param {Scheduled} scheduled
 * @returns {number}
 */
function differenceFromNative({ rate, left, right }) {
  const path = join(folder, "native.wav");
  execFileSync(native, ["demo", "--rate", String(rate), "-o", path], { stdio: "pipe" });
  const wav = readFileSync(path);
  const data = wav.subarray(wav.indexOf("data") + 8);
  let most = 0;
  for (let i = 0; i < SECONDS * rate; i++) {
    most = Math.max(most, Math.abs(left[i] - data.readFloatLE(8 * i)), Math.abs(right[i] - data.readFloatLE(8 * i + 4)));
  }
  return most;
}

test("the page plays the demo as the native engine does, stops, and plays again", async (t) => {
  const server = createServer((request, response) => {
    const path = join(folder, basename(request.url ?? ""));
    const type = existsSync(path) && TYPES[extname(path)];
    if (type) response.writeHead(200, { "content-type": type }).end(readFileSync(path));
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  await page.addInitScript(spy);
  await page.goto(`http://127.0.0.1:${port}/index.html`);

  // The meter is fed from Web Audio's graph, so it moves only if the buffers really play.
  const isHeard = () => (document.querySelector("meter")?.value ?? 0) > 0.02;
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(isHeard);
  await page.waitForFunction((seconds) => {
    const { rate, left } = /** @type {Scheduled} */ (Reflect.get(window, "scheduled"));
    return left.length > seconds * rate;
  }, SECONDS);
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByText("Ready").waitFor();
  const scheduled = await page.evaluate(() => JSON.stringify(Reflect.get(window, "scheduled")));
  const difference = differenceFromNative(JSON.parse(scheduled));
  t.diagnostic(`largest difference from the native render: ${difference}`);
  assert.ok(difference < 1e-4);

  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(isHeard);
  assert.deepEqual(complaints, []);
});
