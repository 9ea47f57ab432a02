// Serves the app's small files from the browser's cache, all of one version. `assets.js` keeps the
// large ones. `web/build` puts this file at the root of the app.

/** `web/build` puts the hash of all files here, so that the browser notices any change. */
const VERSION = "unbuilt";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = worker.registration.scope;
const SHELLS = `scanmate shell ${ROOT} `;
const SHELL = SHELLS + VERSION;
const ASSETS = `scanmate assets ${ROOT}`;

/** The addresses of this version's assets. */
async function assetUrls() {
  const list = await (await caches.open(SHELL)).match("files.json");
  const { assets } = await /** @type {Response} */ (list).json();
  return Object.values(assets).map(({ url }) => new URL(url, ROOT).href);
}

async function install() {
  const fresh = (/** @type {string} */ path) => new Request(path, { cache: "no-cache" });
  const { shell } = await (await fetch(fresh("files.json"))).json();
  await (await caches.open(SHELL)).addAll(["./", "files.json", ...shell].map(fresh));
  // An update may take over when there is no network, so it must be complete.
  if (!worker.registration.active) return;
  const assets = await caches.open(ASSETS);
  for (const url of await assetUrls()) {
    if (!(await assets.match(url))) await assets.add(url);
  }
}

async function dropOtherVersions() {
  for (const name of await caches.keys()) {
    if (name.startsWith(SHELLS) && name !== SHELL) await caches.delete(name);
  }
  const [assets, wanted] = [await caches.open(ASSETS), await assetUrls()];
  for (const request of await assets.keys()) {
    if (!wanted.includes(request.url)) await assets.delete(request);
  }
}

async function answer(/** @type {Request} */ request) {
  const url = request.url.replace(`${ROOT}index.html`, ROOT);
  return (await caches.match(url, { cacheName: SHELL, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) =>
  event.waitUntil(dropOtherVersions().then(() => worker.clients.claim())),
);
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
