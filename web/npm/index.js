// scanmate for JavaScript programs. `index.d.ts` documents it.

import { MODELS, MODULE } from "../core/bindings/files.js";
import * as bindings from "../core/bindings/scanmate.js";
import * as core from "../core/core.js";

/** @import * as Api from "./index.d.ts" */

export class ScanError extends Error {
  /**
   * @param {string} message
   * @param {string} code
   */
  constructor(message, code) {
    super(message);
    this.name = "ScanError";
    this.code = code;
  }
}

/** @type {Promise<void> | undefined} */
let started;

/** @returns {Promise<Uint8Array<ArrayBuffer>>} */
async function load(/** @type {URL} */ url) {
  if (url.protocol === "file:") {
    // The name is no literal, so that a bundler for browsers leaves it alone.
    const files = "node:fs/promises";
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new ScanError(`${url} cannot be loaded: ${response.status}`, "io");
  return new Uint8Array(await response.arrayBuffer());
}

/** A call starts over after each missing model, so those that lie on disk are all read at once. */
async function fetchModel(/** @type {string} */ needed) {
  const isWanted = (/** @type {[string, URL]} */ [name, url]) =>
    name === needed || (url.protocol === "file:" && !core.addedModels().includes(name));
  const wanted = Object.entries(MODELS).filter(isWanted);
  return Object.fromEntries(
    await Promise.all(wanted.map(async ([name, url]) => [name, await load(url)])),
  );
}

async function start() {
  try {
    await core.start(await load(MODULE));
  } catch (error) {
    started = undefined;
    throw error;
  }
}

/** Runs a call of the module, and turns its failures into `ScanError`s. */
async function run(/** @type {() => string} */ work) {
  started ??= start();
  await started;
  // After a crash, the instance is replaced before any other call can use it.
  const guarded = () => {
    try {
      return work();
    } catch (error) {
      const crash = core.crashOf(error);
      if (!crash) throw error;
      bindings.__wbg_reset_state();
      core.adoptInstance();
      throw new ScanError(crash, "unreadable");
    }
  };
  try {
    return await core.withModels(guarded, fetchModel);
  } catch (error) {
    const code = Reflect.get(Object(error), "code");
    throw error instanceof Error && typeof code === "string"
      ? new ScanError(error.message, code)
      : error;
  }
}

async function bytesOf(/** @type {unknown} */ content) {
  if (content instanceof Blob) return new Uint8Array(await content.arrayBuffer());
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  if (ArrayBuffer.isView(content)) {
    return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  }
  throw new TypeError("expected the content of a file; for typed moves there is scanText");
}

/** @returns {Promise<{name: string, bytes: Uint8Array}>} */
async function fileOf(/** @type {Api.Input} */ input) {
  const { name = "bytes", content = input } = Object(input);
  return { name, bytes: await bytesOf(content) };
}

/** @type {typeof Api.scan} */
export async function scan(input, { players, ...options } = {}) {
  const files = await Promise.all((Array.isArray(input) ? input : [input]).map(fileOf));
  const [names, contents] = [files.map(({ name }) => name), files.map(({ bytes }) => bytes)];
  const list = players === undefined ? undefined : await bytesOf(players);
  const lines = await run(() => bindings.scan(names, contents, JSON.stringify(options), list));
  /** @type {Api.Finding[]} */
  const findings = lines
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const [first] = findings;
  if (
    !Array.isArray(input) &&
    first?.type === "error" &&
    findings.every(({ type }) => type === "error")
  ) {
    throw new ScanError(`${first.sources[0].file}: ${first.message}`, first.code);
  }
  return findings;
}

/** @type {typeof Api.scanText} */
export async function scanText(text, options = {}) {
  if (!text.trim()) return [];
  const input = { name: "text", content: new TextEncoder().encode(text) };
  return /** @type {Api.Game[]} */ (await scan(input, { ...options, kind: "text" }));
}

/** @type {typeof Api.write} */
export const write = (findings, format = "pgn", { clean = false } = {}) =>
  run(() => bindings.write(JSON.stringify(findings), format, clean));
