// Connects the page to its backend and to the window.

import { hasUnsavedWork, saveDrafts } from "./commands/drafts.js";
import { openAddress, start } from "./commands/entries.js";
import { onDrop, onPaste } from "./commands/files.js";
import { onKey, releaseButton } from "./commands/keys.js";
import { render } from "./dom.js";
import { connect, state, update } from "./state.js";
import { app } from "./views/app.js";

/** @import {Extras} from "./state.js" */
/** @import {Backend} from "./types.js" */

/**
 * @param {Backend} backend
 * @param {Extras} [extras]
 */
export function launch(backend, extras = {}) {
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));

  connect(backend, extras, () => {
    document.documentElement.dataset.theme = state.theme;
    document.title = state.entry ? `${state.entry.summary.title} · scanmate` : "scanmate";
    root.dataset.pending = String(state.pending);
    render(root, app());
  });

  addEventListener("keydown", onKey);
  addEventListener("click", releaseButton, { capture: true });
  addEventListener("hashchange", openAddress);
  addEventListener("resize", () => update({}));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", onDrop);
  addEventListener("paste", onPaste);
  // A phone may discard a hidden page without asking.
  document.addEventListener("visibilitychange", () => document.hidden && saveDrafts());
  addEventListener("beforeunload", (event) => {
    if (hasUnsavedWork()) event.preventDefault();
  });

  start();
}
