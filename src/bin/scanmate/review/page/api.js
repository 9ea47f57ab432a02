// Talks to the scanmate that serves this page.

async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("scanmate is no longer running. Every earlier edit is saved.");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const get = async (path) => (await call(path)).json();

export const post = async (path, body) =>
  (await call(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) })).json();

const MOST_PICTURES = 24;
const pictures = new Map();

/** An imported page: `{url, width, height}`. */
export function picture({ file, page }) {
  const path = `pages/${file}/${page}`;
  if (!pictures.has(path)) {
    pictures.set(path, call(path).then(async (response) => {
      const [width, height] = response.headers.get("X-Page-Size").split(" ").map(Number);
      return { url: URL.createObjectURL(await response.blob()), width, height };
    }));
    if (pictures.size > MOST_PICTURES) {
      const [[oldest, loaded]] = pictures;
      pictures.delete(oldest);
      loaded.then(({ url }) => URL.revokeObjectURL(url), () => {});
    }
  }
  return pictures.get(path);
}
