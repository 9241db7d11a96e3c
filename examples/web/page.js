// Keeps Web Audio a little ahead of the ear, with buffers that player.c renders on the page's own thread.
/* global loadPlayer */
const AHEAD_SECONDS = 0.25;

const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
const meter = /** @type {HTMLMeterElement} */ (document.querySelector("meter"));
const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

/**
 * Copies the step that has just been rendered, and has it start at a frame of the context's clock.
 * @param {Player} player
 * @param {number} frames
 * @param {AudioNode} to
 * @param {number} startFrame
 */
function schedule(player, frames, to, startFrame) {
  const { context } = to;
  const buffer = context.createBuffer(2, frames, context.sampleRate);
  const samples = player.HEAPF32.subarray(player._player_samples() / Float32Array.BYTES_PER_ELEMENT);
  for (const side of [0, 1]) {
    const plane = buffer.getChannelData(side);
    for (let i = 0; i < frames; i++) plane[i] = samples[2 * i + side];
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(to);
  source.start(startFrame / context.sampleRate);
}

/**
 * Plays until the scene ends or the context is closed.
 * @param {Player} player
 * @param {AudioContext} context
 * @returns {Promise<void>}
 */
async function play(player, context) {
  const rate = context.sampleRate;
  if (!player._player_open(rate)) throw new Error("the engine did not start; the console says why");
  const analyser = new AnalyserNode(context);
  analyser.connect(context.destination);
  const heard = new Float32Array(analyser.fftSize);
  let frames = 0;
  let nextFrame = 0;
  while (context.state !== "closed" && (frames >= 0 || context.currentTime * rate < nextFrame)) {
    while (frames >= 0 && nextFrame < (context.currentTime + AHEAD_SECONDS) * rate) {
      frames = player._player_step();
      if (frames <= 0) continue;
      // At the start, or after the page was held up, it begins again a little ahead.
      if (nextFrame <= context.currentTime * rate) nextFrame = Math.ceil((context.currentTime + 0.1) * rate);
      schedule(player, frames, analyser, nextFrame);
      nextFrame += frames;
    }
    analyser.getFloatTimeDomainData(heard);
    meter.value = Math.max(...heard);
    output.value = `${context.currentTime.toFixed(0)} s`;
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
}

/** @param {unknown} error */
function showFailure(error) {
  output.value = `Failed: ${String(error)}`;
}

/** @param {Player} player */
function offer(player) {
  /** @type {AudioContext | null} */
  let context = null;
  button.addEventListener("click", async () => {
    if (context) {
      if (context.state !== "closed") await context.close();
      return;
    }
    // A browser lets sound begin only in answer to the user.
    context = new AudioContext();
    button.textContent = "Stop";
    await play(player, context).then(() => (output.value = "Ready"), showFailure);
    if (context.state !== "closed") void context.close();
    context = null;
    meter.value = 0;
    button.textContent = "Play";
  });
  button.disabled = false;
  output.value = "Ready";
}

loadPlayer().then(offer, showFailure);
