// Points and quadrilaterals on a page.

/** @import {Corners, Point} from "./types.js" */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/**
 * @param {Point[]} points
 * @returns {Box}
 */
export function boxAround(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** @returns {Corners} */
export const cornersOf = (/** @type {Box} */ { left, top, width, height }) => [
  [left, top],
  [left + width, top],
  [left + width, top + height],
  [left, top + height],
];

/**
 * `box` with margins, in shares of its width and of its height.
 *
 * @param {Box} box
 * @param {number} across
 * @param {number} down
 * @returns {Box}
 */
export const grown = ({ left, top, width, height }, across, down = across) => ({
  left: left - across * width,
  top: top - down * height,
  width: width * (1 + 2 * across),
  height: height * (1 + 2 * down),
});

/** @returns {Point} */
export function centreOf(/** @type {Point[]} */ points) {
  const { left, top, width, height } = boxAround(points);
  return [left + width / 2, top + height / 2];
}

/** The direction in which the content of `corners` is written, in degrees. */
export const slopeOf = (/** @type {Corners} */ [[x, y], [rightX, rightY]]) =>
  (Math.atan2(rightY - y, rightX - x) * 180) / Math.PI;

/**
 * @param {Point[]} points
 * @param {number} degrees
 * @returns {Point[]}
 */
export function turned(points, degrees) {
  const [sin, cos] = [Math.sin, Math.cos].map((part) => part((degrees * Math.PI) / 180));
  return points.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
}

/**
 * The part of `corners` that is `box` in the unit square, seen in perspective.
 *
 * @param {Corners} corners
 * @param {Box} box
 * @returns {Corners}
 */
export function partOf([[x0, y0], [x1, y1], [x2, y2], [x3, y3]], box) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) || 1;
  const rightward = (skewX * (y3 - y2) - (x3 - x2) * skewY) / area;
  const downward = ((x1 - x2) * skewY - skewX * (y1 - y2)) / area;
  return cornersOf(box).map(([across, down]) => {
    const depth = rightward * across + downward * down + 1;
    return [
      (x0 + (x1 - x0 + rightward * x1) * across + (x3 - x0 + downward * x3) * down) / depth,
      (y0 + (y1 - y0 + rightward * y1) * across + (y3 - y0 + downward * y3) * down) / depth,
    ];
  });
}

/**
 * Where a pointer is, in the coordinates of an SVG element.
 *
 * @param {Element | EventTarget | null} element
 * @param {{clientX: number, clientY: number}} pointer
 * @returns {Point}
 */
export function pointIn(element, { clientX, clientY }) {
  const matrix = /** @type {SVGGraphicsElement} */ (element).getScreenCTM();
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix?.inverse());
  return [x, y];
}

export const clamp = (/** @type {number} */ value, low = 0, high = 1) =>
  Math.max(low, Math.min(high, value));
