// A chessboard. A mouse may drag a piece. A finger only taps, so that it can also scroll the page.

import { h } from "../dom.js";
import { clamp, pointIn } from "../geometry.js";
import { pieceName, piecesOf, seenAt, squareAt } from "../squares.js";
import { state, update } from "../state.js";
import { piece } from "./pieces.js";

/** @import {Point} from "../types.js" */

const SIDE = 100;
/** A drag ends in a click, which must not count as a tap. */
let hasDragged = false;

/**
 * @param {object} board
 * @param {string} board.fen
 * @param {boolean} board.isWhiteBelow
 * @param {[square: string, kind: string][]} board.marks
 * @param {string} [board.arrow] A move in UCI.
 * @param {(square: string) => void} board.onTap
 * @param {(from: string, to: string) => void} board.onDrag
 */
export function board({ fen, isWhiteBelow, marks, arrow, onTap, onDrag }) {
  const pieces = piecesOf(fen);
  const { drag } = state;
  const cornerOf = (/** @type {string} */ square) =>
    /** @type {Point} */ (seenAt(square, isWhiteBelow).map((line) => line * SIDE));
  const under = (/** @type {MouseEvent} */ event) => {
    const [column, row] = pointIn(event.currentTarget, event).map((at) => Math.floor(at / SIDE));
    return squareAt([clamp(column, 0, 7), clamp(row, 0, 7)], isWhiteBelow);
  };
  const placed = [...pieces].map(([square, letter]) => `${pieceName(letter)} on ${square}`);
  const standing = [...pieces].filter(([square]) => square !== drag?.from);
  const carried = drag && pieces.get(drag.from);
  return h(
    "svg.board",
    {
      viewBox: `0 0 ${8 * SIDE} ${8 * SIDE}`,
      role: "img",
      "aria-label": `The board: ${placed.join(", ")}`,
      "data-fen": fen,
      onpointerdown(event) {
        hasDragged = false;
        if (event.pointerType !== "mouse" || event.button !== 0 || !pieces.has(under(event)))
          return;
        /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
        update({ drag: { from: under(event), at: pointIn(event.currentTarget, event) } });
      },
      onpointermove(event) {
        if (state.drag)
          update({ drag: { ...state.drag, at: pointIn(event.currentTarget, event) } });
      },
      onpointerup(event) {
        const from = state.drag?.from;
        if (!from) return;
        update({ drag: null });
        hasDragged = from !== under(event);
        const isOnBoard = pointIn(event.currentTarget, event).every(
          (at) => at > 0 && at < 8 * SIDE,
        );
        if (hasDragged && isOnBoard) onDrag(from, under(event));
      },
      onpointercancel: () => update({ drag: null }),
      onclick(event) {
        if (!hasDragged) onTap(under(event));
      },
    },
    isWhiteBelow ? FROM_WHITE : FROM_BLACK,
    h(
      "g.marks",
      {},
      marks.map(([square, kind]) => mark(cornerOf(square), kind)),
    ),
    h(
      "g",
      {},
      standing.map(([square, letter]) => piece(letter, `translate(${cornerOf(square)})`)),
    ),
    arrow && arrow !== "0000" && pointer(cornerOf(arrow.slice(0, 2)), cornerOf(arrow.slice(2, 4))),
    carried && piece(carried, `translate(${drag.at.map((at) => at - SIDE / 2)})`),
  );
}

function squares(/** @type {boolean} */ isWhiteBelow) {
  const all = Array.from({ length: 64 }, (_, at) => {
    const [column, row] = [at % 8, Math.floor(at / 8)];
    const [square, x, y] = [squareAt([column, row], isWhiteBelow), column * SIDE, row * SIDE];
    const shade = (column + row) % 2 ? "dark" : "light";
    return [
      h(`rect.${shade}`, { x, y, width: SIDE, height: SIDE, "data-square": square }),
      column === 0 ? h("text", { x: x + 4, y: y + 22 }, square[1]) : [],
      row === 7 ? h("text", { x: x + 84, y: y + 95 }, square[0]) : [],
    ];
  });
  return h("g.squares", {}, all);
}

const [FROM_WHITE, FROM_BLACK] = [true, false].map(squares);

/**
 * @param {Point} corner
 * @param {string} kind
 */
function mark([x, y], kind) {
  if (kind === "target") return h("circle.target", { cx: x + SIDE / 2, cy: y + SIDE / 2, r: 16 });
  return h(`rect.${kind}`, { x: x + 4, y: y + 4, width: SIDE - 8, height: SIDE - 8, rx: 6 });
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function pointer([x, y], [toX, toY]) {
  const length = Math.hypot(toX - x, toY - y);
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return h("path.arrow", {
    d: `M26-8H${length - 38}V-23L${length - 4} 0L${length - 38} 23V8H26z`,
    transform: `translate(${x + SIDE / 2} ${y + SIDE / 2}) rotate(${degrees})`,
  });
}
