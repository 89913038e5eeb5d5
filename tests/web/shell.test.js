// What the games share: kept rounds, the history, and the browser's storage.
/* global history, location */
import assert from "node:assert/strict";
import test from "node:test";
import { inflateSync } from "node:zlib";

import { address, until, visit } from "./harness.js";

/** The inputs of the round that was played last, if one is kept. */
async function kept(game) {
  const packed = (await game.stored("rounds"))?.split(" ")[0];
  return packed ? inflateSync(Buffer.from(packed, "base64url")).toString() : "";
}

/** A newcomer's Shield ignores early presses, and waits for the one that parries. Then the shot needs time to land. */
async function parry(game) {
  const afterParry = async () => (await kept(game)).match(/ 1\n(\d+) /)?.[1];
  await until(async () => (await afterParry()) ?? game.keys(" "));
  await until(async () => (await afterParry()) > 52);
}

async function endRun(game) {
  await game.keys("q", "x", "q");
  return until(async () => JSON.parse(await game.stored("progress.json"))?.high_scores[0]);
}

test("a run of Shield outlasts a reload and Back, and the best run takes a few bytes", async (t) => {
  const game = await visit(t, `${address}#games`);
  await game.page.evaluate(() => (location.hash = "#shield-game&seed=42"));
  await parry(game);
  await game.reload();
  await game.page.evaluate(() => history.back());
  await game.arrives(/^#games/);
  await game.keys("s");
  await game.arrives(/seed=42/);
  const { points, seed } = await endRun(game);
  assert(points >= 100 && seed === 42);
  assert((await game.stored("best-shield-run")).length < 200 && !(await game.stored("best-shield-run.replay")));
  await until(async () => !(await kept(game)));
});

test("an older best run makes room for a new one in storage that is nearly full", async (t) => {
  const game = await visit(t, `${address}#shield-game&seed=42`);
  await parry(game);
  await game.page.evaluate(() => {
    for (let step = 1 << 22, text = ""; step >= 1; step /= 2) {
      try {
        localStorage.setItem("carom/best-shield-run.replay", text + "x".repeat(step));
        text += "x".repeat(step);
      } catch {
        // It is full.
      }
    }
  });
  await game.keys("p");
  assert((await endRun(game)).points >= 100);
  assert(await game.stored("best-shield-run"));
});

test("Back leads from a new level in the editor to the menu", async (t) => {
  const game = await visit(t, `${address}#games`);
  await game.keys("m");
  await game.arrives(/^$/);
  await game.page.evaluate(() => history.back());
  await game.arrives(/^#games/);
});

test("a link opens its board whatever its case, and L copies it", async (t) => {
  const game = await visit(t, `${address}#Heart`);
  await game.keys("l");
  assert.equal(await game.clipboard(), `${address}#heart`);
});
