// A whole page that can be zoomed and panned, with outlines and corner handles laid over it.

import { keyOf, pictureOf, setCorners } from "../commands/pages.js";
import { h } from "../dom.js";
import { boxAround, centreOf, clamp, cornersOf, grown, pointIn, turned } from "../geometry.js";
import { state, update } from "../state.js";
import { image, outline } from "./close-up.js";
import { iconButton } from "./controls.js";

/** @import {Child} from "../dom.js" */
/** @import {Corners, PageId, Point} from "../types.js" */

const MOST_ZOOM = 12;
const ZOOM_STEP = 1.5;
/** A pointer that moves fewer pixels than this is a click. */
const SLACK = 5;
const CORNER_NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
/** @type {Record<string, Point | undefined>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The pointers that are down: where each was last, and where on the page it began.
 *
 * @type {Map<number, {event: PointerEvent, start: Point, hasMoved: boolean, corner?: number}>}
 */
const pointers = new Map();

/**
 * @param {PageId} page
 * @param {object} look
 * @param {Corners} [look.home] What is shown at first, if not the whole page.
 * @param {Corners} [look.focus] What stays in view under zoom.
 * @param {number} [look.slope] How the content is turned on the page, in degrees.
 * @param {Child} overlays
 */
export function viewer(page, { home, focus, slope = 0 }, overlays) {
  const { width, height, error } = pictureOf(page);
  if (error) return h("p.viewer.missing", {}, `This page cannot be shown: ${error}.`);
  const turn = -90 * Math.round(slope / 90);
  const whole = cornersOf({ left: 0, top: 0, width, height });
  // A handle at the edge of the page needs room.
  const wholeBox = grown(boxAround(turned(whole, turn)), state.marking ? 0.06 : 0);
  const box = home ? grown(boxAround(turned(home, turn)), 0.12) : wholeBox;
  const leastZoom = Math.min(1, box.width / wholeBox.width, box.height / wholeBox.height);

  const camera = () => {
    const own = state.camera?.page === keyOf(page) ? state.camera : { zoom: 1, centre: null };
    const followed = own.zoom > 1 && focus ? focus : (home ?? whole);
    return { zoom: own.zoom, centre: own.centre ?? centreOf(followed) };
  };
  /** Zooms by `factor`, and brings the page's point `held` to where its point `at` is now. */
  const move = (/** @type {number} */ factor, held = camera().centre, at = held) => {
    const old = camera();
    const zoom = clamp(old.zoom * factor, leastZoom, MOST_ZOOM);
    const [x, y] = [0, 1].map(
      (axis) => held[axis] + ((old.centre[axis] - at[axis]) * old.zoom) / zoom,
    );
    /** @type {Point} */
    const centre = zoom === leastZoom ? centreOf(whole) : [clamp(x, 0, width), clamp(y, 0, height)];
    update({ camera: { page: keyOf(page), zoom, centre } });
  };
  const zoomBy = (/** @type {number} */ factor) => {
    const follows = state.camera?.page !== keyOf(page) || !state.camera.centre;
    move(factor);
    if (follows && factor > 1 && state.camera)
      update({ camera: { ...state.camera, centre: null } });
  };

  const { zoom, centre } = camera();
  // Until it is zoomed, a finger on it scrolls the screen.
  const isGripping = zoom > 1 || state.marking !== null;
  const transform = `scale(${zoom}) rotate(${turn}) translate(${centre.map((at) => -at)})`;
  return h(
    "div.viewer",
    {},
    h(
      "svg.photo",
      {
        class: isGripping && "gripping",
        // Otherwise a quick drag counts as a fling, and the next tap only stops that.
        ontouchmove(event) {
          if (isGripping) event.preventDefault();
        },
        viewBox: `${-box.width / 2} ${-box.height / 2} ${box.width} ${box.height}`,
        role: "group",
        "aria-label": "The page",
        ...gestures(move),
      },
      h("g", { transform }, image(page), h("g", {}, overlays), handles(Math.max(width, height))),
    ),
    h(
      "div.zoom",
      {},
      iconButton("add", "Zoom in", () => zoomBy(ZOOM_STEP)),
      iconButton("minus", "Zoom out", () => zoomBy(1 / ZOOM_STEP)),
      iconButton("fit", home && zoom !== 1 ? "Show the board" : "Show the whole page", () =>
        zoom === 1 ? move(0) : update({ camera: null }),
      ),
    ),
  );
}

/** @typedef {(factor: number, held: Point, at: Point) => void} Mover */

/**
 * @param {Event} event
 * @param {{clientX: number, clientY: number}} pointer
 */
const onPage = (event, pointer) =>
  pointIn(/** @type {Element} */ (event.currentTarget).firstElementChild, pointer);

/** @returns {import("../dom.js").Props} */
function gestures(/** @type {Mover} */ move) {
  const release = (/** @type {PointerEvent} */ event) => void pointers.delete(event.pointerId);
  return {
    onwheel(event) {
      event.preventDefault();
      // A pinch on a touchpad comes as small steps with Ctrl.
      const steps = clamp((event.ctrlKey ? 4 : 1) * event.deltaY, -200, 200) / 200;
      move(ZOOM_STEP ** -steps, onPage(event, event), onPage(event, event));
    },
    onpointerdown(event) {
      if (event.isPrimary) pointers.clear();
      const index = /** @type {SVGElement} */ (event.target).dataset.corner;
      const corner = index === undefined ? undefined : Number(index);
      pointers.set(event.pointerId, {
        event,
        start: onPage(event, event),
        hasMoved: false,
        corner,
      });
    },
    onpointermove: (event) => onPointerMove(event, move),
    onpointerup: release,
    onpointercancel: release,
  };
}

/**
 * @param {PointerEvent} event
 * @param {Mover} move
 */
function onPointerMove(event, move) {
  const own = pointers.get(event.pointerId);
  if (!own || event.buttons === 0) return;
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  if (!own.hasMoved && distance(event, own.event) < SLACK) return;
  /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
  const [from, to] = [onPage(event, own.event), onPage(event, event)];
  const other = [...pointers.values()].find((pointer) => pointer !== own);
  if (other) {
    const still = onPage(event, other.event);
    const factor = distance(event, other.event) / (distance(own.event, other.event) || 1);
    move(factor, centreOf([from, still]), centreOf([to, still]));
  } else if (own.corner !== undefined) shiftCorner(own.corner, [to[0] - from[0], to[1] - from[1]]);
  else if (state.marking && event.pointerType === "mouse" && event.buttons === 1) {
    setCorners(cornersOf(boxAround([own.start, to])));
  } else move(1, from, to);
  Object.assign(own, { event, hasMoved: true });
}

/**
 * @param {number} index
 * @param {Point} by
 */
function shiftCorner(index, [across, down]) {
  const corners = state.marking?.corners;
  if (corners)
    setCorners(corners.with(index, [corners[index][0] + across, corners[index][1] + down]));
}

/** `size` is the page's longer side. */
function handles(/** @type {number} */ size) {
  const corners = state.marking?.corners;
  if (!corners) return null;
  const dot = (/** @type {Point} */ [x, y]) => `M${x} ${y}h.01`;
  return h(
    "g",
    {},
    outline(corners, "marked"),
    h("polyline.top-edge", { points: corners.slice(0, 2).join(" ") }),
    corners.map((corner, index) => [
      h("path.handle", {
        d: dot(corner),
        "data-corner": index,
        tabindex: 0,
        role: "button",
        "aria-label": `${CORNER_NAMES[index]} corner; the arrow keys move it`,
        onkeydown(event) {
          const nudge = NUDGES[event.key];
          if (!nudge) return;
          event.preventDefault();
          const step = size / (event.shiftKey ? 50 : 500);
          shiftCorner(index, [nudge[0] * step, nudge[1] * step]);
        },
      }),
      h("path.handle-point", { d: dot(corner) }),
    ]),
  );
}
