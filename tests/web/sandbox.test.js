// Moving things by hand, and what outlasts a reload or a crash.
/* global gl, wasm_exports */
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { PHONE, RANGE, address, linkTo, native, until, visit } from "./harness.js";

const scene = (name) => linkTo(fs.readFileSync(new URL(`../hand/${name}.toml`, import.meta.url)));
/** The pixel of a place in the usual arena, in the usual viewport. */
const at = (x, y) => [547 + 27.2 * x, 293 - 27.2 * y];

/** The stored tick and view, once they pass a test. */
const momentOnce = (game, isReady) => until(async () => {
  const moment = JSON.parse(await game.stored("moment.json"));
  return moment && isReady(moment) && moment;
});

/** The position and velocity of each missile at the end of a replay. */
function survivors(replay) {
  const rows = replay.split("== missiles ==\n")[1].split("\n\n")[0].split("\n").slice(1);
  return rows.map((row) => row.split(" ").slice(1).map(Number));
}

/** Drags a piece, and waits until it has been put down. */
async function carry(game, ...stroke) {
  await game.glide(...stroke);
  await until(async () => (await game.stored("place.json"))?.includes(" replace "));
}

test("a paddle that the mouse or a finger drags bats a ball", async (t) => {
  for (const [viewport, from, to] of [[undefined, at(-6, 0), at(2, 0)], [PHONE, [127, 405], [218, 405]]]) {
    const game = await visit(t, scene("paddle"), viewport);
    await carry(game, from, to, 12, viewport === PHONE);
    const replay = await game.download("k");
    const [[x, , vx]] = survivors(replay);
    assert(/bounce paddle/.test(replay) && x > 2 && Math.abs(vx) > 1, replay);
    native("verify drag.replay", { "drag.replay": replay });
    await game.page.goto("about:blank");
  }
});

test("a lifted bowl keeps all of its 120 balls", async (t) => {
  const game = await visit(t, scene("bowl"));
  await momentOnce(game, ({ tick }) => tick > 150);
  await carry(game, at(0, -7), at(3, -2), 20);
  const lifted = await momentOnce(game, () => true);
  await momentOnce(game, ({ tick }) => tick > lifted.tick + 60);
  // With the balls out of sight, frames are quick and so is saving.
  await game.keys(" ");
  await game.page.mouse.move(100, 100);
  for (let notch = 0; notch < 4; notch++) await game.page.mouse.wheel({ deltaY: -500 });
  const balls = survivors(await game.download("k"));
  assert.equal(balls.filter(([x, y]) => Math.hypot(x - 3, y - 4) < 5.9 && y < 4).length, 120);
});

test("a reload keeps a link's view, the tick and an open log, and the address drops a link that is left", async (t) => {
  const game = await visit(t, `${linkTo(RANGE)}&show=heat&view=2,0,8,6`);
  await momentOnce(game, ({ tick }) => tick > 20);
  await game.keys(" ");
  const before = await momentOnce(game, ({ paused }) => paused);
  await game.reload();
  const after = await momentOnce(game, ({ place }) => place !== before.place);
  assert.deepEqual([after.tick, after.paused, after.heat], [before.tick, true, true]);
  assert(after.frame.flat().every((edge, index) => Math.abs(edge - before.frame.flat()[index]) < 0.01), `${after.frame}`);

  await game.pick("game.csv", "tick,x,y\n0,0,0\n1,0.1,0\n2,0.2,0\n");
  const logged = await momentOnce(game, ({ compare }) => compare);
  await game.reload();
  assert((await momentOnce(game, ({ place }) => place !== logged.place)).compare);
  assert.match(await game.stored("place.json"), /game\.csv/);

  await game.pick("other.toml", "name = 'other'");
  await game.arrives(/^$/);
});

test("a panic shows a message, and starting afresh keeps the drafts", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  await game.keys("Control+a", "Control+d");
  await until(() => game.stored("draft-1.toml"));
  game.expectErrors();
  // A key that arrives in the middle of a frame finds the program busy, which is a panic.
  await game.page.evaluate(() => {
    const clear = gl.clear;
    gl.clear = () => ((gl.clear = clear), wasm_exports.key_down(32, 0, false));
  });
  await game.page.waitForSelector("#crash", { visible: true });
  assert.match(await game.page.$eval("#crash-cause", (cause) => cause.textContent), /panicked/);
  await Promise.all([game.page.waitForNavigation(), game.page.click("#crash-afresh")]);
  await game.started();
  assert.equal(game.page.url(), address);
  assert.doesNotMatch(await game.download("Control+s"), /backstop/);
  await game.keys("u");
  assert.equal(await game.walls(), 2);
});

test("on a phone, a finger that scrolls the lab's sheet moves no slider, and one that slides does", async (t) => {
  const game = await visit(t, `${address}#lab&bullet=4`, PHONE);
  const [YOUR_GAME, BULLET_RAIL] = [[100, 815], [150, 548]];
  await game.tap(YOUR_GAME);
  await game.glide(BULLET_RAIL, [153, 600], 6, true);
  await game.arrives(/bullet=4&/);
  await game.glide(BULLET_RAIL, [250, 551], 6, true);
  await game.arrives(/bullet=(?!4&)/);
});
