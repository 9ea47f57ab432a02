// The fields in which a person writes: a game's tags, and the comments and signs of a move.

import { dropDraft, saveDrafts, setDraft } from "../commands/drafts.js";
import { change, showDialog } from "../commands/entries.js";
import { asShown, toggleSign } from "../commands/game.js";
import { pictureOf, viewOf } from "../commands/pages.js";
import { h, memo, textOf } from "../dom.js";
import { boxAround, cornersOf, slopeOf, turned } from "../geometry.js";
import { state, update } from "../state.js";
import { spotAt, withPly } from "../tree.js";
import { closeUp } from "./close-up.js";
import { button, segments } from "./controls.js";
import { SIGNS, signOf } from "./moves.js";

/** @import {Spot} from "../commands/game.js" */
/** @import {Props} from "../dom.js" */
/** @import {Edit, Entry, Game, PageId} from "../types.js" */

const USUAL_TAGS = ["White", "Black", "Round", "Board", "Date", "Event", "Site"];
const SHORT_TAGS = ["Round", "Board", "Date"];
/** A sheet's header takes about so many rows above the first move. */
const HEADER_ROWS = 7;

/**
 * What makes a field show its draft, and store it when it is left.
 *
 * @param {Entry} entry
 * @param {string} name
 * @param {(entry: Entry) => string | undefined} read
 * @param {(text: string) => Edit} editTo
 * @returns {Props}
 */
function drafted(entry, name, read, editTo) {
  const key = `${entry.id} ${name}`;
  const draft = state.drafts.get(key);
  return {
    value: draft?.text ?? read(entry) ?? "",
    "aria-invalid": draft?.stage === "refused",
    autocomplete: "off",
    oninput(event) {
      const text = textOf(event);
      setDraft(key, { id: entry.id, text, edit: editTo(text), read });
    },
    onchange: saveDrafts,
    onkeydown(event) {
      if ((event.key !== "Enter" && event.key !== "Escape") || event.isComposing) return;
      event.preventDefault();
      if (event.key === "Escape") dropDraft(key);
      else if (draft?.stage === "refused") setDraft(key, draft);
      /** @type {HTMLElement} */ (event.target).blur();
      saveDrafts();
    },
  };
}

/**
 * @param {Entry} entry
 * @param {Game} game
 * @param {string} name
 */
function tagField(entry, game, name) {
  const unsure = game.unsure_tags[name];
  const isName = name === "White" || name === "Black";
  const editTo = (/** @type {string} */ text) => ({ tag: [name, text] });
  return h(
    "div.field",
    { key: name, class: SHORT_TAGS.includes(name) && "short" },
    h("label", { for: `tag-${name}` }, name),
    h("input", {
      ...drafted(entry, name, (own) => own.game?.tags[name], editTo),
      id: `tag-${name}`,
      list: isName && "names",
      placeholder: unsure && `${unsure}?`,
      spellcheck: "false",
      enterkeyhint: "done",
      onfocus: () => update({ field: name }),
      onblur: () => update({ field: null }),
    }),
    unsure &&
      button("Use", () => change(editTo(unsure)), {
        class: "accept",
        "aria-label": `Use ${unsure} as ${name}`,
        tabindex: -1,
      }),
  );
}

const names = memo((/** @type {string[]} */ all) =>
  h(
    "datalist",
    { id: "names" },
    all.map((name) => h("option", {}, name)),
  ),
);

/** Where the field with the focus is written, if that is known. */
export function writtenField(/** @type {Entry} */ { pages, summary }) {
  if (!summary.is_sheet || !state.field) return undefined;
  for (const [source, page] of pages.entries()) {
    const corners = viewOf(page)?.fields[state.field];
    if (corners) return { source, corners };
  }
  return undefined;
}

/** The field with the focus as it is written, or else the whole header of `page`. */
function header(/** @type {Entry} */ entry, /** @type {PageId} */ page) {
  const field = writtenField(entry);
  if (field) {
    const label = `${state.field} as it is written`;
    return closeUp(entry.pages[field.source], field.corners, { label, margin: 0.8 });
  }
  const first = viewOf(page)?.cells[0];
  if (!first) return h("p");
  const slope = slopeOf(first);
  const cell = boxAround(turned(first, -slope));
  const whole = boxAround(turned(cornersOf({ left: 0, top: 0, ...pictureOf(page) }), -slope));
  const top = Math.max(whole.top, cell.top - HEADER_ROWS * cell.height);
  if (cell.top - top < 2 * cell.height) return h("p", {}, "The header is not in the picture.");
  const box = { ...whole, top, height: cell.top - top };
  const look = { label: "The header", margin: 0, isMarked: false };
  return closeUp(page, turned(cornersOf(box), slope), look);
}

/**
 * @param {Entry} entry
 * @param {Game} game
 */
export function tags(entry, game) {
  const all = [...new Set([...USUAL_TAGS, ...Object.keys(game.tags)])];
  const unsure = game.unsure_tags.Result;
  /** @type {[string, string][]} */
  const results = ["1-0", "1/2-1/2", "0-1", "*"].map((result) => [
    result,
    result.replaceAll("1/2", "½") + (result === unsure ? "?" : ""),
  ]);
  return h(
    "div.tags",
    { role: "group", "aria-label": "Tags" },
    entry.summary.is_sheet && h("div.ink.header", {}, header(entry, entry.pages[0])),
    h(
      "div.fields",
      {},
      all.map((name) => tagField(entry, game, name)),
    ),
    h(
      "div.row",
      {},
      segments("Result", results, game.result, (result) => change({ tag: ["Result", result] })),
      state.round.pairings.length > 0 && button("Pairing…", () => showDialog("pairing")),
    ),
    names(state.round.names),
  );
}

/**
 * @param {Entry} entry
 * @param {Spot} spot
 */
export function annotation(entry, { path, ply, move, line }) {
  const at = (/** @type {Entry} */ { game }) => game && spotAt(game, path);
  const start = withPly(path, 0);
  const known = SIGNS.flat().map(([nag]) => nag);
  const rare = move?.nags.filter((nag) => !known.includes(nag)) ?? [];
  /** @type {typeof SIGNS} */
  const groups = [
    ...SIGNS,
    ...rare.map((nag) => [/** @type {typeof SIGNS[0][0]} */ ([nag, signOf(nag), `sign ${nag}`])]),
  ];
  const signs = groups.map((group) => {
    const nags = group.map(([nag]) => nag);
    return group.map(([nag, sign, meaning]) =>
      button(sign, () => asShown((here) => toggleSign(here, nag, nags)), {
        title: meaning,
        "aria-label": meaning,
        "aria-pressed": move?.nags.includes(nag) ?? false,
        disabled: !move,
      }),
    );
  });
  return h(
    "div.annotation",
    {},
    (ply === 0 || line.moves.length === 0) &&
      h("textarea", {
        ...drafted(
          entry,
          `before ${start}`,
          (own) => at(own)?.line.preface,
          (text) => ({ preface: [start, text] }),
        ),
        id: "preface",
        rows: 2,
        placeholder: "Words before the first move",
        "aria-label": "Words before the first move",
      }),
    h("textarea", {
      ...drafted(
        entry,
        `after ${path}`,
        (own) => at(own)?.move?.comment,
        (text) => ({ comment: [path, text] }),
      ),
      id: "comment",
      rows: 3,
      disabled: !move,
      placeholder: move ? `Words after ${move.san}` : "",
      "aria-label": "Words after the move",
    }),
    h("div.signs", { role: "group", "aria-label": "Signs" }, signs),
  );
}
