// The large files: the core, the models and the samples. Each is downloaded when it is first
// needed, and then kept. Their names change with their content, and they are compressed already,
// so the host needs no settings.

import { link } from "./link.js";
import { app, setApp } from "./state.js";

/** @import {Models} from "../core/core.js" */
/** @typedef {{url: string, bytes: number}} Asset */

const ROOT = new URL("..", import.meta.url);
/** `service-worker.js` uses the same name. */
const CACHE = `scanmate assets ${ROOT}`;
/** A kept asset of this type has been unpacked already. */
const UNPACKED = "application/x-unpacked";

/** @type {Promise<Record<string, Asset>> | undefined} */
let list;
/** @type {Promise<WebAssembly.Module> | undefined} */
let core;
/** @type {Map<string, Promise<Blob>>} The downloads under way, and those that cannot be kept. */
const downloads = new Map();

/** Every asset, by its plain name. `web/build` writes the list. */
function assets() {
  list ??= fetch(new URL("files.json", ROOT)).then(async (own) => (await own.json()).assets);
  return list;
}

const urlOf = async (/** @type {string} */ name) => new URL((await assets())[name].url, ROOT);
const modelNames = async () => Object.keys(await assets()).filter((own) => own.endsWith(".onnx"));
/** There is none over plain HTTP. */
const cache = () => globalThis.caches?.open(CACHE).catch(() => undefined);
const kept = async (/** @type {string} */ name) => (await cache())?.match(await urlOf(name));

/** @returns {Promise<Blob>} */
async function download(/** @type {string} */ name) {
  const [url, { bytes }] = [await urlOf(name), (await assets())[name]];
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
  let arrived = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      arrived += chunk.length;
      if (app.downloads.has(name)) showShare(name, Math.min(1, arrived / bytes));
      output.enqueue(chunk);
    },
  });
  const content = await new Response(response.body.pipeThrough(counter)).blob();
  // A host may answer with its start page for a file that it lacks.
  if (content.size !== bytes) throw new Error("it is another file");
  return content;
}

/** @type {(name: string, share: number) => void} */
const showShare = (name, share) => setApp({ downloads: app.downloads.set(name, share) });

async function downloadAndKeep(/** @type {string} */ name) {
  try {
    const content = await download(name);
    const keeping = (await cache())?.put(await urlOf(name), new Response(content));
    // If the disk is full, it stays in memory.
    await keeping?.then(() => downloads.delete(name)).catch(() => {});
    return content;
  } catch {
    downloads.delete(name);
    throw new Error(`${name} could not be downloaded; try again when you are online`);
  }
}

function downloadOnce(/** @type {string} */ name) {
  const running = downloads.get(name) ?? downloadAndKeep(name);
  downloads.set(name, running);
  return running;
}

/** Someone is waiting for this download, so its progress is shown. */
async function awaited(/** @type {string} */ name) {
  showShare(name, 0);
  try {
    return await downloadOnce(name);
  } finally {
    app.downloads.delete(name);
    setApp({});
  }
}

/** @returns {Promise<ArrayBuffer>} */
async function unpacked(/** @type {Blob} */ packed) {
  const worker = new Worker(new URL("unpack-worker.js", import.meta.url), { type: "module" });
  const { call, fail } = link(worker, {});
  worker.onerror = () => fail(new Error("a part of the app could not be loaded"));
  return call("unpack", packed).finally(() => worker.terminate());
}

/** The content of an asset. Unpacking is slow, so its result takes the kept copy's place. */
export async function asset(/** @type {string} */ name) {
  const copy = (await (await kept(name))?.blob()) ?? (await awaited(name));
  if (copy.type === UNPACKED) return copy.arrayBuffer();
  const [store, url] = [await cache(), await urlOf(name)];
  try {
    const content = await unpacked(copy);
    await store?.put(url, new Response(new Blob([content], { type: UNPACKED }))).catch(() => {});
    return content;
  } catch (cause) {
    // A damaged copy is downloaded again the next time.
    downloads.delete(name);
    await store?.delete(url);
    throw new Error(`${name} could not be unpacked; try again when you are online`, { cause });
  }
}

/** All workers share it, and so also what the browser has optimised of it. */
export function compiledCore() {
  core ??= asset("scanmate.wasm").then(async (bytes) => {
    try {
      return await WebAssembly.compile(bytes);
    } catch (cause) {
      throw new Error("this browser is too old: it lacks WebAssembly with SIMD", { cause });
    }
  });
  return core;
}

/**
 * The model `needed`, and all that need no download, since each miss makes a page start over.
 *
 * @param {string | undefined} needed
 * @param {string[]} known These are left out.
 * @returns {Promise<Models>}
 */
export async function models(needed, known) {
  const load = async (/** @type {string} */ name) =>
    name === needed || (!known.includes(name) && (await kept(name)))
      ? [[name, await asset(name)]]
      : [];
  return Object.fromEntries((await Promise.all((await modelNames()).map(load))).flat());
}

/** A text that changes with any model. */
export const modelVersion = async () => (await Promise.all((await modelNames()).map(urlOf))).join();

/** The assets that are not kept yet. */
export async function missingAssets() {
  const names = Object.keys(await assets());
  const copies = await Promise.all(names.map(kept));
  return names.filter((_, at) => !copies[at]);
}

export async function keepAsset(/** @type {string} */ name) {
  if (!(await kept(name))) await downloadOnce(name);
}
