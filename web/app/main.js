// The browser app: the review page over scanmate's core in WebAssembly.

import { launch } from "../page/launch.js";
import { backend, openStore } from "./backend.js";
import { extras } from "./extras.js";
import { offerInstalling, prepareForOffline, takeUpdate } from "./offline.js";
import { setApp } from "./state.js";
import { becomeTheWindow } from "./windows.js";

launch(backend, extras);
offerInstalling();
try {
  await becomeTheWindow();
  await takeUpdate();
  await openStore();
  setApp({ stage: "ready" });
  prepareForOffline();
} catch (error) {
  setApp({ stage: "failed", failure: error instanceof Error ? error.message : String(error) });
}
