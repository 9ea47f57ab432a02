// The one interface that the page talks to, and the shapes that cross it. This file is only read
// by the type checker. The Rust side is `src/edit/view.rs` and `src/edit/action.rs`.

/**
 * What holds the findings and knows the rules. A refusal is an `Error` with a sentence for the
 * person, and with the `code` "stale" if the entry has changed since it was opened.
 *
 * @typedef {object} Backend
 * @property {() => Promise<Status>} status Cheap enough to be asked every second.
 * @property {() => Promise<{revision: number, entries: Summary[], blanks: Blank[]}>} list
 * @property {(id: number) => Promise<Entry>} open
 * @property {(target: Target, path: Path, text: string) => Promise<Reading[]>} readMove
 *   The legal moves that a typed text can mean: at least one.
 * @property {(action: Action) => Promise<Outcome>} act
 * @property {(turn: "undo" | "redo", step: number) => Promise<Outcome>} turnBack
 * @property {(which: {id?: number, isClean?: boolean}) => Promise<Blob>} pgn
 * @property {() => Promise<[hash: string, name: string][]>} documents
 * @property {(page: PageId) => Promise<{blob: Blob, width: number, height: number}>} picture
 *   The size is the one in which corners are given.
 * @property {(page: PageId) => Promise<PageView>} page
 * @property {() => Promise<Round>} round
 * @property {(file: Blob) => Promise<Outcome>} loadPairings
 * @property {(key: string, name: string, file: Blob) => Promise<void>} addFile
 *   Adds a file to the import that the page has named `key`.
 * @property {(key: string) => Promise<number>} readFiles Reads them, and gives the count of findings.
 * @property {(key: string) => Promise<void>} cancelImport
 * @property {(problem: Problem) => Promise<void>} addProblem
 * @property {() => Promise<void>} clearProblems
 */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {Point[]} Corners Four, clockwise from the content's top left. */
/** @typedef {{file: string, page: number}} PageId A text is page 0. */
/** @typedef {{id: number, revision: number}} Target */
/** @typedef {number[]} Path A ply, then for each branching a variation and a ply in it. */
/** @typedef {Record<string, string>} Tags */
/** @typedef {"sure" | "check"} Verdict */
/** @typedef {string | Record<string, unknown>} Edit An `Edit` as serde writes it. */
/** @typedef {string | Record<string, unknown>} Action An `Action` as serde writes it. */

/**
 * @typedef {object} Summary
 * @property {number} id
 * @property {string} title
 * @property {string} kind
 * @property {string} source
 * @property {Verdict} status
 * @property {number} doubts
 * @property {boolean} is_game
 * @property {boolean} is_sheet
 * @property {boolean} is_removed
 * @property {Tags} tags
 */

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {number} revision
 * @property {Summary} summary
 * @property {PageId[]} pages
 * @property {{file: string, page?: number}[]} sources
 * @property {string[]} notes
 * @property {string | null} [unread] The message of the reason `unread_cells`, if a game has it.
 * @property {string} lichess
 * @property {Game} [game]
 * @property {Diagram} [diagram]
 */

/** @typedef {{tags: Tags, unsure_tags: Tags, result: string, line: Line}} Game */
/** @typedef {{preface: string, moves: Move[], positions: Position[]}} Line One more position than moves. */
/** @typedef {{fen: string, number: string, legal: string}} Position `legal` has UCI moves and spaces. */
/** @typedef {{san: string, uci: string}} Reading */
/** @typedef {{source: number, corners: Corners}} Place */

/**
 * @typedef {object} Move
 * @property {string} san
 * @property {string} uci
 * @property {Verdict} status
 * @property {boolean} confirmed
 * @property {string} [was] What it was before the latest correction; empty if it is new.
 * @property {Reading[]} alternatives
 * @property {number[]} nags
 * @property {string} comment
 * @property {Place[]} places
 * @property {Line[]} variations
 */

/**
 * @typedef {object} Diagram
 * @property {string} fen
 * @property {boolean} white_at_bottom
 * @property {Corners} corners
 * @property {string | null} caption
 * @property {{square: string, candidates: {piece: string | null}[]}[]} doubts
 * @property {[rook: string, isAllowed: boolean][]} castling
 */

/**
 * @typedef {object} PageView
 * @property {string} name
 * @property {number} count The pages of its file.
 * @property {{summary: Summary, corners: Corners | null}[]} findings
 * @property {Corners[]} cells
 * @property {Record<string, Corners>} fields
 */

/** @typedef {{page: PageId, title: string, advice: string}} Blank */
/** @typedef {{source: string, message: string}} Problem */
/** @typedef {{id: number, label: string}} Step */
/** @typedef {{tags: Tags, result: string | null, entries: number[]}} Pairing */
/** @typedef {{names: string[], pairings: Pairing[]}} Round */
/** @typedef {{entry: Entry | null, count: number, status: Status}} Outcome `entry` is the first of `count`. */

/**
 * @typedef {object} Progress
 * @property {string} key
 * @property {string} name
 * @property {number} page
 * @property {number} page_count
 * @property {number} files
 * @property {number} file_count
 */

/**
 * @typedef {object} Status
 * @property {number} revision It rises by one with each entry that changes.
 * @property {Step | null} undo
 * @property {Step | null} redo
 * @property {Progress[]} imports
 * @property {Problem[]} problems
 */

export {};
