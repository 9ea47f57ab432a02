// A round of a tournament: its pairings, the boards that are missing, and the file to publish.

import { change, choose, download } from "../commands/entries.js";
import { h } from "../dom.js";
import { counts, matcher } from "../list.js";
import { state } from "../state.js";
import { badge, button, chooseWith } from "./controls.js";

/** @import {Pairing, Tags} from "../types.js" */

/** A longer list must be searched. */
const MOST_LISTED = 300;
const PAIRING_TAGS = ["White", "Black", "Round", "Board"];

const playersOf = (/** @type {Tags} */ { White = "?", Black = "?" }) => `${White} – ${Black}`;

const placeOf = (/** @type {Tags} */ { Round, Board }) =>
  [Round && `Round ${Round}`, Board && `Board ${Board}`].filter(Boolean).join(" · ");

function matching() {
  const matches = matcher(state.dialogQuery);
  return state.round.pairings.filter(({ tags }) => matches(`${playersOf(tags)} ${placeOf(tags)}`));
}

const content = (/** @type {Tags} */ tags) => [
  h("strong", {}, playersOf(tags)),
  h("small", {}, placeOf(tags)),
];

export function roundDialog() {
  const { names, pairings } = state.round;
  const byId = new Map(state.entries.map((own) => [own.id, own]));
  const paired = new Set(pairings.flatMap((pairing) => pairing.entries));
  const strays = state.entries.filter(
    (own) => own.is_game && !own.is_removed && !paired.has(own.id),
  );
  const missing = pairings.filter((pairing) => pairing.entries.length === 0).length;
  const { check } = counts(state.entries);
  const row = (/** @type {Pairing} */ { tags, entries }) => {
    const summary = byId.get(entries[0]);
    if (!summary)
      return h("div.row-of-list", {}, content(tags), h("span.status.check", {}, "missing"));
    const twice = entries.length > 1 && h("span.status.check", {}, `${entries.length} games`);
    return button([content(tags), twice || badge(summary)], () => choose(summary.id), {
      class: "row-of-list",
    });
  };
  const none =
    names.length > 0
      ? `${names.length} names are loaded, without pairings.`
      : "Load the pairings as XLSX, CSV, TRF or PGN, or a list of names. Headers are then matched against them.";
  return [
    h(
      "p",
      { id: "round-summary" },
      pairings.length > 0
        ? `${pairings.length - missing} of ${pairings.length} boards are in.`
        : none,
      check > 0 && ` Still to check: ${check}.`,
    ),
    h(
      "div.choices",
      {},
      pairings.slice(0, MOST_LISTED).map(row),
      pairings.length > MOST_LISTED && h("p", {}, `Only the first ${MOST_LISTED} are listed.`),
      pairings.length > 0 &&
        strays.length > 0 && [
          h("h3", {}, "Games without a pairing"),
          strays.slice(0, MOST_LISTED).map((own) =>
            button(
              [h("strong", {}, own.title), h("small", {}, own.kind), badge(own)],
              () => choose(own.id),
              {
                class: "row-of-list",
              },
            ),
          ),
        ],
    ),
    h(
      "div.tools",
      {},
      button(names.length > 0 ? "Load other pairings" : "Load pairings", chooseWith("pairings")),
      button("Download clean PGN", () => download({ isClean: true }), { class: "primary" }),
    ),
  ];
}

/** The pairings that the open game may be: those that agree with its header first, then the missing. */
export function pairingChoices() {
  const { game, id } = state.entry ?? {};
  const known = { ...game?.unsure_tags, ...game?.tags };
  const isFree = (/** @type {Pairing} */ { entries }) => entries.every((own) => own === id);
  const agrees = (
    /** @type {string | undefined} */ own,
    /** @type {string | undefined} */ listed,
  ) => own && listed && own !== "?" && matcher(own)(listed);
  const fit = (/** @type {Pairing} */ pairing) =>
    2 * PAIRING_TAGS.filter((name) => agrees(known[name], pairing.tags[name])).length +
    Number(isFree(pairing));
  const resultFrom = (/** @type {Pairing} */ { result }) =>
    result && game?.result === "*" ? { Result: result } : undefined;
  const best = matching().toSorted((a, b) => fit(b) - fit(a));
  return best
    .slice(0, MOST_LISTED)
    .map((pairing) =>
      button(
        [content(pairing.tags), !isFree(pairing) && h("span.status.sure", {}, "taken")],
        () => change({ tags: { ...pairing.tags, ...resultFrom(pairing) } }),
        { class: "row-of-list" },
      ),
    );
}
