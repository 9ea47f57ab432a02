// The names of squares and pieces. The page knows no rules of chess.

/** @import {Point} from "./types.js" */

const FILES = "abcdefgh";
/** @type {Record<string, string>} */
const NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

export const isWhite = (/** @type {string} */ piece) => piece < "a";

export const pieceName = (/** @type {string | null | undefined} */ piece) =>
  piece ? `${isWhite(piece) ? "white" : "black"} ${NAMES[piece.toLowerCase()]}` : "empty";

/**
 * The square that is seen in a column and a row.
 *
 * @param {Point} place
 * @param {boolean} isWhiteBelow
 */
export const squareAt = ([column, row], isWhiteBelow) =>
  isWhiteBelow ? FILES[column] + (8 - row) : FILES[7 - column] + (row + 1);

/**
 * The column and row in which a square is seen.
 *
 * @param {string} square
 * @param {boolean} isWhiteBelow
 * @returns {Point}
 */
export function seenAt(square, isWhiteBelow) {
  const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
  return isWhiteBelow ? [file, 7 - rank] : [7 - file, rank];
}

/** The pieces of a FEN, by square. */
export function piecesOf(/** @type {string} */ fen) {
  const rows = fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(Number(count)));
  /** @type {Map<string, string>} */
  const pieces = new Map();
  [...rows.replaceAll("/", "")].forEach((piece, at) => {
    if (piece !== ".") pieces.set(squareAt([at % 8, Math.floor(at / 8)], true), piece);
  });
  return pieces;
}
