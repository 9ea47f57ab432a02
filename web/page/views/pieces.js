// The pieces, drawn on a square of 100. Fonts differ too much between devices to be used for them.

import { h } from "../dom.js";
import { isWhite } from "../squares.js";

const BASE = "M24 88h52a3 3 0 0 0 3-3v-4a5 5 0 0 0-5-5H26a5 5 0 0 0-5 5v4a3 3 0 0 0 3 3z";

/** @type {(x: number, y: number, radius: number) => string} */
const ball = (x, y, radius) => `M${x} ${y - radius}a${radius} ${radius} 0 1 0 .01 0z`;

/**
 * The parts of each piece from back to front, and the lines that are drawn on it.
 *
 * @type {Record<string, {parts: string[], lines?: string}>}
 */
const SHAPES = {
  p: {
    parts: [
      "M42 50c0 12-4 20-11 26h38c-7-6-11-14-11-26z",
      ball(50, 33, 12),
      "M38 44h24a4 4 0 0 1 0 8H38a4 4 0 0 1 0-8z",
    ],
  },
  r: {
    parts: ["M32 76l4-36h28l4 36z", "M27 16h11v8h7v-8h10v8h7v-8h11v17l-9 7H36l-9-7z"],
    lines: "M38 40h24",
  },
  n: {
    parts: [
      "M31 76c0-12 15-18 17-31-4 4-8 5-13 7l-6 7c-6 1-13-3-13-9 6-8 9-17 18-25l1-13 10 8c22 0 32 22 30 56z",
    ],
    lines: "M36 34l-1 2M55 28c9 7 13 21 13 40",
  },
  b: {
    parts: [
      "M40 60c0 7-3 12-9 16h38c-6-4-9-9-9-16z",
      "M50 19C38 28 31 37 31 46c0 7 4 12 9 15h20c5-3 9-8 9-15 0-9-7-18-19-27z",
      ball(50, 14, 5),
    ],
    lines: "M50 35v16M43 43h14M42 61h16",
  },
  q: {
    parts: [
      "M30 76L15 33l19 20-2-30 12 27 6-32 6 32 12-27-2 30 19-20-15 43z",
      ...[ball(15, 31, 5), ball(32, 21, 5), ball(50, 15, 5), ball(68, 21, 5), ball(85, 31, 5)],
    ],
    lines: "M32 66c12-3 24-3 36 0",
  },
  k: {
    parts: [
      "M46 7h8v7h7v8h-7v14h-8V22h-7v-8h7z",
      "M31 76C26 64 14 59 14 47c0-14 22-18 36-2 14-16 36-12 36 2 0 12-12 17-17 29z",
      "M50 61c-6-9-9-15-9-20 0-12 18-12 18 0 0 5-3 11-9 20z",
    ],
    lines: "M32 67c12-3 24-3 36 0M43 49l7 12 7-12",
  },
};

/**
 * @param {string} letter As in a FEN.
 * @param {string} [transform]
 */
export function piece(letter, transform) {
  const { parts, lines = "" } = SHAPES[letter.toLowerCase()];
  return h(
    `g.piece.${isWhite(letter) ? "white" : "black"}`,
    { transform },
    [...parts, BASE].map((d) => h("path", { d })),
    h("path.lines", { d: `${lines}M31 76h38` }),
  );
}

export const pieceIcon = (/** @type {string} */ letter) =>
  h("svg.figure", { viewBox: "0 0 100 100", "aria-hidden": true }, piece(letter));
