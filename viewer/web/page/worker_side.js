// What both source workers share: sending packets no faster than the page takes them, and answering its requests.

/**
 * @typedef {{path: string, file: File}} Chosen
 * @typedef {{urls: string[], reachMs: number} | {seed: string} | {files: Chosen[], flags: string[]}} Opening
 * @typedef {{module?: WebAssembly.Module, open?: Opening, taken?: number, want?: number, reachMs?: number | null,
 *   asset?: {id: number, uri: string, maxBytes: number}}} ToWorker
 * @typedef {{packet?: Uint8Array, crash?: string,
 *   asset?: {id: number, bytes?: Uint8Array, error?: string}}} FromWorker
 */

/** About 4,000 frames may be on their way. */
const WINDOW_PACKETS = 128;

let room = WINDOW_PACKETS;

/** @param {FromWorker} message @param {Uint8Array} [bytes] */
function post(message, bytes) {
  self.postMessage(message, { transfer: bytes ? [bytes.buffer] : [] });
}

/** @param {Uint8Array} packet */
export function send(packet) {
  room -= 1;
  post({ packet }, packet);
}

/** Sends all that there is room for. @param {{next_packet(): Uint8Array | undefined}} match */
export function sendReady(match) {
  while (room > 0) {
    const packet = match.next_packet();
    if (!packet) return;
    send(packet);
  }
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Handles the page's messages in order, each once the one before has been dealt with.
 * @param {(message: ToWorker) => void | Promise<void>} handle
 * @param {(uri: string, maxBytes: number) => Promise<Uint8Array>} fetchAsset
 */
export function serve(handle, fetchAsset) {
  let queue = Promise.resolve();
  self.addEventListener("unhandledrejection", (event) => post({ crash: reasonOf(event.reason) }));
  self.addEventListener("error", (event) => post({ crash: event.message }));
  self.addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
    queue = queue.then(() => {
      room += data.taken ?? 0;
      if (!data.asset) return handle(data);
      const { id, uri, maxBytes } = data.asset;
      fetchAsset(uri, maxBytes).then(
        (bytes) => post({ asset: { id, bytes } }, bytes),
        (error) => post({ asset: { id, error: `cannot load ${uri.slice(0, 200)}: ${reasonOf(error)}` } }),
      );
    });
  });
}

/** @param {number} maxBytes */
export function tooLarge(maxBytes) {
  return new Error(`it is over the limit of ${maxBytes / 2 ** 20} MiB`);
}
