// Runs commands one after another, and keeps the page in step with the store.

import { backend, state, update } from "../state.js";
import { doubtsIn, spotAt } from "../tree.js";

/** @import {Action, Edit, Entry, Outcome, Path, Status, Target} from "../types.js" */
/** @typedef {{path?: Path, square?: string}} Cursor */

/** How long a message stays, in milliseconds. */
const MESSAGE_TIME = { news: 4000, error: 9000 };

let last = Promise.resolve();
/** It rises when something has gone otherwise than the person who types ahead must think. */
let surprises = 0;
let messageTimer = 0;
let isReloading = false;

/**
 * Where the cursor was at each step of this visit, so that undoing it leads back there.
 *
 * @type {Map<number, Cursor>}
 */
export const cursorAtStep = new Map();

export function say(/** @type {string} */ text, isError = false) {
  clearTimeout(messageTimer);
  const time = MESSAGE_TIME[isError ? "error" : "news"];
  messageTimer = setTimeout(() => update({ message: null }), time);
  update({ message: { text, isError } });
}

export const messageOf = (/** @type {unknown} */ error) =>
  error instanceof Error ? error.message : String(error);

export const codeOf = (/** @type {unknown} */ error) => Reflect.get(Object(error), "code");

export function complain(/** @type {unknown} */ error) {
  const text = messageOf(error);
  // A text that begins with a move or a square must keep its case.
  say(/^[a-z]{2}/.test(text) && !text.startsWith("scanmate") ? capitalised(text) : text, true);
}

const capitalised = (/** @type {string} */ text) => text[0].toUpperCase() + text.slice(1);

/** Makes the commands that are waiting, and that count on the cursor, lapse. */
export function surprise() {
  surprises += 1;
}

/**
 * Runs `task` after all earlier ones.
 *
 * @param {() => unknown} task
 * @param {boolean} [countsOnCursor] Then it lapses after a surprise, since it would land elsewhere.
 */
export function enqueue(task, countsOnCursor = false) {
  const known = surprises;
  update({ pending: state.pending + 1 });
  last = last.then(async () => {
    try {
      if (!countsOnCursor || surprises === known) await task();
      else if (state.message && !state.message.text.endsWith("left out.")) {
        say(
          `${state.message.text.replace(/\.?$/, ".")} What was typed after it is left out.`,
          true,
        );
      }
    } catch (error) {
      if (codeOf(error) === "stale") await catchUp().catch(() => {});
      surprise();
      complain(error);
    }
    update({ pending: state.pending - 1 });
  });
  return last;
}

/**
 * @param {Entry} entry
 * @returns {Target}
 */
export const targetOf = ({ id, revision }) => ({ id, revision });

/** Puts the cursor somewhere in the open entry. */
export function moveCursor(/** @type {Cursor} */ { path = state.path, square = state.square }) {
  const game = state.entry?.game;
  const camera = state.camera && game ? { ...state.camera, centre: null } : state.camera;
  update({ path: game ? spotAt(game, path).path : path, square, camera });
  update({ mode: "play", choices: [], held: null });
}

/** The first thing to look at. Notes are mostly about a game's end. */
function firstCursor(/** @type {Entry} */ { game, diagram, notes }) {
  const end = notes.length > 0 ? (game?.line.moves.length ?? 0) : 0;
  const path = (game && doubtsIn(game.line)[0]) ?? [end];
  return { path, square: diagram?.doubts[0]?.square ?? "e4" };
}

/**
 * @param {Entry | null} entry
 * @param {Cursor} [cursor] By default it stays, or in another entry goes to the first doubt.
 */
export function show(entry, cursor) {
  const isAnother = entry?.id !== state.entry?.id;
  if (isAnother) {
    update({ source: null, camera: null, isBoardTurned: false, field: null });
    if (state.isTypedRefused) update({ typed: "", isTypedRefused: false });
    history.replaceState(null, "", entry ? `#${entry.id}` : location.pathname);
    scrollTo(0, 0);
    // The move's field is made anew. Without the focus, the rest of a move would act as shortcuts.
    if (state.typed && document.activeElement?.id === "typed") {
      queueMicrotask(() => document.getElementById("typed")?.focus());
    }
  }
  update({ entry });
  if (entry) moveCursor(cursor ?? (isAnother ? firstCursor(entry) : {}));
}

export function takeStatus(/** @type {Status} */ status) {
  if (status.revision >= state.status.revision) update({ status });
}

export async function reloadList() {
  const { revision, entries, blanks } = await backend.list();
  if (revision < state.revision) return;
  update({ revision, entries, blanks, generation: state.generation + 1 });
  if (state.filter === "files") update({ documents: await backend.documents() });
}

/** Reloads the list beside the queue, so that no edit waits for it. */
export async function reloadListAside() {
  if (isReloading) return;
  isReloading = true;
  await reloadList().catch(() => {});
  isReloading = false;
}

/** The open entry as it is now; `null` if it is gone. */
export function reopened() {
  if (!state.entry) return null;
  return backend.open(state.entry.id).catch((error) => {
    if (codeOf(error) === "invalid") return null;
    throw error;
  });
}

async function catchUp() {
  const [status, entry] = await Promise.all([backend.status(), reopened(), reloadList()]);
  takeStatus(status);
  show(entry);
}

/** Brings the list up to date with an outcome. Most change one line, and it is not fetched again. */
export async function takeOutcome(/** @type {Outcome} */ { entry, count, status }) {
  takeStatus(status);
  const index = state.entries.findIndex((own) => own.id === entry?.id);
  if (!entry || count !== 1 || index < 0) return reloadList();
  update({ entries: state.entries.with(index, entry.summary) });
  if (entry.revision === state.revision + 1) update({ revision: entry.revision });
  if (status.revision > state.revision) reloadListAside();
}

/** Takes an action, and shows the entry that it leaves. */
export async function act(/** @type {Action} */ action) {
  const cursor = { path: state.path, square: state.square };
  const outcome = await backend.act(action);
  if (outcome.status.undo) cursorAtStep.set(outcome.status.undo.id, cursor);
  if (state.message?.isError) update({ message: null });
  await takeOutcome(outcome);
  if (typeof action === "string" || !("edit" in action)) {
    update({ generation: state.generation + 1, source: null });
    await reloadList();
  }
  if (outcome.entry) show(outcome.entry);
}

/** Edits the open entry, as it is shown. */
export async function edit(/** @type {Edit} */ change) {
  if (state.entry) await act({ edit: [targetOf(state.entry), change] });
}
