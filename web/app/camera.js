// Live reading: the camera's picture, with the position that is read in it drawn on top.

import { importFiles } from "../page/commands/files.js";
import { complain } from "../page/commands/queue.js";
import { h } from "../page/dom.js";
import { partOf } from "../page/geometry.js";
import { piecesOf, seenAt } from "../page/squares.js";
import { state, update } from "../page/state.js";
import { button } from "../page/views/controls.js";
import { piece } from "../page/views/pieces.js";
import { readFrame } from "./readers.js";
import { app, setApp } from "./state.js";

/** @import {SeenBoard} from "./state.js" */

/** What is asked of the camera. A scoresheet needs about this many pixels. */
const WANTED = { facingMode: "environment", width: { ideal: 2560 }, height: { ideal: 1920 } };
/** Frames are read at this size. A larger one finds smaller boards, and follows the hand later. */
const FRAME_SIDE = 800;
/** The pause between two frames, in milliseconds, which spares the battery. */
const FRAME_PAUSE = 60;
/** How much of its square a drawn piece takes. The printed one shows beside it. */
const PIECE_SHARE = 0.7;
/** `pieces.js` draws on a square of this side. */
const PIECE_SIDE = 100;
const JPEG_QUALITY = 0.92;
/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "The camera is not allowed for this page. The browser's settings can allow it.",
  NotFoundError: "No camera was found.",
  NotReadableError: "Another program is using the camera.",
};

/** There is none over plain HTTP. */
export const hasCamera = Boolean(navigator.mediaDevices?.getUserMedia);

/** @type {WeakSet<HTMLVideoElement>} */
const started = new WeakSet();

export function openCamera() {
  setApp({ frame: null });
  update({ dialog: "camera" });
}

/** Shows the camera in `video`, and reads it for as long as that is on the page. */
async function run(/** @type {HTMLVideoElement} */ video) {
  if (started.has(video)) return;
  started.add(video);
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    video.muted = true;
    video.srcObject = stream;
    await video.play();
    const canvas = document.createElement("canvas");
    while (video.isConnected) {
      if (!document.hidden && video.videoWidth > 0) {
        const pixels = draw(video, canvas, FRAME_SIDE).getImageData(
          0,
          0,
          canvas.width,
          canvas.height,
        );
        const boards = await readFrame(pixels);
        setApp({ frame: { width: pixels.width, height: pixels.height, boards } });
      }
      await new Promise((wake) => setTimeout(wake, FRAME_PAUSE));
    }
  } catch (error) {
    if (video.isConnected && state.dialog === "camera") {
      update({ dialog: null });
      complain((error instanceof Error && REFUSALS[error.name]) || error);
    }
  }
  for (const track of stream?.getTracks() ?? []) track.stop();
}

/**
 * Draws the present frame on `canvas`, at no more than `longestSide`.
 *
 * @param {HTMLVideoElement} video
 * @param {HTMLCanvasElement} canvas
 * @param {number} longestSide
 */
function draw(video, canvas, longestSide) {
  const scale = Math.min(1, longestSide / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = Math.round(video.videoWidth * scale);
  canvas.height = Math.round(video.videoHeight * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.imageSmoothingQuality = "high";
  context.drawImage(video, 0, 0, canvas.width, canvas.height);
  return context;
}

/** Imports the present frame at its full size, as any photo would be. */
function keep() {
  const video = document.querySelector("video");
  if (!video?.videoWidth) return;
  const name = `camera ${new Date().toTimeString().slice(0, 8).replaceAll(":", ".")}.jpg`;
  draw(video, document.createElement("canvas"), Infinity).canvas.toBlob(
    (content) => content && importFiles([{ name, content }]),
    "image/jpeg",
    JPEG_QUALITY,
  );
}

function overlay(/** @type {SeenBoard} */ { fen, corners, white_at_bottom, doubts = [] }) {
  /** The lower right part of a square, as the camera sees it. */
  const cornersOf = (/** @type {string} */ square, share = 1) => {
    const [left, top] = seenAt(square, white_at_bottom).map((line) => (line + 1 - share) / 8);
    return partOf(corners, { left, top, width: share / 8, height: share / 8 });
  };
  const drawn = (/** @type {[string, string]} */ [square, letter]) => {
    const [[x, y], right, , below] = cornersOf(square, PIECE_SHARE);
    const axes = [right, below].map(([toX, toY]) => [
      (toX - x) / PIECE_SIDE,
      (toY - y) / PIECE_SIDE,
    ]);
    return piece(letter, `matrix(${axes},${x},${y})`);
  };
  return h(
    "g",
    { "data-fen": fen },
    h("polygon.found", { points: corners.join(" ") }),
    doubts.map(({ square }) => h("polygon.doubted", { points: cornersOf(square).join(" ") })),
    [...piecesOf(fen)].map(drawn),
  );
}

function hint() {
  if (app.downloads.size > 0) return "Downloading a model…";
  if (!app.frame) return "Starting the camera…";
  const { boards } = app.frame;
  if (boards.length === 0)
    return "Point the camera at a diagram. Any other page is read once you keep it.";
  return boards.some(({ doubts }) => doubts?.length)
    ? "The marked squares are unclear. Hold still, or come closer."
    : "Keep the picture to check, copy or analyse the position.";
}

export function cameraDialog() {
  const { frame } = app;
  return [
    h(
      "div.live",
      {},
      h("video", { playsinline: true, ref: run, "aria-label": "The camera's picture" }),
      frame &&
        h(
          "svg",
          { viewBox: `0 0 ${frame.width} ${frame.height}`, "aria-hidden": true },
          frame.boards.map(overlay),
        ),
    ),
    h("p.live-hint", { role: "status" }, hint()),
    button("Keep this picture", keep, { class: "primary", disabled: !frame }),
  ];
}
