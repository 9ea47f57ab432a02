// What games and diagrams share: the title, the notes, and the button that goes on.

import { approve, nextDoubt, restore, showDialog } from "../commands/entries.js";
import { h } from "../dom.js";
import { button, icon, iconButton, key } from "./controls.js";

/** @import {Entry} from "../types.js" */

export function heading(/** @type {Entry} */ { summary }) {
  const { title, status, is_removed } = summary;
  return h(
    "div.heading",
    {},
    h("h2", { title }, title),
    h(`span.status.${status}`, { id: "status" }, is_removed ? "removed" : status),
    h("span.spacer"),
    is_removed && button("Restore", restore, { class: "primary" }),
    !is_removed &&
      status === "check" &&
      button([icon("check"), h("span.wide", {}, "Mark as checked")], approve, {
        "aria-label": "Mark as checked",
      }),
    !is_removed && iconButton("more", "More for this finding", () => showDialog("entry")),
  );
}

export const notes = (/** @type {Entry} */ entry) =>
  entry.notes.length > 0 &&
  h(
    "ul.notes",
    { "aria-label": "What to check", tabindex: 0 },
    entry.notes.map((note) => h("li", {}, note)),
  );

export const nextDoubtButton = () =>
  button(["Next doubt", key("Space")], nextDoubt, { id: "next", class: "primary" });
