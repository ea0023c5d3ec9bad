// The page round the picture: its poster and messages, and the score and the news as text.

import { element, setText } from "./dom.js";

/** @typedef {{score: string, clock: string, news: string, is_playing: boolean, is_muted: boolean}} Summary */

/** The real buttons that a keyboard or a screen reader finds before the picture. */
const BUTTONS = /** @type {const} */ ([
  ["Pause", { command: "toggle_pause" }],
  ["Back 10 seconds", { command: "seek_by", secs: -10 }],
  ["On 10 seconds", { command: "seek_by", secs: 10 }],
  ["Next event", { command: "next_event" }],
  ["Go live", { command: "seek_share", share: 1 }],
  ["Next camera", { command: "next_camera" }],
  ["Mute", { command: "show", what: "sound" }],
  ["Share", { command: "share" }],
]);

export class Page {
  /** What holds the canvas, and takes its input. */
  surface = element("div", { className: "surface", tabIndex: 0, role: "application", ariaLabel: "The match. Press ? for the keys." });
  #score = element("h1", { ariaLive: "polite" });
  #clock = element("p", { role: "timer" });
  #news = element("p", { ariaLive: "polite" });
  #soundHint = element("button", { className: "sound-hint", hidden: true }, "Tap for sound");
  #poster = /** @type {HTMLElement} */ (document.getElementById("poster"));
  #message = /** @type {HTMLElement} */ (document.getElementById("message"));
  #progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
  #siteName = document.querySelector('meta[property="og:site_name"]')?.getAttribute("content");
  #buttons;
  #playing;
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  #wakeLock;

  /** @param {HTMLElement} stage @param {boolean} hasControls @param {(command: object) => void} command */
  constructor(stage, hasControls, command) {
    this.hasControls = hasControls;
    this.#buttons = BUTTONS.map(([text, sent]) => element("button", { onclick: () => command(sent) }, text));
    if (stage.dataset.mode !== "live") setText(this.#buttons[4], "Go to the end");
    const home = element("a", { href: document.querySelector(".poster-top a")?.getAttribute("href") ?? "./" }, "All matches");
    this.#playing = element(
      "div",
      { inert: true },
      element("section", { className: "for-readers", ariaLabel: "Score and commentary" }, this.#score, this.#clock, this.#news),
      hasControls ? element("nav", { className: "keyboard-controls", ariaLabel: "Playback" }, ...this.#buttons, home) : "",
      this.surface,
      this.#soundHint,
    );
    this.#soundHint.onclick = () => this.surface.focus();
    stage.append(this.#playing);
    // The browser lets go of the lock when the page is hidden.
    document.addEventListener("visibilitychange", () => this.#keepAwake(false));
  }

  get showsPicture() {
    return this.#poster.hidden === true;
  }

  /** Shows the poster, with a sentence. @param {string} text @param {number} [progress] NaN if it is not known. */
  say(text, progress) {
    [this.#poster.hidden, this.#playing.inert] = [false, true];
    setText(this.#message, /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text);
    this.#progress.hidden = progress === undefined;
    if (progress === undefined || Number.isNaN(progress)) this.#progress.removeAttribute("value");
    else this.#progress.value = progress;
    this.#keepAwake(false);
  }

  /** @param {Summary | undefined} summary @param {boolean} isSoundLocked */
  showPicture(summary, isSoundLocked) {
    if (!this.showsPicture) {
      [this.#poster.hidden, this.#playing.inert] = [true, false];
      setText(this.#message, "");
    }
    if (!summary) return;
    setText(this.#score, summary.score);
    setText(this.#clock, summary.clock);
    setText(this.#news, summary.news);
    setText(this.#buttons[0], summary.is_playing ? "Pause" : "Play");
    setText(this.#buttons[6], summary.is_muted ? "Unmute" : "Mute");
    const title = `${summary.score} · ${this.#siteName}`;
    if (document.title !== title) document.title = title;
    this.#soundHint.hidden = !(this.hasControls && isSoundLocked && summary.is_playing && !summary.is_muted);
    this.#keepAwake(summary.is_playing && !document.hidden);
  }

  /** @param {boolean} isWanted */
  #keepAwake(isWanted) {
    if (isWanted) {
      // Refused on a low battery, and missing over plain HTTP.
      this.#wakeLock ??= navigator.wakeLock?.request("screen").catch(() => undefined);
    } else {
      this.#wakeLock?.then((lock) => lock?.release());
      this.#wakeLock = undefined;
    }
  }
}
