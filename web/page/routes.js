// The backend as calls of the routes in `src/shell/review/api.rs`, whatever carries them.

/** @import {Backend} from "./types.js" */

/**
 * @param {(route: string, body?: Blob) => Promise<Response>} send With a body, it is a POST.
 * @returns {Backend}
 */
export function backendOver(send) {
  /** @type {typeof send} */
  async function call(route, body) {
    const response = await send(route, body);
    if (response.ok) return response;
    const { error, code } = await response.json().catch(() => ({ error: response.statusText }));
    throw Object.assign(new Error(error), { code });
  }

  const get = async (/** @type {string} */ route) => (await call(route)).json();

  /**
   * @param {string} route
   * @param {unknown} [content]
   */
  async function post(route, content = null) {
    const body = content instanceof Blob ? content : new Blob([JSON.stringify(content)]);
    return (await call(route, body)).json();
  }

  return {
    status: () => get("status"),
    list: () => get("list"),
    open: (id) => get(`views/${id}`),
    readMove: (target, path, text) => post("moves", { target, path, text }),
    act: (action) => post("actions", action),
    turnBack: (turn, step) => post(turn, step),
    async pgn({ id, isClean }) {
      const query = [id === undefined ? "" : `id=${id}`, isClean ? "clean" : ""];
      return (await call(`export?${query.join("&")}`)).blob();
    },
    documents: () => get("documents"),
    async picture({ file, page }) {
      const response = await call(`pages/${file}/${page}`);
      const [width, height] = (response.headers.get("X-Page-Size") ?? "").split(" ").map(Number);
      return { blob: await response.blob(), width, height };
    },
    page: ({ file, page }) => get(`pages/${file}/${page}/view`),
    round: () => get("round"),
    loadPairings: (file) => post("pairings", file),
    addFile: (key, name, file) =>
      post(`imports/${key}/files?name=${encodeURIComponent(name)}`, file),
    readFiles: (key) => post(`imports/${key}/read`),
    cancelImport: (key) => post(`imports/${key}/cancel`),
    addProblem: (problem) => post("problems", problem),
    clearProblems: () => post("problems/clear"),
  };
}
