// Wiring a scene with a finger.
import assert from "node:assert/strict";
import test from "node:test";

import { PHONE, linkTo, until, visit } from "./harness.js";

const HALVES = `zone = [
    { name = "west", center = [-9, 0], size = [14, 18] },
    { name = "east", center = [9, 0], size = [14, 18] },
]`;

test("a finger that drags a wire from zone to zone makes a portal", async (t) => {
  const game = await visit(t, linkTo(HALVES), { ...PHONE, deviceScaleFactor: 1 });
  await game.keys("s");
  await game.glide([100, 405], [290, 405], 6, true);
  const draft = await until(() => game.stored("draft-1.toml"));
  assert.match(draft, /when = "entered"\s+of = "west"\s+do = "portal"\s+to = "east"/);
});
