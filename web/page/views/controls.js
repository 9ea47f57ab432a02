// Buttons, icons and badges.

import { h } from "../dom.js";

/** @import {Child, Props} from "../dom.js" */
/** @import {Summary} from "../types.js" */

/** Strokes on a square of 24. */
const ICONS = {
  add: "M12 5v14M5 12h14",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3.2 3.2 0 1 0 .01 0",
  check: "M5 13l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  left: "M15 5l-7 7 7 7",
  list: "M4 6h16M4 12h16M4 18h16",
  minus: "M5 12h14",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  right: "M9 5l7 7-7 7",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 0 1 0 10h-3",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.2",
};

export const icon = (/** @type {keyof typeof ICONS} */ name) =>
  h(
    `svg.icon.${name}`,
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: ICONS[name] }),
  );

/**
 * @param {Child} label
 * @param {() => unknown} act
 * @param {Props} [props]
 */
export const button = (label, act, props = {}) =>
  h("button", { type: "button", onclick: () => void act(), ...props }, label);

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} act
 * @param {Props} [props]
 */
export const iconButton = (name, label, act, props = {}) =>
  button(icon(name), act, {
    title: label,
    "aria-label": label,
    ...props,
    class: `square ${props.class ?? ""}`,
  });

/**
 * Buttons of which one is pressed.
 *
 * @template Value
 * @param {string} label
 * @param {[value: Value, text: Child][]} options
 * @param {Value} chosen
 * @param {(value: Value) => unknown} choose
 */
export const segments = (label, options, chosen, choose) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    options.map(([value, text]) =>
      button(text, () => choose(value), { "aria-pressed": value === chosen }),
    ),
  );

/** The key for a button. Screen readers get it from the list of keys. */
export const key = (/** @type {string | number} */ name) => h("kbd", { "aria-hidden": true }, name);

export function badge(/** @type {Summary} */ { status, doubts }) {
  const label = status === "sure" ? "sure" : `to check, with ${doubts} doubts`;
  const sign = status === "sure" ? icon("check") : doubts || "!";
  return h(`span.badge.${status}`, { role: "img", "aria-label": label }, sign);
}

/** Opens the browser's chooser of files for the input with this id. */
export const chooseWith = (/** @type {string} */ id) => () => document.getElementById(id)?.click();
