// The built folder on a local server, a browser in front of it, and the native program beside it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";

import puppeteer from "puppeteer-core";

const root = path.resolve(import.meta.dirname, "../..");
const dist = path.resolve(root, process.env.CAROM_DIST ?? "dist");
const program = path.resolve(root, process.env.CAROM ?? "target/debug/carom");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
// Only a failing test waits this long.
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

export const isFirefox = process.env.CAROM_BROWSER === "firefox";
export const PHONE = { width: 390, height: 844, deviceScaleFactor: 3, hasTouch: true, isMobile: true };

export const RANGE = `# Un champ de tir é 🎱
name = "range"

[[reflector]]
name = "backstop"
shape = "wall"
from = [2, -9]
to = [2, 9]
`;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "carom-web-"));
const downloads = path.join(folder, "downloads");
fs.mkdirSync(downloads);

// Served from a sub-folder, as many hosts do.
const server = http.createServer((request, response) => {
  const file = path.join(dist, request.url.replace(/^\/games\/carom\/([\w.-]*)$/, (_, name) => name || "index.html"));
  if (!request.url.startsWith("/games/carom/") || !fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[path.extname(file)] }).end(fs.readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const address = `http://127.0.0.1:${server.address().port}/games/carom/`;

export const linkTo = (toml) => `${address}#scene=${deflateSync(toml).toString("base64url")}`;

function onPath(...names) {
  const paths = process.env.PATH.split(path.delimiter).flatMap((folder) => names.map((name) => path.join(folder, name)));
  return paths.find(fs.existsSync) ?? assert.fail(`install ${names[0]}`);
}

// Firefox has no software WebGL of its own, and reaches Mesa's only through a display.
const display = isFirefox && spawn(onPath("Xvfb"), ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });

const browser = await puppeteer.launch(isFirefox ? {
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
  env: { ...process.env, DISPLAY: `:${parseInt(await once(display.stdout, "data"))}` },
  timeout: PATIENCE_MS,
  extraPrefsFirefox: {
    "browser.download.alwaysOpenPanel": false,
    "dom.events.testing.asyncClipboard": true,
    "dom.w3c_touch_events.enabled": 1,
    "webgl.force-enabled": true,
  },
} : {
  executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
  timeout: PATIENCE_MS,
  args: ["--enable-unsafe-swiftshader", "--disable-quic", "--no-sandbox"],
});

after(async () => {
  await browser.close();
  if (display) display.kill();
  server.close();
  fs.rmSync(folder, { recursive: true });
});

/** Runs the native program in a scratch folder that holds `files`, and returns its output. It must succeed. */
export function native(words, files = {}) {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
  return execFileSync(program, words.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

export const readNative = (name) => fs.readFileSync(path.join(folder, name), "utf8");

/** Asks until there is an answer. */
export async function until(answer) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(50)) {
    const given = await answer();
    if (given) return given;
  }
  assert.fail(`gave up waiting for ${answer}`);
}

/** The game in a fresh profile, of one who has been welcomed. Test `t` fails if anything goes wrong on the page. */
export async function visit(t, url, viewport = { width: 1024, height: 600 }) {
  const context = await browser.createBrowserContext({ downloadBehavior: { policy: "allow", downloadPath: downloads } });
  if (!isFirefox) await context.overridePermissions(address, ["clipboard-read", "clipboard-sanitized-write"]);
  const errors = [];
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return Game.open(context, url, viewport, errors);
}

class Game {
  static async open(context, url, viewport, errors) {
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error.stack));
    // The loader only warns of a function that no script provides, and a panic is only logged.
    page.on("console", (message) => {
      if (message.type() === "error" || /function in gl\.js|INVALID_|Panic/.test(message.text())) errors.push(message.text());
    });
    const { width, height, deviceScaleFactor } = viewport;
    await page.setViewport(isFirefox ? { width, height, deviceScaleFactor } : viewport);
    await page.evaluateOnNewDocument(() => location.host && localStorage.setItem("carom/welcomed", ""));
    const expectErrors = () => page.removeAllListeners("pageerror").removeAllListeners("console");
    const game = Object.assign(new Game(), { page, expectErrors, newTab: (url) => Game.open(context, url, viewport, errors) });
    await page.goto(url);
    await game.started();
    return game;
  }

  async started() {
    await this.page.waitForSelector("#status", { hidden: true });
    await this.frames();
  }

  async reload() {
    await this.page.reload();
    await this.started();
  }

  frames(count = 3) {
    return this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** Waits for the address to end in a fragment that matches. */
  async arrives(pattern) {
    await until(async () => pattern.test(await this.page.evaluate(() => location.hash)));
    await this.frames();
  }

  stored(name) {
    return this.page.evaluate((name) => localStorage.getItem(`carom/${name}`), name);
  }

  clipboard() {
    return until(() => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  /** Presses keys or chords, such as `Control+s`, one after another. */
  async keys(...chords) {
    for (const keys of chords.map((chord) => chord.split("+"))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
      await this.frames(2);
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

  /** Drags in even steps, one a frame, as a hand would: with the mouse, or with a finger. */
  async glide(from, to, steps, byFinger = false) {
    const { mouse, touchscreen } = this.page;
    const finger = byFinger ? await touchscreen.touchStart(...from) : await mouse.move(...from).then(() => mouse.down());
    for (let step = 1; step <= steps; step++) {
      await (finger ?? mouse).move(...from.map((start, axis) => start + ((to[axis] - start) * step) / steps));
      await this.frames(1);
    }
    await (finger ? finger.end() : mouse.up());
    await this.frames();
  }

  async tap(at) {
    await this.page.touchscreen.tap(...at);
    await this.frames();
  }

  /** Puts fingers down at the points `from`, slides them to the points `to`, and lifts them. */
  async swipe(from, to) {
    const fingers = [];
    for (const at of from) fingers.push(await this.page.touchscreen.touchStart(...at));
    await this.frames(2);
    for (const [index, finger] of fingers.entries()) await finger.move(...to[index]);
    await this.frames(2);
    for (const finger of fingers) await finger.end();
    await this.frames(2);
  }

  /** Opens a file through the browser's picker. */
  async pick(name, text) {
    fs.writeFileSync(path.join(folder, name), text);
    const chosen = this.page.waitForFileChooser();
    await this.frames();
    await this.keys("Control+o");
    await (await chosen).accept([path.join(folder, name)]);
    await this.frames(8);
  }

  /** The text of the download that keys start. Its name is left in `downloaded`. */
  async download(...keys) {
    await this.keys(...keys);
    this.downloaded = await until(() => {
      const [name, ...others] = fs.readdirSync(downloads);
      const isWhole = name && !others.length && !/^\.|\.(part|crdownload)$/.test(name);
      return isWhole && fs.statSync(path.join(downloads, name), { throwIfNoEntry: false })?.size && name;
    });
    const text = fs.readFileSync(path.join(downloads, this.downloaded), "utf8");
    fs.rmSync(path.join(downloads, this.downloaded));
    return text;
  }

  /** How many reflectors the sandbox's scene has. */
  async walls() {
    return (await this.download("Control+s")).match(/\[\[reflector\]\]/g)?.length ?? 0;
  }

  /** Presses Tab until a field has the focus, and returns its middle. */
  async tabToField() {
    await until(() => this.keys("Tab").then(() => this.field()));
    await this.frames(12);
    return this.field();
  }

  /** The middle of the field that a phone would show its keyboard for, if any. */
  field() {
    return this.page.evaluate(() => {
      const { x, y, width, height } = document.activeElement.getBoundingClientRect();
      return document.activeElement.tagName === "INPUT" ? [x + width / 2, y + height / 2] : null;
    });
  }

  verify(replay) {
    return this.page.evaluate((replay) => carom.verify(replay), replay);
  }
}
