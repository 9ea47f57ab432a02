// Makes the app work without a network: its service worker, its updates, and the rest of its assets.

import { state } from "../page/state.js";
import { keepAsset, missingAssets } from "./assets.js";
import { app, setApp } from "./state.js";

/**
 * Assets that nothing has needed are downloaded only after this many milliseconds, and never during
 * an import. So a first page waits only for its own models.
 */
const QUIET_TIME = 3000;
/** How long a start waits for a new version to take over, in milliseconds. */
const UPDATE_TIME = 3000;

const sleep = (/** @type {number} */ time) => new Promise((wake) => setTimeout(wake, time));

/** Starts the page anew if a new version has arrived since the last visit. */
export async function takeUpdate() {
  const registration = await navigator.serviceWorker?.getRegistration().catch(() => undefined);
  if (!registration?.waiting || !navigator.serviceWorker.controller) return;
  navigator.serviceWorker.oncontrollerchange = () => location.reload();
  registration.waiting.postMessage("take over");
  await sleep(UPDATE_TIME);
  navigator.serviceWorker.oncontrollerchange = null;
}

export async function prepareForOffline() {
  if (!navigator.serviceWorker || !globalThis.caches) return setApp({ offline: "impossible" });
  const registered = register();
  addEventListener("online", saveForOffline);
  if ((await missingAssets()).length > 0) {
    // Whoever pays for each megabyte decides for themselves.
    if (Reflect.get(navigator, "connection")?.saveData) return;
    await sleep(QUIET_TIME);
  }
  await registered;
  await saveForOffline();
}

/** Gives whether the app's own files are kept. */
async function register() {
  try {
    const { installing } = await navigator.serviceWorker.register(
      new URL("../service-worker.js", import.meta.url),
    );
    while (installing && !["installed", "activated", "redundant"].includes(installing.state)) {
      await new Promise((wake) => installing.addEventListener("statechange", wake, { once: true }));
    }
  } catch {
    // Without a network, an earlier visit's registration stands.
  }
  const registration = await navigator.serviceWorker.getRegistration().catch(() => undefined);
  return Boolean(registration?.active ?? registration?.waiting);
}

/** Downloads all that is not kept yet. */
export async function saveForOffline() {
  if (app.offline !== "not yet") return;
  setApp({ offline: "saving" });
  try {
    for (const name of await missingAssets()) {
      while (state.upload) await sleep(QUIET_TIME);
      await keepAsset(name);
    }
    const isReady = (await register()) && (await missingAssets()).length === 0;
    setApp({ offline: isReady ? "ready" : "not yet" });
  } catch {
    setApp({ offline: "not yet" });
  }
}

/** Not every browser makes this offer. The others have it in their own menu. */
export function offerInstalling() {
  addEventListener("beforeinstallprompt", (offer) => {
    setApp({ install: () => Reflect.get(offer, "prompt").call(offer) });
  });
  addEventListener("appinstalled", () => {
    setApp({ install: null });
    saveForOffline();
  });
}
