// What is done to the moves of a game.

import { backend, state, update } from "../state.js";
import { doubtAfter, plyOf, spotAt, withPly } from "../tree.js";
import { command } from "./drafts.js";
import { edit, moveCursor, say, surprise, targetOf } from "./queue.js";

/** @import {Move, Path, Reading} from "../types.js" */
/** @typedef {ReturnType<typeof spotAt>} Spot */

/** So many readings of a move are offered. */
const MOST_READINGS = 5;

function spot() {
  const game = state.entry?.game;
  return game && spotAt(game, state.path);
}

/** Queues a key. It acts on the move that the cursor has reached by then. */
export function atCursor(/** @type {(spot: Spot) => unknown} */ task) {
  command(() => {
    const here = spot();
    return here && task(here);
  });
}

/** Queues a click. It was meant for the move that was shown, so it acts on no other. */
export function asShown(/** @type {(spot: Spot) => unknown} */ task) {
  const name = () => {
    const { path, position, move } = spot() ?? {};
    return JSON.stringify([state.entry?.id, path, position?.fen, move?.uci]);
  };
  const shown = name();
  atCursor((here) => {
    if (name() !== shown) throw new Error("The game has moved on since that click; look again.");
    return task(here);
  });
}

export function goTo(/** @type {Path} */ path) {
  if (state.isTypedRefused) update({ typed: "", isTypedRefused: false });
  moveCursor({ path });
}

export const select = (/** @type {Path} */ path) => command(() => goTo(path), false);

/** Goes along the line. Before a variation's first move comes the move that it branches from. */
export function walk(/** @type {number} */ plies) {
  atCursor(({ path, ply }) => {
    const leaves = ply + plies < 0 && path.length > 1 && Number.isFinite(plies);
    goTo(leaves ? path.slice(0, -2) : withPly(path, ply + plies));
  });
}

/** Goes to the next or the previous of the moves that can be played here. */
export function changeLine(/** @type {1 | -1} */ direction) {
  atCursor(({ path, ply }) => {
    const isAtFork = ply === 0 && path.length > 1;
    const next = (isAtFork ? path[path.length - 2] : -1) + direction;
    const fork = isAtFork ? path.slice(0, -2) : path;
    goTo(next < 0 ? fork : [...fork, next, 0]);
  });
}

/** @returns {Reading[]} */
export function readingsAt(/** @type {Spot} */ { move }) {
  if (state.choices.length > 0) return state.choices;
  return move && state.mode === "play" ? [move, ...move.alternatives].slice(0, MOST_READINGS) : [];
}

/**
 * Gives a move. The cursor goes on to the next ply, as when a game is typed in.
 *
 * @param {Spot} here
 * @param {string} uci
 */
async function give({ path, ply, move, line }, uci) {
  const mode = move || state.mode === "insert" ? state.mode : "play";
  await edit({ [mode]: [path, uci] });
  const isBranch = mode === "branch" && move;
  goTo(isBranch ? [...path, move.variations.length, 1] : withPly(path, ply + 1));
  if (isBranch || path.length > 1) return;
  tellOfChanges(line.moves.slice(mode === "insert" ? ply : ply + 1), ply + 1);
}

/**
 * Says how many moves an edit has changed. Those of earlier edits are still underlined, and do not
 * count.
 *
 * @param {Move[]} before The moves that followed the edited one.
 * @param {number} ply Where they begin now.
 */
function tellOfChanges(before, ply) {
  const later = state.entry?.game?.line.moves.slice(ply) ?? [];
  const changed = later.filter(
    (move, at) => move.was !== undefined && move.uci !== before[at]?.uci,
  );
  if (changed.length === 1) say("That has changed one later move, which is underlined.");
  else if (changed.length > 1)
    say(`That has changed ${changed.length} later moves, which are underlined.`);
  else update({ message: null });
}

/**
 * Takes one of the readings. After a doubt, the cursor goes on to the next.
 *
 * @param {Spot} here
 * @param {number} index
 */
export async function pick(here, index) {
  const reading = readingsAt(here).at(index);
  if (!reading) return;
  const settlesDoubt = here.move?.status === "check" && state.choices.length === 0;
  await give(here, reading.uci);
  const game = state.entry?.game;
  const next = game && settlesDoubt && doubtAfter(game, here.path);
  if (next) goTo(next);
}

/**
 * Gives the only one of `readings`, or else asks which.
 *
 * @param {Spot} here
 * @param {Reading[]} readings
 */
async function giveOneOf(here, readings) {
  if (readings.length === 1) return give(here, readings[0].uci);
  update({ choices: readings, held: null });
  say(`Which is it: ${readings.map((reading) => reading.san).join(" or ")}?`);
  surprise();
}

/** Sends what is in the move's field. Typing can go on at once. */
export function submitTyped() {
  const text = state.typed.trim();
  update({ typed: "", isTypedRefused: false });
  atCursor(async (here) => {
    try {
      const target = state.entry && targetOf(state.entry);
      if (target) await giveOneOf(here, await backend.readMove(target, here.path, text));
    } catch (error) {
      if (!state.typed) {
        update({ typed: text, isTypedRefused: true });
        queueMicrotask(selectTyped);
      }
      throw error;
    }
  });
}

function selectTyped() {
  const field = /** @type {HTMLInputElement | null} */ (document.getElementById("typed"));
  field?.focus();
  field?.select();
}

/** The legal moves from one square, as UCI. */
export const movesFrom = (/** @type {Spot} */ { position }, /** @type {string} */ square) =>
  position.legal.split(" ").filter((uci) => uci.startsWith(square));

/**
 * @param {string} from
 * @param {string} to
 */
export function movePiece(from, to) {
  asShown((here) => {
    const legal = movesFrom(here, from + to);
    if (legal.length === 0) throw new Error(`${from}–${to} is not a legal move.`);
    const promotion = (/** @type {string} */ uci) => `${to}=${uci.slice(4).toUpperCase()}`;
    return giveOneOf(
      here,
      legal.map((uci) => ({ uci, san: promotion(uci) })),
    );
  });
}

/** A first tap picks a piece up, and a second puts it down. */
export function tapSquare(/** @type {string} */ square) {
  const [here, { held }] = [spot(), state];
  if (here && held && movesFrom(here, held + square).length > 0) return movePiece(held, square);
  update({ held: here && square !== held && movesFrom(here, square).length > 0 ? square : null });
}

export function toggleMode(/** @type {"insert" | "branch"} */ mode) {
  atCursor(() => update({ mode: state.mode === mode ? "play" : mode, choices: [] }));
}

export async function deleteMove(/** @type {Spot} */ { path, ply, move, line }) {
  if (!move) return;
  await edit({ delete: path });
  if (path.length === 1) tellOfChanges(line.moves.slice(ply + 1), ply);
}

export const endHere = (/** @type {Spot} */ { path }) => edit({ end: path });

export async function deleteLine(/** @type {Spot} */ { path }) {
  await edit({ end: withPly(path, 0) });
  goTo(path.slice(0, -2));
}

export async function promote(/** @type {Spot} */ { path, ply }) {
  await edit({ promote: withPly(path, 0) });
  const fork = path.slice(0, -2);
  goTo(withPly(fork, plyOf(fork) + ply));
}

/**
 * Adds or removes a sign. The others of its `group` exclude it.
 *
 * @param {Spot} here
 * @param {number} nag
 * @param {number[]} group
 */
export function toggleSign({ path, move }, nag, group) {
  const others = move?.nags.filter((own) => !group.includes(own)) ?? [];
  const nags = move?.nags.includes(nag) ? others : [...others, nag].sort((a, b) => a - b);
  return edit({ signs: [path, nags] });
}
