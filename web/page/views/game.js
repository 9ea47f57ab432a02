// A game: its page, the move under the cursor with its ink and its board, and the whole score.

import { showDialog, split } from "../commands/entries.js";
import * as moves from "../commands/game.js";
import { browse, hasPicture, markAgain, viewOf } from "../commands/pages.js";
import { h, textOf } from "../dom.js";
import { slopeOf } from "../geometry.js";
import { state, update } from "../state.js";
import { spotAt } from "../tree.js";
import { board } from "./board.js";
import { closeUp, outline } from "./close-up.js";
import { button, iconButton, key, segments } from "./controls.js";
import { heading, nextDoubtButton, notes } from "./heading.js";
import { moveList, signsOf } from "./moves.js";
import { annotation, tags, writtenField } from "./tags.js";
import { viewer } from "./viewer.js";

/** @import {Spot} from "../commands/game.js" */
/** @import {Child} from "../dom.js" */
/** @import {Entry, Game, Line, Path, Place} from "../types.js" */

const PROMPTS = {
  play: "Type a move",
  insert: "Move to insert",
  branch: "First move of the variation",
};

/**
 * @param {Entry} entry
 * @param {Game} game
 */
export function gameView(entry, game) {
  const spot = spotAt(game, state.path);
  const places = placesAt(entry, spot);
  const field = writtenField(entry);
  const near = spot.line.moves.slice(0, spot.ply).findLast((move) => move.places.length > 0);
  const shown = field?.source ?? shownSource(entry, places, near?.places ?? []);
  const isPictured = hasPicture(entry.pages[shown]);
  return h(
    "section.finding.game",
    { key: entry.id, class: !isPictured && "typed" },
    heading(entry),
    h(
      "div.work",
      { inert: entry.summary.is_removed },
      isPictured && ink(entry, spot, places),
      currentMove(spot),
      !isPictured && notesAt(entry, spot),
      readings(entry, spot),
      gameBoard(spot),
      stepper(spot),
      tools(spot),
    ),
    h(
      "div.side",
      { inert: entry.summary.is_removed },
      notes(entry),
      moveList(game.line, String(spot.path)),
      details(entry, game, spot),
    ),
    isPictured && source(entry, game, shown, field ? [field] : places),
  );
}

/**
 * The page that a person has chosen, or else the one that has the move.
 *
 * @param {Entry} entry
 * @param {Place[]} places
 * @param {Place[]} earlier
 */
function shownSource({ pages }, places, earlier) {
  if (state.source !== null && state.source < pages.length) return state.source;
  return (places[0] ?? earlier[0])?.source ?? 0;
}

/**
 * Where the move is written. At the end of a scoresheet's game, that is the next cell of each copy.
 *
 * @param {Entry} entry
 * @param {Spot} spot
 * @returns {Place[]}
 */
function placesAt({ pages, summary }, { move, line, path }) {
  if (move || !summary.is_sheet || path.length > 1) return move?.places ?? [];
  const cellsOf = (/** @type {number} */ source) =>
    (pages[source] && viewOf(pages[source])?.cells) ?? [];
  const firstOf = (/** @type {number} */ source) =>
    cellsOf(source)
      .slice(0, 1)
      .map((corners) => ({ source, corners }));
  const last = line.moves.findLast((own) => own.places.length > 0);
  if (!last) return firstOf(0);
  const isUsed = (/** @type {number} */ source) =>
    line.moves.some((own) => own.places.some((place) => place.source === source));
  return last.places.flatMap(({ source, corners }) => {
    const cells = cellsOf(source);
    const next = cells.findIndex((cell) => String(cell) === String(corners)) + 1;
    if (next === 0) return [];
    if (next < cells.length) return [{ source, corners: cells[next] }];
    return isUsed(source + 1) ? [] : firstOf(source + 1);
  });
}

/**
 * @param {Entry} entry
 * @param {Spot} spot
 * @param {Place[]} places
 */
function ink({ pages, summary }, { move }, places) {
  const label = move ? "The move as it is written" : "The next cell";
  const look = { label, margin: summary.is_sheet ? 0.35 : 1.1 };
  return h(
    "div.ink",
    {},
    places.map(({ source, corners }) => closeUp(pages[source], corners, look)),
    places.length === 0 && h("p", {}, move ? "This move is not on the page." : "No further move"),
  );
}

/**
 * What was typed for a repaired move. It takes the place of the ink.
 *
 * @param {Entry} entry
 * @param {Spot} spot
 */
function notesAt(entry, { move, position }) {
  const own = entry.notes.filter((note) => note.startsWith(`${position.number} `));
  return move?.status === "check" && own.map((note) => h("p.as-typed", {}, note));
}

function currentMove(/** @type {Spot} */ { move, position }) {
  const word = move?.status === "check" ? "check" : move?.confirmed ? "confirmed" : "";
  return h(
    "div.current",
    {},
    h(
      "h3",
      { id: "current", "aria-live": "polite", "aria-atomic": true },
      `${position.number} ${move ? move.san + signsOf(move.nags) : ""}`,
      h(`small.${word || "plain"}`, {}, move?.was ? ` was ${move.was}` : word && ` ${word}`),
    ),
    h("input", {
      id: "typed",
      value: state.typed,
      placeholder: PROMPTS[state.mode],
      "aria-label": `${PROMPTS[state.mode]}, in any language`,
      "aria-invalid": state.isTypedRefused,
      autocomplete: "off",
      autocapitalize: "off",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: "enter",
      oninput: (event) => update({ typed: textOf(event), isTypedRefused: false }),
      onkeydown: onTypedKey,
    }),
  );
}

function onTypedKey(/** @type {KeyboardEvent} */ event) {
  const field = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") {
    update({ typed: "", isTypedRefused: false });
    field.blur();
  } else if (event.key === "Enter" && state.typed.trim() && !event.isComposing) {
    event.preventDefault();
    moves.submitTyped();
    // On a phone that would close the keyboard between two moves.
    if (matchMedia("(pointer: fine)").matches) field.blur();
  }
}

/** The note that says from which move on nothing was read, or else the last one. */
const noteOnEnd = (/** @type {Entry} */ { notes, unread }) => unread ?? notes.at(-1);

/**
 * @param {Entry} entry
 * @param {Spot} spot
 */
function readings(entry, spot) {
  const all = moves.readingsAt(spot);
  const hints = {
    // On a phone the notes are out of sight, and most are about the game's end.
    play:
      (spot.path.length === 1 && noteOnEnd(entry)) ||
      "Type the next move, or play it on the board.",
    insert: "Give the move that comes before this one.",
    branch: "Give the move that could have been played instead.",
  };
  const reading = (/** @type {{san: string}} */ { san }, /** @type {number} */ index) =>
    button([key(index + 1), san], () => moves.asShown((here) => moves.pick(here, index)));
  return h(
    "div.readings",
    { role: "group", "aria-label": "What it may be" },
    all.length > 0 ? all.map(reading) : h("p", {}, hints[state.mode]),
  );
}

function gameBoard(/** @type {Spot} */ spot) {
  const from = state.drag?.from ?? state.held;
  /** @type {[string, string][]} */
  const marks = from ? [[from, "selected"]] : [];
  for (const uci of from ? moves.movesFrom(spot, from) : [])
    marks.push([uci.slice(2, 4), "target"]);
  return board({
    fen: spot.position.fen,
    isWhiteBelow: !state.isBoardTurned,
    marks,
    arrow: spot.move?.uci,
    onTap: moves.tapSquare,
    onDrag: moves.movePiece,
  });
}

function stepper(/** @type {Spot} */ { move }) {
  return h(
    "div.stepper",
    {},
    iconButton("left", "Previous move", () => moves.walk(-1)),
    iconButton("right", "Next move", () => moves.walk(1)),
    button(["Keep", key("Enter")], () => moves.asShown((here) => moves.pick(here, 0)), {
      id: "keep",
      disabled: !move || state.mode !== "play" || state.choices.length > 0,
    }),
    nextDoubtButton(),
  );
}

function tools(/** @type {Spot} */ { move, path }) {
  /** @type {(label: string, task: (spot: Spot) => unknown, isOff?: boolean) => Child} */
  const tool = (label, task, isOff = false) =>
    button(label, () => moves.asShown(task), { disabled: isOff });
  /** @type {(label: string, mode: "insert" | "branch") => Child} */
  const toggle = (label, mode) =>
    button(label, () => moves.toggleMode(mode), {
      "aria-pressed": state.mode === mode,
      disabled: !move,
    });
  const isVariation = path.length > 1;
  return h(
    "div.tools",
    {},
    toggle("Insert", "insert"),
    tool("Delete", moves.deleteMove, !move),
    tool("End here", moves.endHere, isVariation && !move),
    toggle("Variation", "branch"),
    isVariation && tool("Promote", moves.promote),
    isVariation && tool("Delete variation", moves.deleteLine),
  );
}

/**
 * @param {Entry} entry
 * @param {Game} game
 * @param {Spot} spot
 */
function details(entry, game, spot) {
  /** @type {[boolean, string][]} */
  const tabs = [
    [false, "Tags"],
    [true, "Comment and signs"],
  ];
  return h(
    "div.details",
    {},
    segments("What to edit", tabs, state.isAnnotating, (isAnnotating) => update({ isAnnotating })),
    state.isAnnotating && annotation(entry, spot),
    !state.isAnnotating && tags(entry, game),
  );
}

/**
 * The outlines of a line's moves on one page.
 *
 * @param {Line} line
 * @param {Path} above
 * @param {number} shown
 * @returns {Child}
 */
const outlines = (line, above, shown) =>
  line.moves.map((move, ply) => [
    move.places
      .filter((place) => place.source === shown)
      .map(({ corners }) =>
        outline(corners, move.status === "check" ? "doubt" : "cell", {
          onclick: () => moves.select([...above, ply]),
        }),
      ),
    move.variations.map((inner, index) => outlines(inner, [...above, ply, index], shown)),
  ]);

/**
 * @param {Entry} entry
 * @param {Game} game
 * @param {number} shown
 * @param {Place[]} lit
 */
function source(entry, game, shown, lit) {
  const { pages, sources, summary } = entry;
  const page = pages[shown];
  const focus = lit.find((place) => place.source === shown)?.corners;
  const firstCell = summary.is_sheet ? viewOf(page)?.cells[0] : undefined;
  const isOneFile = pages.every((own) => own.file === page.file);
  /** @type {[number, string][]} */
  const tabs = sources.map((own, index) => [
    index,
    isOneFile ? `Page ${own.page}` : (own.file.split(/[/\\]/).at(-1) ?? ""),
  ]);
  const choose = (/** @type {number} */ index) =>
    update({ source: index === state.source ? null : index });
  return h(
    "div.source",
    {},
    pages.length > 1 && segments("Pages", tabs, shown, choose),
    viewer(page, { focus, slope: firstCell && slopeOf(firstCell) }, [
      h("g", {}, outlines(game.line, [], shown)),
      focus && outline(focus, "lit"),
    ]),
    h(
      "div.tools",
      { inert: summary.is_removed },
      button("Join…", () => showDialog("join")),
      summary.is_sheet &&
        pages.length > 1 &&
        button("Split off", () => split(page), { title: "Make this page a game of its own" }),
      summary.is_sheet && button("Mark grid", () => markAgain(page)),
      button("Browse or add", () => browse(page)),
    ),
  );
}
