// A run of Cascade that was played by the desktop build.
import assert from "node:assert/strict";
import test from "node:test";
import { deflateSync } from "node:zlib";

import { address, until, visit } from "./harness.js";

const FINISHED = [
  "#run=13&score=724855&moves=igEAEwERAPgEAZ4JAJcDAa8HAGUBhgEA9QIDAAQAIPQAJAH-AwD1BgGQAwCwAwGwBgCrBQHEBwC7AQMCACk",
  "BlgIAtAgBzwIAgQYDAQBTAT8A5xIDAQAzAY4JAIEGAf8JAJUMAwAEBPXdAGsBtAoAowcDAAQF_e0ASAGkCACFEwMBAHUB_QUA4QcDAAQH8wAAO",
  "AH_CgCjCgHWBwDsAwHQAgCIAQGmBADxAQHwBADZCAMABAjg7ABsAY4IAJ4EAgEABAIAAAgCAQABAgAAGwIBAAQCAAA5AgEABAIAAJ0BAgEAAQI",
  "AAMMCAaYBAD8B7QMAwwQB5wMA3AEBywMAcgIBAAMCAAD0AQHpAwCaAQIBAAMCAABDAgEABAIAAKUCAdEDAJwBAf8DAI0BAgEAAwIAAPgCAgEAB",
  "AIAAIIBBQBTAYsDAMkEAgEABwIAADYCAQAOAgAAXgIBADECAADBDA",
].join("");

test("a whole run plays again to the same score in a browser", async (t) => {
  const game = await visit(t, `${address}#games`);
  const kept = `${deflateSync(`10 true ${FINISHED}`).toString("base64url")} free-run-13\n`;
  await game.page.evaluate((kept) => localStorage.setItem("carom/rounds", kept), kept);
  await game.page.goto(`${address}#run=13`);
  const best = await until(async () => JSON.parse(await game.stored("progress.json"))?.runs?.best);
  assert.equal(`${best}`, new URLSearchParams(FINISHED).get("score"));
});
