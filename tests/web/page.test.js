// What the page adds: keyboards, phones and history.
import assert from "node:assert/strict";
import test from "node:test";

import { PHONE, RANGE, address, linkTo, until, visit } from "./harness.js";

test("Cmd is Ctrl, and commands go by letter on any layout", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  await game.keys("Meta+a", "Meta+d", "Meta+d", "Meta+z");
  assert.equal(await game.walls(), 2);

  // No browser can be told to change its layout, so these are the events that it would send.
  const undos = { German: ["KeyY", "z"], French: ["KeyW", "z"], Russian: ["KeyZ", "я"] };
  for (const [layout, [code, key]] of Object.entries(undos)) {
    await game.keys("Control+a", "Control+d");
    await game.page.evaluate((init) => {
      for (const type of ["keydown", "keyup"]) canvas.dispatchEvent(new KeyboardEvent(type, init));
    }, { code, key, ctrlKey: true, bubbles: true });
    assert.equal(await game.walls(), 2, layout);
  }
});

test("the clipboard is written inside the key's own event, as Safari demands, and pastes back", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  await game.page.evaluate(() => {
    const write = navigator.clipboard.writeText.bind(navigator.clipboard);
    navigator.clipboard.writeText = (text) => ((window.cause = window.event?.type), write(text));
  });
  await game.keys("Control+a", "Control+c");
  assert.match(await game.clipboard(), /backstop/);
  assert.equal(await game.page.evaluate(() => cause), "keydown");
  await game.keys("Control+v");
  await until(async () => (await game.walls()) === 2);
});

test("Tab selects a field's value, and Ctrl+S saves what is still being typed", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  await game.keys("Control+a");
  await game.tabToField();
  await game.page.keyboard.sendCharacter("벽");
  await game.tabToField();
  await game.page.keyboard.type("3");
  await game.page.keyboard.press("Tab");
  await game.page.keyboard.type("-4,5");
  assert.match(await game.download("Control+s"), /name = "벽".*from = \[3(\.0)?, -4\.5\]/s);
});

test("a phone gets the page at its own width, and its keyboard for a field that is tapped", async (t) => {
  const game = await visit(t, `${address}#lab&bullet=4`, PHONE);
  assert.deepEqual(await game.page.evaluate(() => [innerWidth, canvas.width, canvas.height]), [390, 780, 1688]);

  const [YOUR_GAME, BULLET_RADIUS] = [[100, 815], [357, 548]];
  await game.tap(YOUR_GAME);
  assert.equal(await game.field(), null);
  await game.tap(BULLET_RADIUS);
  await until(() => game.field());
  assert.equal(await game.page.evaluate(() => document.activeElement.inputMode), "decimal");
  // A phone's keyboard sends text, and no keys.
  for (const character of "6,5") await game.page.keyboard.sendCharacter(character);
  await game.keys("Enter");
  await game.arrives(/bullet=6\.5/);
  assert.equal(await game.field(), null);
});

test("on a phone, a finger that rests below the board aims a ball, and the win is kept", async (t) => {
  // Only a ball that is thrown to the right can reach the marked shelf.
  const board = `board = {}
gravity = [0, -10]
arena = { size = [20, 24] }
emitter = [{ position = [0, 10], speed = 10 }]
reflector = [{ name = "marked", shape = "wall", from = [2, -9], to = [10, -9], hits = 1 }]`;
  const game = await visit(t, linkTo(board).replace("#scene", "#board"), PHONE);
  await game.frames(30);
  await game.swipe([[195, 700]], [[320, 700]]);
  const { boards } = await until(async () => JSON.parse(await game.stored("progress.json")));
  assert.deepEqual(Object.values(boards), [{ stars: 1, points: 100 }]);
});

test("Back, Forward and a reload keep one's place and the sandbox's work", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  const go = (steps) => game.page.evaluate((steps) => history.go(steps), steps);
  const entries = () => game.page.evaluate(() => history.length);
  const before = await entries();
  await game.page.evaluate(() => (window.isFirstLoad = true));
  await game.keys("Control+a", "Control+d", "x");
  await game.arrives(/^#lab/);

  await go(-1);
  await game.arrives(/^#scene=/);
  assert.equal(await game.walls(), 2);
  await go(1);
  await game.arrives(/^#lab/);
  await game.keys("Escape");
  await game.arrives(/^#scene=/);
  await game.keys("x");
  await game.arrives(/^#lab/);
  assert.equal(await entries(), before + 1);
  assert(await game.page.evaluate(() => window.isFirstLoad));

  await game.reload();
  assert.match(await game.download("Control+s"), /good enough/);
  await go(-1);
  await game.arrives(/^#scene=/);
  await game.started();
  assert.equal(await game.walls(), 2);
});

test("a link that is put in the address bar opens in place, and Esc leads up from it", async (t) => {
  const game = await visit(t, `${address}#first-bank`);
  await game.keys("Escape");
  await game.arrives(/^#games/);
  await game.page.evaluate((link) => (location.href = link), linkTo(RANGE));
  await game.frames();
  assert.equal(await game.download("Control+s"), RANGE);
  await game.page.evaluate(() => (location.hash = "#cradle"));
  await game.frames();
  assert.match(await game.download("Control+s"), /cradle/);
});

test("a capture opens with its own solids in place of the scene", async (t) => {
  const game = await visit(t, linkTo(RANGE));
  const post = (x) => ({ tick: 0, add: `Post${x}`, reflector: { center: [x, 3], radius: 1 } });
  const row = (_, tick) => ({ tick, missile: 1, pos: [tick / 10, 0], vel: [6, 0], radius: 0.2 });
  const lines = [{ carom: 1, tick_rate: 60 }, ...[0, 3, 6].map(post), ...Array.from({ length: 60 }, row)];
  await game.pick("game.jsonl", lines.map((line) => JSON.stringify(line)).join("\n"));
  assert.equal(await game.walls(), 3);
});
