// The page round the program: its size, its loading, its words, its canvas and its keys.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { Browser, ROOT, SITE, colorCount, pixelCount } from "./browser.mjs";
import { isClear } from "./fixtures.mjs";

let browser;
before(async () => (browser = await Browser.start("webgl2")));
after(() => browser.close());

async function inAnotherBrowser(graphics, ...visit) {
  const other = await Browser.start(graphics);
  await other.visit(...visit).finally(() => other.close());
}

/** A place in a window of the usual size. */
const SURVIVAL_HINT = [365, 531];

const showsBounds = (picture) => pixelCount(picture, isClear) > 200;

test("the site is at most 9 MB gzipped, and names none of the builder's folders", () => {
  const paths = readdirSync(SITE, { recursive: true }).map((name) => join(SITE, name));
  const files = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  assert(bytes > 1e6 && bytes <= 9e6, `${bytes} bytes`);
  for (const folder of [ROOT, join(homedir(), ".cargo")]) {
    assert(!files.some((file) => file.includes(folder)), folder);
  }
});

test("it shows how far the download is", () => {
  const slowly = async (page) => {
    const devtools = await page.context().newCDPSession(page);
    const conditions = { offline: false, latency: 0, downloadThroughput: 1e6, uploadThroughput: -1 };
    await devtools.send("Network.emulateNetworkConditions", conditions);
  };
  return browser.visit("", async (visit) => {
    const [, share] = await visit.words(/^Loading: (\d+)%/);
    await visit.words(new RegExp(`^Loading: (?!${share}%)`));
    assert(await visit.page.locator("progress").isVisible());
  }, { beforeLoading: slowly });
});

test("with neither WebGPU nor WebGL2, it says so", () =>
  inAnotherBrowser("neither", "", async (visit) => {
    await visit.words(/needs WebGPU or WebGL2/);
    assert(await visit.page.locator("#words").isVisible());
  }));

test("if WebGPU is offered and fails, WebGL2 serves", () => {
  const refusing = () => (GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error("out of order")));
  return inAnotherBrowser("webgpu", "?lesson=boxes", async (visit) => {
    await visit.picture("fallback", showsBounds);
    await visit.logged(/out of order.*now using/s);
  }, { beforeLoading: (page) => page.addInitScript(refusing) });
});

test("a lost context is made again", () =>
  browser.visit("?lesson=boxes", async (visit) => {
    await visit.picture("before-the-loss", showsBounds);
    // An adapter that fails in its first six frames is taken for broken. Each key makes at least one.
    await visit.press(..."dadadada");
    const lose = (canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
    await visit.page.locator("#picture canvas").evaluate(lose);
    await visit.logged(/context was lost; now using/);
    await visit.picture("after-the-loss", showsBounds);
  }));

test("what a link names is shown as text", async () => {
  const markup = "<img src=x>";
  for (const key of ["lesson", "scene", "player", "view", "bots"]) {
    await browser.visit(`?${key}=${encodeURIComponent(markup)}`, async (visit) => {
      await visit.words(key === "bots" ? /^Error: the link .*bots/ : new RegExp(`^Error: .*${markup}`));
      assert.equal(await visit.page.locator("img").count(), 0);
    });
  }
});

test("the canvas follows the window and the screen's density", () =>
  browser.visit("?lesson=boxes", async (visit) => {
    const sizeOf = (canvas) => `${canvas.width}x${canvas.height}`;
    const becomes = (size) =>
      visit.until(size, async () => (await visit.page.locator("#picture canvas").evaluate(sizeOf)) === size);
    await becomes("1600x1120");
    await visit.page.setViewportSize({ width: 390, height: 700 });
    await becomes("780x1400");
    await visit.picture("phone", showsBounds);
  }, { deviceScaleFactor: 2 }));

test("the browser keeps its own shortcuts, and Esc ends nothing", () =>
  browser.visit("?scene=box-box", async (visit) => {
    await visit.started();
    await visit.press("p");
    await visit.page.evaluate(() => addEventListener("keydown", (event) => (window.lastKey = event), true));
    const isTaken = async (key) => {
      await visit.press(key);
      return visit.page.evaluate(() => window.lastKey.defaultPrevented);
    };
    const theirs = ["F5", "F11", "F12", "Control+r", "Control+l", "Control+=", "Control+p", "Meta+t", "Alt+ArrowLeft"];
    for (const key of theirs) assert(!(await isTaken(key)), key);
    assert.match(visit.page.url(), /box-box$/, "Ctrl+L opened a lesson");
    for (const key of ["Space", "ArrowDown", "Tab", "F3", "Control+s", "Escape", "Escape"]) assert(await isTaken(key), key);
    await visit.press("l");
    await visit.until("a lesson opens", () => visit.page.url().endsWith("?lesson=boxes"));
  }));

test("every lesson draws, and survival is one tap from the start", () =>
  browser.visit("?lesson=boxes&bots=0", async (visit) => {
    const names = readFileSync(join(ROOT, "docs/lessons.md"), "utf8").matchAll(/^\| `([a-z-]+)` \|/gm);
    let before = Buffer.alloc(0);
    for (const [, name] of names) {
      await visit.until(name, () => visit.page.url().includes(`?lesson=${name}`));
      before = (await visit.picture(`lesson-${name}`, (now) => colorCount(now) > 1500 && !now.data.equals(before))).data;
      await visit.press("l");
    }
    await visit.until("the arena is back", () => visit.page.url() === browser.address);
    await visit.page.touchscreen.tap(...SURVIVAL_HINT);
    await visit.until("survival opens", () => visit.page.url().endsWith("?scene=survival"));
    const isHealth = (red, green, blue) => red === 0x70 && green === 0xf0 && blue === 0x80;
    await visit.picture("survival", (picture) => pixelCount(picture, isHealth) > 1000);
  }, { hasTouch: true }));
