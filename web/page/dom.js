// Views describe elements, and `render` changes only what differs. So a field that is being typed
// in, or a button that is being pressed, stays the same element. Text is never parsed as markup.

/**
 * Attributes, and besides: `on…` listeners, `value`, `style`, `key` (an element with another key
 * is made anew) and `ref` (called with the element whenever it has been rendered).
 *
 * @typedef {{[Name in keyof GlobalEventHandlersEventMap as `on${Name}`]?:
 *   (event: GlobalEventHandlersEventMap[Name]) => unknown}} Listeners
 * @typedef {Listeners & {
 *   style?: Record<string, string>, ref?: (element: any) => void, [name: string]: unknown}} Props
 */
/** @typedef {{tag: string, props: Props, children: (View | string)[]}} View */
/** @typedef {View | string | number | false | null | undefined | Child[]} Child */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * @param {string} name A tag, perhaps with classes: `div.row`.
 * @param {Props} [props]
 * @param {Child[]} children One that is left out still holds its place.
 * @returns {View}
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const all = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: all ? { ...props, class: all } : props, children: flattened(children) };
}

/**
 * @param {Child} child
 * @returns {(View | string)[]}
 */
function flattened(child) {
  if (Array.isArray(child)) return child.flatMap(flattened);
  return [typeof child === "number" ? String(child) : child || ""];
}

/**
 * `compute`, which is called again only if its arguments are others than the last time.
 *
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function memo(compute) {
  /** @type {{values: Arguments, result: Result} | undefined} */
  let last;
  return (...values) => {
    if (!last || values.some((value, at) => value !== last?.values[at])) {
      last = { values, result: compute(...values) };
    }
    return last.result;
  };
}

/**
 * @param {Element} root
 * @param {Child} content
 */
export function render(root, content) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  patchChildren(root, flattened(content), afterwards);
  for (const call of afterwards) call();
}

/**
 * @param {Element} parent
 * @param {(View | string)[]} views
 * @param {(() => void)[]} afterwards
 */
function patchChildren(parent, views, afterwards) {
  const nodes = [...parent.childNodes];
  views.forEach((view, at) => {
    const old = nodes[at];
    const node = patched(parent, old, view, afterwards);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  for (const node of nodes.slice(views.length)) node.remove();
}

/**
 * @param {Element} parent
 * @param {ChildNode | undefined} node
 * @param {View | string} view
 * @param {(() => void)[]} afterwards
 * @returns {Node}
 */
function patched(parent, node, view, afterwards) {
  if (typeof view === "string") {
    if (!(node instanceof Text)) return new Text(view);
    if (node.data !== view) node.data = view;
    return node;
  }
  const old = node && shown.get(node);
  if (node && old === view) return node;
  const isSame = old?.tag === view.tag && old.props.key === view.props.key;
  const isSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  const make = () =>
    isSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
  const element = /** @type {HTMLElement} */ (isSame ? node : make());
  const before = isSame ? old.props : {};
  for (const name of Object.keys({ ...before, ...view.props })) {
    if (name === "value" || view.props[name] !== before[name]) set(element, name, view.props[name]);
  }
  patchChildren(element, view.children, afterwards);
  shown.set(element, view);
  const { ref } = view.props;
  if (ref) afterwards.push(() => ref(element));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function set(element, name, value) {
  if (name === "key" || name === "ref") return;
  if (name.startsWith("on")) Reflect.set(element, name, value);
  else if (name === "style") Object.assign(element.style, value);
  else if (name === "value") {
    // Setting the same text again would move the caret.
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? "");
  } else if (value === undefined || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else element.setAttribute(name, String(value));
}

/** The text in the field that an event came from. */
export const textOf = (/** @type {Event} */ event) =>
  /** @type {HTMLInputElement} */ (event.target).value;
