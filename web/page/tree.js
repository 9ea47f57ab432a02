// Finds the way in a game's tree of moves.

/** @import {Game, Line, Move, Path} from "./types.js" */

export const plyOf = (/** @type {Path} */ path) => path[path.length - 1];

/**
 * @param {Path} path
 * @param {number} ply
 */
export const withPly = (path, ply) => [...path.slice(0, -1), ply];

/**
 * The line that `path` is in, and its move and position there. Where the game has no such path,
 * the nearest one is taken.
 *
 * @param {Game} game
 * @param {Path} wanted
 */
export function spotAt(game, wanted) {
  let line = game.line;
  let depth = 0;
  for (; depth + 1 < wanted.length; depth += 2) {
    const inner = line.moves[wanted[depth]]?.variations[wanted[depth + 1]];
    if (!inner) break;
    line = inner;
  }
  const ply = Math.max(0, Math.min(line.moves.length, wanted[depth]));
  /** @type {Move | undefined} */
  const move = line.moves.at(ply);
  return { path: [...wanted.slice(0, depth), ply], line, ply, move, position: line.positions[ply] };
}

/**
 * Negative if `one` is read before `other`.
 *
 * @param {Path} one
 * @param {Path} other
 */
export function compare(one, other) {
  const at = one.findIndex((index, depth) => index !== other[depth]);
  return at < 0 || at >= other.length ? one.length - other.length : one[at] - other[at];
}

/**
 * The moves that need a look, in reading order.
 *
 * @param {Line} line
 * @param {Path} above
 * @returns {Path[]}
 */
export const doubtsIn = (line, above = []) =>
  line.moves.flatMap((move, ply) => [
    ...(move.status === "check" ? [[...above, ply]] : []),
    ...move.variations.flatMap((inner, index) => doubtsIn(inner, [...above, ply, index])),
  ]);

/**
 * @param {Game} game
 * @param {Path} path
 */
export const doubtAfter = (game, path) => doubtsIn(game.line).find((own) => compare(own, path) > 0);
