// Making elements. A string always becomes text, never markup.
export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

// The engine puts code between backticks.
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, place) => (place % 2 ? element("code", {}, part) : part));
}

export function listed(items) {
  return items.map((item, place) => [place > 0 && (place < items.length - 1 ? ", " : " and "), item]);
}

// A warning stays, beside any others, until it is dismissed.
export function warn(text) {
  if ($("alert").textContent.includes(text)) return;
  const made = element("p", {}, text, " ", element("button", { onclick: () => made.remove() }, "Dismiss"));
  $("alert").append(made);
}
