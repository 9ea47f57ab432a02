// A part of a page, enlarged and made upright.

import { pictureOf } from "../commands/pages.js";
import { h } from "../dom.js";
import { boxAround, grown, slopeOf, turned } from "../geometry.js";

/** @import {Props} from "../dom.js" */
/** @import {Corners, PageId} from "../types.js" */

/**
 * @param {Corners} corners
 * @param {string} kind
 * @param {Props} [props]
 */
export const outline = (corners, kind, props = {}) =>
  h(`polygon.${kind}`, { points: corners.join(" "), ...props });

export function image(/** @type {PageId} */ page) {
  const { url, width, height } = pictureOf(page);
  return url && h("image", { href: url, width, height, preserveAspectRatio: "none" });
}

/**
 * @param {PageId} page
 * @param {Corners} corners
 * @param {object} look
 * @param {string} look.label
 * @param {number} look.margin Above and below, as a share of the height.
 * @param {boolean} [look.isMarked]
 */
export function closeUp(page, corners, { label, margin, isMarked = true }) {
  const slope = slopeOf(corners);
  const { left, top, width, height } = grown(boxAround(turned(corners, -slope)), 0.05, margin);
  return h(
    "svg.close-up",
    { viewBox: `${left} ${top} ${width} ${height}`, role: "img", "aria-label": label },
    h("g", { transform: `rotate(${-slope})` }, image(page), isMarked && outline(corners, "lit")),
  );
}
