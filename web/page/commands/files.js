// Imports files, folders and pasted text. That runs beside the queue, so no edit waits for it.

import { backend, state, update } from "../state.js";
import { command, isTyping } from "./drafts.js";
import { lookForNews, open } from "./entries.js";
import * as queue from "./queue.js";

/** @typedef {{name: string, content: Blob}} Named */

const LARGEST_FILE = 100 * 2 ** 20;
/** Files are read together up to this size, since pages in a row may be one book. */
const LARGEST_BATCH = 256 * 2 ** 20;

let last = Promise.resolve();
/** It rises with each cancelling, which also ends the imports that are waiting. */
let cancellings = 0;

const naturally = new Intl.Collator(undefined, { numeric: true }).compare;
const isHidden = (/** @type {string} */ name) => /(^|\/)(\.|__MACOSX|Thumbs\.db$)/.test(name);

export function importFiles(/** @type {Named[]} */ files) {
  const known = cancellings;
  update({ dialog: null, isListOpen: false });
  last = last
    .then(() => run(files, () => cancellings !== known))
    .catch(queue.complain)
    .finally(() => update({ upload: null }));
}

/**
 * @param {Named[]} files
 * @param {() => boolean} isCancelled
 */
async function run(files, isCancelled) {
  if (files.length === 0) return queue.say("There is no file in that.", true);
  const { given, entries } = state;
  let [found, sent] = [0, 0];
  while (sent < files.length && !isCancelled()) {
    const key = Math.random().toString(36).slice(2);
    for (let bytes = 0; sent < files.length && bytes < LARGEST_BATCH && !isCancelled(); sent++) {
      update({ upload: { key, sent, count: files.length } });
      bytes += await send(key, files[sent]);
    }
    update({ upload: { key, sent, count: files.length } });
    if (isCancelled()) await backend.cancelImport(key);
    else found += await backend.readFiles(key);
  }
  await queue.reloadList();
  await lookForNews();

  const old = new Set(entries.map((own) => own.id));
  const added = state.entries.filter((own) => !old.has(own.id));
  const first = added.find((own) => own.status === "check") ?? added[0];
  // Whoever has gone on working is not taken away from that.
  if (first && state.given === given && !isTyping() && !state.field) {
    await queue.enqueue(() => open(first.id));
  }
  queue.say(`${isCancelled() ? "Cancelled. " : ""}${summary(found, added.length)}`, found === 0);
}

/**
 * @param {number} found
 * @param {number} added
 */
function summary(found, added) {
  if (added > 0) return added === 1 ? "1 new finding." : `${added} new findings.`;
  return found > 0 ? "That belongs to what is in the list already." : "Nothing new was found.";
}

/**
 * Sends one file, and gives its size. One that cannot be sent is noted, and the rest go on.
 *
 * @param {string} key
 * @param {Named} file
 */
async function send(key, { name, content }) {
  try {
    if (content.size > LARGEST_FILE) {
      throw new Error("it is larger than 100 MiB; name it on the command line instead");
    }
    // A file that cannot be opened would otherwise look like a lost connection.
    await content.slice(0, 1).arrayBuffer();
    await backend.addFile(key, name, content);
    return content.size;
  } catch (error) {
    await backend.addProblem({ source: name, message: queue.messageOf(error) });
    return 0;
  }
}

export function cancelImports() {
  cancellings += 1;
  const keys = [state.upload, ...state.status.imports].flatMap((own) => own?.key ?? []);
  for (const key of new Set(keys)) backend.cancelImport(key).catch(queue.complain);
}

export function importText(/** @type {string} */ text) {
  if (text.trim()) importFiles([{ name: "pasted.txt", content: new Blob([text]) }]);
}

/** Imports what a file input has been given. */
export function onChosen(/** @type {Event} */ event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const named = (/** @type {File} */ file) => ({
    name: file.webkitRelativePath || file.name,
    content: file,
  });
  const files = [...(input.files ?? [])].map(named);
  input.value = "";
  importFiles(input.webkitdirectory ? inOrder(files) : files);
}

const inOrder = (/** @type {Named[]} */ files) =>
  files.filter(({ name }) => !isHidden(name)).sort((a, b) => naturally(a.name, b.name));

/**
 * The files in something that was dropped.
 *
 * @param {FileSystemEntry} entry
 * @returns {Promise<Named[]>}
 */
async function filesIn(entry) {
  const name = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      return [{ name, content: await new Promise((give, fail) => file.file(give, fail)) }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const files = [];
    for (;;) {
      // Each call gives only some of a folder's entries.
      /** @type {FileSystemEntry[]} */
      const some = await new Promise((give, fail) => reader.readEntries(give, fail));
      if (some.length === 0) return inOrder(files);
      for (const inner of some.filter((own) => !isHidden(own.name))) {
        files.push(...(await filesIn(inner)));
      }
    }
  } catch {
    await backend.addProblem({ source: name, message: "the browser cannot open it" });
    return [];
  }
}

function receive(/** @type {DataTransfer | null} */ data) {
  if (!data) return;
  // The items can be asked only during the event.
  const all = [...data.items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return [filesIn(entry)];
    return file ? [Promise.resolve([{ name: file.name, content: file }])] : [];
  });
  if (all.length > 0) Promise.all(all).then((files) => importFiles(files.flat()), queue.complain);
  else importText(data.getData("text/plain"));
}

/**
 * Whether an event only brings text to a field.
 *
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
const isForField = ({ target }, data) =>
  target instanceof Element && target.matches("input, textarea") && !data?.files.length;

export function onDrop(/** @type {DragEvent} */ event) {
  if (isForField(event, event.dataTransfer)) return;
  event.preventDefault();
  receive(event.dataTransfer);
}

export function onPaste(/** @type {ClipboardEvent} */ event) {
  if (isForField(event, event.clipboardData)) return;
  event.preventDefault();
  receive(event.clipboardData);
}

export function onPairingsChosen(/** @type {Event} */ event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const file = input.files?.[0];
  input.value = "";
  if (!file) return;
  command(async () => {
    const outcome = await backend.loadPairings(file).catch((error) => {
      throw new Error(`${file.name}: ${queue.messageOf(error)}`);
    });
    await queue.takeOutcome(outcome);
    queue.show(await queue.reopened());
    update({ round: await backend.round() });
    queue.say(outcome.count > 0 ? `Loaded. Games that got tags: ${outcome.count}.` : "Loaded.");
  }, false);
}

export function clearProblems() {
  update({ dialog: null });
  backend.clearProblems().then(lookForNews, queue.complain);
}
