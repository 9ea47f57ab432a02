// Calls between the page and a worker, in both directions.

/** @typedef {Record<string, (...values: any[]) => unknown>} Handlers */

/**
 * @template {Handlers} Other What the other side answers.
 * @typedef {<Name extends keyof Other>(name: Name, ...values: Parameters<Other[Name]>) =>
 *   Promise<Awaited<ReturnType<Other[Name]>>>} Call
 */

/**
 * @param {Pick<Worker, "onmessage" | "postMessage">} port
 * @param {Handlers} handlers What this side answers.
 */
export function link(port, handlers) {
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  let count = 0;

  port.onmessage = async ({ data: { id, name, values, result, error } }) => {
    if (name)
      return port.postMessage({ id, ...(await outcomeOf(() => handlers[name](...values))) });
    const caller = waiting.get(id);
    waiting.delete(id);
    if (error) caller?.reject(Object.assign(new Error(), error));
    else caller?.resolve(result);
  };

  return {
    /** @type {Call<any>} */
    call: (name, ...values) =>
      new Promise((resolve, reject) => {
        count += 1;
        waiting.set(count, { resolve, reject });
        port.postMessage({ id: count, name, values });
      }),
    /** Fails every call that is still waiting. */
    fail(/** @type {Error} */ error) {
      for (const { reject } of waiting.values()) reject(error);
      waiting.clear();
    },
  };
}

/** An error crosses as a plain object, since a copied `Error` would lose its code. */
async function outcomeOf(/** @type {() => unknown} */ work) {
  try {
    return { result: await work() };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return { error: { message, code: Reflect.get(Object(error), "code") } };
  }
}
