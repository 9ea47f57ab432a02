// The worker that holds the store, makes every edit, and puts the pages of an import together.

import { keepStoresIn, Review } from "../core/bindings/scanmate.js";
import { serve } from "./serve.js";

/** @import {Workers} from "../core/bindings/scanmate.js" */
/** @typedef {typeof handlers} Store */

/** How long after a reply the ink of an opened scoresheet is got ready, in milliseconds. */
const PREPARING_DELAY = 200;

/** @type {Review} */
let review;
/** @type {string | undefined} The file that an import is opening. */
let opening;

/** Resolves once the messages that are waiting have been handled. A timer would be slowed down. */
function nextTurn() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((wake) => {
    port1.onmessage = () => wake(port1.close());
  });
}

/** @returns {Workers} */
function workers(/** @type {number} */ count) {
  /** @type {{hash: string, content: Blob} | undefined} The pages of a file share one copy of it. */
  let latest;
  return {
    count,
    read(hash, name, page, bytes) {
      opening = undefined;
      if (page === 0 || latest?.hash !== hash) {
        latest = { hash, content: new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)]) };
      }
      return ask("read", { hash, name, page, content: latest.content });
    },
    noteOpening(name) {
      opening = name;
    },
    pause() {
      opening = undefined;
      return nextTurn();
    },
  };
}

const handlers = {
  keepIn: (/** @type {string} */ folder) => keepStoresIn(folder),

  open(/** @type {string} */ version) {
    review = new Review(version);
  },

  /**
   * @param {string} route
   * @param {Blob} [content]
   * @returns {Promise<{status: number, headers: [string, string][], body: Blob}>}
   */
  async answer(route, content) {
    const bytes = content && new Uint8Array(await content.arrayBuffer());
    const reply = await withModels(() => {
      const answer = review.answer(route, bytes);
      const body = new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (answer.body)]);
      const plain = { status: answer.status, headers: JSON.parse(answer.headers), body };
      answer.free();
      return plain;
    });
    // The picture that is asked for next goes first.
    setTimeout(() => review.prepare(), PREPARING_DELAY);
    return reply;
  },

  /**
   * @param {string} key
   * @param {number} readerCount
   * @returns {Promise<number>}
   */
  readFiles: (key, readerCount) => review.readFiles(key, workers(readerCount)),
};

const { ask, withModels } = serve(handlers, () => opening);
