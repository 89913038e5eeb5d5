// The page's half of src/app/platform/browser.rs. `canvas`, `load`, `resize` and `wasm_*` come from miniquad's gl.js,
// and the `*js_object` functions from sapp_jsutils.js.
import { showCrash } from "./crash.js";
import { traceFont } from "./glyphs.js";
import { record, sandboxFragment, takeVisit } from "./history.js";
import { listen, offerKeyboard } from "./input.js";

const STORAGE_PREFIX = "carom/";
// A longer place would crowd the drafts out of the 5 MB that a browser allows.
const MAX_PLACE_LENGTH = 1_500_000;
const NO_ROOM = "the browser's storage is full or switched off";
const MAX_DENSITY = 2;
const MAX_PIXELS = 3840 * 2160;
const take = consume_js_object;
/** @type {({name: string, bytes?: Uint8Array} | {text: string})[]} */
const arrivals = [];
/** @type {AudioContext | null} */
let audio = null;

/** @param {FileList} files */
async function receive(files) {
  for (const file of [...files]) {
    arrivals.push({ name: file.name, bytes: await file.arrayBuffer().then((bytes) => new Uint8Array(bytes), () => undefined) });
  }
}

/**
 * Storage throws when it is full, or switched off.
 * @param {() => unknown} action
 * @param {(error: Error) => unknown} otherwise
 */
function attempt(action, otherwise) {
  try {
    return action();
  } catch (error) {
    return otherwise(error);
  }
}

/**
 * A tab has its own place, which holds for as long as its address stays the same. A new tab takes the last one's.
 * @param {string} key
 * @returns {string | null}
 */
function loadPlace(key) {
  const own = JSON.parse(sessionStorage.getItem(key));
  if (own?.hash === sandboxFragment()) return own.text;
  return sandboxFragment() ? null : localStorage.getItem(key);
}

/**
 * @param {string} key
 * @param {string} text
 */
function storePlace(key, text) {
  if (text.length > MAX_PLACE_LENGTH) return "it is too large for the browser's storage";
  sessionStorage.setItem(key, JSON.stringify({ hash: sandboxFragment(), text }));
  localStorage.setItem(key, text);
}

// It is fixed, since miniquad asks only once. A point is then always a CSS pixel, and the browser's zoom works.
const density = Math.min(devicePixelRatio, MAX_DENSITY, Math.sqrt(MAX_PIXELS / (screen.width * screen.height)));
window.dpi_scale = () => density;

const imports = {
  dpi_scale,
  carom_panicked: (message) => showCrash(take(message)),
  carom_load_place: (name) => js_object(attempt(() => loadPlace(STORAGE_PREFIX + take(name)), () => null)),
  carom_store_place: (name, text) => js_object(attempt(() => storePlace(STORAGE_PREFIX + take(name), take(text)), () => NO_ROOM)),
  carom_load: (name) => js_object(attempt(() => localStorage.getItem(STORAGE_PREFIX + take(name)), () => null)),
  carom_store: (name, text) => js_object(attempt(() => localStorage.setItem(STORAGE_PREFIX + take(name), take(text)), () => NO_ROOM)),
  carom_forget: (name) => attempt(() => localStorage.removeItem(STORAGE_PREFIX + take(name)), () => null),
  carom_next_arrival: () => js_object(arrivals.shift()),
  carom_address: () => js_object(location.href),
  carom_record_trail: (json, isLeap) => record(JSON.parse(take(json)), Boolean(isLeap)),
  carom_take_visit: () => js_object(takeVisit()),
  carom_offer_keyboard: (json) => offerKeyboard(JSON.parse(take(json))),
  carom_trace_font: (text) => js_object(traceFont(take(text))),
  carom_is_touch_screen: () => matchMedia("(pointer: coarse)").matches,
  carom_is_apple: () => /Mac|iPhone|iPad/.test(navigator.platform),

  carom_download(name, text) {
    const href = URL.createObjectURL(new Blob([take(text)], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: take(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },

  carom_pick(handle) {
    // A phone's picker greys out every file whose extension it does not know.
    const [extensions, isPhone] = [take(handle), imports.carom_is_touch_screen()];
    const picker = Object.assign(document.getElementById("picker"), { accept: isPhone ? "" : extensions, value: "" });
    picker.onchange = () => receive(picker.files);
    picker.click();
  },

  // A page that is not served over HTTPS has no clipboard, and the user may refuse it to one that is.
  async carom_copy(handle) {
    const text = take(handle);
    await (navigator.clipboard?.writeText(text) ?? Promise.reject()).catch(() => prompt("Copy this:", text));
  },

  async carom_paste() {
    const text = await (navigator.clipboard?.readText?.() ?? Promise.reject()).catch(() => prompt("Paste here:"));
    if (text !== null) arrivals.push({ text });
  },

  carom_play_sound(samples, count, sampleRate, gain) {
    if (audio?.state !== "running") return;
    const buffer = new AudioBuffer({ length: count, sampleRate });
    buffer.copyToChannel(new Float32Array(wasm_memory.buffer, samples, count), 0);
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(new GainNode(audio, { gain })).connect(audio.destination);
    source.start();
  },
};

/**
 * Handles an event before gl.js can, and in its place.
 * @param {string} type
 * @param {(event: Event) => void} handle
 */
function intercept(type, handle) {
  addEventListener(type, (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    handle(event);
  }, { capture: true });
}

function start() {
  document.getElementById("status").remove();
  canvas.focus();
  listen();
  new ResizeObserver(() => resize(canvas, wasm_exports.resize)).observe(canvas);
  // A browser lets sound start only from a gesture.
  for (const gesture of ["pointerup", "touchend", "keydown"]) {
    addEventListener(gesture, () => (audio ??= new AudioContext()).resume());
  }
  intercept("drop", (event) => receive(event.dataTransfer.files));
  intercept("paste", (event) => arrivals.push({ text: event.clipboardData.getData("text") }));
  // Safari pastes outside a field only if this is cancelled.
  intercept("beforepaste", () => {});
}

// The first request for a context fixes its settings. Edges are smoothed already, and multisampling is slow.
canvas.getContext("webgl", { alpha: false, antialias: false });

miniquad_add_plugin({
  name: "carom",
  version: 1,
  register_plugin: ({ env }) => Object.assign(env, imports),
  // gl.js sets its own handlers as the program starts, which is straight after this.
  on_init: () => queueMicrotask(start),
});
load("carom.wasm");

window.carom = {
  /** Runs a replay's text again, and returns `{ok, tick, missile}` as `carom verify` does. @param {string} text */
  verify: (text) => JSON.parse(take(wasm_exports.carom_verify(js_object(text)))),
};
