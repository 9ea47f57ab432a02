// The rows of the list, under its filter and its search.

import { memo } from "./dom.js";
import { state } from "./state.js";

/** @import {Filter} from "./state.js" */
/** @import {Blank, PageId, Summary} from "./types.js" */
/** @typedef {{title: string, detail: string, summary?: Summary, page?: PageId}} Row */

const folded = (/** @type {string} */ text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Tells whether a text has all the words of `query`. A number must be a word of its own. */
export function matcher(/** @type {string} */ query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const tests = words.map((word) => {
    const alone = /^\d+$/.test(word) && new RegExp(`(?<!\\d)${word}(?!\\d)`);
    return (/** @type {string} */ text) => (alone ? alone.test(text) : text.includes(word));
  });
  return (/** @type {string} */ text) => {
    const plain = tests.length > 0 ? folded(text) : text;
    return tests.every((test) => test(plain));
  };
}

/** The line under an entry's title. */
export function detailOf(/** @type {Summary} */ { title, kind, source, tags }) {
  const board = tags.Board && `Board ${tags.Board}`;
  return [board, kind, title !== source && source].filter(Boolean).join(" · ");
}

/** All that an entry can be found by. */
export const wordsOf = (/** @type {Summary} */ summary) =>
  `${summary.title} ${detailOf(summary)} ${summary.tags.Event ?? ""} round ${summary.tags.Round ?? ""}`;

const filtered = memo(
  /**
   * @param {Summary[]} entries
   * @param {Blank[]} blanks
   * @param {[string, string][]} documents
   * @param {Filter} filter
   * @param {string} query
   * @param {number | undefined} open An entry that stays among those to check once it is sure.
   * @returns {Row[]}
   */
  (entries, blanks, documents, filter, query, open) => {
    const matches = matcher(query);
    if (filter === "files") {
      const named = documents.filter(([, name]) => matches(name));
      return named.map(([file, name]) => ({
        title: name.split(/[/\\]/).at(-1) ?? name,
        detail: name,
        page: { file, page: 1 },
      }));
    }
    const isListed = (/** @type {Summary} */ { id, status, is_removed }) =>
      is_removed === (filter === "removed") &&
      (filter !== "check" || status === "check" || id === open);
    const found = entries.filter((own) => isListed(own) && (!query || matches(wordsOf(own))));
    const empty = filter === "removed" ? [] : blanks.filter((blank) => matches(blank.title));
    return [
      ...found.map((summary) => ({ title: summary.title, detail: detailOf(summary), summary })),
      ...empty.map(({ title, advice, page }) => ({ title, detail: advice, page })),
    ];
  },
);

export function rows() {
  const { entries, blanks, documents, filter, query, entry } = state;
  const open = filter === "check" ? entry?.id : undefined;
  return filtered(entries, blanks, documents, filter, query, open);
}

export const counts = memo((/** @type {Summary[]} */ entries) => {
  const kept = entries.filter((own) => !own.is_removed);
  const check = kept.filter((own) => own.status === "check").length;
  return { all: kept.length, check, removed: entries.length - kept.length };
});
