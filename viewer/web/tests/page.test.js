// The page round the picture: links, storage, other pages, and what goes wrong. None of it depends on the back end.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { PNG } from "pngjs";

import { PHONE, difference, fingers, grassShare, launch, madeUpMatch, open, scratch, serve, staticHost, until } from "./rig.js";

const HOSTILE = '<img src=x onerror="window.hacked=1">';
const BOOKMARK = { command: "board", action: "bookmark" };
let browser, server, replay;

before(async () => {
  browser = await launch("webgl");
  server = await serve([madeUpMatch("jog", 100).file, madeUpMatch("hostile", 10, HOSTILE).file, "--speed", "1000"]);
  await server.match((card) => card.ended && card.match_id === "jog");
  replay = `${server.url}/replay/jog?camera=tactical`;
});
after(() => Promise.all([browser.close(), server.stop()]));

it("draws nothing while hidden, and a replay goes on from where it was", async (test) => {
  const tab = await (await open(test, browser, replay)).shown();
  const setHidden = (value) =>
    tab.page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      return window.touchline.status();
    }, value);
  const left = await setHidden(true);
  await sleep(2000);
  const back = await setHidden(false);
  assert.deepEqual([back.frames_drawn, back.t], [left.frames_drawn, left.t]);
  await tab.until((now) => now.frames_drawn > left.frames_drawn && now.t > left.t);
});

it("shares a link that opens the same moment, camera and overlay", async (test) => {
  const tab = await (await open(test, browser, `${replay}&quality=low`, { permissions: ["clipboard-read", "clipboard-write"] })).shown();
  for (const command of [{ command: "pause" }, { command: "seek", to: "0:42" }, { command: "board", action: { toggle: "control" } }]) await tab.command(command);
  await tab.until((now) => now.t === 42_000);
  await tab.page.getByRole("button", { name: "Share" }).press("Enter");
  await tab.page.getByText("Link copied").waitFor();
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());
  assert.deepEqual(Object.fromEntries(new URL(link).searchParams), { t: "42s", camera: "tactical", overlay: "control", paused: "1" });
  const other = await (await (await open(test, browser, link)).shown()).status();
  assert.deepEqual([other.t, other.mode, other.status], [42_000, "tactical", "paused"]);
});

it("keeps settings and notes, and takes a notes file back", async (test) => {
  const tab = await (await open(test, browser, `${replay}&paused=1`)).shown();
  const stored = (ending) => tab.page.evaluate((end) => JSON.parse(Object.entries(localStorage).find(([key]) => key.endsWith(end))?.[1] ?? "null"), ending);
  await tab.command(BOOKMARK);
  await tab.command({ command: "show", what: "radar", on: false });
  await tab.page.reload();
  await (await tab.shown()).command({ command: "seek", to: "30s" });
  await tab.command(BOOKMARK);
  await tab.command({ command: "volume", level: 0.3 });
  await until(async () => (await stored(".notes.json")).bookmarks.length === 2);
  assert.equal((await stored("settings.json")).radar, false);

  const file = `${scratch}/sent.notes.json`;
  fs.writeFileSync(file, JSON.stringify({ version: 1, bookmarks: [{ during: { from: 5, to: 9 }, title: "From a colleague" }] }));
  const chooser = tab.page.waitForEvent("filechooser");
  await tab.command({ command: "browse" });
  await (await chooser).setFiles(file);
  await until(async () => (await stored(".notes.json")).bookmarks.length === 3);
});

it("saves a screenshot without the controls", async (test) => {
  const tab = await (await open(test, browser, `${server.url}/replay/jog?t=50s&paused=1`)).shown();
  await tab.steadyPicture();
  const saved = tab.page.waitForEvent("download");
  await tab.page.keyboard.press("s");
  assert.match((await saved).suggestedFilename(), /^touchline-RED-BLU-0m50\.png$/);
  const picture = PNG.sync.read(fs.readFileSync(await (await saved).path()));
  const plain = await (await open(test, browser, `${server.url}/replay/jog?t=50s&paused=1&controls=off`)).shown();
  assert(grassShare(picture) > 0.3 && difference(picture, await plain.steadyPicture()) < 1.5);
});

it("takes typing in the viewer's own fields", async (test) => {
  const tab = await (await open(test, browser, `${replay}&paused=1`)).shown();
  await tab.page.keyboard.press("g");
  await tab.page.waitForFunction(() => document.activeElement.className === "typing");
  await tab.page.keyboard.type("1:");
  // As a phone's keyboard sends it, with no keys.
  await tab.page.keyboard.insertText("05");
  await tab.page.keyboard.press("Enter");
  await tab.until((now) => now.t === 65_000);
});

it("zooms the board with a pinch", async (test) => {
  const tab = await (await open(test, browser, `${replay}&paused=1&board=light&hud=off`, PHONE)).shown();
  const [whole, touch] = [await tab.picture(), await fingers(tab.page)];
  await touch([170, 350]);
  for (const spread of [25, 40, 70, 110]) {
    await touch([195 - spread, 350], [195 + spread, 350]);
    await tab.shown();
  }
  await touch();
  assert(difference(whole, await (await tab.shown()).picture()) > 1);
});

it("obeys a page that embeds it, but opens and saves nothing for it", async (test) => {
  fs.mkdirSync(`${scratch}/blog`);
  const script = "window.heard = []; onmessage = ({ data }) => heard.push(data); window.send = (data) => frames[0].postMessage(data, '*')";
  fs.writeFileSync(`${scratch}/blog/index.html`, `<script>${script}</script><iframe src="${replay}&paused=1" width="400" height="225"></iframe>`);
  const blog = await staticHost(`${scratch}/blog`);
  test.after(blog.stop);
  const { page } = await open(test, browser, `${blog.url}/`);
  await page.frames()[1].waitForFunction(() => window.touchline?.status()?.frames_drawn);
  for (const data of [{ command: "screenshot" }, { command: "seek", to: "20s" }, { command: "status" }]) await page.evaluate((sent) => window.send(sent), data);
  const [refusal, status] = await until(() => page.evaluate(() => window.heard.length === 2 && window.heard));
  assert.match(refusal.error, /cannot open or save/);
  assert.deepEqual([status.type, status.t, status.backend], ["touchline.status", 20_000, "webgl"]);
});

it("opens another server's match, a simulated one and a chosen replay on /watch", async (test) => {
  const other = await serve([madeUpMatch("other", 600).file]);
  test.after(other.stop);
  await other.match();
  const tab = await (await open(test, browser, `${server.url}/watch?camera=tactical&src=ws://127.0.0.1:${other.port}/`)).shown();
  await tab.until((now) => now.status === "live");
  await tab.command({ command: "open", sources: ["sim:7"] });
  await tab.until((now) => now.frames > 10_000);
  assert.equal(new URL(tab.page.url()).searchParams.get("src"), "sim:7");
  await tab.page.setInputFiles("#files", madeUpMatch("chosen", 5).file);
  await tab.until((now) => now.loaded && now.frames === 51);
});

it("keeps names and parameters as text", async (test) => {
  const tab = await (await open(test, browser, `${server.url}/replay/hostile?camera=tactical&follow=${encodeURIComponent(HOSTILE)}`)).shown();
  assert((await tab.page.textContent("section h1")).startsWith(HOSTILE));
  await tab.page.goto(`${server.url}/watch?src=${encodeURIComponent(`javascript:${HOSTILE}`)}`);
  await tab.says(/<img src=x .* is not a source/);
  assert.deepEqual(await tab.page.evaluate(() => [window.hacked, document.images.length]), [undefined, 0]);
});

it("fetches nothing that a stream names on another server", async (test) => {
  fs.mkdirSync(`${scratch}/linking`);
  const { lines } = madeUpMatch("linking", 2);
  const elsewhere = `http://localhost:${server.port}/healthz`;
  [lines[0].teams[0].players[0].face_uri, lines[0].teams[0].players[1].face_uri] = [elsewhere, "face.png"];
  fs.writeFileSync(`${scratch}/linking/match.ndjson`, lines.map((line) => JSON.stringify(line)).join("\n"));
  const host = await staticHost(`${scratch}/linking`);
  test.after(host.stop);
  const prepare = (page) => page.context().route(`${host.url}/**`, async (route) => route.fulfill({ response: await route.fetch(), headers: { "access-control-allow-origin": "*" } }));
  const tab = await (await open(test, browser, `${server.url}/watch?camera=tactical&src=${host.url}/match.ndjson`, { prepare })).shown();
  await until(() => tab.requests.includes(`${host.url}/face.png`));
  assert(!tab.requests.includes(elsewhere));
});

it("says in a sentence why a source cannot be played", async (test) => {
  const [blocked, dead] = [await staticHost(scratch), await staticHost(scratch)];
  test.after(blocked.stop);
  dead.stop();
  const tab = await open(test, browser, `${server.url}/match/nothing`);
  assert.match(await tab.page.textContent("body"), /no such match/i);
  for (const [source, words] of [
    [`${blocked.url}/jog.ndjson`, /does not allow other sites/],
    [dead.url.replace("http", "ws"), /^Cannot open ws:/],
    [`${server.url}/streams/nothing/live.m3u8`, /no such match/],
    ["sim:seven", /whole number/],
  ]) {
    await tab.page.goto(`${server.url}/watch?src=${source}`);
    await tab.says(words);
  }
});

it("says that a secure page cannot read a plain source", async (test) => {
  const prepare = (page) =>
    page.context().route("https://club.test/**", async (route) => route.fulfill({ response: await route.fetch({ url: route.request().url().replace("https://club.test", server.url) }) }));
  const tab = await open(test, browser, "https://club.test/watch?src=ws://feed.test/", { prepare });
  await tab.says(/page is secure.*wss:/);
});

it("says so when the viewer stops, or the browser has no GPU interface", async (test) => {
  const tab = await (await open(test, browser, replay, { mayFault: true })).shown();
  await tab.page.evaluate(() => {
    WebGL2RenderingContext.prototype.drawElementsInstanced = WebGL2RenderingContext.prototype.drawElements = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await tab.says(/The viewer has stopped .*reload/);

  const bare = await launch("none");
  await (await open(test, bare, replay)).says(/no working WebGPU or WebGL 2/);
  test.after(() => bare.close());
});
