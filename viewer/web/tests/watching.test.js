// What a fan does, on each back end, from the server and from a static site.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";

import { PNG } from "pngjs";

import { BACKENDS, PHONE, ROOT, difference, fingers, grassShare, launch, madeUpMatch, open, scratch, serve, staticHost, touchline, until } from "./rig.js";

const REPLAY = path.join(ROOT, "replays/goal.ndjson.gz");
const hosts = {};
let replayId;

before(async () => {
  const sources = [REPLAY, madeUpMatch("jog", 100).file];
  touchline("site", ...sources, "-o", `${scratch}/site/`);
  hosts["a static site"] = await staticHost(`${scratch}/site`);
  const server = (hosts["the server"] = await serve([...sources, "--speed", "1000"]));
  await server.match((card) => card.ended && card.match_id === "jog");
  replayId = (await server.match((card) => card.ended && card.match_id !== "jog")).match_id;
});
after(() => Promise.all(Object.values(hosts).map((host) => host.stop())));

for (const backend of BACKENDS) {
  describe(backend, () => {
    let browser;
    before(async () => (browser = await launch(backend)));
    after(() => browser.close());

    it("gives a late joiner the right score, live, with sound after a tap", async (test) => {
      const server = await serve([madeUpMatch("late", 600).file]);
      test.after(server.stop);
      await server.match((card) => card.newest_t > 6000);
      assert(server.said().includes(`${server.url}/`), "serve prints a link");
      const tab = await open(test, browser, `${server.url}/`);
      await tab.page.click("a[href*='match/late']");
      const joined = await (await tab.shown()).until((now) => now.status === "live");
      assert.deepEqual([joined.score, joined.backend, joined.sound_peak], [[1, 0], backend, 0]);
      assert(joined.t > 5000 && !tab.requests.some((url) => url.endsWith("live.m3u8")), "it is at the edge of the socket");
      assert.equal(await tab.page.textContent("section h1"), "Reds 1 – 0 Blues");
      await tab.page.click(".sound-hint");
      await tab.until((now) => now.sound_peak > 0.01);

      await tab.command({ command: "seek", to: "1s" });
      await tab.command({ command: "pause" });
      assert.deepEqual((await tab.until((now) => now.status === "paused" && now.t < 2000)).score, [0, 0]);
      await tab.command({ command: "go_live" });
      await tab.until((now) => now.status === "live" && now.t > joined.t);
    });

    it("gives a late joiner of a published folder the right score", async (test) => {
      const folder = path.join(scratch, `published-${backend}`);
      const server = await serve([madeUpMatch("bucket", 600).file, "--publish", folder]);
      const host = await staticHost(folder);
      test.after(() => Promise.all([server.stop(), host.stop()]));
      await server.match((card) => card.newest_t > 9000);
      const tab = await (await open(test, browser, `${host.url}/match/bucket/`)).shown();
      assert.deepEqual((await tab.until((now) => now.status === "live")).score, [1, 0]);
    });

    it("loses no event when the server restarts", async (test) => {
      const match = madeUpMatch("restart", 45);
      const origin = await serve([match.file]);
      const upstream = `ws://127.0.0.1:${origin.port}/`;
      let edge = await serve([upstream]);
      test.after(() => Promise.all([origin.stop(), edge.stop()]));
      await edge.match();
      const tab = await open(test, browser, `${edge.url}/match/restart?camera=tactical`);
      const { newest_t } = await tab.until((now) => now.newest_t > 0);
      await edge.stop();
      await origin.match((card) => card.ended || card.newest_t > newest_t + 4000);
      edge = await serve([upstream], edge.port);
      const end = await tab.until((now) => now.loaded);
      assert.deepEqual([end.events, end.frames, end.score], [match.events, 451, [1, 0]]);
    });

    for (const name of ["the server", "a static site"]) {
      it(`shows a deep link on ${name} as shot does`, async (test) => {
        const shot = (at) => {
          touchline("shot", REPLAY, "--at", at, "--size", "480x270", "--quality", "low", "--samples", "4", "--camera", "broadcast", "-o", `${scratch}/shot.png`);
          return PNG.sync.read(fs.readFileSync(`${scratch}/shot.png`));
        };
        const { t } = JSON.parse(touchline("look", REPLAY, "--at", "goal:1", "--json"));
        const [at, later] = [`${t - 4000}ms`, `${t - 3000}ms`];
        const url = `${hosts[name].url}/replay/${replayId}/?t=${at}&camera=broadcast&quality=low&controls=off&paused=1`;
        const tab = await (await open(test, browser, url)).shown();
        await tab.until((now) => now.loaded);
        await tab.command({ command: "pause" });
        const picture = await (await tab.shown()).steadyPicture();
        const [same, other] = [difference(picture, shot(at)), difference(picture, shot(later))];
        assert(same < 3 && other > 2 * same, `it differs by ${same} from its own moment, and ${other} from a second later`);
        assert.deepEqual(tab.requests.filter((asked) => !asked.startsWith(hosts[name].url)), []);
      });

      it(`is worked by touch at phone size on ${name}`, async (test) => {
        const tab = await (await open(test, browser, `${hosts[name].url}/replay/jog/?t=50s&paused=1`, PHONE)).shown();
        await tab.until((now) => now.loaded);
        const touch = await fingers(tab.page);
        // The timeline is 14 px in from each side, and 68 px up.
        await touch([195, 776]);
        await touch([240, 770]);
        await touch([14 + 362 * 0.75, 700]);
        await tab.until((now) => Math.abs(now.t - 75_000) < 500);
        await touch();
        await until(() => /[?&]t=7[45]/.test(tab.page.url()), () => tab.page.url());

        await Promise.all([touch([40, 400]), touch(), touch([40, 400]), touch()]);
        await tab.until((now) => Math.abs(now.t - 65_000) < 500);
      });
    }

    it("plays a dropped folder of tracking data, and uploads nothing", async (test) => {
      const folder = path.join(scratch, `delivery-${backend}`);
      fs.mkdirSync(folder);
      const rows = madeUpMatch("table", 20).lines.filter(({ type }) => type === "state").flatMap(({ t, ball, players }) => [
        [t / 1000, "ball", "ball", ball.pos[0], ball.pos[1]],
        ...players.map(({ id, pos }) => [t / 1000, id[0] === "H" ? "home" : "away", id, ...pos]),
      ]);
      fs.writeFileSync(path.join(folder, "tracking.csv"), [["time", "team", "player", "x", "y"], ...rows].join("\n"));
      const tab = await open(test, browser, `${hosts["a static site"].url}/watch/`);
      const sent = [];
      tab.page.context().on("request", (request) => request.method() !== "GET" && sent.push(request.url()));
      const session = await tab.page.context().newCDPSession(tab.page);
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await session.send("Input.dispatchDragEvent", { type, x: 200, y: 100, data: { items: [], files: [folder], dragOperationsMask: 1 } });
      }
      const now = await (await tab.shown()).until((each) => each.loaded && each.t > 500);
      assert.deepEqual([now.frames, sent], [201, []]);
      assert(grassShare(await tab.picture()) > 0.3);
    });

    it("draws every preset, and comes back after the GPU is lost", async (test) => {
      // WebGPU gives a script no way to lose a device but through the device itself.
      const prepare = (page) =>
        page.addInitScript(() => {
          const request = globalThis.GPUAdapter?.prototype.requestDevice;
          if (request) GPUAdapter.prototype.requestDevice = async function (...args) { return (window.device = await request.apply(this, args)); };
        });
      const url = `${hosts["the server"].url}/replay/jog?t=50s&paused=1&controls=off`;
      const tab = await (await open(test, browser, url, { prepare, viewport: { width: 256, height: 144 } })).shown();
      for (const name of ["high", "medium", "low"]) {
        await tab.command({ command: "quality", name });
        assert(grassShare(await (await tab.shown()).picture()) > 0.3, name);
      }
      const { frames_drawn } = await tab.status();
      await tab.page.evaluate(() => {
        window.lost = document.querySelector("canvas");
        if (window.device) window.device.destroy();
        else window.lost.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
      });
      await tab.page.waitForFunction(() => !window.lost.isConnected);
      assert.equal((await tab.until((now) => now.frames_drawn > frames_drawn)).t, 50_000);
      await until(async () => grassShare(await tab.picture()) > 0.3);
    });
  });
}
