// The backend of the browser app: the routes of `scanmate review`, answered by a worker.

import { backendOver } from "../page/routes.js";
import { modelVersion } from "./assets.js";
import { read, readerCount, warmUp } from "./readers.js";
import { app, setApp } from "./state.js";
import { Thread } from "./thread.js";

/** @import {Backend} from "../page/types.js" */
/** @import {Call} from "./link.js" */
/** @import {Store} from "./store-worker.js" */

/** Where the store lies in the browser's private file system. */
const FOLDER = "scanmate";
/** The files of a worker that has just ended stay locked for a moment. */
const LOCKED = { attempts: 25, milliseconds: 200 };

/** @type {Thread<Store>} */
const store = new Thread(new URL("store-worker.js", import.meta.url), { read }, setUp);
/** The page's calls wait for this, since another window may have the store. */
let allowCalls = () => {};
let callsAllowed = new Promise((allow) => {
  allowCalls = () => allow(null);
});
/** @type {Map<string, {name: string, file: Blob}[]>} The files of each import, until it is read. */
const imports = new Map();

/** The private file system. There is none over plain HTTP, nor in some private windows. */
const privateFiles = () => navigator.storage?.getDirectory?.().catch(() => undefined);

async function onceUnlocked(/** @type {() => Promise<unknown>} */ work) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === LOCKED.attempts) throw error;
      await new Promise((wake) => setTimeout(wake, LOCKED.milliseconds));
    }
  }
}

async function setUp(/** @type {Call<Store>} */ call) {
  setApp({ isKept: Boolean(await privateFiles()) });
  if (app.isKept) await onceUnlocked(() => call("keepIn", FOLDER));
  await call("open", await modelVersion());
}

export async function openStore() {
  await store.start();
  allowCalls();
  warmUp();
}

/** Lets go of the store until the page is loaded again. */
export function closeStore() {
  callsAllowed = new Promise(() => {});
  store.stop();
}

/** Deletes every finding, file and correction. */
export async function eraseStore() {
  closeStore();
  const files = await privateFiles();
  await onceUnlocked(async () => files?.removeEntry(FOLDER, { recursive: true }));
}

const routes = backendOver(async (route, content) => {
  await callsAllowed;
  const { body, ...head } = await store.call("answer", route, content);
  return new Response(body, head);
});

/**
 * Reads an import. If one of its files crashes the store's worker, the others are read again.
 *
 * @type {Backend["readFiles"]}
 */
async function readFiles(key) {
  let files = imports.get(key) ?? [];
  imports.delete(key);
  for (;;) {
    try {
      return await store.call("readFiles", key, readerCount);
    } catch (error) {
      const { file: source, message } = /** @type {Error & {file?: string}} */ (error);
      // What an archive holds is named by a path that leads into it.
      const others = files.filter(({ name }) => !`${source}/`.startsWith(`${name}/`));
      if (!source || others.length === files.length) throw error;
      files = others;
      await routes.addProblem({ source, message });
      for (const { name, file } of files) await routes.addFile(key, name, file);
    }
  }
}

/** @type {Backend} */
export const backend = {
  ...routes,
  async addFile(key, name, file) {
    await routes.addFile(key, name, file);
    if (!imports.has(key)) imports.set(key, []);
    imports.get(key)?.push({ name, file });
  },
  readFiles,
  cancelImport(key) {
    imports.delete(key);
    return routes.cancelImport(key);
  },
  async act(action) {
    const outcome = await routes.act(action);
    askToKeep();
    return outcome;
  },
};

let hasAskedToKeep = false;

/** Once there are corrections, the browser is asked not to drop the store when space is short. */
function askToKeep() {
  if (!hasAskedToKeep) navigator.storage?.persist?.().catch(() => {});
  hasAskedToKeep = true;
}
