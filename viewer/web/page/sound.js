// Plays the mixer's samples. They are queued as short buffers, since an AudioWorklet needs HTTPS and a phone on
// a home network has none.

import { Speech } from "./speech.js";

const BLOCK_SECS = 0.06;
/** How much sound is kept queued. It grows each time that the queue runs dry. */
const LEAST_LEAD_SECS = 0.11;
const MOST_LEAD_SECS = 0.4;
/** With no orders for this long the picture is still or hidden, and the device is let go. */
const IDLE_MS = 1500;
/** The crowd under the browser's own voice, which the mixer cannot hear. */
const DUCKED_GAIN = 0.4;
const MOST_ORDERS = 30;

export class Sound {
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {GainNode | undefined} */
  #crowd;
  #speech = new Speech();
  /** @type {string[]} They go with the next message, since the mixer does nothing until then. */
  #orders = [];
  #queuedUntil = 0;
  #blocksAsked = 0;
  #leadSecs = LEAST_LEAD_SECS;
  #lastOrders = -Infinity;
  #timer = 0;
  /** The loudest sample of the last block. */
  peak = 0;

  /** @param {(uri: string, maxBytes: number) => Promise<Uint8Array>} fetchLine */
  constructor(fetchLine) {
    this.fetchLine = fetchLine;
  }

  /** Whether the browser still waits for a tap before it plays anything. */
  get isLocked() {
    return !this.#context;
  }

  /** Call it from every tap and key press: only those may start sound, and a phone call stops it again. */
  unlock() {
    if (typeof AudioContext === "undefined") return;
    if (!this.#context) this.#speech.unlock();
    this.#context ??= new AudioContext();
    this.#context.resume().catch(() => {});
  }

  /** @param {string} orders */
  send(orders) {
    if (!this.#context) return;
    if (!this.#worker) {
      this.#worker = new Worker(new URL("./sound_worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#queue(data);
    }
    this.#orders.push(orders);
    // Those of a device that will not start would otherwise pile up.
    if (this.#orders.length > MOST_ORDERS) this.#post({});
    this.#lastOrders = performance.now();
    if (!this.#timer) {
      this.#context.resume().catch(() => {});
      this.#timer = setInterval(() => this.#askForMore(), (BLOCK_SECS * 1000) / 2);
    }
  }

  /** @param {string} uri @param {number} maxBytes */
  speak(uri, maxBytes) {
    if (!this.#worker) return;
    this.fetchLine(uri, maxBytes).then(
      (line) => this.#post({ line }),
      (error) => console.warn(`spoken commentary is left out: ${error.message}`),
    );
  }

  /**
   * @param {string} text @param {string} language @param {number} excitement @param {number} volume
   * @param {boolean} interrupts
   */
  say(text, language, excitement, volume, interrupts) {
    if (this.#context) this.#speech.say({ text, language, excitement, volume, since: performance.now() }, interrupts);
  }

  hush() {
    this.#speech.hush();
  }

  /** @param {import('./sound_worker.js').ToMixer} message */
  #post(message) {
    this.#worker?.postMessage({ ...message, orders: this.#orders.splice(0) }, message.line ? [message.line.buffer] : []);
  }

  #askForMore() {
    const context = this.#context;
    if (!context) return;
    if (document.hidden || performance.now() - this.#lastOrders > IDLE_MS) {
      clearInterval(this.#timer);
      [this.#timer, this.#queuedUntil, this.peak] = [0, 0, 0];
      this.hush();
      context.suspend().catch(() => {});
      return;
    }
    const ahead = () => Math.max(this.#queuedUntil - context.currentTime, 0) + this.#blocksAsked * BLOCK_SECS;
    for (; ahead() < this.#leadSecs; this.#blocksAsked++) {
      this.#post({ frames: Math.round(BLOCK_SECS * context.sampleRate), rate: context.sampleRate });
    }
  }

  /** @param {{samples: Float32Array<ArrayBuffer>, peak: number}} block The left channel, and then the right. */
  #queue({ samples, peak }) {
    const context = this.#context;
    this.#blocksAsked--;
    if (!context) return;
    const frames = samples.length / 2;
    const buffer = context.createBuffer(2, frames, context.sampleRate);
    [0, 1].forEach((channel) => buffer.copyToChannel(samples.subarray(channel * frames, (channel + 1) * frames), channel));
    if (this.#queuedUntil < context.currentTime) {
      if (this.#queuedUntil > 0) this.#leadSecs = Math.min(this.#leadSecs + BLOCK_SECS, MOST_LEAD_SECS);
      // On a whole sample, or every join between blocks would click.
      this.#queuedUntil = Math.ceil((context.currentTime + BLOCK_SECS / 2) * context.sampleRate) / context.sampleRate;
    }
    const node = new AudioBufferSourceNode(context, { buffer });
    if (!this.#crowd) (this.#crowd = new GainNode(context)).connect(context.destination);
    this.#crowd.gain.setTargetAtTime(this.#speech.isSpeaking ? DUCKED_GAIN : 1, context.currentTime, 0.06);
    node.connect(this.#crowd);
    node.start(this.#queuedUntil);
    this.#queuedUntil += buffer.duration;
    this.peak = peak;
  }
}
