// What the viewer asks of the page: see `modules/viewer/host.rs`. It is called in the middle of a frame, so
// nothing here may call the viewer.

import { copyText, download, element } from "./dom.js";
import { drawGlyph } from "./glyphs.js";
import { Sound } from "./sound.js";
import { Source, openingOf, parseUrl } from "./source.js";

export const STORAGE_PREFIX = "touchline/";

/** @typedef {{news(): void, opened(source: string | undefined): void, share(): void, browse(): void,
 *   print(line: string): void, typing(top: number | undefined): void}} Listeners */

export class Host {
  canFullscreen = document.fullscreenEnabled;
  drawGlyph = drawGlyph;
  copy = copyText;
  sound = new Sound((uri, maxBytes) => this.fetchAsset(uri, maxBytes));
  /** @type {Source | undefined} */
  source;
  /** @type {string | undefined} The name of a source that was started before the viewer asked for it. */
  #startedEarly;
  #cursor = "";
  /** @type {Promise<void> | undefined} */
  #imagesLoaded;
  /** @type {((file: Uint8Array, maxSide: number) => Uint8Array) | undefined} */
  decodePicture;

  /** @param {HTMLElement} stage @param {Listeners} listeners */
  constructor(stage, listeners) {
    this.stage = stage;
    this.listeners = listeners;
    this.browse = () => queueMicrotask(listeners.browse);
    this.share = () => queueMicrotask(listeners.share);
    this.print = (/** @type {string} */ line) => queueMicrotask(() => listeners.print(line));
    this.setTyping = (/** @type {number | undefined} */ top) => queueMicrotask(() => listeners.typing(top));
  }

  /** Starts reading, for the viewer to take over as `name`. @param {string} name @param {import('./source.js').Opening | Error} opening */
  start(name, opening) {
    this.source?.close();
    this.source = new Source(opening, this.listeners.news);
    this.#startedEarly = name;
    return this.source;
  }

  /** @param {string[]} sources */
  openSource([name, ...flags]) {
    let { source } = this;
    if (source?.files && flags.length > 0) {
      source = this.start(name, { files: source.files, flags });
    } else if (!source || name !== this.#startedEarly) {
      // A match's page is of that match, and its policy lets it fetch no other.
      if (this.stage.dataset.mode !== "watch") location.assign(`${this.stage.dataset.watch}?${new URLSearchParams({ src: name })}`);
      source = this.start(name, openingOf([name], false));
      queueMicrotask(() => this.listeners.opened(name));
    }
    this.#startedEarly = undefined;
    return source;
  }

  /** @param {string} source */
  publicName(source) {
    const url = parseUrl(source);
    if (url?.protocol === "sim:") return source;
    return url && /^(http|ws)s?:$/.test(url.protocol) ? url.origin + url.pathname : "";
  }

  /** @param {string} uri @param {number} maxBytes */
  async fetchAsset(uri, maxBytes) {
    if (!this.source) throw new Error("no match is open");
    return this.source.fetchAsset(uri, maxBytes);
  }

  /** A face, or an avatar with its textures. @param {string} uri @param {number} maxBytes */
  async fetchPicture(uri, maxBytes) {
    this.#imagesLoaded ??= import("./images_module.js").then(async (images) => {
      await images.default({ module_or_path: new URL("./images_module_bg.wasm", import.meta.url) });
      this.decodePicture = images.decode;
    });
    return (await Promise.all([this.fetchAsset(uri, maxBytes), this.#imagesLoaded]))[0];
  }

  openSound() {
    return this.sound;
  }

  /** @param {string} key */
  read(key) {
    return localStorage.getItem(STORAGE_PREFIX + key);
  }

  /** @param {string} key @param {string} text */
  write(key, text) {
    localStorage.setItem(STORAGE_PREFIX + key, text);
  }

  /** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
  download(name, bytes) {
    download(name, new Blob([bytes]));
  }

  /** @param {string} name @param {number} width @param {Uint8Array} rgba */
  savePicture(name, width, rgba) {
    const pixels = new ImageData(new Uint8ClampedArray(rgba), width);
    // The picture is opaque, whatever its alpha channel was used for.
    for (let alpha = 3; alpha < pixels.data.length; alpha += 4) pixels.data[alpha] = 255;
    const canvas = element("canvas", { width, height: pixels.height });
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
    canvas.toBlob((file) => file && download(name, file), /\.jpe?g$/i.test(name) ? "image/jpeg" : "image/png");
  }

  /** @param {boolean} on */
  setFullscreen(on) {
    // Either may be refused, and the button then stays as it was.
    if (on) this.stage.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
  }

  /** @param {string} cursor */
  setCursor(cursor) {
    if (cursor !== this.#cursor) this.stage.style.cursor = cursor;
    this.#cursor = cursor;
  }
}
