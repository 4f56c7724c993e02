// What must work on each back end.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { Browser, PNG, pixelCount } from "./browser.mjs";
import { MEETING, isClear, isHit, makeLimePack, showsLime } from "./fixtures.mjs";

// Places in a window of the usual size.
const SAVE_A_RECORDING = [590, 382];
const FROM_CIRCLE_TO_CIRCLE = [[447, 274], [560, 230]];

/** The kind of context that the picture's canvas has. A canvas refuses every other kind. */
function backEndOf(visit) {
  const kindOf = (canvas) => ["webgpu", "webgl2"].find((kind) => canvas.getContext(kind));
  return visit.page.locator("#picture canvas").evaluate(kindOf);
}

for (const graphics of ["webgpu", "webgl2"]) {
  describe(graphics, () => {
    let browser;
    before(async () => (browser = await Browser.start(graphics)));
    after(() => browser.close());

    test("keys move the player until its bounds are red, and the desktop replays that to the same hash", () =>
      browser.visit("?scene=box-box", async (visit) => {
        await visit.started();
        assert.equal(await backEndOf(visit), graphics);
        visit.write("meeting.toml", MEETING);
        await visit.drop("meeting.toml");
        await visit.until("the scene opens", () => !visit.page.url().includes("box-box"));
        // The hints have no red, and the status card has only a dot.
        const isApart = (picture) => pixelCount(picture, isClear) > 200 && pixelCount(picture, isHit) < 100;
        await visit.picture(`${graphics}-apart`, isApart);
        await visit.page.keyboard.down("d");
        await visit.picture(`${graphics}-red`, (picture) => pixelCount(picture, isHit) > 300);
        await visit.page.keyboard.up("d");

        await visit.press("]", "f", "p", "Tab");
        const name = await visit.download(() => visit.click(...SAVE_A_RECORDING));
        const [, ticks, hash] = await visit.logged(/^recorded (\d+) ticks, hash (\w+)/);
        assert.match(visit.native("simulate", name), new RegExp(`^tick ${ticks}, hash ${hash}: 3 actors`));
      }));

    test("a lesson opens by link, a finger drags its shape, and the link follows the lesson", () =>
      browser.visit("?lesson=circles", async (visit) => {
        const apart = await visit.started();
        assert(pixelCount(apart, isClear) > 500 && pixelCount(apart, isHit) < 50);
        await visit.swipe(...FROM_CIRCLE_TO_CIRCLE);
        await visit.picture(`${graphics}-lesson`, (picture) => pixelCount(picture, isHit) > 500);
        await visit.press("l");
        assert.match(visit.page.url(), /\?lesson=circle-box$/);
      }, { hasTouch: true }));

    test("a pk3 is dropped and drawn, its picture is downloaded, and it is played as", () =>
      browser.visit("?view&bots=0", async (visit) => {
        assert(!showsLime(await visit.started()));
        await visit.press("Space");
        makeLimePack(visit);
        await visit.drop("lime.pk3");
        await visit.picture(`${graphics}-pk3`, showsLime);

        const name = await visit.download(() => visit.press("Control+s"));
        assert.equal(name, "lime.png");
        assert(showsLime(PNG.sync.read(visit.read(name))));

        await visit.press("Escape");
        await visit.picture(`${graphics}-played`, (picture) => showsLime(picture) && pixelCount(picture, isClear) > 200);
      }));

    test("a level is built, outlasts a reload, is downloaded, and plays alike on the desktop", () =>
      browser.visit("?scene=box-box", async (visit) => {
        await visit.started();
        makeLimePack(visit);
        await visit.drop("lime.pk3");
        await visit.picture(`${graphics}-built`, showsLime);
        await visit.press("p", "r", "2", "3");

        await visit.page.reload();
        await visit.logged(/^unsaved work is kept/);
        assert(!showsLime(await visit.started()));
        await visit.press("u");
        await visit.picture(`${graphics}-reopened`, showsLime);
        await visit.press("p", "r");
        const name = await visit.download(() => visit.press("Control+s"));
        const level = JSON.parse(visit.native("simulate", name, "--ticks", "90", "--bots", "9", "--json"));
        const before = JSON.parse(visit.native("simulate", "box-box", "--ticks", "0", "--json"));
        assert.equal(level.obstacles.length, before.obstacles.length + 2);

        await visit.drop(name);
        await visit.until("the drop is kept", async () => (await visit.keptNames()).includes(name));
        await visit.page.goto(`${browser.address}?scene=${name}&bots=9&simulate=90`);
        await visit.words(new RegExp(`^tick 90, hash ${level.hash}`));
      }));
  });
}
