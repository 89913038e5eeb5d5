// A page cannot read the system's fonts, but it can draw with them. This traces what is drawn into a TrueType font.

/** Pixels, and font units, to the em. */
const EM = 64;
const [ASCENT, DESCENT] = [64, 20];
const [WIDTH, HEIGHT] = [2 * EM, ASCENT + DESCENT];

/** Big-endian 16-bit words. @param {number[]} numbers */
const words = (numbers) => numbers.flatMap((number) => [(number >> 8) & 255, number & 255]);
/** Big-endian 32-bit words. @param {number[]} numbers */
const longs = (numbers) => words(numbers.flatMap((number) => [number >>> 16, number]));
/** @param {number} count @returns {number[]} */
const zeros = (count) => Array(count).fill(0);

/**
 * A glyph with a rectangle for each run of inked pixels.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} character
 * @returns {number[]}
 */
function trace(pen, character) {
  pen.clearRect(0, 0, WIDTH, HEIGHT);
  pen.fillText(character, 0, ASCENT);
  const { data } = pen.getImageData(0, 0, WIDTH, HEIGHT);
  const isInked = (x, row) => x < WIDTH && data[4 * (row * WIDTH + x) + 3] > 127;
  const [xs, ys] = [[], []];
  for (let row = 0; row < HEIGHT; row++) {
    for (let x = 0; x < WIDTH; x++) {
      if (!isInked(x, row)) continue;
      const [left, top] = [x, ASCENT - row];
      while (isInked(x, row)) x++;
      xs.push(left, left, x, x);
      ys.push(top - 1, top, top, top - 1);
    }
  }
  if (xs.length === 0) return [];
  const ends = zeros(xs.length / 4).map((_, index) => 4 * index + 3);
  const steps = (places) => places.map((place, index) => place - (places[index - 1] ?? 0));
  const onCurve = xs.map(() => 1);
  const box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return [...words([ends.length, ...box, ...ends, 0]), ...onCurve, ...words(steps(xs)), ...words(steps(ys))];
}

/**
 * A font that has each character of `text`.
 * @param {string} text
 * @returns {Uint8Array}
 */
export function traceFont(text) {
  const sheet = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const pen = sheet.getContext("2d", { willReadFrequently: true });
  pen.font = `${EM}px sans-serif`;
  const characters = [...text].sort((one, other) => one.codePointAt(0) - other.codePointAt(0));
  // Glyph 0 stands for a missing character.
  const glyphs = [[], ...characters.map((character) => trace(pen, character))];
  const advances = [0, ...characters.map((character) => Math.round(pen.measureText(character).width))];
  const groups = characters.flatMap((character, index) => [character.codePointAt(0), character.codePointAt(0), index + 1]);
  let end = 0;
  const tables = Object.entries({
    cmap: [...words([0, 1, 3, 10]), ...longs([12, 12 << 16, 16 + 4 * groups.length, 0, characters.length, ...groups])],
    glyf: glyphs.flat(),
    head: words([1, ...zeros(5), 0x5f0f, 0x3cf5, 0, EM, ...zeros(8), 0, -DESCENT, WIDTH, ASCENT, 0, 0, 0, 1, 0]),
    hhea: words([1, 0, ASCENT, -DESCENT, ...zeros(13), glyphs.length]),
    hmtx: words(advances.flatMap((advance) => [advance, 0])),
    loca: longs([0, ...glyphs.map((glyph) => (end += glyph.length))]),
    maxp: words([1, 0, glyphs.length, ...zeros(13)]),
  });
  let offset = 12 + 16 * tables.length;
  const records = tables.flatMap(([tag, { length }]) =>
    [...new TextEncoder().encode(tag), ...longs([0, (offset += length) - length, length])]);
  return Uint8Array.from(words([1, 0, tables.length, 0, 0, 0]).concat(records, ...tables.map(([, bytes]) => bytes)));
}
