// Text is only ever appended as text, so nobody's names can become markup.

function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  return refill(element, ...children);
}

// Children may be nested in arrays, and those that are falsy are left out.
export function refill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter(Boolean));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return populate(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

export function label(x, y, attributes, ...children) {
  return svg("text", { x, y, fill: "currentColor", ...attributes }, ...children);
}

export function bold(text) {
  return svg("tspan", { "font-weight": 650 }, text);
}

export function icon(path) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, [
    svg("path", { d: path }),
  ]);
}

// One of Python's phrases, with its {} filled in turn.
export function fill(phrase, ...values) {
  return phrase.replace(/\{\}/g, () => values.shift().toLocaleString("en"));
}

// Whether two values of a link are equal, as "1" and "1.0" are.
export function isSame(text, other) {
  return text === other || Number(text) === Number(other);
}

// Roughly, for text that is not on the page yet.
export function widthOf(text, size = 14) {
  return 0.54 * size * text.length;
}

export function shortened(text, room) {
  const most = Math.floor(room / widthOf("x"));
  return text.length > most ? `${text.slice(0, Math.max(1, most - 1))}…` : text;
}
