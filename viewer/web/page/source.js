// One match, read by a worker. The viewer takes its packets when it has time.

import { viewerModule } from "./module.js";

/** @typedef {import('./worker_side.js').Opening} Opening */

/** Packets are acknowledged this many at a time. */
const TAKEN_PER_MESSAGE = 16;
/** The worker is told of a new wanted time only when it has moved this far. */
const WANT_STEP_MS = 1000;
/** How much play round the wanted time is fetched before the first picture. */
const FIRST_REACH_MS = 8000;

export class Source {
  /** @type {string | undefined} Why the worker has stopped. */
  crash;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Uint8Array[]} */
  #packets = [];
  #taken = 0;
  #wanted = -Infinity;
  #fetchesAll = false;
  /** @type {Map<number, {resolve(bytes: Uint8Array): void, reject(error: Error): void}>} */
  #assets = new Map();
  #nextAsset = 0;
  /** @type {Promise<void>} Messages wait for this. */
  #isReady = Promise.resolve();

  /** @param {Opening | Error} opening @param {() => void} onNews */
  constructor(opening, onNews) {
    /** The user's own files, if that is what it reads. */
    this.files = "files" in opening ? opening.files : undefined;
    if (opening instanceof Error) {
      this.crash = opening.message;
      return;
    }
    const script = "urls" in opening ? "./follow_worker.js" : "./import_worker.js";
    this.#worker = new Worker(new URL(script, import.meta.url), { type: "module" });
    this.#worker.onmessage = (/** @type {MessageEvent<import('./worker_side.js').FromWorker>} */ { data }) => {
      if (data.packet) this.#packets.push(data.packet);
      if (data.crash) this.crash ??= `reading the match stopped unexpectedly (${data.crash})`;
      if (data.asset) this.#answer(data.asset);
      onNews();
    };
    this.#worker.onerror = () => {
      this.crash ??= "part of the viewer could not be loaded; check the connection, and reload the page";
      onNews();
    };
    if ("urls" in opening) this.#isReady = viewerModule().then((module) => this.#worker?.postMessage({ module }));
    this.#post({ open: opening });
  }

  poll() {
    const packet = this.#packets.shift();
    if (packet && ++this.#taken === TAKEN_PER_MESSAGE) {
      this.#post({ taken: this.#taken });
      this.#taken = 0;
    }
    return packet;
  }

  /** @param {number} t */
  want(t) {
    if (Math.abs(t - this.#wanted) < WANT_STEP_MS) return;
    this.#wanted = t;
    this.#post(this.#fetchesAll ? { want: t } : { want: t, reachMs: FIRST_REACH_MS });
  }

  /** Until this is called, only what the first picture needs is fetched. */
  fetchAll() {
    if (!this.#fetchesAll) this.#post({ reachMs: null });
    this.#fetchesAll = true;
  }

  /** @param {string} uri @param {number} maxBytes @returns {Promise<Uint8Array>} */
  fetchAsset(uri, maxBytes) {
    const id = this.#nextAsset++;
    this.#post({ asset: { id, uri, maxBytes } });
    return new Promise((resolve, reject) => this.#assets.set(id, { resolve, reject }));
  }

  close() {
    this.#worker?.terminate();
  }

  /** @param {import('./worker_side.js').ToWorker} message */
  #post(message) {
    // If the module does not come, the page says so.
    this.#isReady.then(() => this.#worker?.postMessage(message), () => {});
  }

  /** @param {{id: number, bytes?: Uint8Array, error?: string}} answer */
  #answer({ id, bytes, error }) {
    if (bytes) this.#assets.get(id)?.resolve(bytes);
    else this.#assets.get(id)?.reject(new Error(error));
    this.#assets.delete(id);
  }
}

/**
 * How to open what a link or a user names, or why it cannot be.
 * @param {string[]} names The source, and then any to try in its place.
 * @param {boolean} startsLater Whether play starts at a time that the viewer has yet to work out.
 * @returns {Opening | Error}
 */
export function openingOf(names, startsLater) {
  const [name] = names;
  if (name.startsWith("sim:")) return { seed: name.slice("sim:".length) };
  const url = parseUrl(name, location.href);
  if (!url || !["http:", "https:", "ws:", "wss:"].includes(url.protocol)) {
    return new Error(`${name.slice(0, 80)} is not a source; give a ws(s):// or http(s):// address, or sim:7`);
  }
  const isThisDevice = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (location.protocol === "https:" && ["http:", "ws:"].includes(url.protocol) && !isThisDevice) {
    return new Error(`this page is secure, so the browser will not read ${url.origin}; use an https:// or wss:// address`);
  }
  return { urls: names.map((each) => new URL(each, location.href).href), reachMs: startsLater ? 0 : FIRST_REACH_MS };
}

/** @param {string} text @param {string} [base] */
export function parseUrl(text, base) {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}
