// The packed and installed npm package. `.ci/check-npm` runs this in a project of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { ScanError, scan, scanText, write } from "scanmate";

const { FIXTURES, SCANMATE } = process.env;
const fixture = async (/** @type {string} */ name) => ({
  name,
  content: await readFile(`${FIXTURES}/${name}`),
});

for (const name of ["diagram.png", "sheet.jpg", "book.png", "typeset.pdf", "diagram.djvu"]) {
  test(`${name} gives the command's PGN`, async () => {
    const printed = execFileSync(String(SCANMATE), [name], { cwd: FIXTURES, encoding: "utf8" });
    assert.equal(await write(await scan(await fixture(name))), printed);
  });
}

test("pages in a list are one game", async () => {
  const pages = await Promise.all(["long-2.jpg", "long-1.jpg"].map(fixture));
  const [game, ...others] = await scan(pages, { kind: "sheet", oneGame: true });
  assert.deepEqual([game.moves.at(-1).uci, others], ["d6e7", []]);
});

test("options reach the readers", async () => {
  const [game] = await scanText("1. e4 e5 2. Re2", { letters: "fr", tags: { Event: "Open" } });
  assert.deepEqual([game.moves[2].san, game.tags], ["Ke2", { Event: "Open" }]);
});

test("a bad file throws alone, and costs only itself in a list", async () => {
  const bad = new File(["no picture"], "bad.png");
  await assert.rejects(scan(bad), { name: "ScanError", code: "unreadable", message: /^bad.png: / });
  const found = await scan([bad, new Blob(["1. e4 e5"])]);
  assert.deepEqual(
    found.map(({ type }) => type),
    ["error", "game"],
  );
});

test("wrong options and inputs are refused", async () => {
  await assert.rejects(scanText("1. e4", { rotate: 45 }), ScanError);
  await assert.rejects(scanText("1. e4", { colour: "red" }), { message: /colour/ });
  await assert.rejects(scan("diagram.png"), TypeError);
});
