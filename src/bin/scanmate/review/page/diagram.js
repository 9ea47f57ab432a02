// A diagram: the picture beside the board.

import { board, glyph, isWhite, pieceName, piecesOf, placementOf, seenAt, squareAt } from "./board.js";
import { button, html } from "./dom.js";
import { around, outline, photo } from "./picture.js";

const PIECES = [..."KQRBNPkqrbnp"];
const CASTLING = [["K", "White O-O", "e1", "h1"], ["Q", "White O-O-O", "e1", "a1"], ["k", "Black O-O", "e8", "h8"], ["q", "Black O-O-O", "e8", "a8"]];
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The corners of a square in the picture. */
function cornersOf(square, { corners: [a, b, c, d], white_at_bottom }) {
  const [column, row] = seenAt(square, white_at_bottom);
  const between = (from, to, share) => from.map((value, axis) => value + ((to[axis] - value) * share) / 8);
  return [[0, 0], [1, 0], [1, 1], [0, 1]].map(([x, y]) => between(between(a, b, column + x), between(d, c, column + x), row + y));
}

export function diagramView(app, entry, cursor) {
  const diagram = entry.finding;
  const { fen, white_at_bottom: whiteAtBottom, doubts = [] } = diagram;
  const [, turn, rights] = fen.split(" ");
  const pieces = piecesOf(fen);
  const square = cursor ?? doubts[0]?.square ?? "e4";
  const candidates = doubts.find((doubt) => doubt.square === square)?.candidates ?? [];

  const mayCastle = (placed, [right, , king, rook]) =>
    placed[king] === (isWhite(right) ? "K" : "k") && placed[rook] === (isWhite(right) ? "R" : "r");
  const save = ({ placed = pieces, side = turn, castling = rights, white = whiteAtBottom }, next = square) => {
    // A right comes with its pieces, and goes with them.
    const kept = CASTLING.filter((way) => mayCastle(placed, way) && (castling.includes(way[0]) || !mayCastle(pieces, way)));
    app.edit({ position: [`${placementOf(placed)} ${side} ${kept.map(([right]) => right).join("") || "-"} - 0 1`, white] }, next);
  };
  const nextDoubt = () => doubts[doubts.findIndex((doubt) => doubt.square === square) + 1]?.square;
  const set = (piece) => {
    if (piece !== pieces[square]) save({ placed: { ...pieces, [square]: piece } }, candidates.length ? nextDoubt() : square);
    else if (nextDoubt()) app.go(nextDoubt());
    else if (candidates.length) app.edit("approve", square);
  };
  const flip = () => {
    const turned = Object.entries(pieces).map(([from, piece]) => [squareAt(...seenAt(from, true), false), piece]);
    save({ placed: Object.fromEntries(turned), white: !whiteAtBottom });
  };
  const figure = (piece) => html("span", { class: `figure ${isWhite(piece) ? "white" : "black"}` }, glyph(piece));
  const choice = ({ piece, probability }, at) =>
    button([html("kbd", {}, at + 1), pieceName(piece), html("small", {}, `${Math.round(100 * probability)}%`)], () => set(piece ?? undefined));
  const right = (way) => html("label", {},
    html("input", {
      type: "checkbox", id: `castle-${way[0]}`, checked: rights.includes(way[0]), disabled: !mayCastle(pieces, way),
      onchange: (event) => save({ castling: event.target.checked ? rights + way[0] : rights.replace(way[0], "") }),
    }), way[1]);

  const element = html("section", { class: "finding diagram" },
    app.heading(entry, fen, button("Move corners", () => app.markCorners(entry, entry.pages[0], diagram.corners))),
    html("div", { class: "source" },
      photo(entry.pages[0], { viewBox: around(diagram.corners, 0.08, 0.08), label: "The diagram as it is printed" },
        doubts.map((doubt) => outline(cornersOf(doubt.square, diagram), { class: "doubt" })),
        outline(cornersOf(square, diagram), { class: "lit" }))),
    html("div", { class: "work" },
      board({
        fen, whiteAtBottom,
        marks: { ...Object.fromEntries(doubts.map((doubt) => [doubt.square, "doubt"])), [square]: "lit" },
        onPick: app.go,
        onMove: (from, to) => save({ placed: { ...pieces, [from]: undefined, [to]: pieces[from] } }, to),
      }),
      html("div", { class: "palette", role: "group", "aria-label": `Put on ${square}` },
        PIECES.map((piece) => button(figure(piece), () => set(piece), { "aria-label": pieceName(piece) })),
        button("✕", () => set(undefined), { "aria-label": "empty" }))),
    html("div", { class: "side" },
      html("h3", { "aria-live": "polite" }, `${square}: ${pieceName(pieces[square])}`),
      html("div", { class: "choices" }, candidates.map(choice)),
      html("h3", {}, "Position"),
      html("div", { class: "row" },
        button(`${turn === "w" ? "White" : "Black"} to move`, () => save({ side: turn === "w" ? "b" : "w" }), { id: "turn" }),
        button(`${whiteAtBottom ? "White" : "Black"} at the bottom`, flip, { id: "flip" })),
      html("div", { class: "castling" }, CASTLING.map(right)),
      html("code", { id: "fen" }, fen)));

  function onKey(key) {
    if (STEPS[key]) {
      const [column, row] = seenAt(square, whiteAtBottom).map((line, axis) => Math.max(0, Math.min(7, line + STEPS[key][axis])));
      app.go(squareAt(column, row, whiteAtBottom));
    } else if (PIECES.includes(key)) set(key);
    else if (key === "Delete" || key === "Backspace") set(undefined);
    else if (key === "Enter") set(pieces[square]);
    else if (candidates[key - 1]) set(candidates[key - 1].piece ?? undefined);
    else return false;
    return true;
  }
  return { element, onKey, nextDoubt, cursor: square };
}
