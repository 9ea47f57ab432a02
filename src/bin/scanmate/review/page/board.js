// A chessboard in SVG. It knows no rules.

import { pointIn, svg } from "./dom.js";

const FILES = "abcdefgh";
const GLYPHS = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟" };
const NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

export const isWhite = (piece) => piece < "a";
export const glyph = (piece) => `${GLYPHS[piece.toLowerCase()]}\ufe0e`;
export const pieceName = (piece) =>
  piece ? `${isWhite(piece) ? "white" : "black"} ${NAMES[piece.toLowerCase()]}` : "empty";

/** The square that is seen in a column and a row. */
export const squareAt = (column, row, whiteAtBottom) =>
  whiteAtBottom ? FILES[column] + (8 - row) : FILES[7 - column] + (row + 1);

/** The column and row in which a square is seen. */
export function seenAt(square, whiteAtBottom) {
  const [file, rank] = [FILES.indexOf(square[0]), square[1] - 1];
  return whiteAtBottom ? [file, 7 - rank] : [7 - file, rank];
}

/** The pieces of a FEN, by square. */
export function piecesOf(fen) {
  const squares = fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(count)).replaceAll("/", "");
  const placed = [...squares].map((piece, at) => [squareAt(at % 8, at >> 3, true), piece]);
  return Object.fromEntries(placed.filter(([, piece]) => piece !== "."));
}

export function placementOf(pieces) {
  const rank = (row) => [...FILES].map((_, column) => pieces[squareAt(column, row, true)] ?? ".").join("");
  return [0, 1, 2, 3, 4, 5, 6, 7].map(rank).join("/").replace(/\.+/g, (run) => run.length);
}

/**
 * `marks` maps squares to class names, and `arrow` is a move such as "e2e4".
 * `onMove(from, to)` hears a drag, and `onPick(square)` a click.
 */
export function board({ fen, whiteAtBottom = true, marks = {}, arrow, onMove, onPick }) {
  const element = svg("svg", { class: "board", viewBox: "0 0 80 80", role: "img", "aria-label": fen });
  const centre = (square) => seenAt(square, whiteAtBottom).map((line) => line * 10 + 5);
  for (let at = 0; at < 64; at++) {
    const [column, row] = [at % 8, at >> 3];
    const [square, x, y] = [squareAt(column, row, whiteAtBottom), column * 10, row * 10];
    const shade = (column + row) % 2 ? "dark" : "light";
    element.append(svg("rect", { x, y, width: 10, height: 10, class: shade, "data-square": square }));
    if (marks[square]) element.append(svg("rect", { x: x + 0.4, y: y + 0.4, width: 9.2, height: 9.2, class: marks[square] }));
    if (column === 0) element.append(svg("text", { x: 0.4, y: y + 2.3, class: "coordinate" }, square[1]));
    if (row === 7) element.append(svg("text", { x: x + 8.3, y: 79.4, class: "coordinate" }, square[0]));
  }
  if (arrow) {
    const [[x1, y1], [x2, y2]] = [centre(arrow.slice(0, 2)), centre(arrow.slice(2, 4))];
    const [length, angle] = [Math.hypot(x2 - x1, y2 - y1), (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI];
    const d = `M0-.8H${length - 3}V-2.2L${length} 0L${length - 3} 2.2V.8H0z`;
    element.append(svg("path", { d, class: "arrow", transform: `translate(${x1} ${y1}) rotate(${angle})` }));
  }
  const drawn = {};
  const put = (piece, [x, y]) => piece?.setAttribute("transform", `translate(${x} ${y + 3.3})`);
  for (const [square, piece] of Object.entries(piecesOf(fen))) {
    drawn[square] = element.appendChild(svg("text", { class: `piece ${isWhite(piece) ? "white" : "black"}` }, glyph(piece)));
    put(drawn[square], centre(square));
  }

  const under = (event) => {
    const [column, row] = pointIn(element, event).map((value) => Math.max(0, Math.min(7, Math.floor(value / 10))));
    return squareAt(column, row, whiteAtBottom);
  };
  let held;
  element.onpointerdown = (event) => {
    held = under(event);
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => put(drawn[held], pointIn(element, event));
  element.onpointerup = (event) => {
    const [from, to] = [held, under(event)];
    held = undefined;
    if (from) put(drawn[from], centre(from));
    if (from === to) onPick(to);
    else if (drawn[from]) onMove(from, to);
  };
  return element;
}
