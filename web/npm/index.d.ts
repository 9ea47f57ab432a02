/** The content of a file. A `File` is reported under its own name, and the others as `bytes`. */
export type Content = Uint8Array | ArrayBuffer | Blob;
export type Input = Content | { name: string; content: Content };

/** Overrides for what scanmate otherwise works out. Each is as the command's flag of that name. */
export interface Options {
  /** What the inputs hold. */
  kind?: "any" | "diagram" | "sheet" | "book" | "text";
  /** With the kind `sheet`, that all pages are one game. */
  oneGame?: boolean;
  /** A language such as `de`, or the letters of the pieces such as `KDTLS`. */
  letters?: string;
  /** The FEN before the first move. */
  start?: string;
  /** The FEN after the last move of a typed game. */
  end?: string;
  /** The side to move in diagrams. */
  turn?: Side;
  /** The side at the bottom of diagrams. */
  bottom?: Side;
  /** The clockwise turn that makes pages upright. */
  rotate?: 0 | 90 | 180 | 270;
  /** Such as `10-20,31,40-`. */
  pages?: string;
  /** Tags for every game. */
  tags?: Record<string, string>;
  /** A file of pairings or names, to match scoresheets against. */
  players?: Content;
}

export type Side = "white" | "black";
export type Status = "sure" | "check";
/** Four points in pixels of the upright input, clockwise from the top left. */
export type Corners = [x: number, y: number][];
export type Format =
  "pgn" | "study" | "fen" | "epd" | "json" | "csv" | "lichess" | "board" | "anki";
export type Finding = Diagram | Game | Failure;

export interface Source {
  file: string;
  /** It counts from 1. A text has none. */
  page?: number;
}

/** A doubt or a remark. It also has the fields that its message uses. */
export interface Reason {
  code: string;
  message: string;
  doubt: boolean;
  [field: string]: unknown;
}

export interface Diagram {
  type: "diagram";
  sources: Source[];
  status: Status;
  /** The true position, whichever way up it was drawn. */
  fen: string;
  /** The probability that all 64 squares are right. */
  confidence: number;
  white_at_bottom: boolean;
  corners: Corners;
  facing_from: string;
  turn_from: string;
  number?: number;
  caption?: string;
  doubts?: { square: string; candidates: { piece: string | null; probability: number }[] }[];
  notes?: string[];
  reasons?: Reason[];
}

export interface Game {
  type: "game";
  sources: Source[];
  status: Status;
  verdict: "unique" | "ambiguous" | "inconsistent";
  locale: string;
  /** A FEN, or null for the initial position. */
  start: string | null;
  tags: Record<string, string>;
  unsure_tags?: Record<string, string>;
  result: string;
  comment?: string;
  /** The main line, always legal from `start`. */
  moves: Move[];
  other_readings?: { locale: string; moves: string[] }[];
  notes?: string[];
  reasons?: Reason[];
}

export interface Move {
  san: string;
  uci: string;
  status: Status;
  confidence: number;
  /** Other legal readings in SAN, likeliest first. */
  alternatives?: string[];
  nags?: number[];
  comment?: string;
  variations?: { comment?: string; moves: Move[] }[];
  /** Where it is written. `source` is an index into the game's `sources`. */
  places?: { source: number; corners: Corners }[];
}

/** An input that could not be read. */
export interface Failure {
  type: "error";
  sources: Source[];
  code: string;
  message: string;
}

export class ScanError extends Error {
  constructor(message: string, code: string);
  /** Such as `unreadable`, `too_large` or `invalid`. */
  code: string;
}

/**
 * Reads pictures, PDFs, e-books, archives and texts. It computes on the calling thread.
 *
 * A single input of which nothing can be read throws a `ScanError`, as wrong options do. In a
 * list, it becomes a finding of the type `error`, and the others are read.
 */
export function scan(input: Input | Input[], options?: Options): Promise<Finding[]>;

/** Reads typed or pasted scores, in any notation. */
export function scanText(text: string, options?: Omit<Options, "kind">): Promise<Game[]>;

/** Writes findings as PGN, or in another format. `clean` leaves out scanmate's doubts. */
export function write(
  findings: Finding[],
  format?: Format,
  options?: { clean?: boolean },
): Promise<string>;
