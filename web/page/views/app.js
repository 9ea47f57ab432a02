// The whole page.

import { download, showDialog, turnBack } from "../commands/entries.js";
import { cancelImports, onChosen, onPairingsChosen } from "../commands/files.js";
import { h } from "../dom.js";
import { counts } from "../list.js";
import { extras, state, update } from "../state.js";
import { button, chooseWith, icon, iconButton } from "./controls.js";
import { diagramView } from "./diagram.js";
import { dialog } from "./dialogs.js";
import { gameView } from "./game.js";
import { pageView } from "./page.js";
import { sidebar } from "./sidebar.js";

export function app() {
  const cover = extras.cover?.();
  if (cover) return cover;
  const isEmpty = state.entries.length + state.blanks.length === 0;
  const { message } = state;
  const toast = h(
    "p.toast",
    { id: "toast", role: "status", class: message?.isError && "error" },
    message?.text,
  );
  return [
    header(isEmpty),
    !isEmpty && sidebar(),
    h("main", { class: state.pending > 0 && "busy" }, content()),
    progress(),
    dialog(toast) ?? toast,
    inputs(),
  ];
}

function content() {
  const { entry, browsed, isLoaded } = state;
  if (browsed) return pageView(browsed);
  if (entry?.game) return gameView(entry, entry.game);
  if (entry?.diagram) return diagramView(entry, entry.diagram);
  return isLoaded && welcome();
}

function turnButton(/** @type {"undo" | "redo"} */ turn) {
  const step = state.status[turn];
  const verb = turn === "undo" ? "Undo" : "Redo";
  // A draft becomes a step as soon as the button is pressed.
  const isOff = !step && (turn === "redo" || state.drafts.size + state.pending === 0);
  const label = step ? `${verb} ${step.label}` : verb;
  return iconButton(turn, label, () => turnBack(turn), { id: turn, disabled: isOff });
}

function header(/** @type {boolean} */ isEmpty) {
  const { all, check } = counts(state.entries);
  const { problems } = state.status;
  const tally = check > 0 ? `${check} of ${all} to check` : `All ${all} are sure`;
  return h(
    "header",
    {},
    !isEmpty &&
      iconButton("list", "The list of findings", () => update({ isListOpen: !state.isListOpen }), {
        class: "narrow",
        "aria-expanded": state.isListOpen,
      }),
    h("h1", { class: !isEmpty && "wide" }, "scanmate"),
    h(
      "p.wide",
      { id: "tally" },
      all > 1 ? tally : all > 0 && `1 finding, ${check ? "to check" : "sure"}`,
    ),
    h("span.spacer"),
    problems.length > 0 &&
      button([icon("warning"), problems.length], () => showDialog("problems"), {
        id: "problems",
        class: "warning",
        "aria-label": `What gave no finding: ${problems.length}`,
      }),
    turnButton("undo"),
    turnButton("redo"),
    iconButton("camera", "Take a photo", chooseWith("camera"), { class: "touch" }),
    button([icon("add"), h("span.wide", {}, "Add")], () => showDialog("add"), {
      "aria-label": "Add",
    }),
    button("Round", () => showDialog("round"), { class: "wide" }),
    button([icon("download"), "Download"], () => download({}), {
      id: "export",
      class: "wide",
      disabled: all === 0,
    }),
    iconButton("more", "Menu", () => showDialog("menu")),
  );
}

const welcome = () =>
  h(
    "section.welcome",
    {},
    h("h2", {}, "Chess on paper goes here"),
    h(
      "p",
      {},
      "Drop or paste photos of scoresheets, diagrams, books, folders or typed moves. " +
        (extras.promise ?? "They are read by your own scanmate, and sent nowhere else."),
    ),
    h(
      "div.tools",
      {},
      button("Take a photo", chooseWith("camera"), { class: "primary touch" }),
      button("Choose files", chooseWith("files"), { class: "primary" }),
      button("Choose a folder", chooseWith("folder")),
      extras.sources?.(),
      button("Load pairings", () => showDialog("round")),
    ),
    extras.welcome?.(),
  );

function progress() {
  if (state.isOffline) {
    return h(
      "footer.error",
      { role: "alert" },
      "scanmate does not answer. Every earlier edit is saved.",
    );
  }
  const { upload } = state;
  const running = state.status.imports.at(0);
  if (!upload && !running) return null;
  let text = "Reading…";
  const wait = extras.wait?.();
  if (wait) text = wait;
  else if (running?.name) {
    const { name, page, page_count, files, file_count } = running;
    const pages = page_count > 1 ? `, page ${page} of ${page_count}` : "";
    const file = file_count > 1 ? `File ${Math.ceil(files)} of ${file_count}: ` : "";
    text = files < file_count ? `${file}${name}${pages}` : "Putting the games together…";
  } else if (upload && upload.sent < upload.count) {
    text = `Opening file ${upload.sent + 1} of ${upload.count}…`;
  }
  const share = running?.files ? running.files / running.file_count : undefined;
  const bar = {
    key: share === undefined,
    "aria-label": "The import",
    ...(share && { value: share }),
  };
  return h(
    "footer",
    { id: "progress" },
    h("progress", bar),
    h("span", {}, text),
    button("Cancel", cancelImports),
  );
}

function inputs() {
  const file = { type: "file", hidden: true, onchange: onChosen };
  return h(
    "div",
    { hidden: true },
    h("input", { ...file, id: "files", multiple: true }),
    h("input", { ...file, id: "folder", webkitdirectory: true }),
    h("input", { ...file, id: "camera", accept: "image/*", capture: "environment" }),
    h("input", { ...file, id: "pairings", onchange: onPairingsChosen }),
  );
}
