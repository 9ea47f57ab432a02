// Only one window at a time can have the store. Another waits for it, or takes it over.

import { closeStore } from "./backend.js";
import { setApp } from "./state.js";

const LOCK = "scanmate store";
/** A reloaded page lets go of the lock within this many milliseconds. */
const RELOAD_TIME = 700;

/** Takes the store from the window that has it. */
export let takeOver = () => {};

/** Resolves once this window has the store. */
export function becomeTheWindow() {
  // Without locks there is no private file system either, and each window has its own store.
  if (!navigator.locks) return Promise.resolve();
  const notice = setTimeout(() => setApp({ stage: "elsewhere" }), RELOAD_TIME);
  const waiting = new AbortController();
  return new Promise((resolve) => {
    let hasLock = false;
    const hold = () => {
      hasLock = true;
      clearTimeout(notice);
      setApp({ stage: "starting" });
      resolve(undefined);
      return new Promise(() => {});
    };
    const request = (/** @type {LockOptions} */ options) =>
      navigator.locks.request(LOCK, options, hold).catch(() => hasLock && giveWay());
    request({ signal: waiting.signal });
    takeOver = () => {
      waiting.abort();
      request({ steal: true });
    };
  });
}

/** Another window has taken the store. What this one shows will be out of date when it comes back. */
function giveWay() {
  closeStore();
  setApp({ stage: "elsewhere" });
  takeOver = () => navigator.locks.request(LOCK, { steal: true }, () => location.reload());
}
