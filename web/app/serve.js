// What both kinds of worker do: start the core, fetch its models through the page, and report a crash.

import * as core from "../core/core.js";
import { link } from "./link.js";

/** @import {Call, Handlers} from "./link.js" */

/**
 * Answers the page with `handlers`.
 *
 * @param {Handlers} handlers
 * @param {() => string | undefined} [suspect] The file to blame for a crash.
 */
export function serve(handlers, suspect = () => undefined) {
  /** Tells the page, which then ends this worker, if `error` is a crash. */
  function check(/** @type {unknown} */ error) {
    const crash = core.crashOf(error);
    if (crash) ask("crashed", crash, suspect());
  }

  /** @type {(handler: Handlers[string]) => Handlers[string]} */
  const checked =
    (handler) =>
    async (...values) => {
      try {
        return await handler(...values);
      } catch (error) {
        check(error);
        throw error;
      }
    };

  async function start() {
    await core.start(await ask("compiledCore"));
    core.addModels(await fetchModel(undefined));
  }

  const fetchModel = (/** @type {string | undefined} */ name) =>
    ask("models", name, core.addedModels());

  const all = Object.entries({ ...handlers, start }).map(([name, own]) => [name, checked(own)]);
  /** @type {Call<Record<string, (...values: any[]) => any>>} */
  const ask = link(/** @type {any} */ (self), Object.fromEntries(all)).call;
  // What runs between two calls, as an import does, has no caller to throw to.
  addEventListener("error", (event) => {
    event.preventDefault();
    ask("crashed", core.crashOf(event.error) ?? event.message, suspect());
  });
  addEventListener("unhandledrejection", (event) => check(event.reason));

  return {
    ask,
    /** @type {<Result>(work: () => Result) => Promise<Result>} */
    withModels: (work) => core.withModels(work, fetchModel),
  };
}
