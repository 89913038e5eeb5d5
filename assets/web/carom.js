// The page's half of src/app/platform/browser.rs. `canvas`, `load` and `wasm_*` come from miniquad's gl.js, and the
// `*js_object` functions from sapp_jsutils.js.
"use strict";

const carom = (() => {
  const STORAGE_PREFIX = "carom/";
  const PLACE = `${STORAGE_PREFIX}place.json`;
  // The sandbox's part of the address. The lab puts its own there while it is open.
  const HASH = /^#lab\b/i.test(location.hash) ? "" : location.hash;
  const take = consume_js_object;
  const arrivals = [];
  let audio = null;

  async function receive(files) {
    for (const file of [...files]) {
      arrivals.push({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
    }
    canvas.focus();
  }

  // Storage throws when it is full, or switched off.
  function attempt(action, otherwise) {
    try {
      return action();
    } catch (error) {
      return otherwise(error);
    }
  }

  // A tab has its own place, which holds for as long as its address stays the same. A new tab takes the last one's.
  /** @returns {string | null} */
  function loadPlace() {
    const own = JSON.parse(sessionStorage.getItem(PLACE));
    if (own?.hash === HASH) return own.text;
    return HASH ? null : localStorage.getItem(PLACE);
  }

  /** @param {string} text */
  function storePlace(text) {
    sessionStorage.setItem(PLACE, JSON.stringify({ hash: HASH, text }));
    localStorage.setItem(PLACE, text);
  }

  const imports = {
    carom_load_place: () => js_object(attempt(loadPlace, () => null)),
    carom_store_place: (text) => js_object(attempt(() => storePlace(take(text)), String)),
    carom_load: (name) => js_object(attempt(() => localStorage.getItem(STORAGE_PREFIX + take(name)), () => null)),
    carom_store: (name, text) => js_object(attempt(() => localStorage.setItem(STORAGE_PREFIX + take(name), take(text)), String)),
    carom_forget: (name) => attempt(() => localStorage.removeItem(STORAGE_PREFIX + take(name)), () => null),
    carom_next_file: () => js_object(arrivals.shift()),
    carom_address: () => js_object(location.href),
    carom_show_address(handle) {
      const address = location.href.split("#")[0] + (take(handle) || HASH);
      attempt(() => history.replaceState(null, "", address), () => null);
    },
    carom_alert: (text) => alert(take(text)),

    carom_download(name, text) {
      const href = URL.createObjectURL(new Blob([take(text)], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: take(name) }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },

    carom_pick(accept) {
      const picker = Object.assign(document.getElementById("picker"), { accept: take(accept), value: "" });
      picker.onchange = () => receive(picker.files);
      picker.click();
    },

    // A page that is not served over HTTPS has no clipboard.
    carom_copy(handle) {
      const text = take(handle);
      const show = () => prompt("Copy this:", text);
      navigator.clipboard ? navigator.clipboard.writeText(text).catch(show) : show();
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

  function start() {
    document.getElementById("status").remove();
    canvas.focus();
    // A browser lets sound start only from a gesture.
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, () => (audio ??= new AudioContext()).resume());
    }
    // miniquad's own handler cuts short a file name that is not ASCII.
    addEventListener("drop", (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      receive(event.dataTransfer.files);
    }, { capture: true });
    // The game's chords, which the browser would take for its own.
    addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && "adelosyz".includes(event.key.toLowerCase())) event.preventDefault();
    });
    // A drag goes on when the pointer leaves the page.
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("hashchange", () => location.reload());
  }

  // The first request for a context fixes its settings. Edges are smoothed already, and multisampling is slow.
  canvas.getContext("webgl", { alpha: false, antialias: false });

  miniquad_add_plugin({
    name: "carom",
    version: 1,
    register_plugin: ({ env }) => Object.assign(env, imports),
    on_init: start,
  });
  load("carom.wasm");

  return {
    /** Runs a replay's text again, and returns `{ok, tick, missile}` as `carom verify` does. */
    verify: (text) => JSON.parse(take(wasm_exports.carom_verify(js_object(text)))),
  };
})();
