// Tags and comments are drafts while they are typed. Every command stores the drafts first.

import { backend, state, update } from "../state.js";
import { codeOf, complain, cursorAtStep, enqueue, takeOutcome, targetOf } from "./queue.js";

/** @import {Draft} from "../state.js" */
/** @import {Entry} from "../types.js" */

/**
 * @param {string} key
 * @param {Draft | null} draft
 */
function put(key, draft) {
  const drafts = new Map(state.drafts);
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  update({ drafts });
}

/**
 * @param {string} key
 * @param {Omit<Draft, "stage">} draft
 */
export const setDraft = (key, draft) => put(key, { ...draft, stage: "typing" });

export const dropDraft = (/** @type {string} */ key) => put(key, null);

export function saveDrafts() {
  for (const [key, typed] of state.drafts) {
    if (typed.stage !== "typing") continue;
    /** @type {Draft} */
    const draft = { ...typed, stage: "saving" };
    put(key, draft);
    enqueue(async () => {
      const isSaved = await save(draft).then(
        () => true,
        (error) => complain(error),
      );
      // The person may have typed on in the meantime.
      if (state.drafts.get(key) === draft)
        put(key, isSaved ? null : { ...draft, stage: "refused" });
    });
  }
}

async function save(/** @type {Draft} */ draft) {
  const seen = state.entry?.id === draft.id ? state.entry : await backend.open(draft.id);
  const send = (/** @type {Entry} */ entry) => backend.act({ edit: [targetOf(entry), draft.edit] });
  const outcome = await send(seen).catch(async (error) => {
    if (codeOf(error) !== "stale") throw error;
    // A change elsewhere in the entry is no reason to lose these words.
    const now = await backend.open(draft.id);
    if (draft.read(now) === draft.read(seen)) return send(now);
    if (state.entry?.id === now.id) update({ entry: now });
    throw error;
  });
  if (outcome.status.undo) cursorAtStep.set(outcome.status.undo.id, { path: state.path });
  await takeOutcome(outcome);
  if (state.entry?.id === draft.id) update({ entry: outcome.entry });
}

/**
 * Queues what a person has asked for.
 *
 * @param {() => unknown} task
 * @param {boolean} [countsOnCursor]
 */
export function command(task, countsOnCursor = true) {
  saveDrafts();
  update({ given: state.given + 1 });
  return enqueue(task, countsOnCursor);
}

export const isTyping = () =>
  state.typed !== "" || [...state.drafts.values()].some((draft) => draft.stage === "typing");

export const hasUnsavedWork = () =>
  state.upload !== null || [...state.drafts.values()].some((draft) => draft.stage !== "refused");
