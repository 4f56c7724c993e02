// A tick of 10,000 bots in Chromium, over the desktop program's on one thread. The two take turns.

import assert from "node:assert/strict";

import { Browser } from "./browser.mjs";

const BOTS = 10_000;
const TICKS = 1000;
const ROUNDS = 5;

function nativeRun(visit, ticks) {
  const started = performance.now();
  const state = visit.native("simulate", "--bots", `${BOTS}`, "--ticks", `${ticks}`, "--threads", "1");
  return { state: state.trim(), milliseconds: performance.now() - started };
}

const browser = await Browser.start("neither");
const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  await browser.visit(`?bots=${BOTS}&simulate=${TICKS}`, async (visit) => {
    const [, state, inBrowser] = await visit.words(/^(tick .*)\n([\d.]+) ms a tick/);
    const whole = nativeRun(visit, TICKS);
    assert.equal(state, whole.state);
    const native = (whole.milliseconds - nativeRun(visit, 0).milliseconds) / TICKS;
    rounds.push({ inBrowser: Number(inBrowser), native, ratio: inBrowser / native });
  });
}
await browser.close();

rounds.sort((a, b) => a.ratio - b.ratio);
const { inBrowser, native, ratio } = rounds[ROUNDS >> 1];
console.log(`A tick of ${BOTS} bots: ${inBrowser.toFixed(2)} ms in Chromium, ${native.toFixed(2)} ms native`);
console.log(`Ratio ${ratio.toFixed(2)}, the median of ${rounds.map(({ ratio }) => ratio.toFixed(2)).join(", ")}`);
