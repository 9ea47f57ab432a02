// Any page of an imported file, with what was found on it. What was missed is marked here.

import { choose, showDialog } from "../commands/entries.js";
import * as pages from "../commands/pages.js";
import { h, textOf } from "../dom.js";
import { state } from "../state.js";
import { outline } from "./close-up.js";
import { badge, button, iconButton, key } from "./controls.js";
import { viewer } from "./viewer.js";

/** @import {PageId, PageView} from "../types.js" */

export function pageView(/** @type {PageId} */ page) {
  const view = pages.viewOf(page);
  const { marking } = state;
  const outlines = view?.findings.map(
    ({ summary, corners }) =>
      corners && outline(corners, "found", { onclick: () => choose(summary.id) }),
  );
  return h(
    "section.browser",
    {},
    h(
      "div.heading",
      {},
      h("h2", {}, view?.name.split(/[/\\]/).at(-1)),
      h("span.spacer"),
      !marking && pager(page, view?.count),
      iconButton("close", "Close this page", pages.stopBrowsing),
    ),
    pages.hasPicture(page)
      ? viewer(page, {}, !marking && outlines)
      : h("p.viewer.missing", {}, "This page is text, and has no picture."),
    marking ? markingTools(marking) : pageTools(page, view),
  );
}

/**
 * @param {PageId} page
 * @param {number | undefined} count
 */
function pager({ page }, count) {
  if (count === 1) return null;
  return h(
    "div.pager",
    {},
    iconButton("left", "Previous page", () => pages.turnTo(page - 1), { disabled: page === 1 }),
    h("input", {
      id: "page-number",
      // The page's number is its placeholder, so nothing overwrites what is being typed.
      placeholder: count ? `${page} of ${count}` : String(page),
      inputmode: "numeric",
      "aria-label": `Page ${page}; type another number`,
      onchange(event) {
        pages.turnTo(Number(textOf(event)));
        const field = /** @type {HTMLInputElement} */ (event.target);
        field.value = "";
        field.blur();
      },
    }),
    iconButton("right", "Next page", () => pages.turnTo(page + 1), { disabled: page === count }),
  );
}

/**
 * @param {PageId} page
 * @param {PageView | undefined} view
 */
function pageTools(page, view) {
  const advice = state.blanks.find(
    (blank) => pages.keyOf(blank.page) === pages.keyOf(page),
  )?.advice;
  const isPictured = pages.hasPicture(page);
  return h(
    "div.page-tools",
    {},
    h(
      "div.tools",
      {},
      isPictured && button("Add a board", () => pages.markNew("diagram")),
      isPictured && button("Add a scoresheet", () => pages.markNew("sheet")),
      button("Add a game by typing", () => showDialog("new-game")),
    ),
    h(
      "div.tools.found-here",
      {},
      view?.findings.length === 0 && h("p", {}, advice ?? "Nothing was found on this page."),
      view?.findings.map(({ summary }) =>
        button([badge(summary), summary.kind], () => choose(summary.id), { title: summary.title }),
      ),
    ),
  );
}

function markingTools(/** @type {NonNullable<typeof state.marking>} */ { corners, kind }) {
  const what = kind === "diagram" ? "the board's 64 squares" : "the grid of moves";
  const orBox = matchMedia("(pointer: fine)").matches ? ", or draw a box" : "";
  return h(
    "div.page-tools",
    {},
    h("p", {}, `Drag the corners to those of ${what}${orBox}. The thick edge is the top.`),
    h(
      "div.tools",
      {},
      button("Cancel", pages.cancelMarking),
      button("Turn the top", () => pages.setCorners([...corners.slice(1), corners[0]])),
      button(["Read it", key("Enter")], pages.readMarked, { class: "primary" }),
    ),
  );
}
