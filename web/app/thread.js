// A worker with an instance of the core, as the page sees it. One that has crashed or was stopped
// is started again by the next call.

import { compiledCore, models } from "./assets.js";
import { link } from "./link.js";

/** @import {Call, Handlers} from "./link.js" */

/** @template {Handlers} Other What the worker answers. */
export class Thread {
  /** @type {Promise<Call<Other>> | undefined} */
  #started;
  /** @type {(error: Error) => void} */
  #end = () => {};
  #script;
  #handlers;
  #setUp;

  /**
   * @param {URL} script
   * @param {Handlers} [handlers] What the page answers, besides what any worker may ask.
   * @param {(call: Call<Other>) => Promise<unknown>} [setUp] Runs after each start.
   */
  constructor(script, handlers = {}, setUp = async () => {}) {
    this.#script = script;
    this.#handlers = handlers;
    this.#setUp = setUp;
  }

  /** @type {Call<Other>} */
  call = (name, ...values) => this.start().then((call) => call(name, ...values));

  start() {
    this.#started ??= this.#startAnew();
    return this.#started;
  }

  /** Calls that are under way fail with `error`. */
  stop(error = new Error("it was stopped")) {
    this.#started = undefined;
    this.#end(error);
  }

  async #startAnew() {
    const worker = new Worker(this.#script, { type: "module" });
    /** @type {(message: string, file?: string) => void} */
    const crashed = (message, file) =>
      this.stop(Object.assign(new Error(message), { code: "crashed", file }));
    const { call, fail } = link(worker, { ...this.#handlers, models, compiledCore, crashed });
    this.#end = (error) => {
      worker.terminate();
      fail(error);
    };
    const end = this.#end;
    worker.onerror = () => crashed("a part of the app could not be loaded");
    try {
      await call("start");
      await this.#setUp(call);
      return call;
    } catch (error) {
      if (this.#end === end) this.stop();
      throw error;
    }
  }
}
