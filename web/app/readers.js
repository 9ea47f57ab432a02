// The workers that read pages. Each starts when it is first needed.

import { Thread } from "./thread.js";

/** @import {Job, Reader} from "./reader-worker.js" */
/** @import {SeenBoard} from "./state.js" */
/** @typedef {{thread: Thread<Reader>, timer?: number}} Idle */

/** A photo takes some hundred megabytes in each, of which a phone has few. */
const MOST = matchMedia("(pointer: coarse)").matches ? 2 : 4;
/** WebAssembly gives memory back only when its worker ends, as one does after this many milliseconds. */
const IDLE_TIME = 60_000;

export const readerCount = Math.min(MOST, navigator.hardwareConcurrency || 1);

/** @type {Idle[]} The one that has worked last is at the end, and is taken first. */
const idle = Array.from({ length: readerCount }, () => ({
  thread: new Thread(new URL("reader-worker.js", import.meta.url)),
}));
/** @type {((thread: Thread<Reader>) => void)[]} */
const waiting = [];

/** @returns {Promise<Thread<Reader>>} */
async function take() {
  const free = idle.pop();
  clearTimeout(free?.timer);
  return free?.thread ?? new Promise((give) => waiting.push(give));
}

function release(/** @type {Thread<Reader>} */ thread) {
  const next = waiting.shift();
  if (next) next(thread);
  else idle.push({ thread, timer: setTimeout(() => thread.stop(), IDLE_TIME) });
}

/**
 * @template Result
 * @param {(thread: Thread<Reader>) => Promise<Result>} work
 */
async function onReader(work) {
  const thread = await take();
  try {
    return await work(thread);
  } finally {
    release(thread);
  }
}

/** Starts one ahead of the first page. If that fails, the page will say why. */
export const warmUp = () => onReader((thread) => thread.start()).catch(() => {});

export const read = (/** @type {Job} */ job) => onReader((thread) => thread.call("read", job));

/** @returns {Promise<SeenBoard[]>} */
export const readFrame = async (/** @type {ImageData} */ frame) =>
  JSON.parse(await onReader((thread) => thread.call("readFrame", frame)));
