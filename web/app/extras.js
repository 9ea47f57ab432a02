// What the app adds to the review page: its start, its samples and its lines in the menu.

import { importFiles } from "../page/commands/files.js";
import { complain } from "../page/commands/queue.js";
import { h } from "../page/dom.js";
import { update } from "../page/state.js";
import { button } from "../page/views/controls.js";
import { item } from "../page/views/dialogs.js";
import { asset } from "./assets.js";
import { eraseStore } from "./backend.js";
import { cameraDialog, hasCamera, openCamera } from "./camera.js";
import { saveForOffline } from "./offline.js";
import { app } from "./state.js";
import { takeOver } from "./windows.js";

/** @import {Child} from "../page/dom.js" */
/** @import {Extras} from "../page/state.js" */

/** `web/build` takes these from `tests/fixtures`. */
const SAMPLES = [
  ["A diagram", "diagram.png"],
  ["A scoresheet", "sheet.jpg"],
  ["A book page", "book.png"],
  ["A PDF", "typeset.pdf"],
];

/** The share of the awaited downloads that has arrived. */
function downloaded() {
  const shares = [...app.downloads.values()];
  return shares.length > 0 ? shares.reduce((sum, share) => sum + share) / shares.length : undefined;
}

const notice = (/** @type {string} */ title, /** @type {Child[]} */ ...content) =>
  h("main.cover", {}, h("section.notice", {}, h("h2", {}, title), content));

function cover() {
  if (app.stage === "starting") {
    const share = downloaded();
    const bar = { key: !share, "aria-label": "The download", ...(share && { value: share }) };
    return notice("scanmate is starting", h("progress", bar));
  }
  if (app.stage === "elsewhere") {
    return notice(
      "scanmate is open in another window",
      h("p", {}, "Your work is there, and only one window can change it."),
      button("Use it here", () => takeOver(), { class: "primary" }),
    );
  }
  return (
    app.stage === "failed" &&
    notice(
      "scanmate cannot start",
      h("p", { role: "alert" }, `The cause: ${app.failure}.`),
      button("Try again", () => location.reload(), { class: "primary" }),
    )
  );
}

function samples() {
  const read = (/** @type {string} */ name) =>
    asset(name).then((bytes) => importFiles([{ name, content: new Blob([bytes]) }]), complain);
  return h(
    "div.tools",
    { role: "group", "aria-label": "Samples" },
    SAMPLES.map(([label, name]) => button(label, () => read(name))),
  );
}

function keeping() {
  const offline = {
    impossible: "Offline use needs an address with https.",
    "not yet": button("Save for offline use", saveForOffline),
    saving: "Saving for offline use…",
    ready: "Ready to work offline.",
  };
  return [
    h("p.aside", { "data-offline": app.offline }, offline[app.offline]),
    !app.isKept &&
      h("p.aside.caution", {}, "This window cannot keep your work. Download it before you leave."),
  ];
}

async function erase() {
  await eraseStore().then(() => location.replace(location.pathname), complain);
}

const eraseDialog = () => [
  h("p", {}, "All findings, pictures and corrections on this device go. That cannot be undone."),
  button("Delete everything", erase, { class: "warning" }),
];

/** @type {Extras} */
export const extras = {
  cover,
  promise: "They are read on this device, and never uploaded.",
  sources: () => hasCamera && button("Live camera", openCamera),
  welcome: () => [h("p", {}, "Or try a sample:"), samples(), keeping()],
  menu: () => [
    item("Try a sample…", () => update({ dialog: "samples" })),
    app.install && item("Install on this device", app.install),
    item("Delete everything…", () => update({ dialog: "erase" })),
    keeping(),
  ],
  wait() {
    const share = downloaded();
    return share === undefined ? undefined : `Downloading a model, ${Math.round(100 * share)}%…`;
  },
  dialogs: {
    camera: ["Live camera", cameraDialog],
    erase: ["Delete everything?", eraseDialog],
    samples: ["Samples", samples],
  },
};
