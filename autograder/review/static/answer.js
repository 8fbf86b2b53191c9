// One answer: its lines, its attachments and the comments on it.

import { button, el, figure, form, labelled } from "./dom.js";
import { change } from "./server.js";

const same = (a, b) => String(a) === String(b);

// `marked` lists the [part, line] places to highlight.
export function showAnswer(answer, { marked = [], comments = true } = {}) {
  const highlighted = new Set(marked.map(String));
  const notesAt = (place) =>
    comments && answer.notes.filter((note) => same(note.place, place)).map((n) => note(answer, n));
  const parts = answer.parts.map((part, index) => {
    if (part.attachment) return attachment(part);
    const lines = part.lines.map((text, line) => {
      const place = [index, line];
      const shown = part.first ? String(part.first + line) : "+";
      const open = () => openComment(row, answer, place);
      const gutter = comments
        ? labelled(`Comment on line ${line + 1}`, button(shown, open, "gutter"))
        : el("span.gutter", {}, shown);
      const style = highlighted.has(String(place)) ? "marked" : "";
      const row = el(`div.line.${style}`, {}, gutter, el("span", {}, text));
      return [row, notesAt(place)];
    });
    return el(part.first ? "div.code" : "div.prose", {}, lines);
  });
  const empty = !parts.length && el("p.soft", {}, "Nothing was handed in for this.");
  return el("div.answer", {}, parts, empty, el("div.notes", {}, notesAt(null)));
}

function attachment(part) {
  const address = `attachments/${part.attachment}`;
  if (part.picture) return el("img", { src: address, alt: "A picture from the answer" });
  const kind = part.attachment.split(".").pop();
  return el("p", {}, el("a", { href: address, download: "" }, `Download the .${kind} file`));
}

function note(answer, { id, text, score, group, old }) {
  const { handle, key, label } = answer;
  const keep = () => change("Confirm", { note: id, members: { [handle]: key } }, label);
  return el("div.note", {},
    el("span", {},
      old && el("b.tag", {}, "on an earlier version"),
      group && el("b.tag.plain", {}, "to the group"),
      text,
      score !== null && ` (at least ${figure(score)})`),
    old && button("Keep", keep),
    button("Remove", () => change("Withdraw", { note: id, handle }, label)));
}

// Earlier comments on the same exercise or question are offered as the marker types.
export function openComment(after, answer, place = null) {
  document.querySelector(".answer form")?.remove();
  const { about, handle, key, label } = answer;
  const input = labelled("Comment", el("input", { required: true, maxLength: 4000 }));
  input.placeholder = "A comment for this student. Enter saves it; ↓ picks an earlier one.";
  const choices = el("div.choices");
  const save = (text) => {
    editor.remove();
    change("Comment", { about, handle, key, text, place }, `${label}: “${text}”`);
  };
  const offer = () => {
    const typed = input.value.toLowerCase();
    const fitting = answer.reuse.filter((text) => text.toLowerCase().includes(typed));
    choices.replaceChildren(...fitting.slice(0, 6).map((text) => button(text, () => save(text))));
  };
  const editor = form(() => save(input.value), input, choices);
  editor.addEventListener("keydown", (event) => {
    const stops = [input, ...choices.children];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
    if (event.key === "Escape") editor.remove();
  });
  input.oninput = offer;
  offer();
  after.after(editor);
  input.focus();
}

export const commentKeys = (answer) => ({
  c: () => openComment(document.querySelector(".notes"), answer),
  l: () => {
    const gutters = [...document.querySelectorAll("button.gutter")];
    gutters[(gutters.indexOf(document.activeElement) + 1) % gutters.length]?.focus();
  },
});
