// A game: the sheet with the current cell lit, its ink enlarged, the board and the moves.

import { board } from "./board.js";
import { button, html, toast } from "./dom.js";
import { closeUp, outline, photo } from "./picture.js";

const TAGS = ["White", "Black", "Event", "Site", "Date", "Round", "Board"];
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -2, ArrowDown: 2, Home: -Infinity, End: Infinity };

/** The first ply from `from` on that needs a look. */
function doubtFrom({ moves }, from) {
  const at = moves.findIndex((ply, index) => index >= from && ply.status === "check");
  return at < 0 ? undefined : at;
}

function sheet(app, entry, ply, shown) {
  const cells = entry.finding.moves.flatMap((move, index) => (move.places ?? [])
    .filter((place) => place.source === shown)
    .map(({ corners }) => outline(corners, { class: index === ply ? "lit" : move.status === "check" ? "doubt" : "cell", onclick: () => app.go(index) })));
  return photo(entry.pages[shown], { label: "The page" }, cells);
}

function pageControls(app, entry, shown) {
  const others = app.entries.filter((other) => other.is_sheet && other.id !== entry.id);
  return html("div", { class: "row" },
    button("Mark the grid", () => app.markCorners(entry, entry.pages[shown])),
    entry.pages.length > 1 && entry.pages.map((page, at) =>
      button(`Split off ${entry.finding.sources[at].file.split("/").pop()}`, () => app.change({ split: page }))),
    others.length > 0 && html("select", { "aria-label": "Join with another sheet", onchange: (event) => app.change({ join: Number(event.target.value) }) },
      html("option", { selected: true, disabled: true }, "Join with…"),
      others.map((other) => html("option", { value: other.id }, other.title))));
}

function tagEditor(app, game, ply) {
  const save = (name) => (event) => app.edit({ tag: [name, event.target.value] }, ply);
  const field = (name) => html("label", {}, name,
    html("input", { id: `tag-${name}`, value: game.tags[name], placeholder: game.unsure_tags?.[name] && `${game.unsure_tags[name]}?`, onchange: save(name) }));
  return html("div", { class: "tags" },
    [...new Set([...TAGS, ...Object.keys(game.tags)])].map(field),
    html("label", {}, "Result", html("select", { id: "tag-Result", onchange: save("Result") },
      ["*", "1-0", "0-1", "1/2-1/2"].map((result) => html("option", { selected: result === game.result }, result)))));
}

export function gameView(app, entry, cursor) {
  const game = entry.finding;
  const ply = Math.max(0, Math.min(game.moves.length, cursor ?? doubtFrom(game, 0) ?? (game.notes ? Infinity : 0)));
  const [move, { fen, legal, played }] = [game.moves[ply], entry.positions[ply]];
  const readings = move ? [move.san, ...(move.alternatives ?? [])] : [];
  const places = move?.places ?? [];
  const shown = (places[0] ?? game.moves.slice(0, ply).findLast((earlier) => earlier.places)?.places[0])?.source ?? 0;
  const hasPicture = entry.pages[shown]?.page > 0;

  const numberOf = (index) => entry.positions[index].fen.split(" ")[5];
  const isBlack = (index) => entry.positions[index].fen.includes(" b ");
  const play = (text, insert = false) =>
    app.change({ move: { ply, text, insert } }, (changed) => doubtFrom(changed.finding, ply + 1) ?? ply + 1);
  const remove = () => move && app.edit({ moves: { delete: ply } }, ply);
  const drag = (from, to) => {
    const san = legal[from + to] ?? legal[`${from}${to}q`];
    if (san) play(san);
    else toast("That move is not legal here.");
  };
  let picked;
  const pick = (square) => {
    if (legal[picked + square] ?? legal[`${picked}${square}q`]) drag(picked, square);
    picked = square;
  };
  const typed = html("input", {
    id: "typed", placeholder: "Type the move", "aria-label": "The move, in any language", autocomplete: "off", autocapitalize: "off", spellcheck: "false",
    onkeydown: (event) => {
      if (event.key !== "Enter" || !typed.value.trim()) return;
      typed.blur();
      play(typed.value.replace(/^\+/, ""), typed.value.startsWith("+"));
    },
  });
  const startTyping = (text) => {
    typed.value = text;
    typed.focus();
  };

  const cell = (index) => [
    (!isBlack(index) || index === 0) && html("span", { class: "number" }, `${numberOf(index)}.`),
    isBlack(index) && index === 0 && html("span", {}, "…"),
    button(game.moves[index]?.san ?? "…", () => app.go(index), { class: game.moves[index]?.status ?? "end", tabindex: -1, "aria-current": index === ply && "true" }),
  ];
  const element = html("section", { class: `finding game ${hasPicture ? "" : "typed"}` },
    app.heading(entry, fen),
    hasPicture && html("div", { class: "source" }, sheet(app, entry, ply, shown), entry.is_sheet && pageControls(app, entry, shown)),
    html("div", { class: "work" },
      hasPicture && html("div", { class: "ink" },
        places.map(({ source, corners }) => closeUp(entry.pages[source], corners, "The move as it is written")),
        places.length === 0 && html("p", {}, move ? "This move is not written." : "The end of the game")),
      html("h3", { "aria-live": "polite" }, `${numberOf(ply)}${isBlack(ply) ? "…" : "."} ${move?.san ?? ""}`,
        move && html("span", { class: `badge ${move.status}` }, move.status), move?.comment && html("small", {}, move.comment)),
      html("div", { class: "choices" }, readings.slice(0, 5).map((san, at) => button([html("kbd", {}, at + 1), san], () => play(san))), typed),
      board({ fen, arrow: played, onMove: drag, onPick: pick }),
      html("div", { class: "row" },
        button("Insert before", () => startTyping("+")),
        button("Delete", remove, { disabled: !move }),
        button("End here", () => app.edit({ moves: { end: ply } }, ply)))),
    html("div", { class: "side" }, html("div", { class: "moves" }, entry.positions.map((_, index) => cell(index))), tagEditor(app, game, ply)));

  function onKey(key) {
    if (key in STEPS) app.go(ply + STEPS[key]);
    else if (readings[key - 1]) play(readings[key - 1]);
    else if (key === "Enter" && move) play(move.san);
    else if (key === "Delete" || key === "Backspace") remove();
    else if (key === "Insert") startTyping("+");
    else if (/^[\p{L}0+]$/u.test(key)) startTyping(key);
    else return false;
    return true;
  }
  return { element, onKey, nextDoubt: () => doubtFrom(game, ply + 1), cursor: ply };
}
