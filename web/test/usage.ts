// What a user writes. `.ci/check-npm` compiles it against the installed type declarations.

import { type Finding, ScanError, scan, write } from "scanmate";

export async function firstMoves(file: File): Promise<string[]> {
  const findings: Finding[] = await scan(file, { kind: "sheet", tags: { Round: "3" } });
  return findings.flatMap((finding) => (finding.type === "game" ? finding.moves[0].uci : []));
}

export const codeOf = (error: unknown) => (error instanceof ScanError ? error.code : undefined);

// @ts-expect-error There is no such format.
write([], "docx");
