// The built folder on a local server, Chromium in front of it, and the native program beside it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

const root = path.resolve(import.meta.dirname, "../..");
const dist = path.resolve(root, process.env.CAROM_DIST ?? "dist");
const program = path.resolve(root, process.env.CAROM ?? "target/debug/carom");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
// Only a failing test waits this long.
const PATIENCE_MS = 90_000;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "carom-web-"));

// Served from a sub-folder, as many hosts do.
const server = http.createServer((request, response) => {
  const file = path.join(dist, request.url.replace(/^\/games\/carom\/([\w.-]*)$/, (_, name) => name || "index.html"));
  if (!request.url.startsWith("/games/carom/") || !fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[path.extname(file)] }).end(fs.readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const address = `http://127.0.0.1:${server.address().port}/games/carom/`;

const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)));
const executablePath = process.env.CHROMIUM ?? onPath.find(fs.existsSync);
assert(executablePath, "install Chromium, or set CHROMIUM to its path");
const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });

after(async () => {
  await browser.close();
  server.close();
  fs.rmSync(folder, { recursive: true });
});

/** Runs the native program in a scratch folder that holds `files`, and returns its output. It must succeed. */
export function native(words, files = {}) {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  return execFileSync(program, words.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

export const readNative = (name) => fs.readFileSync(path.join(folder, name), "utf8");

/** The game in a fresh browser profile. Test `t` fails if anything goes wrong on the page. */
export async function visit(t, url, options = {}) {
  const viewport = { width: 1024, height: 600 };
  const context = await browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"], ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  // With a listener from the start, no picker is ever shown for real.
  page.on("filechooser", () => {});
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  // The loader only warns of a function that no script provides.
  page.on("console", (message) => {
    if (message.type() === "error" || /function in gl\.js|INVALID_/.test(message.text())) errors.push(message.text());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  const game = new Game(page);
  await page.goto(url);
  await game.started();
  return game;
}

class Game {
  constructor(page) {
    this.page = page;
  }

  async started() {
    await this.page.waitForSelector("#status", { state: "detached" });
    await this.frames();
  }

  /** Another tab of the same browser profile. */
  async newTab(url) {
    const game = new Game(await this.page.context().newPage());
    await game.page.goto(url);
    await game.started();
    return game;
  }

  frames(count = 3) {
    return this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  /** The button is not held across frames, which are slow enough here to make that a long press. */
  async click(at) {
    await this.page.mouse.move(...at);
    await this.frames(2);
    await this.page.mouse.click(...at);
    await this.frames();
  }

  async drag(from, to) {
    const { mouse } = this.page;
    for (const step of [() => mouse.move(...from), () => mouse.down(), () => mouse.move(...to), () => mouse.up()]) {
      await step();
      await this.frames(2);
    }
  }

  /** Puts fingers down at the points `from`, slides them to the points `to`, and lifts them. */
  async swipe(from, to) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [type, points] of [["touchStart", from], ["touchMove", to], ["touchEnd", []]]) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
      await this.frames(2);
    }
  }

  /** Opens a file through the browser's picker. */
  async open(name, text) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.keys("Control+o")]);
    await picker.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await this.frames(6);
  }

  /** The text of the download that a key starts. */
  async download(key) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.keys(key)]);
    return fs.readFileSync(await download.path(), "utf8");
  }

  verify(replay) {
    return this.page.evaluate((replay) => carom.verify(replay), replay);
  }
}
