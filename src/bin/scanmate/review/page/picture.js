// An imported page, or a part of it, with outlines laid over it.

import { picture } from "./api.js";
import { svg, toast } from "./dom.js";

export const outline = (corners, attributes) => svg("polygon", { points: corners.join(" "), ...attributes });

/** The view box around `corners`, with margins in shares of their width and height. */
export function around(corners, across, down) {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return [left - across * width, top - down * height, width * (1 + 2 * across), height * (1 + 2 * down)];
}

/** `page` within `viewBox`, or whole, under `overlays`. `onload` hears its size. */
export function photo(page, { viewBox, label, onload, transform }, ...overlays) {
  const image = svg("image");
  const element = svg("svg", { class: "photo", role: "group", "aria-label": label }, svg("g", { transform }, image, overlays));
  if (viewBox) element.setAttribute("viewBox", viewBox.join(" "));
  picture(page).then(({ url, width, height }) => {
    Object.entries({ href: url, width, height }).forEach(([name, value]) => image.setAttribute(name, value));
    if (!viewBox) element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    onload?.(width, height);
  }, (error) => toast(error.message));
  return element;
}

/** One cell, enlarged and made upright. */
export function closeUp(page, corners, label) {
  const [[x, y], [rightX, rightY], , [bottomX, bottomY]] = corners;
  const [width, height] = [Math.hypot(rightX - x, rightY - y), Math.hypot(bottomX - x, bottomY - y)];
  const transform = `rotate(${(-Math.atan2(rightY - y, rightX - x) * 180) / Math.PI}) translate(${-x} ${-y})`;
  return photo(page, { viewBox: [-0.08 * width, -0.35 * height, 1.16 * width, 1.8 * height], label, transform });
}
