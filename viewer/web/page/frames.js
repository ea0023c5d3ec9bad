// When the viewer runs: a frame when one is due and the page is seen, and otherwise only enough to keep up.

import { attach } from "./gpu.js";
import { fetchMeshes } from "./meshes.js";

/** @typedef {import('./viewer_module.js').Viewer} Viewer */
/** @typedef {import('./gpu.js').Backend} Backend */

/** For storing updates between frames. */
const UPDATES_BUDGET_MS = 8;
/** While frames come this often they store the updates themselves, within their own budget. */
const STEADY_FRAME_MS = 100;
/** A paused picture asks nothing of its device, and so would not hear that it was lost. */
const GPU_CHECK_MS = 1000;
/** More losses than this in a minute are not a phone going to sleep. */
const MOST_LOSSES = 4;

export class Frames {
  drawn = 0;
  /** @type {Backend | undefined} */
  backend;
  /** @type {HTMLCanvasElement | undefined} */
  #canvas;
  #request = 0;
  #timer = 0;
  #lastFrame = -Infinity;
  #isCatchingUp = false;
  #isOnScreen = true;
  #isStopped = false;
  #lacksMeshes = true;
  /** @type {number[]} */
  #losses = [];
  #size = [0, 0];

  /**
   * @param {Viewer} viewer @param {HTMLElement} surface @param {Backend[]} backends
   * @param {{ran(): void, failed(error: unknown): void}} listeners
   */
  constructor(viewer, surface, backends, listeners) {
    this.viewer = viewer;
    this.surface = surface;
    this.backends = backends;
    this.listeners = listeners;
    this.#watchSize();
    document.addEventListener("visibilitychange", () => this.#resume());
    // An embedded match that has been scrolled past is as good as hidden.
    new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1)?.isIntersecting ?? true;
      this.#resume();
    }).observe(surface);
    setInterval(() => this.with((it) => this.#isSeen && it.has_lost_gpu() && this.#replaceGpu()), GPU_CHECK_MS);
  }

  get #isSeen() {
    return !document.hidden && this.#isOnScreen && this.#canvas !== undefined;
  }

  async openGpu() {
    try {
      const { canvas, backend } = await attach(this.viewer, this.backends);
      // A phone drops the context while the page is hidden, and has none to give until it is seen again.
      canvas.addEventListener("webglcontextlost", () => canvas === this.#canvas && this.#replaceGpu());
      this.surface.replaceChildren(canvas);
      [this.#canvas, this.backend] = [canvas, backend];
      this.#lacksMeshes = true;
      this.#resume();
    } catch (error) {
      this.stop(error);
    }
  }

  /**
   * Every call into the viewer goes through here, so that after a panic there are no more.
   * @template T @param {(viewer: Viewer) => T} work
   */
  with(work) {
    if (this.#isStopped) return undefined;
    try {
      return work(this.viewer);
    } catch (error) {
      this.stop(error);
      return undefined;
    }
  }

  /** @param {unknown} error */
  stop(error) {
    if (!this.#isStopped) this.listeners.failed(error);
    this.#isStopped = true;
  }

  /** Asks for a frame soon. */
  want() {
    if (this.#isSeen) this.#request ||= requestAnimationFrame((now) => this.#draw(now));
  }

  /** Acts on input and commands now. The picture follows with the next frame. */
  runNow() {
    if (!this.#isSeen) this.#passUnseen();
    if (this.#canvas) this.#run(performance.now(), 0, 0);
    this.want();
  }

  /** The source has something. */
  handleNews() {
    if (this.#isCatchingUp || (this.#request && performance.now() - this.#lastFrame < STEADY_FRAME_MS)) return;
    const hasMore = this.#isSeen ? this.with((viewer) => viewer.take_updates(UPDATES_BUDGET_MS)) : this.#passUnseen();
    if (!hasMore) return;
    this.#isCatchingUp = true;
    setTimeout(() => {
      this.#isCatchingUp = false;
      this.handleNews();
    });
  }

  #passUnseen() {
    const hasMore = this.with((viewer) => viewer.pass_unseen(performance.now()));
    this.listeners.ran();
    return hasMore;
  }

  /** The time away is passed unseen, so that a replay goes on from where it was. */
  #resume() {
    this.#passUnseen();
    this.want();
  }

  /** @param {number} now */
  #draw(now) {
    this.#request = 0;
    if (!this.#isSeen) return;
    if (this.with((viewer) => viewer.has_lost_gpu())) return this.#replaceGpu();
    this.#lastFrame = performance.now();
    this.#run(now, this.#size[0], this.#size[1]);
  }

  /** @param {number} now @param {number} width @param {number} height */
  #run(now, width, height) {
    const waitMs = this.with((viewer) => {
      const due = viewer.frame(now, width, height, devicePixelRatio, document.fullscreenElement !== null);
      if (width > 0 && viewer.has_picture()) this.drawn++;
      return due;
    });
    if (waitMs === undefined) return;
    this.listeners.ran();
    if (this.drawn > 0 && this.#lacksMeshes) {
      this.#lacksMeshes = false;
      fetchMeshes((file) => (this.with((viewer) => viewer.add_mesh(file)), this.want()));
    }
    clearTimeout(this.#timer);
    if (waitMs < 20) this.want();
    else if (Number.isFinite(waitMs)) this.#timer = setTimeout(() => this.want(), waitMs);
  }

  async #replaceGpu() {
    this.#canvas = undefined;
    this.with((viewer) => viewer.detach());
    while (document.hidden) await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
    this.#losses = [...this.#losses.filter((when) => performance.now() - when < 60_000), performance.now()];
    if (this.#losses.length > MOST_LOSSES) this.stop(new Error("the graphics driver keeps failing"));
    // A driver that is restarting needs a moment.
    else setTimeout(() => this.openGpu(), 250 * this.#losses.length);
  }

  #watchSize() {
    const measure = () => {
      const { width, height } = this.surface.getBoundingClientRect();
      this.#size = [width, height].map((side) => Math.round(side * devicePixelRatio));
      this.want();
    };
    new ResizeObserver(measure).observe(this.surface);
    // Moving to another monitor changes the pixel ratio, and not the size.
    const watchRatio = () =>
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => (measure(), watchRatio()), { once: true });
    watchRatio();
    measure();
  }
}
