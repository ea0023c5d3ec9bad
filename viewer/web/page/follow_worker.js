// Follows a socket, a playlist or a file: does what the follower asks for, with fetch and WebSocket.

import init, { RemoteMatch } from "./viewer_module.js";
import { reasonOf, sendReady, serve, tooLarge } from "./worker_side.js";

/** @typedef {{kind: string, id: number, url: string, headers: [string, string][], protocols: string[]}} Action */

const ASSET_TIMEOUT_MS = 30_000;

class Following {
  /** @type {Map<number, () => void>} How to stop each request. */
  #requests = new Map();
  /** @type {(() => void)[]} Responses that wait for the page to catch up. */
  #paused = [];
  #began = performance.now();
  #timer = 0;

  /** @param {string[]} urls The source, and then those to try if it gives nothing. */
  constructor(urls) {
    this.fallbacks = urls.slice(1);
    this.match = new RemoteMatch(urls[0], this.fallbacks.length > 0, Math.random());
  }

  /** Tells the follower something, and does all that comes of it. @param {(match: RemoteMatch) => void} [give] */
  step(give) {
    const { match } = this;
    match.set_time(performance.now() - this.#began);
    give?.(match);
    sendReady(match);
    for (let action; (action = match.next_action()); ) this.#act(JSON.parse(action));
    if (!match.is_full()) this.#paused.splice(0).forEach((resume) => resume());
    clearTimeout(this.#timer);
    const deadline = match.deadline_ms();
    if (deadline !== undefined) {
      this.#timer = setTimeout(() => this.step(), Math.ceil(deadline + this.#began - performance.now()));
    }
    if (match.has_given_up() && following === this) follow(this.fallbacks);
  }

  /** @param {Action} action */
  #act(action) {
    const { kind, id } = action;
    if (kind === "close") {
      this.#requests.get(id)?.();
      this.#requests.delete(id);
    } else {
      const begun = kind === "get" ? this.#get(action) : this.#openSocket(action);
      begun.catch((error) => {
        // Anything else is a fault of ours, and must not pass for one of the network's.
        if (!(error instanceof TypeError || error instanceof DOMException)) throw error;
        this.step((match) => match.fail(id, explain(action.url)));
      });
    }
  }

  /** @param {Action} action */
  async #get({ id, url, headers }) {
    const abort = new AbortController();
    this.#requests.set(id, () => abort.abort());
    // Without this a playlist that may be cached for a second is seen a second late.
    const cache = new URL(url).pathname.endsWith(".m3u8") ? "no-cache" : "default";
    const response = await fetch(url, { headers, cache, signal: abort.signal });
    const [names, values] = [[...response.headers.keys()], [...response.headers.values()]];
    this.step((match) => match.head(id, response.status, response.statusText, response.url, names, values));
    const body = response.body?.getReader();
    for (let part; (part = (await body?.read())?.value); ) {
      const bytes = part;
      this.step((match) => match.body(id, bytes));
      if (this.match.is_full()) await new Promise((resume) => this.#paused.push(() => resume(undefined)));
    }
    this.step((match) => match.end(id));
  }

  /** @param {Action} action */
  async #openSocket({ id, url, protocols }) {
    const socket = new WebSocket(url, protocols);
    this.#requests.set(id, () => socket.close());
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.step((match) => match.open(id, socket.protocol));
    socket.onclose = ({ code, reason }) => this.step((match) => match.closed(id, code, reason));
    socket.onmessage = ({ data }) =>
      this.step((match) => (typeof data === "string" ? match.text(id, data) : match.binary(id, new Uint8Array(data))));
  }
}

/** A browser never says why a request failed, so this names what it could be. @param {string} url */
function explain(url) {
  if (!navigator.onLine) return "this device is offline";
  return new URL(url).origin === location.origin
    ? "the server does not answer"
    : "the server does not answer, or does not allow other sites to read it (CORS)";
}

/** @type {Following | undefined} */
let following;
/** @type {{t?: number, reachMs?: number}} */
const need = {};

/** @param {string[]} urls */
function follow(urls) {
  following = new Following(urls);
  tellNeed();
}

function tellNeed() {
  following?.step((match) => {
    match.set_reach(need.reachMs);
    if (need.t !== undefined) match.want(need.t);
  });
}

/** @param {string} uri @param {number} maxBytes */
async function fetchAsset(uri, maxBytes) {
  if (!following) throw new Error("no match is open");
  // A script cannot see where a redirect leads before it is followed, so none is.
  const request = fetch(following.match.asset_url(uri), { redirect: "error", signal: AbortSignal.timeout(ASSET_TIMEOUT_MS) });
  const response = await request.catch((error) => Promise.reject(new Error(`it could not be fetched (${reasonOf(error)})`)));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  let size = 0;
  const limit = new TransformStream({
    transform(part, out) {
      size += part.length;
      if (size > maxBytes) out.error(tooLarge(maxBytes));
      else out.enqueue(part);
    },
  });
  const bytes = new Response(response.body?.pipeThrough(limit)).arrayBuffer();
  try {
    return new Uint8Array(await bytes);
  } catch (error) {
    throw size > maxBytes ? tooLarge(maxBytes) : error;
  }
}

serve(async ({ module, open, want, reachMs }) => {
  if (module) await init({ module_or_path: module });
  need.t = want ?? need.t;
  if (reachMs !== undefined) need.reachMs = reachMs ?? undefined;
  if (open && "urls" in open) {
    need.reachMs = open.reachMs;
    follow(open.urls);
  } else {
    tellNeed();
  }
}, fetchAsset);
