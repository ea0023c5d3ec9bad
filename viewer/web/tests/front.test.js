// The list of matches, which needs no viewer.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, it } from "node:test";

import { PHONE, launch, madeUpMatch, open, scratch, staticHost, touchline } from "./rig.js";

const folder = path.join(scratch, "front");
let browser, host;

before(async () => {
  touchline("site", madeUpMatch("first", 3, "W".repeat(200)).file, madeUpMatch("second", 3).file, "-o", folder);
  [browser, host] = await Promise.all([launch("none"), staticHost(folder)]);
});
after(() => Promise.all([browser.close(), host.stop()]));

it("fits a phone, gives embed code for where it is, and leads to a match by keyboard", async (test) => {
  const { page } = await open(test, browser, `${host.url}/`, PHONE);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  assert((await page.inputValue(".tile textarea")).startsWith(`<iframe src="${host.url}/match/first/"`));
  await page.route("**/app/main-*", (route) => route.abort());
  await page.getByRole("link", { name: /W… 1, Blues 0/ }).press("Enter");
  await page.waitForURL(`${host.url}/match/first/`);
});

it("shows and announces a new score, and keeps the reader's place", async (test) => {
  const { page } = await open(test, browser, `${host.url}/`);
  await page.locator(".feature summary").press("Enter");
  const file = path.join(folder, "index.html");
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll("Reds 1, Blues 0", "Reds 1, Blues 1"));
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.getByRole("heading", { name: "Reds 1, Blues 1" }).waitFor({ state: "attached" });
  assert.equal(await page.textContent("#news"), "Replay: Reds 1, Blues 1");
  assert(await page.evaluate(() => document.activeElement.matches(".feature details[open] summary")));
});
