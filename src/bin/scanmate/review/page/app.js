// The list of findings, uploads, and the keys that work everywhere.

import { get, post } from "./api.js";
import { cornersView } from "./corners.js";
import { diagramView } from "./diagram.js";
import { button, html, toast } from "./dom.js";
import { gameView } from "./game.js";

const MAX_UPLOAD = 100 * 2 ** 20;
const byId = (id) => document.getElementById(id);

let blanks = [];
let entry;
let view;
let queue = Promise.resolve();

/** Runs `task` after all earlier ones, so that keys typed ahead act on what they will see. */
function later(task) {
  queue = queue.then(async () => {
    document.body.ariaBusy = "true";
    await task();
  }).catch((error) => toast(error.message)).finally(() => (document.body.ariaBusy = "false"));
}

function show(next) {
  const [focused, scrolled] = [document.activeElement.id, document.querySelector(".moves")?.scrollTop];
  view = next;
  byId("view").replaceChildren(view.element);
  if (focused && focused !== "typed") byId(focused)?.focus({ preventScroll: true });
  const [moves, current] = [document.querySelector(".moves"), document.querySelector(".moves [aria-current]")];
  if (current) {
    const top = current.offsetTop;
    moves.scrollTop = Math.max(top + 90 - moves.clientHeight, Math.min(top - 60, scrolled ?? 0));
  }
}

function showEntry(shown, cursor) {
  entry = shown;
  history.replaceState(null, "", `#${entry.id}`);
  show((entry.finding.type === "game" ? gameView : diagramView)(app, entry, cursor));
}

const welcome = () => ({
  element: html("section", { class: "welcome" },
    html("h2", {}, "Drop chess here"),
    html("p", {}, "Photos of scoresheets, diagrams, PDFs, ZIP files or text, up to 100 MiB each. Pasting works too. Nothing leaves this computer."),
    button("Choose files", () => byId("files").click(), { class: "primary" })),
});

function showList() {
  const item = ({ id, title, kind, status, doubts }) =>
    html("a", { href: `#${id}`, "aria-current": id === entry?.id && "page" },
      html("strong", {}, title), html("small", {}, kind), html("span", { class: `badge ${status}` }, status === "sure" ? "✓" : doubts || "!"));
  const blank = (what) => button([html("strong", {}, what.title), html("small", {}, what.advice)], () => {
    entry = undefined;
    show(cornersView(app, what));
    showList();
  });
  const group = (title, items) => (items.length ? [html("h2", {}, title), ...items] : []);
  const withStatus = (status) => app.entries.filter((other) => other.status === status).map(item);
  const [open, done] = [withStatus("check"), withStatus("sure")];
  byId("list").replaceChildren(...group("To check", open), ...group("Nothing found", blanks.map(blank)), ...group("Sure", done));
  byId("tally").textContent = app.entries.length ? `${open.length || "Nothing"} to check, ${done.length} sure` : "";
  byId("export").hidden = app.entries.length === 0;
}

async function refresh() {
  const list = await get("entries");
  app.entries = ["check", "sure"].flatMap((status) => list.entries.filter((other) => other.status === status));
  blanks = list.blanks;
  showList();
}

async function open(id) {
  const known = app.entries.find((other) => other.id === id) ?? app.entries[0];
  if (known) showEntry(await get(`entries/${known.id}`));
  else show(welcome());
  showList();
}

async function changed(request, cursor) {
  const result = await request;
  entry = result;
  await refresh();
  showEntry(result, typeof cursor === "function" ? cursor(result) : cursor);
}

async function copy(text) {
  // Over plain HTTP from another machine there is no clipboard to write to.
  if (!navigator.clipboard) return void prompt("Copy the FEN", text);
  await navigator.clipboard.writeText(text);
  toast("FEN copied");
}

/** What the views may do. A cursor is a ply or a square. */
const app = {
  entries: [],
  open: (id) => later(() => open(id)),
  go: (cursor) => showEntry(entry, cursor),
  change: (change, cursor, { id } = entry) => later(() => changed(post(`entries/${id}`, change), cursor)),
  edit: (edit, cursor) => app.change({ edit }, cursor),
  mark: (marked) => later(() => changed(post("marked", marked))),
  markCorners: ({ id, title }, page, corners) => show(cornersView(app, { page, title, corners, replaces: id })),
  heading: ({ id, title, finding, edits, lichess }, fen, ...more) => html("div", { class: "heading" },
    html("h2", {}, title, html("span", { id: "status", class: `badge ${finding.status}` }, finding.status)),
    html("div", { class: "row" },
      finding.status === "check" && button("Mark as checked", () => app.edit("approve", view.cursor), { class: "primary" }),
      button("Undo", () => app.change("undo", view.cursor), { id: "undo", disabled: !edits }),
      more,
      button("Copy FEN", () => later(() => copy(fen))),
      html("a", { class: "button", href: lichess, target: "_blank", rel: "noreferrer" }, "Lichess"),
      html("a", { class: "button", href: `api/export?id=${id}`, download: true }, "PGN")),
    finding.notes && html("ul", { class: "notes" }, finding.notes.map((note) => html("li", {}, note)))),
};

function nextDoubt() {
  const here = view.nextDoubt?.();
  if (here !== undefined) return app.go(here);
  const waiting = app.entries.filter((other) => other.status === "check");
  if (waiting.length) app.open(waiting[(waiting.findIndex((other) => other.id === entry?.id) + 1) % waiting.length].id);
  else toast("Nothing is left to check.");
}

function upload(files) {
  later(async () => {
    const [known, problems] = [new Set(app.entries.map((other) => other.id)), []];
    for (const [at, file] of files.entries()) {
      toast(`Reading ${file.name} (${at + 1} of ${files.length})…`, true);
      const sent = file.size > MAX_UPLOAD ? Promise.reject(new Error("larger than 100 MiB")) : post(`upload?name=${encodeURIComponent(file.name)}`, file);
      problems.push(...await sent.then((result) => result.problems, (error) => [`${file.name}: ${error.message}`]));
      await refresh();
    }
    toast(problems.join("\n") || "Done");
    await open(app.entries.find((other) => !known.has(other.id))?.id ?? entry?.id);
  });
}

function onKey(event) {
  const { key, target } = event;
  const isField = target.matches("input:not([type=checkbox]), select");
  if (isField && key === "Escape") target.blur();
  if (isField || event.altKey || byId("keys").open) return false;
  if (event.ctrlKey || event.metaKey) {
    if (key === "z" && entry) app.change("undo", view.cursor);
    else if (key === "Enter" && entry) app.edit("approve", view.cursor);
    else return false;
  } else if ((key === " " || key === "Enter") && target.matches("button:focus-visible, a:focus-visible, input")) return false;
  else if (key === " ") later(nextDoubt);
  else if (key === "?") byId("keys").showModal();
  else if (key === "PageDown" || key === "PageUp") {
    const at = app.entries.findIndex((other) => other.id === entry?.id) + (key === "PageDown" ? 1 : -1);
    app.open(app.entries.at(at % app.entries.length)?.id);
  } else if (document.body.ariaBusy === "true" && /^([1-9]|Enter|Arrow\w+)$/.test(key)) later(() => view.onKey?.(key));
  else return view.onKey?.(key);
  return true;
}

addEventListener("keydown", (event) => {
  if (onKey(event)) event.preventDefault();
});
addEventListener("hashchange", () => {
  document.activeElement.blur();
  app.open(Number(location.hash.slice(1)));
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", receive);
addEventListener("paste", receive);

function receive(event) {
  if (event.target.matches?.("input")) return;
  event.preventDefault();
  const data = event.dataTransfer ?? event.clipboardData;
  const text = data.getData("text/plain");
  if (data.files.length) upload([...data.files]);
  else if (text.trim()) upload([new File([text], "pasted.txt")]);
}

byId("add").onclick = () => byId("files").click();
byId("help").onclick = () => byId("keys").showModal();
byId("files").onchange = ({ target }) => {
  upload([...target.files]);
  target.value = "";
  document.activeElement.blur();
};
later(refresh);
app.open(Number(location.hash.slice(1)));
