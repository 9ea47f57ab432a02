// The dialogs and menus. One is open at a time.

import * as entries from "../commands/entries.js";
import { clearProblems, importText } from "../commands/files.js";
import { addGame } from "../commands/pages.js";
import { h, textOf } from "../dom.js";
import { detailOf, matcher, wordsOf } from "../list.js";
import { extras, state, update } from "../state.js";
import { badge, button, chooseWith, iconButton, segments } from "./controls.js";
import { pairingChoices, roundDialog } from "./round.js";

/** @import {Child, Props} from "../dom.js" */
/** @import {Dialog} from "../state.js" */

/** More partners for a join must be searched for. */
const MOST_PARTNERS = 40;

const KEYS = [
  ["Space", "The next doubt, here or in the next finding"],
  ["Enter", "Keep this move or square"],
  ["1 – 5", "Pick a reading"],
  ["Letters", "Type a move in any language. On a diagram, K is a white king and k a black one"],
  ["Arrows", "Go through the moves or squares; with Shift, through the variations"],
  ["+", "Insert a move"],
  ["(", "Begin a variation"],
  ["{", "Write a comment"],
  ["Delete", "Delete the move, or empty the square"],
  ["Ctrl Enter", "Mark the finding as checked"],
  ["Ctrl Z", "Undo; with Shift, redo"],
  ["Page Up, Down", "The previous or next finding"],
  ["/", "Search the list"],
];

/** Selecting a field's text may end on the backdrop, and that must not close the dialog. */
let isPressOnBackdrop = false;

const close = () => update({ dialog: null });

/**
 * A line of a menu.
 *
 * @param {string} label
 * @param {() => unknown} act
 */
export const item = (label, act) =>
  button(label, () => {
    close();
    act();
  });

/**
 * @param {string} submit
 * @param {(texts: string[]) => unknown} take Gets the text of each field.
 * @param {Child[]} fields
 */
function form(submit, take, ...fields) {
  /** @type {Props["onsubmit"]} */
  const onsubmit = (event) => {
    event.preventDefault();
    take([...new FormData(/** @type {HTMLFormElement} */ (event.target)).values()].map(String));
  };
  return h("form", { onsubmit }, fields, h("button.primary", {}, submit));
}

/**
 * @param {string} tag
 * @param {string} label
 * @param {Props} [props]
 */
const field = (tag, label, props = {}) =>
  h(
    "label",
    {},
    label,
    h(tag, { name: label, autocomplete: "off", spellcheck: "false", ...props }),
  );

/** A list with a search field, in which Enter takes the first of the `choices`. */
const searched = (/** @type {Child[]} */ choices) => [
  h("input", {
    type: "search",
    value: state.dialogQuery,
    placeholder: "Search",
    "aria-label": "Search",
    autofocus: matchMedia("(pointer: fine)").matches,
    oninput: (event) => update({ dialogQuery: textOf(event) }),
    onkeydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      /** @type {HTMLElement | null} */ (document.querySelector(".choices button"))?.click();
    },
  }),
  h("div.choices", {}, choices.length > 0 ? choices : h("p", {}, "There is none.")),
];

/** The entries that the open one can be joined with, the nearest in the list first. */
function partners() {
  const own = state.entry?.summary;
  if (!own) return [];
  const at = state.entries.findIndex((other) => other.id === own.id);
  const matches = matcher(state.dialogQuery);
  return state.entries
    .map((other, index) => ({ other, distance: Math.abs(index - at) }))
    .filter(({ other }) => other.id !== own.id && !other.is_removed)
    .filter(({ other }) => other.is_sheet === own.is_sheet && (own.is_game || other.is_game))
    .filter(({ other }) => matches(wordsOf(other)))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_PARTNERS)
    .map(({ other }) =>
      button(
        [h("strong", {}, other.title), h("small", {}, detailOf(other)), badge(other)],
        () => entries.join(other.id),
        { class: "row-of-list" },
      ),
    );
}

function entryMenu() {
  const { id, game, lichess } = state.entry ?? {};
  const link = { href: lichess, target: "_blank", rel: "noreferrer", onclick: close };
  return h(
    "div.menu",
    {},
    item("Copy the FEN", entries.copyPosition),
    h("a.button", link, "Open in Lichess"),
    item("Download as PGN", () => entries.download({ id })),
    game && item("Turn the board", () => update({ isBoardTurned: !state.isBoardTurned })),
    item("Join with another finding…", () => entries.showDialog("join")),
    game && item("Set the start position…", () => entries.showDialog("start")),
    game && item("Add a tag…", () => entries.showDialog("tag")),
    item("Start over from the first reading", () => entries.change("reset")),
    item("Remove", entries.remove),
  );
}

function mainMenu() {
  /** @type {[string, string][]} */
  const themes = [
    ["system", "As the system"],
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  return h(
    "div.menu",
    {},
    item("Round and pairings…", () => entries.showDialog("round")),
    item("Download all as PGN", () => entries.download({})),
    item("Download clean PGN, without remarks", () => entries.download({ isClean: true })),
    item("Keys", () => entries.showDialog("keys")),
    extras.menu?.(),
    segments("Theme", themes, state.theme, entries.setTheme),
  );
}

const addDialog = () => [
  h(
    "div.tools",
    {},
    button("Choose files", chooseWith("files"), { class: "primary" }),
    button("Choose a folder", chooseWith("folder")),
    button("Take a photo", chooseWith("camera")),
    extras.sources?.(),
  ),
  form(
    "Read the text",
    ([text]) => importText(text),
    field("textarea", "Or paste moves, or a picture", { rows: 5 }),
  ),
];

const problemsDialog = () => [
  h(
    "dl.choices.problems",
    { tabindex: 0 },
    state.status.problems.map(({ source, message }) => [h("dt", {}, source), h("dd", {}, message)]),
  ),
  button("Clear this list", clearProblems),
];

function joinDialog() {
  const hint = state.entry?.summary.is_sheet
    ? "Pick the other copy of this game, or another of its pages."
    : "Pick another part of the game, or the diagram that it starts from.";
  return [h("p", {}, hint), searched(partners())];
}

const startDialog = () => [
  form(
    "Set it",
    ([fen]) => entries.change({ start: fen.trim() }),
    field("input", "The position before the first move, as a FEN", {
      autofocus: true,
      required: true,
    }),
  ),
  !state.entry?.summary.is_sheet &&
    item("Take it from a diagram…", () => entries.showDialog("join")),
];

const newGameDialog = () =>
  form(
    "Add the game",
    ([text]) => addGame(text),
    field("textarea", "Its moves, in any notation. Leave this empty to enter them on the board.", {
      rows: 5,
      autofocus: true,
    }),
  );

const tagDialog = () =>
  form(
    "Add the tag",
    ([name, value]) => entries.change({ tag: [name.trim(), value] }),
    field("input", "Name, such as WhiteElo", { autofocus: true, required: true }),
    field("input", "Value", { required: true }),
  );

const keysDialog = () =>
  h(
    "dl.keys",
    {},
    KEYS.map(([name, meaning]) => [h("dt", {}, name), h("dd", {}, meaning)]),
  );

/** @type {Record<Dialog, [title: string, content: () => Child]>} */
const DIALOGS = {
  add: ["Add chess", addDialog],
  entry: ["This finding", entryMenu],
  join: ["Join", joinDialog],
  keys: ["Keys", keysDialog],
  menu: ["Menu", mainMenu],
  "new-game": ["Add a game to this page", newGameDialog],
  pairing: ["Which pairing is this game?", () => searched(pairingChoices())],
  problems: ["What gave no finding", problemsDialog],
  round: ["The round", roundDialog],
  start: ["The start position", startDialog],
  tag: ["Another tag", tagDialog],
};

/** `message` must stand in the dialog, since all else is hidden behind it. */
export function dialog(/** @type {Child} */ message) {
  const name = state.dialog;
  if (!name) return null;
  const [title, content] = extras.dialogs?.[name] ?? DIALOGS[/** @type {Dialog} */ (name)];
  return h(
    "dialog",
    {
      key: name,
      "aria-label": title,
      ref: (/** @type {HTMLDialogElement} */ element) => element.open || element.showModal(),
      oncancel: close,
      // Only the backdrop is the dialog itself.
      onpointerdown(event) {
        isPressOnBackdrop = event.target === event.currentTarget;
      },
      onclick(event) {
        if (isPressOnBackdrop && event.target === event.currentTarget) close();
      },
    },
    h(
      "div.sheet",
      {},
      h(
        "div.heading",
        {},
        h("h2", {}, title),
        h("span.spacer"),
        iconButton("close", "Close", close),
      ),
      content(),
    ),
    message,
  );
}
