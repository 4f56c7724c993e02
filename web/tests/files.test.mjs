// The user's files, into the page and out of it.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { inflateRawSync } from "node:zlib";

import { Browser, PNG, ROOT } from "./browser.mjs";
import { makeLimeFolder, showsLime } from "./fixtures.mjs";

/** Where the File menu and its items are, in a window of the usual size. */
const FILE_MENU = [26, 14];
const ITEMS = { openFolder: 65, gif: 171, template: 195, export: 220, newSkin: 253, pack: 277 };

let browser;
before(async () => (browser = await Browser.start("webgl2")));
after(() => browser.close());

/** Has `act` use the viewer, which is paused so that it draws only what changes. */
function inViewer(act) {
  return browser.visit("?view=wisp&bots=0", async (visit) => {
    await visit.started();
    await visit.press("Space");
    await act(visit);
  });
}

async function choose(visit, item, ...keys) {
  await visit.click(...FILE_MENU);
  await visit.click(60, ITEMS[item]);
  await visit.press(...keys);
}

/** Unpacks a zip whose entries are deflated. */
function unzip(visit, name) {
  const zip = visit.read(name);
  for (let at = 0; zip.readUInt32LE(at) === 0x04034b50; ) {
    const nameEnd = at + 30 + zip.readUInt16LE(at + 26);
    const start = nameEnd + zip.readUInt16LE(at + 28);
    const path = zip.toString("utf8", at + 30, nameEnd);
    at = start + zip.readUInt32LE(at + 18);
    mkdirSync(dirname(join(visit.folder, path)), { recursive: true });
    visit.write(path, inflateRawSync(zip.subarray(start, at)));
  }
}

test("the desktop's recording of survival replays to the same hash", () =>
  browser.visit("?scene=box-box", async (visit) => {
    const script = '[[input]]\ntick = 0\nhold = ["fire", "up"]\n[[input]]\ntick = 50\nhold = ["fire", "left", "jump"]\n';
    visit.write("round.toml", readFileSync(join(ROOT, "assets/scenes/survival.toml")) + script);
    const [, hash] = visit.native("simulate", "round.toml", "--ticks", "300", "--record", "tape.toml").match(/hash (\w+)/);
    await visit.started();
    await visit.drop("tape.toml");
    assert.equal((await visit.logged(/^replayed 300 ticks, hash (\w+)/))[1], hash);
  }));

test("a crowd has the desktop's hash", () =>
  browser.visit("?bots=3000&seed=5&simulate=900", async (visit) => {
    const [state] = await visit.words(/^tick 900.*/);
    assert.equal(state, visit.native("simulate", "--bots", "3000", "--seed", "5", "--ticks", "900").trim());
  }));

const LOOSE_FILES = ["lime/models/players/lime/head.md3", "lime/models/players/lime/lime.png"];
const WAYS_IN = {
  "a dropped game folder": (visit) => visit.drop("lime"),
  "a dropped player's folder": (visit) => visit.drop("lime/models/players/lime"),
  "a picked folder": (visit) => visit.pick("lime", () => choose(visit, "openFolder")),
  "an MD3 dropped with its skin and its image": (visit) =>
    visit.drop(...LOOSE_FILES, "lime/models/players/lime/head_default.skin"),
  "a dropped image": (visit) => visit.drop(LOOSE_FILES[1]),
  "a picked glTF file": (visit) => {
    visit.native("export", "lime", "--no-originals", "--out", "lime.glb");
    return visit.pick("lime.glb", () => visit.press("Control+o"));
  },
};
for (const [name, bringIn] of Object.entries(WAYS_IN)) {
  test(`${name} is drawn`, () =>
    inViewer(async (visit) => {
      makeLimeFolder(visit);
      await bringIn(visit);
      await visit.picture(name.replaceAll(/\W+/g, "-"), showsLime);
    }));
}

test("a broken file and one that is too large get their errors, and the viewer goes on", () =>
  inViewer(async (visit) => {
    visit.write("<b>.md3", "IDP3");
    await visit.drop("<b>.md3");
    await visit.logged(/^error: <b>\.md3: /);
    visit.write("huge.pk3", "");
    truncateSync(join(visit.folder, "huge.pk3"), 2 ** 30 + 1);
    await visit.drop("huge.pk3");
    await visit.logged(/^error: huge\.pk3: a page holds at most 1 GiB/);
    makeLimeFolder(visit);
    await visit.press("Escape");
    await visit.drop("lime");
    await visit.picture("after-errors", showsLime);
  }));

test("an export, a template and a GIF are downloaded", () =>
  inViewer(async (visit) => {
    const exported = await visit.download(() => choose(visit, "export", "Enter"));
    visit.native("export", "wisp", "--out", "native.glb");
    assert(visit.read(exported).equals(visit.read("native.glb")));

    const template = await visit.download(() => choose(visit, "template"));
    assert.equal(PNG.sync.read(visit.read(template)).width, 512);

    const gif = await visit.download(() => choose(visit, "gif", "Enter"));
    assert.equal(visit.read(gif).toString("latin1", 0, 6), "GIF89a");
    assert(visit.read(gif).length > 100_000);
  }));

test("a skin is made, painted, dropped back and packed", () =>
  inViewer(async (visit) => {
    unzip(visit, await visit.download(() => choose(visit, "newSkin", "Enter")));
    const TGA_HEADER = 18;
    const image = "mine/models/players/wisp/mine_default.tga";
    const header = visit.read(image).subarray(0, TGA_HEADER);
    // Uncompressed, with 24 bits to a pixel and no alpha.
    header[2] = 2;
    header[16] = 24;
    header[17] = 0;
    const pixels = Buffer.alloc(3 * header.readUInt16LE(12) * header.readUInt16LE(14), Buffer.from([0, 255, 0]));
    visit.write(image, Buffer.concat([header, pixels]));
    await visit.frames(10);
    await visit.press("Escape");
    await visit.drop("mine");
    await visit.picture("painted", showsLime);

    const pack = await visit.download(() => visit.pick("mine", () => choose(visit, "pack")));
    visit.native("pack", "mine", "--out", "native.pk3");
    assert.equal(pack, "mine.pk3");
    assert(visit.read(pack).equals(visit.read("native.pk3")));
  }));
