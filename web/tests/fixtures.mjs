// The colours that tests look for, and the files that they drop.

import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";

import { PNG, ROOT, pixelCount } from "./browser.mjs";

const near = ([r, g, b]) => (red, green, blue) => Math.abs(red - r) + Math.abs(green - g) + Math.abs(blue - b) < 40;
export const isHit = near([0xff, 0x20, 0x20]);
export const isClear = near([0x20, 0xe0, 0xf0]);
/** Nothing that is bundled has this colour, however it is lit. */
export const isLime = (red, green, blue) => green > 70 && red < 25 && blue < 25;
export const showsLime = (picture) => pixelCount(picture, isLime) > 300;

/** The player, and another to its right. */
export const MEETING = `version = 1
size = [400, 200]
camera = { eye = [0, -260, 420], target = [0, 0, 0], fov = 45 }
[[actor]]
control = "player"
position = [-60, 0]
[[actor]]
position = [60, 0]
`;

/** Makes the game folder `lime`, with a player of that name and colour. */
export function makeLimeFolder(visit) {
  const player = "lime/models/players/lime";
  mkdirSync(join(visit.folder, player), { recursive: true });
  for (const name of ["lower.md3", "upper.md3", "head.md3", "animation.cfg"]) {
    cpSync(join(ROOT, "assets/models/players/bastion", name), join(visit.folder, player, name));
  }
  const paint = new PNG({ width: 4, height: 4 });
  paint.data.fill(Buffer.from([0, 255, 0, 255]));
  visit.write(`${player}/lime.png`, PNG.sync.write(paint));
  for (const part of ["lower", "upper", "head"]) {
    const { surfaces } = JSON.parse(visit.native("info", `${player}/${part}.md3`, "--json"));
    const rows = surfaces.map(({ name }) => `${name},models/players/lime/lime.png\n`);
    visit.write(`${player}/${part}_default.skin`, rows.join(""));
  }
}

export function makeLimePack(visit, name = "lime.pk3") {
  makeLimeFolder(visit);
  visit.native("pack", "lime", "--out", name);
}
