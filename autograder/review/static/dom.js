// Building elements. Strings only ever become text nodes, so nobody's words can become markup.

export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// The one exception: HTML that the server's renderer has made inert.
export function rendered(name, html) {
  const element = el(`${name}.markdown`, { innerHTML: html });
  element.querySelectorAll("a").forEach((anchor) => (anchor.target = "_blank"));
  return element;
}

export function labelled(label, element) {
  element.setAttribute("aria-label", label);
  return element;
}

export const button = (text, onclick, style = "") =>
  el(`button.${style}`, { type: "button", onclick }, text);

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    document.activeElement.blur();
    submit();
  };
  const onkeydown = (event) => {
    const isPlain = !event.shiftKey && !event.isComposing;
    if (event.key === "Enter" && event.target.matches("textarea") && isPlain) {
      event.preventDefault();
      event.stopPropagation(); // or it would also mean "next"
      event.target.form.requestSubmit();
    }
  };
  return el("form", { onsubmit, onkeydown }, children);
}

export const numberIn = (input) => (input.value ? Number(input.value.replace(",", ".")) : null);

// It is a text field, since a browser's own number field drops a comma and makes 5 of "0,5".
export function numberField(label, { min = -Infinity, max = Infinity, ...properties }) {
  const pattern = String.raw` *[+\-]?(\d+[.,]?\d*|[.,]\d+) *`;
  const input = el("input.number", { pattern, title: "A number, such as 1.5", autocomplete: "off", ...properties });
  if (min >= 0) input.inputMode = "decimal"; // a phone's keypad has no minus
  input.oninput = () => {
    const isOutside = numberIn(input) < min || numberIn(input) > max;
    input.setCustomValidity(isOutside ? `Give a number from ${figure(min)} to ${figure(max)}.` : "");
  };
  return labelled(label, input);
}

export const legend = (keys, edits) =>
  el("dl.keys", {}, Object.entries({ ...edits, ...keys }).map(([key, what]) => [
    el("dt", {}, key.split(" ").map((name) => el("kbd", {}, name))),
    el("dd", {}, what),
  ]));

// On a phone, each cell is a line that begins with its heading.
export function table(headings, rows) {
  const cell = (content, column) => {
    const element = el("td", {}, content);
    element.dataset.heading = headings[column];
    return element;
  };
  return el("table.list", {},
    el("thead", {}, el("tr", {}, headings.map((text) => el("th", {}, text)))),
    el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map(cell)))));
}

export const figure = (value) => String(Math.round(value * 1e4) / 1e4);
export const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
export const when = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const link = (...path) => `#${path.map(encodeURIComponent).join("/")}`;
