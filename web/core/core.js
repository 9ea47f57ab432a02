// One instance of the WebAssembly module: its start, its models and its crashes. The browser app's
// workers and the npm package both use it.

import init, { addModel, onPanic, takeMissingModel } from "./bindings/scanmate.js";

/** @typedef {Record<string, ArrayBuffer | Uint8Array>} Models The contents of files, by name. */

/** @type {Set<string>} */
const added = new Set();
/** @type {string | undefined} */
let panicCause;

/** @param {WebAssembly.Module | BufferSource} module */
export async function start(module) {
  await init({ module_or_path: module });
  adoptInstance();
}

/** Call this whenever the instance is a new one. */
export function adoptInstance() {
  added.clear();
  panicCause = undefined;
  onPanic((cause) => {
    panicCause = cause;
  });
}

export const addedModels = () => [...added];

export function addModels(/** @type {Models} */ models) {
  for (const [name, content] of Object.entries(models)) {
    if (!added.has(name)) addModel(name, new Uint8Array(content));
    added.add(name);
  }
}

/**
 * Runs `work`, and again after each model that it lacked.
 *
 * @template Result
 * @param {() => Result} work It must change nothing if a model is missing.
 * @param {(name: string) => Promise<Models>} fetchModel It may give others too.
 * @returns {Promise<Result>}
 */
export async function withModels(work, fetchModel) {
  for (;;) {
    let missing;
    try {
      const result = work();
      missing = takeMissingModel();
      if (!missing) return result;
    } catch (error) {
      missing = crashOf(error) ? undefined : takeMissingModel();
      if (!missing) throw error;
    }
    addModels(await fetchModel(missing));
  }
}

/**
 * What to tell a person, if `error` has left the instance unusable. That is so after a panic, and
 * when the memory or the stack has run out.
 */
export function crashOf(/** @type {unknown} */ error) {
  const isOverflow =
    error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
  if (!(error instanceof WebAssembly.RuntimeError || isOverflow)) return undefined;
  const cause = panicCause ?? (isOverflow ? error.message : "there may be too little memory");
  return `reading it failed unexpectedly (${cause})`;
}
