// What the app knows beyond the review page's state.

import { update } from "../page/state.js";

/** @import {Diagram} from "../page/types.js" */

/** @typedef {Pick<Diagram, "fen" | "corners" | "white_at_bottom" | "doubts">} SeenBoard */

export const app = {
  /** "elsewhere" while another window has the store. */
  stage: /** @type {"starting" | "elsewhere" | "ready" | "failed"} */ ("starting"),
  failure: "",
  /** Whether the browser lets the store outlive this page. */
  isKept: true,
  /** The share that has arrived of each file that something is waiting for. */
  downloads: /** @type {Map<string, number>} */ (new Map()),
  offline: /** @type {"impossible" | "not yet" | "saving" | "ready"} */ ("not yet"),
  /** Shows the browser's own dialog, once it has offered one. */
  install: /** @type {(() => void) | null} */ (null),
  /** The latest frame that was read: its size, and the boards in it. */
  frame: /** @type {{width: number, height: number, boards: SeenBoard[]} | null} */ (null),
};

export function setApp(/** @type {Partial<typeof app>} */ changes) {
  Object.assign(app, changes);
  update({});
}
