// A diagram: its picture beside the board that was read from it.

import * as squares from "../commands/diagram.js";
import { change } from "../commands/entries.js";
import { browse, hasPicture, markAgain } from "../commands/pages.js";
import { h } from "../dom.js";
import { partOf, slopeOf } from "../geometry.js";
import { pieceName, piecesOf, seenAt, squareAt } from "../squares.js";
import { state } from "../state.js";
import { board } from "./board.js";
import { closeUp, outline } from "./close-up.js";
import { button, icon, key, segments } from "./controls.js";
import { heading, nextDoubtButton, notes } from "./heading.js";
import { pieceIcon } from "./pieces.js";
import { viewer } from "./viewer.js";

/** @import {Diagram, Entry, PageId} from "../types.js" */

/** @type {Record<string, string>} */
const CASTLING = { h1: "White O-O", a1: "White O-O-O", h8: "Black O-O", a8: "Black O-O-O" };

/**
 * Where a square is on the page.
 *
 * @param {Diagram} diagram
 * @param {string} square
 */
function placeOf({ corners, white_at_bottom }, square) {
  const [column, row] = seenAt(square, white_at_bottom);
  return partOf(corners, { left: column / 8, top: row / 8, width: 1 / 8, height: 1 / 8 });
}

/**
 * @param {Entry} entry
 * @param {Diagram} diagram
 */
export function diagramView(entry, diagram) {
  const [page] = entry.pages;
  const { square } = state;
  const standing = piecesOf(diagram.fen).get(square) ?? null;
  const isDoubt = diagram.doubts.some((doubt) => doubt.square === square);
  /** @type {[string, string][]} */
  const marks = diagram.doubts.map((doubt) => [doubt.square, "doubt"]);
  const inert = entry.summary.is_removed;
  return h(
    "section.finding.diagram",
    { key: entry.id },
    heading(entry),
    h(
      "div.work",
      { inert },
      h(
        "div.one-square",
        {},
        h(
          "div.ink",
          {},
          closeUp(page, placeOf(diagram, square), {
            label: `${square} as it is drawn`,
            margin: 0.12,
          }),
        ),
        h(
          "h3",
          { id: "current", "aria-live": "polite", "aria-atomic": true },
          `${square}: ${pieceName(standing)}`,
          isDoubt && h("small.check", {}, " check"),
        ),
        h(
          "div.readings",
          { role: "group", "aria-label": "What it may be" },
          squares.candidates(diagram).map((letter, index) => pieceButton(letter, key(index + 1))),
        ),
      ),
      board({
        fen: diagram.fen,
        isWhiteBelow: diagram.white_at_bottom,
        marks: [...marks, [square, "selected"]],
        onTap: squares.selectSquare,
        onDrag: squares.shift,
      }),
      h(
        "div.palette",
        { role: "group", "aria-label": `Put on ${square}` },
        [..."KQRBNP", null, ..."kqrbnp"].map((letter) => pieceButton(letter)),
      ),
      h(
        "div.stepper",
        {},
        button(["Keep", key("Enter")], () => squares.putAsShown(standing), { id: "keep" }),
        nextDoubtButton(),
      ),
    ),
    h("div.side", { inert }, notes(entry), setup(diagram)),
    hasPicture(page) && source(page, diagram, inert),
  );
}

/**
 * @param {string | null} letter
 * @param {import("../dom.js").Child} [hint]
 */
const pieceButton = (letter, hint) =>
  button([hint, letter ? pieceIcon(letter) : icon("close")], () => squares.putAsShown(letter), {
    class: letter ? "with-figure" : "with-figure empty",
    title: pieceName(letter),
    "aria-label": pieceName(letter),
  });

function setup(/** @type {Diagram} */ { fen, castling, caption }) {
  /** @type {[string, string][]} */
  const sides = [
    ["white", "White to move"],
    ["black", "Black to move"],
  ];
  const turn = fen.split(" ")[1] === "w" ? "white" : "black";
  return h(
    "div.setup",
    {},
    caption && h("p.caption", {}, caption),
    segments("The side to move", sides, turn, (side) => change({ turn: side })),
    h(
      "div.tools",
      { role: "group", "aria-label": "Castling" },
      castling.map(([rook, isAllowed]) =>
        button(CASTLING[rook], () => change({ castling: [rook, !isAllowed] }), {
          "aria-pressed": isAllowed,
        }),
      ),
    ),
    h(
      "div.tools",
      {},
      button("Flip", squares.flip, { title: "The other side is at the bottom" }),
      button("Swap colours", () => change("recolour")),
    ),
    h("code", { id: "fen" }, fen),
  );
}

/**
 * @param {PageId} page
 * @param {Diagram} diagram
 * @param {boolean} inert
 */
function source(page, diagram, inert) {
  const cells = Array.from({ length: 64 }, (_, at) => {
    const square = squareAt([at % 8, Math.floor(at / 8)], diagram.white_at_bottom);
    const kind = diagram.doubts.some((doubt) => doubt.square === square) ? "doubt" : "cell";
    return outline(placeOf(diagram, square), kind, { onclick: () => squares.selectSquare(square) });
  });
  const focus = placeOf(diagram, state.square);
  const look = { home: diagram.corners, focus, slope: slopeOf(diagram.corners) };
  return h(
    "div.source",
    {},
    viewer(page, look, [cells, outline(focus, "lit")]),
    h(
      "div.tools",
      { inert },
      button("Move corners", () => markAgain(page)),
      button("Browse or add", () => browse(page)),
    ),
  );
}
