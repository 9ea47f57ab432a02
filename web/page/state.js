// All that the page knows. Commands change it through `update`, and views only read it.

/** @import {Child} from "./dom.js" */
/** @import {Backend, Blank, Corners, Edit, Entry, PageId, PageView, Path, Point, Reading, Round, Status, Summary, Target} from "./types.js" */

/**
 * Text in a field that is not stored yet.
 *
 * @typedef {object} Draft
 * @property {number} id Its entry.
 * @property {string} text
 * @property {"typing" | "saving" | "refused"} stage
 * @property {Edit} edit
 * @property {(entry: Entry) => string | undefined} read What the edit replaces in an entry.
 */

/** @typedef {{url?: string, width: number, height: number, error?: string}} Picture */
/** @typedef {"all" | "check" | "files" | "removed"} Filter */
/** @typedef {"add" | "entry" | "join" | "keys" | "menu" | "new-game" | "pairing" | "problems" | "round" | "start" | "tag"} Dialog */

/**
 * What the browser app adds to the page.
 *
 * @typedef {object} Extras
 * @property {() => Child} [cover] If it gives anything, that is shown in place of the page.
 * @property {string} [promise] Where files are read, in a sentence.
 * @property {() => Child} [sources] Buttons beside those that choose files.
 * @property {() => Child} [welcome] What follows those buttons while the list is empty.
 * @property {() => Child} [menu] Lines of the main menu.
 * @property {() => string | undefined} [wait] What an import is waiting for.
 * @property {Record<string, [title: string, content: () => Child]>} [dialogs]
 */

export const state = {
  isLoaded: false,
  isOffline: false,
  /** The store's revision, as far as `entries` shows it. */
  revision: -1,
  entries: /** @type {Summary[]} */ ([]),
  blanks: /** @type {Blank[]} */ ([]),
  documents: /** @type {[hash: string, name: string][]} */ ([]),
  status: /** @type {Status} */ ({
    revision: -1,
    undo: null,
    redo: null,
    imports: [],
    problems: [],
  }),
  round: /** @type {Round} */ ({ names: [], pairings: [] }),

  filter: /** @type {Filter} */ ("all"),
  query: "",
  /** How far the list is scrolled, in pixels. */
  listTop: 0,
  /** Whether the list covers a narrow screen. */
  isListOpen: false,

  entry: /** @type {Entry | null} */ (null),
  /** The cursor in a game, and in a diagram. */
  path: /** @type {Path} */ ([0]),
  square: "e4",
  /** What the next move that is given does. */
  mode: /** @type {"play" | "insert" | "branch"} */ ("play"),
  typed: "",
  isTypedRefused: false,
  /** The moves between which a person must choose, as for a promotion. */
  choices: /** @type {Reading[]} */ ([]),
  /** The square whose piece is picked up, and where it is being dragged. */
  held: /** @type {string | null} */ (null),
  drag: /** @type {{from: string, at: Point} | null} */ (null),
  isBoardTurned: false,
  isAnnotating: false,
  drafts: /** @type {Map<string, Draft>} */ (new Map()),
  /** The tag whose field has the focus. */
  field: /** @type {string | null} */ (null),

  /** The page that is shown in place of an entry. */
  browsed: /** @type {PageId | null} */ (null),
  marking: /** @type {{corners: Corners, kind: "diagram" | "sheet", replaces?: Target} | null} */ (
    null
  ),
  /** The source of the entry that a person has asked to see. */
  source: /** @type {number | null} */ (null),
  /** Without a centre, it follows the cursor. */
  camera: /** @type {{page: string, zoom: number, centre: Point | null} | null} */ (null),
  pictures: /** @type {Map<string, Picture>} */ (new Map()),
  /** Each is asked for again once it is of an older generation. */
  pageViews: /** @type {Map<string, {generation: number, view?: PageView}>} */ (new Map()),
  generation: 0,

  /** A `Dialog`, or the name of one of the extras. */
  dialog: /** @type {string | null} */ (null),
  dialogQuery: "",
  /** How many commands are waiting or running, and how many have been given. */
  pending: 0,
  given: 0,
  message: /** @type {{text: string, isError: boolean} | null} */ (null),
  /** The files that are being sent. */
  upload: /** @type {{key: string, sent: number, count: number} | null} */ (null),
  theme: localStorage.getItem("theme") ?? "system",
};

/** @type {Backend} */
export let backend;
/** @type {Extras} */
export let extras = {};
let draw = () => {};
let isDrawPending = false;

/**
 * @param {Backend} given
 * @param {Extras} additions
 * @param {() => void} onChange
 */
export function connect(given, additions, onChange) {
  extras = additions;
  backend = given;
  draw = onChange;
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  if (isDrawPending) return;
  isDrawPending = true;
  queueMicrotask(() => {
    isDrawPending = false;
    draw();
  });
}
