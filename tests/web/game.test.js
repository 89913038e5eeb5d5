// The web build in a real browser. `.ci/web` builds it and runs this.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { RANGE, address, linkTo, native, readNative, until, visit } from "./harness.js";

/** Waits until the play so far has a bounce off the backstop, and returns its replay. */
async function replayWithBounce(game) {
  for (let tries = 0; tries < 30; tries++) {
    await game.frames(8);
    const replay = await game.download("k");
    if (/bounce.*backstop/.test(replay)) return replay;
  }
  assert.fail("the shot never reached the backstop");
}

test("it opens on the demo, in motion", async (t) => {
  const { page } = await visit(t, address);
  const first = await page.screenshot({ encoding: "base64" });
  await until(async () => first !== await page.screenshot({ encoding: "base64" }));
});

test("replays recorded natively verify bit for bit under every model", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  const rule = fs.readFileSync(new URL("../../examples/doubling.rhai", import.meta.url));
  for (const model of ["trigger", "trigger+rewind+relative+substeps=3", "swept", "rapier", "rule.rhai"]) {
    for (const scene of ["demo", "pinwheel", "machine"]) {
      native(`record ${scene} --model ${model} --ticks 400 -o native.replay`, { "rule.rhai": rule });
      const replay = readNative("native.replay");
      assert.match(replay, /bounce/);
      assert.deepEqual(await game.verify(replay), { ok: true, tick: null, missile: null }, `${scene} under ${model}`);
    }
  }
  native("record demo --model swept -o native.replay");
  const tampered = await game.verify(readNative("native.replay").replace("radius = 2.2", "radius = 2.200000001"));
  assert(!tampered.ok && tampered.tick > 0, JSON.stringify(tampered));
});

test("a shot with the mouse bounces, and its replay verifies natively", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  await game.drag([450, 300], [750, 280]);
  native("verify shot.replay", { "shot.replay": await replayWithBounce(game) });
});

test("one finger shoots, and two only move the view", async (t) => {
  const game = await visit(t, linkTo(RANGE), { width: 1024, height: 600, hasTouch: true, deviceScaleFactor: 1.25 });
  await game.swipe([[450, 300], [550, 300]], [[440, 310], [560, 310]]);
  await game.swipe([[450, 300]], [[750, 280]]);
  assert.equal((await replayWithBounce(game)).match(/^.*\bfire\b/gm).length, 1);
});

test("a file opens, downloads as it was, and travels in a link", async (t) => {
  const game = await visit(t, `${address}#cradle`);
  await game.pick("tiré.toml", RANGE);
  assert.equal(await game.download("Control+s"), RANGE);
  assert.equal(await game.download("Control+Shift+s", ..."mine", "Enter"), RANGE);
  assert.equal(game.downloaded, "mine.toml");

  await game.keys("Control+l");
  const link = await game.clipboard();
  await game.page.goto("about:blank");
  const friend = await visit(t, link);
  assert.equal(await friend.download("Control+s"), RANGE);
});

test("each of two tabs on one draft comes back to its own work after a reload", async (t) => {
  const one = await visit(t, linkTo(RANGE));
  await one.keys("Control+a", "Control+d");
  await until(() => one.stored("draft-1.toml"));

  const other = await one.newTab(address);
  await other.keys("Control+a", "Control+d");
  await until(async () => (await other.stored("draft-1.toml")).includes("backstop-4"));
  await one.page.bringToFront();
  await one.keys("Control+a", "Delete");
  await until(() => one.stored("draft-2.toml"));

  for (const [game, expected] of [[other, 4], [one, 0]]) {
    await game.page.bringToFront();
    await game.reload();
    assert.equal(await game.walls(), expected);
  }
});

test("the lab answers for the numbers in its link, and a remedy changes the answer", async (t) => {
  const game = await visit(t, `${address}#lab&speed=700`);
  assert.match(await game.download("Control+s"), /No: trigger is not good enough/);
  await game.keys("Control+l");
  const link = await game.clipboard();
  assert.equal(link, await game.page.evaluate(() => location.href));

  await game.page.evaluate(() => (location.hash = "#lab&speed=700&remedies=normal"));
  await game.frames();
  assert.match(await game.download("Control+s"), /Yes: trigger\+normal is good enough up to a speed of 700/);
});

test("the lab's JavaScript rewinds a bullet to the surface and reflects it there", () => {
  const code = fs.readFileSync(new URL("../../assets/remedies/bounce.js", import.meta.url), "utf8");
  const bounce = new Function("SUBSTEP_RATE", `${code}\nreturn bounce;`)(60);
  // It met the circle at a corner of a 3-4-5 triangle.
  const [position, velocity] = [{ x: -1, y: 3 }, { x: 25, y: 0 }];
  bounce(position, velocity, { x: 0, y: 0 }, 5);
  assert.deepEqual([position, velocity], [{ x: -4, y: 3 }, { x: -7, y: 24 }]);
});

test("a link opens the comparison, and a click on a fault explains it", async (t) => {
  const bulletAndWall = `arena = { edges = "open" }
reflector = [{ shape = "wall", from = [0, -4], to = [0, 4] }]
missile = [{ position = [-2.5, 0], velocity = [60, 0] }]`;
  const ARENA_MIDDLE = [359, 293];
  const game = await visit(t, `${linkTo(bulletAndWall)}&model=trigger&show=compare`);
  const corner = () => game.page.screenshot({ clip: { x: 90, y: 70, width: 200, height: 40 }, encoding: "base64" });
  await game.frames(30);
  await game.keys(" ");
  const before = await corner();
  await game.click(ARENA_MIDDLE);
  assert(before !== await corner(), "no explanation opened");
  await game.keys("Delete");
  assert.match(await game.download("Control+s"), /wall/, "the click selected the wall");
});

test("a level that is won stays won after a reload", async (t) => {
  const game = await visit(t, `${address}#first-bank`);
  // From 20 degrees to 52, where the bank is.
  for (let degree = 20; degree < 52; degree++) await game.page.keyboard.press("ArrowLeft");
  await game.keys(" ");
  await until(async () => (await game.stored("progress.json"))?.includes("first-bank"));
  assert.equal(JSON.parse(await game.stored("progress.json")).stars["first-bank"], 3);

  // The menu shows the stars, so it differs from the one that a newcomer sees.
  await game.page.evaluate(() => (location.hash = "#games"));
  const menu = async () => {
    await game.frames();
    await game.reload();
    await sleep(500);
    await game.frames(20);
    return game.page.screenshot({ clip: { x: 0, y: 0, width: 1024, height: 300 }, encoding: "base64" });
  };
  const [returning, again] = [await menu(), await menu()];
  await game.page.evaluate(() => localStorage.clear());
  assert(returning === again && returning !== await menu());
});
