// Speaks the commentator's lines with the browser's own voices.

/** A line that has waited this long for the one before it is stale. */
const PATIENCE_MS = 3000;

/** @typedef {{text: string, language: string, excitement: number, volume: number, since: number}} Line */

export class Speech {
  /** @type {SpeechSynthesisUtterance | undefined} */
  #saying;
  /** @type {Line[]} */
  #waiting = [];
  #isWanted = typeof speechSynthesis !== "undefined" && new URLSearchParams(location.search).get("tts") !== "off";

  get isSpeaking() {
    return this.#saying !== undefined;
  }

  /** Call it from a tap. Safari speaks later only if it has first spoken during one. */
  unlock() {
    if (this.#isWanted) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  }

  /** @param {Line} line @param {boolean} interrupts */
  say(line, interrupts) {
    if (!this.#isWanted) return;
    if (interrupts) this.hush();
    this.#waiting = [...this.#waiting.slice(-1), line];
    this.#next();
  }

  hush() {
    this.#waiting = [];
    if (!this.#saying) return;
    this.#saying = undefined;
    speechSynthesis.cancel();
  }

  #next() {
    if (this.#saying) return;
    this.#waiting = this.#waiting.filter((line) => performance.now() - line.since < PATIENCE_MS);
    const line = this.#waiting.shift();
    if (!line) return;
    // A voice that is not on this device would send the words to someone's server.
    const primary = (/** @type {string} */ tag) => tag.toLowerCase().split(/[-_]/)[0];
    const voices = speechSynthesis
      .getVoices()
      .filter((voice) => voice.localService && primary(voice.lang) === primary(line.language));
    const voice = voices.find((voice) => voice.default) ?? voices[0];
    if (!voice) return;
    const saying = new SpeechSynthesisUtterance(line.text);
    Object.assign(saying, { voice, lang: voice.lang, volume: line.volume });
    Object.assign(saying, { rate: 1.05 + 0.15 * line.excitement, pitch: 1 + 0.25 * line.excitement });
    saying.onend = saying.onerror = () => {
      if (this.#saying !== saying) return;
      this.#saying = undefined;
      this.#next();
    };
    this.#saying = saying;
    speechSynthesis.speak(saying);
  }
}
