// Real Chromium, the real program, and a plain static host. TOUCHLINE names the binary.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const BACKENDS = ["webgl", "webgpu"];
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 1 };
const BINARY = process.env.TOUCHLINE ?? path.join(process.env.CARGO_TARGET_DIR ?? path.join(ROOT, "target"), "debug/touchline");
const PATIENCE_MS = Number(process.env.TOUCHLINE_PATIENCE_SECS ?? 120) * 1000;

const SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const FLAGS = {
  none: ["--disable-gpu", "--disable-software-rasterizer"],
  webgl: SOFTWARE_GL,
  webgpu: [...SOFTWARE_GL, "--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader"],
};

export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "touchline-web-"));
const env = { ...process.env, XDG_DATA_HOME: scratch, XDG_CONFIG_HOME: scratch };
const children = new Set();
process.on("exit", () => {
  children.forEach((child) => child.kill("SIGKILL"));
  fs.rmSync(scratch, { recursive: true, force: true });
});

function findChromium() {
  const named = (process.env.PATH ?? "").split(path.delimiter).flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)));
  const found = process.env.CHROMIUM ?? named.find((each) => fs.existsSync(each));
  assert(found, "the browser tests need Chromium on the PATH, or named by CHROMIUM");
  return found;
}

/** A browser that has `gpu`, and nothing better. */
export function launch(gpu, flags = []) {
  return chromium.launch({ executablePath: findChromium(), args: [...FLAGS[gpu], "--disable-quic", ...flags] });
}

/** A phone's tab without Playwright, which has Chromium keep 200 MB of responses in the tab for its inspector. */
export async function openUninspected(gpu, url) {
  const quiet = ["--no-first-run", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const flags = [...FLAGS[gpu], ...quiet, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), `--user-data-dir=${fs.mkdtempSync(path.join(scratch, "profile-"))}`];
  const child = spawn(findChromium(), ["--headless", "--remote-debugging-pipe", ...flags], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  children.add(child);
  const waiting = [];
  let unread = "";
  child.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    messages.map((message) => JSON.parse(message)).forEach(({ id, result }) => waiting[id]?.(result));
  });
  const send = (method, params, sessionId) =>
    new Promise((answer) => child.stdio[3].write(`${JSON.stringify({ id: waiting.push(answer) - 1, method, params, sessionId })}\0`));
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  await send("Emulation.setDeviceMetricsOverride", { ...PHONE.viewport, deviceScaleFactor: 1, mobile: true }, sessionId);
  await send("Emulation.setTouchEmulationEnabled", { enabled: true }, sessionId);
  await send("Page.navigate", { url }, sessionId);
  return {
    status: async () => (await send("Runtime.evaluate", { expression: "window.touchline?.status()", returnByValue: true }, sessionId))?.result.value,
    processes: async () => (await send("SystemInfo.getProcessInfo")).processInfo,
    close: () => (send("Browser.close"), once(child, "exit")),
  };
}

export function touchline(...args) {
  return execFileSync(BINARY, args, { env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

/** `touchline serve`, on any free port unless one is given. */
export async function serve(args, port = 0) {
  const child = spawn(BINARY, ["serve", ...args, "--listen", `127.0.0.1:${port}`], { env, stdio: ["ignore", "pipe", "pipe"] });
  children.add(child);
  let said = "";
  [child.stdout, child.stderr].forEach((pipe) => pipe.on("data", (text) => (said += text)));
  port = await until(() => said.match(/127\.0\.0\.1:(\d+)/)?.[1], () => said);
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    port,
    said: () => said,
    /** The first match's card, once `isReady` says so. */
    match: (isReady = () => true) => until(async () => (await (await fetch(`${url}/v1/matches`)).json()).find(isReady)),
    async stop() {
      if (children.delete(child) && child.kill("SIGKILL")) await once(child, "exit");
    },
  };
}

/** Files as they are under `/some/prefix/`, with no headers but their type. */
export async function staticHost(folder) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, "http://host").pathname).replace(/\/$/, "/index.html");
    const file = path.join(folder, name.replace("/some/prefix/", ""));
    if (!name.startsWith("/some/prefix/") || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[path.extname(file)] ?? "application/octet-stream" }).end(fs.readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/some/prefix`, stop: () => server.close().closeAllConnections() };
}

export async function until(find, explain = () => find.toString()) {
  for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`it never happened: ${await explain()}`);
}

/** A page that is closed with its test, and must by then have thrown nothing and broken no policy. */
export async function open(test, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 480, height: 270 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const [faults, requests] = [[], []];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => /Content Security Policy|GPU error|panicked/.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => requests.push(request.url()));
  test.after(async () => {
    await context.close();
    if (!options.mayFault) assert.deepEqual(faults, []);
  });
  await options.prepare?.(page);
  await page.goto(url);
  const status = () => page.evaluate(() => window.touchline?.status());
  const explain = async () => `${JSON.stringify(await status())} ${await page.textContent("#message")} ${faults}`;
  const tab = {
    page,
    requests,
    status,
    command: (command) => page.evaluate((sent) => window.touchline.command(sent), command),
    until: (isSo) => until(() => status().then((now) => now && isSo(now) && now), explain),
    /** Waits for a picture that shows all that has been asked for. */
    async shown() {
      await tab.until((now) => now.frames_drawn > 0);
      await page.waitForSelector("#poster", { state: "hidden" });
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      return tab;
    },
    says: (words) => until(async () => words.test(await page.textContent("#message")), explain),
    picture: async () => PNG.sync.read(await page.screenshot()),
    /** Of a paused match, once its finer meshes have come and it has refined itself. */
    async steadyPicture() {
      await until(() => requests.some((url) => /portrait.*mesh/.test(url)));
      await until(async () => {
        const [before] = [await status(), await sleep(1500)];
        return before.frames_drawn === (await status()).frames_drawn;
      });
      return tab.picture();
    },
  };
  return tab;
}

/** The mean difference of a colour channel, from 0 to 255. */
export function difference(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  return a.data.reduce((sum, value, index) => sum + Math.abs(value - b.data[index]), 0) / (a.width * a.height * 3);
}

export function grassShare({ data }) {
  let grass = 0;
  for (let at = 0; at < data.length; at += 4) grass += data[at + 1] > data[at] + 8 && data[at + 1] > data[at + 2] + 8;
  return (grass * 4) / data.length;
}

/** Writes a match of two teams jogging at 10 Hz, with a goal at 2 s and a line of commentary every second. */
export function madeUpMatch(id, secs, home = "Reds") {
  const team = (code, name, primary) => ({
    id: code,
    name,
    kit: { primary, secondary: "#ffffff" },
    players: Array.from({ length: 11 }, (_, index) => ({ id: code + (index + 1), name: `${name} ${index + 1}`, number: index + 1, position: index ? "MF" : "GK" })),
  });
  const teams = [team("H", home, "#c8102e"), team("A", "Blues", "#1d428a")];
  const field = { length: 105, width: 68, units: "m" };
  const lines = [{ type: "match.init", spec_version: "0.1.1", match_id: id, sport: "soccer", field, teams, start_time: "2026-01-01T15:00:00Z" }];
  for (let t = 0; t <= secs * 1000; t += 100) {
    const place = ({ id, number }) => [(id[0] === "H" ? -1 : 1) * (48 - 4 * number) + 3 * Math.sin(t / 2000), ((number * 23) % 50) - 25];
    const players = teams.flatMap((each) => each.players).map((player) => ({ id: player.id, pos: place(player), facing: 0, anim: "run" }));
    lines.push({ type: "state", t, period: 1, ball: { pos: [5 * Math.sin(t / 1500), 0, 0.11] }, players });
    if (t === 2000) lines.push({ type: "event.goal", t, player: "H9", team: "H" }, { type: "event.score_change", t, home: 1, away: 0 });
    if (t % 1000 === 0) lines.push({ type: "event.commentary", t, text: `Line ${t / 1000}` });
  }
  const file = path.join(scratch, `${id}.ndjson`);
  fs.writeFileSync(file, lines.map((line) => JSON.stringify(line)).join("\n"));
  return { file, lines, events: lines.filter(({ type }) => type.startsWith("event.")).length };
}

/** Real touches. Each call gives where every finger is, and none lifts them all. */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  let down = 0;
  return async (...points) => {
    const type = points.length === 0 ? "touchEnd" : points.length > down ? "touchStart" : "touchMove";
    down = points.length;
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  };
}
