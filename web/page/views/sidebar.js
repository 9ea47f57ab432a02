// The list of findings. Only the rows in view exist as elements, so its length does not matter.

import { choose, setFilter } from "../commands/entries.js";
import { browse } from "../commands/pages.js";
import { h, textOf } from "../dom.js";
import { counts, rows } from "../list.js";
import { state, update } from "../state.js";
import { badge, button, icon, segments } from "./controls.js";

/** @import {Row} from "../list.js" */
/** @import {Filter} from "../state.js" */

/** In pixels, as in the style sheet. */
const ROW_HEIGHT = 52;
const SPARE_ROWS = 6;

/** What the list was last scrolled for. */
let followed = "";

const isOpen = (/** @type {Row} */ { summary, page }) =>
  state.browsed
    ? page?.file === state.browsed.file &&
      (state.filter === "files" || page.page === state.browsed.page)
    : summary !== undefined && summary.id === state.entry?.id;

function openRow(/** @type {Row} */ { summary, page }) {
  if (summary) choose(summary.id);
  else if (page) browse(page);
}

function follow(/** @type {HTMLElement} */ list) {
  const { entry, filter, query, isListOpen } = state;
  const now = JSON.stringify([entry?.id, filter, query, isListOpen]);
  if (now === followed || list.clientHeight === 0) return;
  followed = now;
  const top = Math.max(0, rows().findIndex(isOpen)) * ROW_HEIGHT;
  if (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight) {
    list.scrollTop = top - list.clientHeight / 3;
  }
  if (list.scrollTop !== state.listTop) update({ listTop: list.scrollTop });
}

/**
 * @param {Row} own
 * @param {number} index
 */
function row(own, index) {
  const sign = own.summary ? badge(own.summary) : state.filter !== "files" && icon("warning");
  const content = [h("strong", {}, own.title), h("small", {}, own.detail), sign];
  return button(content, () => openRow(own), {
    class: "row-of-list",
    style: { top: `${index * ROW_HEIGHT}px` },
    "aria-current": isOpen(own),
  });
}

function onSearchKey(/** @type {KeyboardEvent} */ event) {
  if (event.key !== "Enter" && event.key !== "Escape") return;
  event.preventDefault();
  /** @type {HTMLElement} */ (event.target).blur();
  if (event.key === "Escape") update({ query: "", isListOpen: false });
  else if (rows().length > 0) openRow(rows()[0]);
}

export function sidebar() {
  const all = rows();
  const { check, removed } = counts(state.entries);
  const first = Math.max(0, Math.floor(state.listTop / ROW_HEIGHT) - SPARE_ROWS);
  const inView = all.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  /** @type {[Filter, string][]} */
  const filters = [
    ["all", "All"],
    ["check", check > 0 ? `To check (${check})` : "To check"],
    ["files", "Files"],
  ];
  return h(
    "nav",
    { class: state.isListOpen && "open", "aria-label": "Findings" },
    h("input", {
      id: "search",
      type: "search",
      value: state.query,
      placeholder: "Name, board or page",
      "aria-label": "Search the list",
      autocomplete: "off",
      oninput: (event) => update({ query: textOf(event) }),
      onkeydown: onSearchKey,
    }),
    segments("Show", filters, state.filter, setFilter),
    h(
      "div.list",
      {
        id: "list",
        ref: follow,
        onscroll: (event) => update({ listTop: /** @type {Element} */ (event.target).scrollTop }),
      },
      all.length === 0 && h("p", {}, state.query ? "Nothing matches." : "Nothing here."),
      h(
        "div",
        { style: { height: `${all.length * ROW_HEIGHT}px` } },
        inView.map((own, at) => row(own, first + at)),
      ),
    ),
    (removed > 0 || state.filter === "removed") &&
      button(
        `Removed (${removed})`,
        () => setFilter(state.filter === "removed" ? "all" : "removed"),
        {
          "aria-pressed": state.filter === "removed",
        },
      ),
  );
}
