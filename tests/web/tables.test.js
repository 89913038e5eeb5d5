// The playable tables, on a phone, by touch alone.
import assert from "node:assert/strict";
import test from "node:test";
import { inflateSync } from "node:zlib";

import { PHONE, address, isFirefox, until, visit } from "./harness.js";

const SMALL_PHONE = { ...PHONE, deviceScaleFactor: 1 };
const [LEFT_FLIPPER, PLUNGER, RIGHT_FLIPPER] = [[60, 800], [195, 800], [330, 800]];
const RESUME = [195, 705];
// Firefox's driver gives the page one finger at a time.
const options = { skip: isFirefox };

/** The tick that the kept round has reached, and the player's inputs as `[tick, input]`. */
async function kept(game) {
  const line = await game.stored("rounds");
  const [, tick, inputs] = line ? JSON.parse(inflateSync(Buffer.from(line.split(" ")[0], "base64url"))) : [0, 0, []];
  return { tick, inputs };
}

/** Waits until the round has run so many ticks past its last input. */
function settled(game, count, ticks) {
  return until(async () => {
    const { tick, inputs } = await kept(game);
    return inputs.length >= count && tick >= inputs.at(-1)[0] + ticks && inputs;
  });
}

test("pinball is plunged, flipped with two thumbs at once, and played to a best score", options, async (t) => {
  const game = await visit(t, `${address}#pinball`, SMALL_PHONE);
  const { touchscreen } = game.page;
  await game.frames(20);
  const finger = await touchscreen.touchStart(...PLUNGER);
  await settled(game, 1, 45);
  await finger.end();
  await settled(game, 2, 1);
  const thumbs = [await touchscreen.touchStart(...LEFT_FLIPPER), await touchscreen.touchStart(...RIGHT_FLIPPER)];
  await settled(game, 4, 1);
  for (const thumb of thumbs) await thumb.end();
  const inputs = (await settled(game, 6, 1)).map(([, input]) => Object.entries(input).flat().join(" "));
  assert.deepEqual(inputs.slice(0, 2), ["Press Space", "Lift Space"]);
  assert.deepEqual(inputs.slice(2, 4).sort(), ["Press Left", "Press Right"]);

  const best = async () => JSON.parse(await game.stored("progress.json"))?.tables?.pinball;
  for (let pulls = 0; await best() === undefined; pulls++) {
    assert(pulls < 300, "three balls never drained");
    const finger = await touchscreen.touchStart(...PLUNGER);
    await game.frames(50);
    await finger.end();
    await game.frames(20);
  }
  assert(await best() > 0);
});

test("a pull on the pool table breaks the rack, and the round outlasts a reload", options, async (t) => {
  const game = await visit(t, `${address}#pool`, SMALL_PHONE);
  await game.frames(20);
  // The table stands on end, with the rack at the top. A tap is no stroke.
  await game.tap([195, 500]);
  await game.glide([195, 500], [195, 720], 6, true);
  const [[, { Strike: [x, y] }], ...others] = await settled(game, 1, 420);
  assert.deepEqual([Math.round(x), Math.round(y) + 0, others], [46, 0, []]);

  await game.reload();
  await game.frames(20);
  await game.tap(RESUME);
  await game.frames(20);
  await game.glide([195, 500], [120, 500], 4, true);
  const [, [, { Strike: second }]] = await settled(game, 2, 1);
  assert(second[1] < 0 && Math.abs(second[0]) < 1e-9, `${second} should be to the right of the screen`);
});
