// A worker that reads pages. It keeps nothing but the file that it has read last.

import { OpenFile, readFrame, readText } from "../core/bindings/scanmate.js";
import { serve } from "./serve.js";

/** @typedef {{hash: string, name: string, page: number, content: Blob}} Job A text is page 0. */
/** @typedef {typeof handlers} Reader */

/** @type {{key: string, file: OpenFile} | undefined} */
let open;

const bytesOf = async (/** @type {Blob} */ blob) => new Uint8Array(await blob.arrayBuffer());

async function opened(/** @type {Job} */ { hash, name, content }) {
  const key = `${hash} ${name}`;
  if (open?.key !== key) {
    open?.file.free();
    // The next file may fail to open.
    open = undefined;
    open = { key, file: new OpenFile(name, await bytesOf(content)) };
  }
  return open.file;
}

const handlers = {
  /** @returns {Promise<string>} */
  async read(/** @type {Job} */ job) {
    if (job.page === 0) return readText(await bytesOf(job.content));
    const file = await opened(job);
    return withModels(() => file.readPage(job.page));
  },

  /** @returns {Promise<string>} */
  readFrame: (/** @type {ImageData} */ { width, height, data }) =>
    withModels(() => readFrame(width, height, new Uint8Array(data.buffer))),
};

const { withModels } = serve(handlers);
