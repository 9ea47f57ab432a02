// What is done with whole entries: opening, undoing, joining, removing and downloading them.

import { counts, rows } from "../list.js";
import { backend, state, update } from "../state.js";
import { compare, doubtAfter, doubtsIn, spotAt } from "../tree.js";
import { command, isTyping } from "./drafts.js";
import { hasPicture, stopBrowsing } from "./pages.js";
import * as queue from "./queue.js";

/** @import {Dialog, Filter} from "../state.js" */
/** @import {Edit, Entry, PageId, Summary} from "../types.js" */

/** How often the store is asked for news, in milliseconds. */
const PAUSE = { idle: 1500, importing: 400 };

/** The store's revision at which the open entry was last compared with it. */
let checkedRevision = -1;

const needsLook = (/** @type {Summary} */ own) => own.status === "check" && !own.is_removed;

/** The entries after the open one, and then those before it. */
function others() {
  const at = state.entries.findIndex((own) => own.id === state.entry?.id);
  return [...state.entries.slice(at + 1), ...state.entries.slice(0, Math.max(at, 0))];
}

/** Opens the entry `id`, or else the first that needs a look. */
export async function open(/** @type {number | undefined} */ id) {
  const { entries } = state;
  const known =
    entries.find((own) => own.id === id) ??
    entries.find(needsLook) ??
    entries.find((own) => !own.is_removed);
  const entry = known ? await backend.open(known.id) : null;
  if (state.browsed) stopBrowsing();
  queue.show(entry);
  // The next one's picture is fetched while this one is looked at.
  const next = others().find(needsLook);
  if (next) {
    backend.open(next.id).then(
      ({ pages }) => hasPicture(pages[0]),
      () => {},
    );
  }
}

export function choose(/** @type {number} */ id) {
  update({ isListOpen: false, dialog: null });
  command(() => open(id), false);
}

export const openAddress = () => command(() => open(Number(location.hash.slice(1))), false);

export async function start() {
  await queue.enqueue(async () => {
    const [status, round] = await Promise.all([
      backend.status(),
      backend.round(),
      queue.reloadList(),
    ]);
    update({ status, round });
    await open(Number(location.hash.slice(1)));
  });
  update({ isLoaded: true });
  for (;;) {
    const isImporting = state.upload || state.status.imports.length > 0;
    await new Promise((wake) => setTimeout(wake, PAUSE[isImporting ? "importing" : "idle"]));
    if (!document.hidden) await lookForNews();
  }
}

/** Follows what imports and other tabs do. */
export async function lookForNews() {
  const status = await backend.status().catch(() => null);
  update({ isOffline: !status });
  if (!status) return;
  queue.takeStatus(status);
  // The news may be an edit of this page whose answer is still on its way.
  if (state.pending > 0) return;
  if (status.revision > state.revision) await queue.reloadListAside();
  // Under half-typed words the entry must not change. An edit is then refused as stale.
  if (status.revision <= checkedRevision || state.pending > 0 || isTyping()) return;
  const seen = state.entry;
  const now = await queue.reopened()?.catch(() => seen);
  if (state.pending > 0 || isTyping() || state.entry !== seen) return;
  checkedRevision = status.revision;
  if (!now && !state.browsed) queue.enqueue(() => open(undefined));
  else if (now && now.revision !== seen?.revision) {
    queue.show(now);
    queue.say("This has just been changed by an import, or in another window.");
  }
}

/** Opens the entry that many rows further down the list. */
export function step(/** @type {number} */ count) {
  command(() => {
    const listed = rows().flatMap((row) => row.summary ?? []);
    const at = listed.findIndex((own) => own.id === state.entry?.id);
    const next = listed.at((at + count) % listed.length);
    return next && open(next.id);
  });
}

/** The end of a game whose notes need a look, unless the cursor is there. Most are about the end. */
function endToCheck(/** @type {Entry} */ { game, notes, summary }) {
  if (!game || notes.length === 0 || !needsLook(summary)) return undefined;
  const end = [game.line.moves.length];
  return compare(end, state.path) > 0 ? end : undefined;
}

export function nextDoubt() {
  command(async () => {
    const { game, diagram, summary } = state.entry ?? {};
    const squares = diagram?.doubts.map((doubt) => doubt.square) ?? [];
    const square = squares[squares.indexOf(state.square) + 1];
    const path = game && doubtAfter(game, state.path);
    if (path || square) return queue.moveCursor({ path, square });
    const end = state.entry && endToCheck(state.entry);
    if (end) return queue.moveCursor({ path: end });
    const next = others().find(needsLook);
    if (next) return open(next.id);
    const first = { path: game && doubtsIn(game.line)[0], square: squares[0] };
    if (first.path || first.square) queue.moveCursor(first);
    else if (summary && needsLook(summary)) {
      queue.say("Only the notes on this one are left. Mark it as checked if it is right.");
    } else queue.say("Nothing is left to check.");
  });
}

export function turnBack(/** @type {"undo" | "redo"} */ turn) {
  command(async () => {
    const step = state.status[turn];
    if (!step) return queue.say(`There is nothing to ${turn}.`);
    const outcome = await backend.turnBack(turn, step.id);
    await queue.takeOutcome(outcome);
    update({ generation: state.generation + 1, marking: null });
    if (outcome.entry) {
      if (state.browsed) stopBrowsing();
      queue.show(outcome.entry, queue.cursorAtStep.get(step.id));
    } else await open(state.entry?.id);
    queue.say(`${turn === "undo" ? "Undone" : "Redone"}: ${step.label}.`);
  });
}

/** Makes an edit that does not depend on the cursor. */
export function change(/** @type {Edit} */ edit) {
  const id = state.entry?.id;
  command(async () => {
    if (state.entry?.id === id) await queue.edit(edit);
    update({ dialog: null });
  });
}

export const approve = () => command(() => queue.edit("approve"));

export function remove() {
  command(async () => {
    if (!state.entry) return;
    const { title } = state.entry.summary;
    const next = others().find((own) => !own.is_removed);
    await queue.act({ remove: queue.targetOf(state.entry) });
    if (next) await open(next.id);
    queue.say(`Removed ${title}. Undo brings it back.`);
  });
}

export function restore() {
  command(async () => {
    if (state.entry) await queue.act({ restore: queue.targetOf(state.entry) });
    if (state.filter === "removed" && counts(state.entries).removed === 0) setFilter("all");
  });
}

export function join(/** @type {number} */ id) {
  update({ dialog: null });
  command(async () => {
    const other = await backend.open(id);
    if (state.entry) await queue.act({ join: [state.entry, other].map(queue.targetOf) });
    queue.say("Joined. Undo parts them again.");
  });
}

export function split(/** @type {PageId} */ page) {
  command(async () => {
    if (state.entry) await queue.act({ split: [queue.targetOf(state.entry), page] });
    queue.say("That page is now a game of its own.");
  });
}

export function download(/** @type {{id?: number, isClean?: boolean}} */ which) {
  command(async () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await backend.pgn(which));
    link.download = "scanmate.pgn";
    link.click();
    // The browser has begun to save it by then.
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    const { check, all } = counts(state.entries);
    if (which.isClean && check > 0) queue.say(`${check} of the ${all} are still unchecked.`, true);
  }, false);
}

export async function copyPosition() {
  const { game, diagram } = state.entry ?? {};
  const fen = game ? spotAt(game, state.path).position.fen : diagram?.fen;
  if (!fen) return;
  try {
    await navigator.clipboard.writeText(fen);
    queue.say("The FEN is copied.");
  } catch {
    // Over plain HTTP from another machine there is no clipboard to write to.
    prompt("Copy the FEN", fen);
  }
}

export function showDialog(/** @type {Dialog} */ dialog) {
  update({ dialog, dialogQuery: "" });
  if (dialog === "round" || dialog === "pairing") {
    command(async () => update({ round: await backend.round() }), false);
  }
}

export function setFilter(/** @type {Filter} */ filter) {
  update({ filter });
  if (filter === "files") {
    backend.documents().then((documents) => update({ documents }), queue.complain);
  }
}

export function setTheme(/** @type {string} */ theme) {
  localStorage.setItem("theme", theme);
  update({ theme });
}
