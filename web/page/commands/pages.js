// Pictures of pages, browsing them, and marking what was missed on one.

import { boxAround, centreOf, clamp, cornersOf, grown, slopeOf, turned } from "../geometry.js";
import { backend, state, update } from "../state.js";
import { command } from "./drafts.js";
import { act, messageOf, targetOf } from "./queue.js";

/** @import {Corners, PageId} from "../types.js" */

/** So many pictures are kept. A decoded page takes some 30 MB. */
const MOST_PICTURES = 10;

export const keyOf = (/** @type {PageId} */ { file, page }) => `${file}/${page}`;

/** A page's picture, which is fetched if need be. Until it has come, it has no `url`. */
export function pictureOf(/** @type {PageId} */ page) {
  const { pictures } = state;
  const key = keyOf(page);
  const known = pictures.get(key);
  const picture = known ?? { width: 1000, height: 1400 };
  // A map keeps its order, so the first is the one that has not been used for longest.
  pictures.delete(key);
  pictures.set(key, picture);
  if (known) return picture;
  if (pictures.size > MOST_PICTURES) {
    const [[oldest, { url }]] = pictures;
    pictures.delete(oldest);
    URL.revokeObjectURL(url ?? "");
  }
  backend
    .picture(page)
    .then(({ blob, width, height }) => ({ url: URL.createObjectURL(blob), width, height }))
    .catch((error) => ({ error: messageOf(error) }))
    .then((loaded) => {
      Object.assign(picture, loaded);
      update({});
    });
  return picture;
}

/** Whether a page has anything to show. The text of an e-book is one pixel. */
export const hasPicture = (/** @type {PageId | undefined} */ page) =>
  page !== undefined && page.page > 0 && pictureOf(page).width > 1;

/** What is on a page, once that has come. */
export function viewOf(/** @type {PageId} */ page) {
  const { pageViews, generation } = state;
  const known = pageViews.get(keyOf(page));
  if (known?.generation !== generation) {
    const asked = { generation, view: known?.view };
    pageViews.set(keyOf(page), asked);
    backend.page(page).then(
      (view) => {
        asked.view = view;
        update({});
      },
      // The picture says what is wrong.
      () => {},
    );
  }
  return known?.view;
}

export function browse(/** @type {PageId} */ page) {
  command(() => {
    update({ browsed: page, marking: null, camera: null, isListOpen: false });
    update({ generation: state.generation + 1 });
    scrollTo(0, 0);
  }, false);
}

/** Goes to the page of this `number` in the file that is being browsed. */
export function turnTo(/** @type {number} */ number) {
  const { browsed } = state;
  if (!browsed || !Number.isInteger(number)) return;
  const views = [...state.pageViews].filter(([key]) => key.startsWith(`${browsed.file}/`));
  const count = Math.max(1, ...views.map(([, { view }]) => view?.count ?? 1));
  update({ browsed: { ...browsed, page: clamp(number, 1, count) }, marking: null });
}

export function stopBrowsing() {
  update({ browsed: null, marking: null, camera: null });
}

export function cancelMarking() {
  if (state.marking?.replaces) stopBrowsing();
  else update({ marking: null });
}

/** Begins to mark a new board or grid on the page that is being browsed. */
export function markNew(/** @type {"diagram" | "sheet"} */ kind) {
  if (!state.browsed) return;
  const { width, height } = pictureOf(state.browsed);
  const [x, y] = state.camera?.centre ?? [width / 2, height / 2];
  const side = (0.5 * Math.min(width, height)) / (state.camera?.zoom ?? 1);
  const board = { left: x - side / 2, top: y - side / 2, width: side, height: side };
  const grid = grown({ left: 0, top: 0, width, height }, -0.1);
  update({ marking: { kind, corners: cornersOf(kind === "diagram" ? board : grid) } });
}

/** Begins to move the corners of the open entry's board or grid on `page`. */
export function markAgain(/** @type {PageId} */ page) {
  command(async () => {
    const { entry } = state;
    if (!entry) return;
    const cells = entry.diagram ? [] : (await backend.page(page)).cells;
    const corners = entry.diagram?.corners ?? aroundCells(cells);
    const kind = entry.diagram ? "diagram" : "sheet";
    const camera = entry.diagram ? cameraOn(page, corners) : null;
    update({ browsed: page, camera, marking: { kind, corners, replaces: targetOf(entry) } });
    scrollTo(0, 0);
  });
}

/**
 * Enlarges a board that is a small part of its page, so that its corners can be hit.
 *
 * @param {PageId} page
 * @param {Corners} corners
 */
function cameraOn(page, corners) {
  const { width, height } = pictureOf(page);
  const box = grown(boxAround(corners), 0.15);
  const zoom = Math.min(width / box.width, height / box.height);
  return zoom > 1 ? { page: keyOf(page), zoom, centre: centreOf(corners) } : null;
}

function aroundCells(/** @type {Corners[]} */ cells) {
  const slope = slopeOf(cells[0]);
  return turned(cornersOf(grown(boxAround(turned(cells.flat(), -slope)), 0.03)), slope);
}

export function setCorners(/** @type {Corners} */ corners) {
  if (state.marking) update({ marking: { ...state.marking, corners } });
}

export function readMarked() {
  command(async () => {
    const { browsed: page, marking } = state;
    if (!page || !marking) return;
    const corners = marking.corners.map((corner) => corner.map(Math.round));
    if (marking.kind === "sheet") await act({ add_sheet: [page, corners] });
    else if (marking.replaces) await act({ move_corners: [marking.replaces, page, corners] });
    else await act({ add_diagram: [page, corners] });
    stopBrowsing();
  });
}

/** Adds a game with the moves in `text`, if any, to the page that is being browsed. */
export function addGame(/** @type {string} */ text) {
  command(async () => {
    await act({ add_game: [state.browsed, text] });
    update({ dialog: null });
    stopBrowsing();
  });
}
