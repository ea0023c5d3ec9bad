// The browser's figures, each beside its target: `scripts/bench/all browser`. Arguments choose among them.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

import { BACKENDS, PHONE, launch, open, openUninspected, serve } from "./rig.js";

const closing = [];
const run = { after: (close) => closing.push(close) };
const closeAll = () => Promise.all(closing.splice(0).map((close) => close()));
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
const report = (what, value, unit, most) =>
  console.log(`${what}: ${value.toFixed(2)} ${unit}${most ? ` (at most ${most}${value > most ? ": MISSED" : ""})` : ""}`);

const server = await serve(["sim:7", "--speed", "100000"]);
const replay = `/replay/${(await server.match((card) => card.ended)).match_id}`;

/** Counts the bytes that cross it, as they are on the wire. */
async function countingProxy(encodings) {
  const bytes = { app: 0, match: 0 };
  const proxy = http.createServer((request, response) => {
    const headers = { ...request.headers, "accept-encoding": encodings };
    const ask = http.get(server.url + request.url, { headers }, (answer) => {
      answer.on("data", (part) => (bytes[request.url.startsWith("/streams/") ? "match" : "app"] += part.length));
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    ask.on("error", () => response.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  run.after(() => proxy.close().closeAllConnections());
  return { bytes, url: `http://127.0.0.1:${proxy.address().port}` };
}

async function processes(browser) {
  return (await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo")).processInfo;
}

const benchmarks = {
  async bytes() {
    const browser = await launch("webgl");
    for (const encodings of ["br, gzip", "gzip"]) {
      const proxy = await countingProxy(encodings);
      let before;
      // Taken as the poster goes, since the rest of the match is asked for at that moment.
      const prepare = async (page) => {
        await page.exposeFunction("firstPicture", () => (before ??= { ...proxy.bytes }));
        await page.addInitScript(() => {
          const post = Worker.prototype.postMessage;
          Worker.prototype.postMessage = async function (message) {
            if (message.reachMs === null) await window.firstPicture();
            post.call(this, message);
          };
        });
      };
      const tab = await (await open(run, browser, `${proxy.url}${replay}?t=80:00`, { prepare, ...PHONE })).shown();
      const { clock } = await tab.until((now) => now.clock && before);
      report(`viewer and page before the first picture, ${encodings}`, before.app / 1e6, "MB", encodings === "gzip" ? 0 : 2);
      report(`match before the picture of ${clock}`, before.match / 1e6, "MB", 1);
      await closeAll();
    }
    await browser.close();
  },

  async memory() {
    const tab = await openUninspected("webgl", `${server.url}${replay}?t=80:00&paused=1`);
    const megabytes = ({ id }) => fs.readFileSync(`/proc/${id}/smaps_rollup`, "utf8").match(/Anonymous:\s+(\d+)/)[1] / 1000;
    let [most, now] = [0, null];
    for (; !now?.loaded; now = await tab.status()) {
      await sleep(500);
      most = Math.max(most, ...(await tab.processes()).filter(({ type }) => type === "renderer").map(megabytes));
    }
    report(`the tab's own memory at its peak, loading all ${now.frames} frames`, most, "MB", 300);
    await tab.close();
  },

  async slowed() {
    for (const backend of BACKENDS) {
      const browser = await launch(backend);
      const prepare = (page) =>
        page.addInitScript(() => {
          window.seen = { tasks: [], scenes: [] };
          new PerformanceObserver((list) => window.seen.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: "longtask" });
          setInterval(() => window.seen.scenes.push(window.touchline?.status()?.scene_update_ms), 200);
        });
      // The window is small, or the software driver would take the cores from under the page's thread.
      const tab = await open(run, browser, `${server.url}${replay}?t=20:00&quality=low&paused=1`, { prepare, ...PHONE, viewport: { width: 320, height: 180 } });
      await (await tab.shown()).until((now) => now.loaded);
      await tab.page.touchscreen.tap(160, 40);
      await tab.command({ command: "play" });
      await sleep(5000);
      const session = await tab.page.context().newCDPSession(tab.page);
      await session.send("Performance.enable", { timeDomain: "threadTicks" });
      await session.send("Emulation.setCPUThrottlingRate", { rate: 4 });
      const sample = async () => {
        const { metrics } = await session.send("Performance.getMetrics");
        const seen = await tab.page.evaluate(() => ({ tasks: window.seen.tasks.splice(0), scenes: window.seen.scenes.splice(0) }));
        return { secs: metrics.find(({ name }) => name === "ScriptDuration").value, frames: (await tab.status()).frames_drawn, ...seen };
      };
      const first = await sample();
      await sleep(20_000);
      const last = await sample();
      const frames = last.frames - first.frames;
      report(`${backend}, CPU slowed 4 times: scene update, median`, quantile(last.scenes, 0.5), "ms", 4);
      report(`  all our script, mean of ${frames} frames`, ((last.secs - first.secs) * 1000) / frames, "ms", 8);
      report("  longest task (0 is none over 50 ms)", Math.max(0, ...last.tasks), "ms", 100);
      await closeAll();
      await browser.close();
    }
  },

  async presets() {
    const browser = await launch("webgl");
    const costs = { low: [], medium: [], high: [] };
    const tab = await open(run, browser, `${server.url}${replay}?t=20:00&camera=broadcast&quality=low&controls=off&paused=1`, { viewport: { width: 1280, height: 720 } });
    await (await tab.shown()).until((now) => now.loaded);
    const after = async (frames) => {
      const until = (await tab.status()).frames_drawn + frames;
      const { frames_drawn } = await tab.until((now) => now.frames_drawn >= until);
      return [(await processes(browser)).reduce((sum, { cpuTime }) => sum + cpuTime, 0), frames_drawn];
    };
    for (const name of Array(3).fill(Object.keys(costs)).flat()) {
      for (const command of [{ command: "quality", name }, { command: "seek", to: "20:00" }, { command: "play" }]) await tab.command(command);
      const [[secs, frames], [laterSecs, laterFrames]] = [await after(8), await after(20)];
      costs[name].push(((laterSecs - secs) * 1000) / (laterFrames - frames));
    }
    Object.entries(costs).forEach(([name, runs]) => report(`Chromium's CPU a 720p frame on ${name}`, quantile(runs, 0.5), "ms"));
    await closeAll();
    await browser.close();
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)) await benchmarks[name]();
await server.stop();
