// Builds elements. Children are nodes or text, never markup, so outside text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child !== false && child != null));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

let fading;

/** Says something at the foot of the page; `lasts` keeps it there until the next message. */
export function toast(message, lasts = false) {
  const element = document.getElementById("toast");
  element.textContent = message;
  clearTimeout(fading);
  if (!lasts) fading = setTimeout(() => (element.textContent = ""), 2500 + 50 * message.length);
}

/** A pointer event's place in the coordinates of an SVG element. */
export function pointIn(element, event) {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());
  return [point.x, point.y];
}
