// What is done to the squares of a diagram.

import { clamp } from "../geometry.js";
import { piecesOf, seenAt, squareAt } from "../squares.js";
import { state } from "../state.js";
import { command } from "./drafts.js";
import { edit, moveCursor } from "./queue.js";

/** @import {Diagram} from "../types.js" */

function onDiagram(/** @type {(diagram: Diagram) => unknown} */ task) {
  command(() => state.entry?.diagram && task(state.entry.diagram));
}

/** What may stand on the square under the cursor. What is shown comes first. */
export function candidates(/** @type {Diagram} */ { fen, doubts }) {
  const doubt = doubts.find((own) => own.square === state.square);
  const others = doubt?.candidates.map((candidate) => candidate.piece) ?? [];
  return [...new Set([piecesOf(fen).get(state.square) ?? null, ...others])];
}

export const selectSquare = (/** @type {string} */ square) =>
  onDiagram(() => moveCursor({ square }));

/**
 * @param {number} across
 * @param {number} down
 */
export function stepSquare(across, down) {
  onDiagram(({ white_at_bottom }) => {
    const [column, row] = seenAt(state.square, white_at_bottom);
    const place = [column + across, row + down].map((line) => clamp(line, 0, 7));
    moveCursor({ square: squareAt([place[0], place[1]], white_at_bottom) });
  });
}

/**
 * After a doubt, the cursor goes on to the next.
 *
 * @param {Diagram} diagram
 * @param {string | null} piece
 */
async function put({ doubts }, piece) {
  const at = doubts.findIndex((doubt) => doubt.square === state.square);
  await edit({ square: [state.square, piece] });
  const left = state.entry?.diagram?.doubts ?? [];
  if (at >= 0 && left.length > 0) moveCursor({ square: left[at % left.length].square });
}

export const putPiece = (/** @type {string | null} */ piece) =>
  onDiagram((diagram) => put(diagram, piece));

/** The same for a click, which was meant for the square that was shown. */
export function putAsShown(/** @type {string | null} */ piece) {
  const { square, entry } = state;
  onDiagram((diagram) => {
    if (state.entry?.id !== entry?.id) return;
    moveCursor({ square });
    return put(diagram, piece);
  });
}

export function pickCandidate(/** @type {number} */ index) {
  onDiagram((diagram) => {
    const piece = candidates(diagram).at(index);
    return piece !== undefined && put(diagram, piece);
  });
}

/**
 * @param {string} from
 * @param {string} to
 */
export function shift(from, to) {
  onDiagram(async () => {
    await edit({ shift: [from, to] });
    moveCursor({ square: to });
  });
}

/** The cursor stays on the same part of the picture. */
export function flip() {
  onDiagram(async ({ white_at_bottom }) => {
    const square = squareAt(seenAt(state.square, white_at_bottom), !white_at_bottom);
    await edit("flip");
    moveCursor({ square });
  });
}
