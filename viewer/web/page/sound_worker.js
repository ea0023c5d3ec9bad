// Runs the mixer: takes its orders and spoken lines, and answers each request with a block of samples.

import init, { Mixer } from "./sound_module.js";

/** @typedef {{orders?: string[], line?: Uint8Array, frames?: number, rate?: number}} ToMixer */

const mixer = init({ module_or_path: new URL("./sound_module_bg.wasm", import.meta.url) }).then(() => new Mixer());

self.addEventListener("message", async (/** @type {MessageEvent<ToMixer>} */ { data }) => {
  const ready = await mixer;
  data.orders?.forEach((orders) => ready.take(orders));
  if (data.line) ready.speak(data.line);
  if (data.frames && data.rate) {
    const samples = ready.render(data.frames, data.rate);
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    self.postMessage({ samples, peak }, { transfer: [samples.buffer] });
  }
});
