// The keyboard. Keys are queued, so each acts on what the keys before it have made.

import { state, update } from "../state.js";
import { pickCandidate, putPiece, stepSquare } from "./diagram.js";
import { approve, nextDoubt, showDialog, step, turnBack } from "./entries.js";
import { atCursor, changeLine, deleteMove, goTo, pick, toggleMode, walk } from "./game.js";
import { cancelMarking, readMarked, stopBrowsing, turnTo } from "./pages.js";

/** @typedef {Record<string, (() => unknown) | undefined>} Keys */

const focus = (/** @type {string} */ id) => document.getElementById(id)?.focus();

/** @type {Keys} */
const EVERYWHERE = {
  "Ctrl+z": () => turnBack("undo"),
  "Ctrl+Shift+z": () => turnBack("redo"),
  "Ctrl+y": () => turnBack("redo"),
  "?": () => showDialog("keys"),
  "/": () => {
    update({ isListOpen: true });
    queueMicrotask(() => focus("search"));
  },
};

/** @type {Keys} */
const IN_AN_ENTRY = {
  " ": nextDoubt,
  "Ctrl+enter": approve,
  PageDown: () => step(1),
  PageUp: () => step(-1),
};

/**
 * Backspace is left out on purpose: it belongs to the typing, however often it is pressed.
 *
 * @type {Keys}
 */
const IN_A_GAME = {
  ArrowLeft: () => walk(-1),
  ArrowRight: () => walk(1),
  ArrowUp: () => walk(-2),
  ArrowDown: () => walk(2),
  "Shift+ArrowUp": () => changeLine(-1),
  "Shift+ArrowDown": () => changeLine(1),
  Home: () => walk(-Infinity),
  End: () => walk(Infinity),
  Enter: () => atCursor((here) => pick(here, 0)),
  Delete: () => atCursor(deleteMove),
  Insert: () => toggleMode("insert"),
  "+": () => toggleMode("insert"),
  "(": () => toggleMode("branch"),
  "{": () =>
    atCursor(() => {
      update({ isAnnotating: true });
      queueMicrotask(() => focus("comment"));
    }),
  Escape: () => atCursor(({ path }) => goTo(path)),
};

/** @type {Keys} */
const IN_A_DIAGRAM = {
  ArrowLeft: () => stepSquare(-1, 0),
  ArrowRight: () => stepSquare(1, 0),
  ArrowUp: () => stepSquare(0, -1),
  ArrowDown: () => stepSquare(0, 1),
  Enter: () => pickCandidate(0),
  Delete: () => putPiece(null),
  Backspace: () => putPiece(null),
};

const turnBy = (/** @type {number} */ pages) => () => turnTo((state.browsed?.page ?? 0) + pages);

/** @type {Keys} */
const ON_A_PAGE = {
  ArrowLeft: turnBy(-1),
  ArrowRight: turnBy(1),
  PageUp: turnBy(-1),
  PageDown: turnBy(1),
  Escape: stopBrowsing,
};

/** @type {Keys} */
const WHILE_MARKING = { Enter: readMarked, Escape: cancelMarking };

function nameOf(/** @type {KeyboardEvent} */ event) {
  const shift = event.shiftKey ? "Shift+" : "";
  // Some keyboards need AltGr, which reports as Ctrl and Alt, for a brace.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    // A Greek or Cyrillic keyboard has no Z, so there the place of the key counts.
    const isForeign = /^\P{Script=Latin}$/u.test(event.key) && event.code.startsWith("Key");
    return `Ctrl+${shift}${(isForeign ? event.code.slice(3) : event.key).toLowerCase()}`;
  }
  if (event.key.length === 1) return event.key;
  return `${event.altKey ? "Alt+" : ""}${shift}${event.key}`;
}

function commandFor(/** @type {string} */ key) {
  if (state.browsed) return EVERYWHERE[key] ?? (state.marking ? WHILE_MARKING : ON_A_PAGE)[key];
  const common = EVERYWHERE[key] ?? IN_AN_ENTRY[key];
  if (common || !state.entry || state.entry.summary.is_removed) return common;
  const index = /^[1-9]$/.test(key) ? Number(key) - 1 : null;
  if (state.entry.game) {
    return index === null ? IN_A_GAME[key] : () => atCursor((here) => pick(here, index));
  }
  if (/^[kqrbnp]$/i.test(key)) return () => putPiece(key);
  return index === null ? IN_A_DIAGRAM[key] : () => pickCandidate(index);
}

/**
 * Whether the element with the focus has its own use for a key.
 *
 * @param {Element} element
 * @param {string} key
 */
function isTakenBy(element, key) {
  if (element.id === "typed" && !state.typed) return key === "Delete";
  if (element.matches("input, textarea")) return true;
  return (key === " " || key === "Enter") && element.matches("button, a");
}

export function onKey(/** @type {KeyboardEvent} */ event) {
  const key = nameOf(event);
  if (event.defaultPrevented || event.isComposing || state.dialog) return;
  if (event.target instanceof Element && isTakenBy(event.target, key)) return;
  const run = commandFor(key);
  if (run) {
    event.preventDefault();
    run();
  } else if (/^[\p{L}0]$/u.test(key) && !event.altKey) {
    // The letter itself then goes into the field.
    focus("typed");
  }
}

/** A button that was clicked lets go of the focus, or the next Enter or Space would press it again. */
export function releaseButton(/** @type {MouseEvent} */ event) {
  const button = event.target instanceof Element && event.target.closest("button, a");
  if (button instanceof HTMLElement && event.detail > 0) button.blur();
}
