// Keys, the wheel and a phone's keyboard, in place of gl.js's own handling of them.

/** @typedef {{id: string, bounds: number[], is_decimal: boolean}} Typing As in src/app/platform.rs. */

const [SHIFT, CTRL, ALT] = [1, 2, 4];
/** miniquad's codes for the keys that gl.js has wrong or lacks. Cmd is sent as Ctrl. */
const CODES = { Quote: 39, Slash: 47, MetaLeft: 341, MetaRight: 345, IntlBackslash: 0, "": 0 };
/** The game's chords, which the browser would take for its own. */
const CHORDS = "acdelosxyz";
/** The keys, besides those that type, that the browser would act on. */
const CLAIMED = /^(Arrow.*|Backspace|Delete|Enter|Tab|Home|End|F[1-4])$/;
/** Pixels to each unit of a wheel event: a pixel, a line and a page. */
const WHEEL_UNITS = [1, 100 / 3, 600];
/** What the hidden field starts with, so that a phone's Backspace has something to remove. */
const PADDING = " ".repeat(200);

const stage = document.querySelector("main");
/** A canvas raises no keyboard and takes no input method, so this unseen field lies over the one being typed in. */
const field = document.getElementById("typing");
/** @type {Typing | null} */
let typing = null;
/** What the program has been told that the hidden field holds. */
let told = PADDING;
let isTouching = false;

/** @param {KeyboardEvent} event */
const isChord = (event) => (event.ctrlKey || event.metaKey) && !event.altKey;
/** @param {KeyboardEvent} event */
const modifiers = (event) => (event.shiftKey && SHIFT) | ((event.ctrlKey || event.metaKey) && CTRL) | (event.altKey && ALT);
/** @param {string} code */
const keyCode = (code) => CODES[code] ?? into_sapp_keycode(code) ?? 0;

/** Safari lets a picker, a download, the clipboard and the keyboard start only inside the user's own event. */
function runFrames(count) {
  while (count--) wasm_exports.frame();
}

/** @param {KeyboardEvent} event */
function keyDown(event) {
  if (event.isComposing || event.keyCode === 229) return;
  const types = [...event.key].length === 1;
  const letter = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  // The browser goes on to a `paste` event, or an `input` event.
  if (isChord(event) ? letter === "v" : event.target === field && (types || event.key === "Dead")) return;

  if (isChord(event) && types ? CHORDS.includes(letter) : !event.altKey && (types || CLAIMED.test(event.key))) {
    event.preventDefault();
  }
  // A phone's keys have no place.
  const code = keyCode(event.code || (types ? "" : event.key));
  wasm_exports.key_down(code, modifiers(event), event.repeat);
  if (types) wasm_exports.key_press(event.key.codePointAt(0));
  // A Mac reports no release while Cmd is down.
  if (event.metaKey && !event.key.startsWith("Meta")) wasm_exports.key_up(code, modifiers(event));
  if (event.target === field) field.value = told = PADDING;
  // In a field, the first frame commits what was typed.
  if (!event.repeat && ((isChord(event) && types) || (typing && /^(Enter|Escape)$/.test(event.key)))) runFrames(typing ? 2 : 1);
}

/** Sends the change in the hidden field as Backspaces and characters. An input method rewrites what it is composing. */
function typed() {
  const [before, after] = [[...told], [...field.value]];
  let kept = 0;
  while (kept < before.length && before[kept] === after[kept]) kept++;
  for (const _ of before.slice(kept)) {
    wasm_exports.key_down(keyCode("Backspace"), 0, false);
    wasm_exports.key_up(keyCode("Backspace"), 0);
  }
  for (const character of after.slice(kept)) wasm_exports.key_press(character.codePointAt(0));
  told = field.value;
}

function moveFocus() {
  if (!isTouching) (typing ? field : canvas).focus({ preventScroll: true });
}

/** Slides the page up as far as keeps the field above the keyboard. */
function reveal() {
  const bottom = typing ? stage.offsetTop + typing.bounds[1] + typing.bounds[3] + 12 : 0;
  const visible = visualViewport.offsetTop + visualViewport.height;
  const isCovered = visible < stage.offsetTop + stage.offsetHeight && bottom > visible;
  stage.style.transform = isCovered ? `translateY(${visible - bottom}px)` : "";
}

/** @param {Typing | null} next */
export function offerKeyboard(next) {
  if (!next && !typing) return;
  const isAnother = next?.id !== typing?.id;
  typing = next;
  if (next) {
    const [left, top, width, height] = next.bounds.map((points) => `${points}px`);
    Object.assign(field.style, { left, top, width, height });
  }
  reveal();
  if (!isAnother) return;
  field.inputMode = next?.is_decimal ? "decimal" : "text";
  // Not at once: a change of focus may send events, and the program is in the middle of a frame.
  queueMicrotask(() => {
    field.value = told = PADDING;
    moveFocus();
  });
}

/** Call it once the program is running. */
export function listen() {
  canvas.onkeydown = canvas.onkeyup = canvas.onkeypress = null;
  addEventListener("keydown", keyDown);
  addEventListener("keyup", (event) => wasm_exports.key_up(keyCode(event.code || event.key), modifiers(event)));
  field.addEventListener("input", typed);
  visualViewport.addEventListener("resize", reveal);

  addEventListener("wheel", (event) => {
    event.preventDefault();
    event.stopPropagation();
    // A pinch on a trackpad comes as Ctrl and the wheel, in small steps.
    const unit = WHEEL_UNITS[event.deltaMode] * (event.ctrlKey && Math.abs(event.deltaY) < 50 ? 7 : 1);
    wasm_exports.mouse_wheel(Math.round(-event.deltaX * unit), Math.round(-event.deltaY * unit));
  }, { capture: true, passive: false });

  // A drag goes on when the pointer leaves the page.
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  canvas.addEventListener("touchstart", () => (isTouching = true));
  for (const release of ["mouseup", "touchend", "touchcancel"]) {
    addEventListener(release, (event) => {
      isTouching = event.touches?.length > 0;
      runFrames(1);
      moveFocus();
    });
  }
  addEventListener("contextmenu", (event) => event.preventDefault());
}
