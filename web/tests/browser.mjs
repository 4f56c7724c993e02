// Serves dist/web from a folder deep in a host, and opens it in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

function setting(name) {
  assert(process.env[name], `${name} is not set: run this through scripts/in-browser.sh`);
  return process.env[name];
}

const require = createRequire(join(setting("BROWSER_TOOLS"), "/"));
const { chromium } = require("playwright-core");
export const { PNG } = require("pngjs");

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = join(ROOT, "dist/web");
const SITE_PATH = "/some/folder/";
/** The program's own type is left out, as some hosts do. */
const TYPES = { ".html": "text/html", ".js": "text/javascript" };
/** Software drawing on a busy machine is slow. No test measures time. */
const PATIENCE = 90_000;

const OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
/** Chromium's flags for each thing that a browser may offer. */
export const GRAPHICS = {
  webgl2: SOFTWARE_GL,
  webgpu: [...SOFTWARE_GL, "--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"],
  neither: ["--disable-gpu", "--disable-3d-apis"],
};

function serveSite() {
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    const name = path.slice(SITE_PATH.length) || "index.html";
    try {
      assert(path.startsWith(SITE_PATH) && request.method === "GET");
      const bytes = readFileSync(join(SITE, name));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  return new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(server)));
}

export class Browser {
  static async start(graphics) {
    const browser = new Browser();
    browser.server = await serveSite();
    browser.address = `http://127.0.0.1:${browser.server.address().port}${SITE_PATH}`;
    const args = [...OFFLINE, ...GRAPHICS[graphics]];
    browser.chromium = await chromium.launch({ executablePath: setting("CHROMIUM"), args });
    return browser;
  }

  /** Has `act` use a visit of a new user, and then checks that the page behaved. `options` are Playwright's. */
  async visit(link, act, options = {}) {
    const context = await this.chromium.newContext({ viewport: { width: 800, height: 560 }, ...options });
    context.setDefaultTimeout(PATIENCE);
    const visit = new Visit(await context.newPage(), this.address);
    try {
      await options.beforeLoading?.(visit.page);
      await visit.page.goto(this.address + link);
      await act(visit);
      assert.deepEqual(visit.faults, []);
    } catch (error) {
      throw new Error(`The page's log:\n${visit.log.join("\n")}`, { cause: error });
    } finally {
      await context.close();
      rmSync(visit.folder, { recursive: true });
    }
  }

  async close() {
    await this.chromium.close();
    this.server.close();
  }
}

class Visit {
  log = [];
  /** Uncaught errors, and anything that was sent or asked for but the site's own files. */
  faults = [];
  /** For the user's files and downloads. */
  folder = mkdtempSync(join(tmpdir(), "md3-arena-"));

  constructor(page, address) {
    this.page = page;
    page.on("console", (message) => this.log.push(message.text().replace(/^%s /, "")));
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("request", (request) => {
      const isOwn = request.url().startsWith(address) || request.url().startsWith("blob:");
      if (!isOwn || request.method() !== "GET") this.faults.push(`${request.method()} ${request.url()}`);
    });
  }

  /** Runs the desktop's program in this visit's folder, and returns what it prints. */
  native(...args) {
    const env = { ...process.env, XDG_STATE_HOME: this.folder };
    return execFileSync(setting("MD3_ARENA"), args, { cwd: this.folder, env, encoding: "utf8", stdio: "pipe" });
  }

  write(name, contents) {
    writeFileSync(join(this.folder, name), contents);
  }

  read(name) {
    return readFileSync(join(this.folder, name));
  }

  /** Tries `find` until it gives something, and returns that. */
  async until(what, find) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(100)) {
      const found = await find();
      if (found) return found;
      assert.deepEqual(this.faults, []);
    }
    assert.fail(`it never came to this: ${what}`);
  }

  /** The match of the first line of the log that has one. */
  logged(pattern) {
    return this.until(pattern, () => this.log.map((line) => line.match(pattern)).find(Boolean));
  }

  /** The words that the page shows in place of a picture, once they match. */
  words(pattern) {
    return this.until(pattern, async () => (await this.page.locator("#words").innerText()).match(pattern));
  }

  async screenshot() {
    return PNG.sync.read(await this.page.screenshot());
  }

  /** Waits for a picture that passes `test`, and keeps it under target/ to be looked at. */
  async picture(name, test) {
    let picture;
    try {
      await this.until(name, async () => test((picture = await this.screenshot())));
      return picture;
    } finally {
      const folder = join(setting("BROWSER_TOOLS"), "pictures");
      mkdirSync(folder, { recursive: true });
      if (picture) writeFileSync(join(folder, `${name}.png`), PNG.sync.write(picture));
    }
  }

  /** Waits until the first screen has opened and been drawn. */
  async started() {
    await this.page.waitForSelector("body[data-state=running]", { state: "attached" });
    return this.picture("started", (picture) => colorCount(picture) > 1500);
  }

  /** Presses keys in turn, with frames between them. */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  async click(x, y) {
    await this.page.mouse.move(x, y);
    await this.frames();
    await this.page.mouse.click(x, y);
    await this.frames();
  }

  /** Drags a finger from one place to another. */
  async swipe(from, to) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const halfway = from.map((start, axis) => (start + to[axis]) / 2);
    for (const [type, ...places] of [["touchStart", from], ["touchMove", halfway], ["touchMove", to], ["touchEnd"]]) {
      await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y]) => ({ x, y })) });
      await this.frames();
    }
  }

  /** The names of the drops that the browser has stored. */
  keptNames() {
    return this.page.evaluate(async () => {
      const outcomeOf = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await outcomeOf(indexedDB.open("md3-arena"));
      return outcomeOf(database.transaction("drops").objectStore("drops").getAllKeys());
    });
  }

  async frames(count = 3) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** Drags files and folders of this visit's folder onto the page, as from a file manager. */
  async drop(...names) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: names.map((name) => join(this.folder, name)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
    }
  }

  /** Saves the download that `act` leads to in this visit's folder, and returns its name. */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    await download.saveAs(join(this.folder, download.suggestedFilename()));
    // The program hears in its next frame that the job is done.
    await this.frames();
    return download.suggestedFilename();
  }

  /** Answers the dialog that `act` opens with a file or a folder of this visit's folder. */
  async pick(name, act) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), act()]);
    await chooser.setFiles(join(this.folder, name));
  }
}

/** How many pixels pass `test(red, green, blue)`. */
export function pixelCount({ data }, test) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += test(data[at], data[at + 1], data[at + 2]);
  return count;
}

export function colorCount({ data }) {
  const colors = new Set();
  for (let at = 0; at < data.length; at += 4) colors.add(data.readUInt32LE(at));
  return colors.size;
}
