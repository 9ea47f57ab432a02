// A game's moves, with their comments, signs and variations.

import { select } from "../commands/game.js";
import { h, memo } from "../dom.js";
import { button } from "./controls.js";

/** @import {Child} from "../dom.js" */
/** @import {Line, Path} from "../types.js" */

/**
 * The signs that can be set, in groups that exclude each other.
 *
 * @type {[nag: number, sign: string, meaning: string][][]}
 */
export const SIGNS = [
  [
    [1, "!", "good move"],
    [2, "?", "mistake"],
    [3, "!!", "brilliant move"],
    [4, "??", "blunder"],
    [5, "!?", "interesting move"],
    [6, "?!", "dubious move"],
    [7, "□", "only move"],
  ],
  [
    [18, "+−", "White is winning"],
    [16, "±", "White is better"],
    [14, "+=", "White is slightly better"],
    [10, "=", "equal"],
    [13, "∞", "unclear"],
    [15, "=+", "Black is slightly better"],
    [17, "∓", "Black is better"],
    [19, "−+", "Black is winning"],
  ],
];

/** @type {Record<number, string | undefined>} */
const RARER_SIGNS = { 22: "⊙", 36: "↑", 40: "→", 44: "=∞", 132: "⇆", 140: "∆", 146: "N", 201: "▦" };

export const signOf = (/** @type {number} */ nag) =>
  SIGNS.flat().find(([own]) => own === nag)?.[1] ?? RARER_SIGNS[nag] ?? `$${nag}`;

const LAST_JOINED_NAG = 6;

/** A move's signs, as they follow it. */
export const signsOf = (/** @type {number[]} */ nags) =>
  nags.map((nag) => (nag > LAST_JOINED_NAG ? ` ${signOf(nag)}` : signOf(nag))).join("");

const isBlacks = (/** @type {string} */ number) => number.endsWith("...");

/**
 * The button for a ply, or for the end of its line.
 *
 * @param {Line} line
 * @param {Path} path
 * @param {string} cursor
 * @param {boolean} [hasNumber]
 */
function plyButton(line, path, cursor, hasNumber = false) {
  const ply = path[path.length - 1];
  const move = line.moves.at(ply);
  const { number } = line.positions[ply];
  const change = move?.was === undefined ? "" : move.was ? `, was ${move.was}` : ", new";
  const doubt = move?.status === "check" ? ", to check" : "";
  const label = move ? `${number} ${move.san}${doubt}${change}` : "The end of the line";
  const text = move ? `${hasNumber ? number : ""}${move.san}${signsOf(move.nags)}` : "…";
  const kinds = ["ply", move?.status ?? "end", change && "changed", move?.confirmed && "confirmed"];
  return button(text, () => select(path), {
    class: kinds.filter(Boolean).join(" "),
    tabindex: -1,
    title: change ? label : undefined,
    "aria-label": label,
    "aria-current": String(path) === cursor,
    "data-path": String(path),
  });
}

const words = (/** @type {string} */ text) => (text ? h("span.comment", {}, `${text} `) : []);

/**
 * @param {Line} line
 * @param {Path} above
 * @param {string} cursor
 * @returns {Child}
 */
function variation(line, above, cursor) {
  const moves = line.moves.map((move, ply) => {
    const before = ply > 0 ? line.moves[ply - 1] : null;
    const isInterrupted = before?.comment !== "" || before.variations.length > 0;
    const hasNumber = isInterrupted || !isBlacks(line.positions[ply].number);
    return [
      plyButton(line, [...above, ply], cursor, hasNumber),
      words(move.comment),
      move.variations.map((inner, index) => variation(inner, [...above, ply, index], cursor)),
    ];
  });
  const end = [...above, line.moves.length];
  const isOpen = cursor.startsWith(`${above},`);
  return h("div.variation", {}, words(line.preface), moves, isOpen && plyButton(line, end, cursor));
}

/** The main line is a table, which its comments and variations interrupt. */
export const moveList = memo((/** @type {Line} */ line, /** @type {string} */ cursor) => {
  let isRowOpen = false;
  const cells = line.positions.map(({ number }, ply) => {
    const move = line.moves.at(ply);
    const start = [
      isRowOpen ? [] : h("span.number", {}, number.replace("...", ".")),
      !isRowOpen && isBlacks(number) ? h("span.gap", {}, "…") : [],
    ];
    const hasAside = move && (move.comment !== "" || move.variations.length > 0);
    isRowOpen = !isBlacks(number) && !hasAside;
    const variations = move?.variations.map((inner, index) =>
      variation(inner, [ply, index], cursor),
    );
    const aside = hasAside ? h("div.aside", {}, words(move.comment), variations) : [];
    return [start, plyButton(line, [ply], cursor), aside];
  });
  return h(
    "div.moves",
    { role: "group", "aria-label": "The moves", ref: keepCursorInView },
    line.preface ? h("div.aside", {}, words(line.preface)) : [],
    cells,
  );
});

function keepCursorInView(/** @type {HTMLElement} */ list) {
  /** So many pixels of the moves around the cursor stay in view. */
  const AROUND = 70;
  const current = list.querySelector("[aria-current=true]")?.getBoundingClientRect();
  const { top, bottom } = list.getBoundingClientRect();
  if (!current) return;
  list.scrollTop +=
    Math.min(0, current.top - AROUND - top) + Math.max(0, current.bottom + AROUND - bottom);
}
