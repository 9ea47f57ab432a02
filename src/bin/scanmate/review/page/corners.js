// Lets a person put four corners on a board or a grid that was missed.

import { button, html, pointIn, svg } from "./dom.js";
import { outline, photo } from "./picture.js";

const NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** `app.mark` reads what lies within the corners. */
export function cornersView(app, { page, title, advice, corners, replaces }) {
  const frame = outline([], { class: "lit" });
  const handles = NAMES.map((name) => svg("circle", { class: "handle", tabindex: 0, role: "button", "aria-label": `${name} corner` }));
  let step = 1;
  const redraw = () => {
    frame.setAttribute("points", corners.join(" "));
    handles.forEach((handle, at) => ["cx", "cy"].forEach((name, axis) => handle.setAttribute(name, corners[at][axis])));
  };
  const onload = (width, height) => {
    corners = (corners ?? [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]].map(([x, y]) => [x * width, y * height])).slice();
    step = Math.max(width, height) / 200;
    handles.forEach((handle) => handle.setAttribute("r", 3.5 * step));
    redraw();
  };
  const picture = photo(page, { label: title, onload }, frame, handles);
  handles.forEach((handle, at) => {
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      corners[at] = pointIn(picture, event);
      redraw();
    };
    handle.onkeydown = (event) => {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      corners[at] = corners[at].map((value, axis) => value + STEPS[event.key][axis] * step * (event.shiftKey ? 8 : 1));
      redraw();
    };
  });
  const read = (is_sheet) => () =>
    app.mark({ page, corners: corners.map((corner) => corner.map(Math.round)), is_sheet, replaces });
  return {
    element: html("section", { class: "marking" },
      html("h2", {}, title),
      html("p", {}, advice ? `${advice[0].toUpperCase()}${advice.slice(1)}. ` : "",
        "Drag the corners onto the board or the grid of moves, or reach them with Tab and use the arrows."),
      html("div", { class: "row" },
        button("Read as a diagram", read(false), { class: "primary" }),
        button("Read as a scoresheet", read(true)),
        replaces != null && button("Cancel", () => app.open(replaces))),
      picture),
  };
}
