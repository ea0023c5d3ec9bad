// Starts the viewer on a match's page, and joins it to the page, its files and other pages' scripts.

import { listenForFiles } from "./files.js";
import { Frames } from "./frames.js";
import { NoGpu, isPanic } from "./gpu.js";
import { Host, STORAGE_PREFIX } from "./host.js";
import { listen } from "./input.js";
import { followAddress, setAddress, share } from "./links.js";
import { viewerModule } from "./module.js";
import { Page } from "./page.js";
import { openingOf } from "./source.js";
import init, { Viewer, is_playlist } from "./viewer_module.js";

/** How often the page's text follows the picture. */
const TEXT_EVERY_MS = 250;
/** If what was fetched for the first picture has not made one by then, the rest is fetched. */
const FIRST_PICTURE_PATIENCE_MS = 8000;

const stage = /** @type {HTMLElement} */ (document.getElementById("viewer"));
const query = new URLSearchParams(location.search);
const page = new Page(stage, !["off", "0", "false"].includes(query.get("controls") ?? ""), command);
const host = new Host(stage, {
  news: () => frames?.handleNews(),
  opened: beginSource,
  share: shareMoment,
  browse: listenForFiles(stage, openFiles, warn),
  print: answerStatus,
  typing: listen(page.surface, (give, isUrgent) => {
    frames?.with(give);
    if (isUrgent) frames?.runNow();
    else frames?.want();
  }),
});

/** @type {Frames | undefined} */
let frames;
/** @type {((viewer: Viewer) => void)[]} What was asked of the viewer before it had started. */
const early = [];
/** @type {Promise<unknown> | undefined} */
let starting;
/** @type {Promise<unknown> | undefined} */
let loading;
let [textTimer, lastText, patienceTimer, statusesOwed] = [0, -Infinity, 0, 0];

/** @param {(viewer: Viewer) => void} work */
function withViewer(work) {
  if (!frames) return void early.push(work);
  frames.with(work);
  frames.runNow();
}

/** Throws for a command that is not understood. @param {unknown} sent @param {boolean} [isTrusted] */
function command(sent, isTrusted = true) {
  const json = typeof sent === "string" ? sent : JSON.stringify(sent);
  const hasStarted = frames !== undefined;
  let refusal;
  withViewer((viewer) => {
    try {
      viewer.command(json, isTrusted);
    } catch (error) {
      if (isPanic(error)) throw error;
      refusal = error;
      if (!hasStarted) console.warn(error);
    }
  });
  if (refusal) throw refusal;
}

/** @param {string} [json] */
function status(json = frames?.with((viewer) => viewer.status())) {
  if (!json || !frames?.backend) return null;
  return { ...JSON.parse(json), backend: frames.backend, frames_drawn: frames.drawn, sound_peak: host.sound.peak };
}

/** @param {string} line */
function answerStatus(line) {
  if (statusesOwed === 0) return console.log(line);
  statusesOwed--;
  parent.postMessage({ type: "touchline.status", ...status(line) }, "*");
}

/** @param {string} reason */
function warn(reason) {
  if (page.showsPicture) withViewer((viewer) => viewer.warn(reason));
  else page.say(reason);
}

/** @returns {import('./links.js').Pairs} */
function shownAsPairs() {
  return JSON.parse(frames?.with((viewer) => viewer.address()) ?? "[]");
}

function shareMoment() {
  const now = status();
  if (host.source?.files) warn("this match is only on this device, so it has no link; `touchline site` publishes one");
  else if (now?.clock) share(stage, shownAsPairs(), now);
}

/** Shows the picture once there is one, and until then says why there is none. */
function followViewer() {
  frames?.with((viewer) => {
    if (!viewer.has_picture() || !frames?.drawn) {
      if (viewer.has_question() && frames?.backend) return page.showPicture(undefined, false);
      const failure = viewer.failure();
      return failure ? page.say(failure) : page.say(viewer.waiting_for(), viewer.progress() ?? NaN);
    }
    const waitMs = lastText + TEXT_EVERY_MS - performance.now();
    if (waitMs > 0 && page.showsPicture) return void (textTimer ||= setTimeout(() => ((textTimer = 0), followViewer()), waitMs));
    lastText = performance.now();
    host.source?.fetchAll();
    page.showPicture(JSON.parse(viewer.summary() ?? "null"), host.sound.isLocked);
    if (!host.source?.files) followAddress(shownAsPairs);
  });
}

/** @param {string | undefined} name What the address should name, on the page that takes any source. */
function beginSource(name) {
  if (stage.dataset.mode === "watch") setAddress([["src", name ?? ""], ["t", ""], ["paused", ""], ["follow", ""]]);
  beginPatience();
}

function beginPatience() {
  clearTimeout(patienceTimer);
  patienceTimer = setTimeout(() => host.source?.fetchAll(), FIRST_PICTURE_PATIENCE_MS);
}

function loadViewer() {
  return (loading ??= viewerModule((share) => frames || page.say("Loading the viewer", share)).then((module) => init({ module_or_path: module })));
}

/** @param {File} file */
async function holdsPlaylist(file) {
  await loadViewer();
  return is_playlist(new Uint8Array(await file.slice(0, 4096).arrayBuffer()));
}

/** @param {import('./worker_side.js').Chosen[]} chosen */
async function openFiles(chosen) {
  const isNotes = (/** @type {{path: string}} */ { path }) => /\.notes(\.\d+)?( \(\d+\))?\.json$/.test(path);
  const isPlaylist = chosen.length === 1 && (await holdsPlaylist(chosen[0].file).catch(() => false));
  const files = chosen.filter((each) => !isNotes(each) && !isPlaylist);
  if (files.length > 0) {
    const name = files[0].path.split("/")[0];
    host.start(name, { files, flags: [] });
    beginSource(undefined);
    if (starting) command({ command: "open", sources: [name] });
    else start(name);
  }
  for (const { file } of chosen.filter((each) => !files.includes(each))) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!starting) return warn("open the match first, and then drop its notes or playlist on it");
    while (!page.showsPicture) await new Promise((later) => setTimeout(later, TEXT_EVERY_MS));
    withViewer((viewer) => (isPlaylist ? viewer.add_playlist(file.name, bytes) : viewer.add_notes(file.name, bytes)));
  }
}

/** @param {string} source */
function start(source) {
  const asked = query.get("backend");
  /** @type {import('./gpu.js').Backend[]} */
  const backends = asked === "webgpu" || asked === "webgl" ? [asked] : ["webgpu", "webgl"];
  starting = (async () => {
    if (typeof WebAssembly === "undefined") throw new NoGpu("this browser has WebAssembly turned off, and the viewer needs it");
    page.say("Loading the viewer", NaN);
    await loadViewer();
    const viewer = new Viewer(host, source, [...query.keys()], [...query.values()]);
    frames = new Frames(viewer, page.surface, backends, { ran: followViewer, failed: explain });
    early.splice(0).forEach((work) => frames?.with(work));
    frames.handleNews();
    await frames.openGpu();
    beginPatience();
  })().catch(explain);
}

/** @param {unknown} error */
function explain(error) {
  console.error(error);
  host.source?.close();
  const reason = error instanceof Error ? error.message.split("\n").at(-1) : error;
  if (error instanceof NoGpu) page.say(error.message);
  else if (frames) page.say(`The viewer has stopped (${reason}); reload the page to go on from here`);
  else page.say(`The viewer could not be loaded (${reason}); check the connection, and reload the page`);
}

Object.assign(window, { touchline: { command: (/** @type {unknown} */ sent) => command(sent), status: () => status() } });

addEventListener("message", ({ source, data }) => {
  if (source !== parent || parent === window || typeof data?.command !== "string") return;
  try {
    if (data.command === "status") statusesOwed++;
    command(data, false);
  } catch (error) {
    parent.postMessage({ type: "touchline.error", error: error instanceof Error ? error.message : String(error) }, "*");
  }
});
for (const kind of ["pointerup", "click", "keydown"]) addEventListener(kind, () => host.sound.unlock(), { capture: true });
addEventListener("storage", ({ key }) => {
  if (key?.startsWith(STORAGE_PREFIX) && key.endsWith(".notes.json")) withViewer((viewer) => viewer.reload_notes());
});
document.addEventListener("visibilitychange", () => frames?.with((viewer) => viewer.leave()));
addEventListener("unhandledrejection", ({ reason }) => isPanic(reason) && frames?.stop(reason));

// The socket is sooner, and the playlist gets through proxies that the socket does not.
const socket = stage.dataset.socket && new URL(stage.dataset.socket, location.href).href.replace(/^http/, "ws");
const given = stage.dataset.src ? new URL(stage.dataset.src, location.href).href : query.get("src")?.trim();
if (given) {
  const names = socket ? [socket, given] : [given];
  start(names[0]);
  // The worker loads, and a simulated match is made, while the viewer is still on its way.
  host.start(names[0], openingOf(names, query.has("t")));
}
