// One answer: its lines, its other parts and the comments on it.

import { button, el, figure, labelled, numberField, rendered } from "./dom.js";
import { cancel, draftForm, isOpen, open } from "./drafts.js";
import { block, pictureKeys } from "./parts.js";
import { change } from "./server.js";

const same = (a, b) => String(a) === String(b);
const commentId = ({ about, handle }, place) => `comment ${about} ${handle} ${place}`;

// `marked` lists the [part, line] places to highlight. Without `seen`, it takes no comments.
export function showAnswer(answer, go, { marked = [], seen = null, id = "" } = {}) {
  const [highlighted, comments] = [new Set(marked.map(String)), seen !== null];
  const notesAt = (place) => comments && [
    answer.notes.filter((note) => same(note.place, place)).map((one) => note(answer, one, go, seen)),
    isOpen(commentId(answer, place)) && commentForm(answer, place, go, seen),
  ];
  const line = (part, index, number) => {
    const [place, shown] = [[index, number], part.first ? String(part.first + number) : "+"];
    const gutter = comments && !go.final
      ? labelled(`Comment on line ${number + 1}`,
        button(shown, () => open(commentId(answer, place), go), "gutter"))
      : el("span.gutter", {}, part.first ? shown : "");
    const text = part.coloured
      ? el("span", { innerHTML: part.coloured[number] }) : el("span", {}, part.lines[number]);
    return [el(`div.line.${highlighted.has(String(place)) ? "marked" : ""}`, {}, gutter, text), notesAt(place)];
  };
  const isInText = (part) => !go.screen.typed && part.kind === "picture" &&
    answer.parts.some((other) => other.html?.includes(`src="attachments/${part.attachment}"`));
  const parts = answer.parts.map((part, index) => {
    if (isInText(part)) return null;
    if (!part.attachment && (part.html === null || go.screen.typed)) {
      const style = { code: "code", output: "code.output", text: "prose" }[part.kind];
      return el(`div.${style}`, {}, part.lines.map((_, number) => line(part, index, number)));
    }
    const quoted = part.lines.map((text, number) => {
      const notes = [notesAt([index, number])].flat(2).filter(Boolean);
      const html = answer.notes.find((one) => same(one.place, [index, number]))?.quote;
      return notes.length > 0 && [html ? rendered("div.quote", html) : el("p.quote", {}, text), notes];
    });
    return [block(part, `${answer.label} ${answer.about}`, go.screen, [id, index]), quoted];
  });
  const empty = !parts.length && el("p.soft", {}, "Nothing was handed in for this.");
  const tools = comments && el("p.tools", {},
    !go.final && button("Comment", () => open(commentId(answer, null), go), "quiet"),
    answer.parts.some((part) => part.html !== null) &&
      button(go.screen.typed ? "Show it rendered" : "Show it as typed, line by line", () => flip(go), "quiet"));
  return el("div.answer", {}, comments && answer.overrides.map(override), parts, empty, notesAt(null), tools);
}

const override = ({ whole, score, most, reason, team }) =>
  el("p.warning.override", {},
    `The instructor has set ${whole ? "the whole mark" : "this"} to ${figure(score)}`,
    most && ` / ${figure(most)}`, team && " for a member of this team",
    ` (${reason}). That counts in place of any mark given here.`);

function flip(go) {
  go.screen.typed = !go.screen.typed;
  go.redraw();
}

function note(answer, one, go, seen) {
  const { handle, key, label } = answer;
  const keep = () => change("Confirm", { note: one.id, members: { [handle]: key } }, seen, label);
  return el("div.note", {},
    el("div", {},
      one.old && el("b.tag", {}, "on an earlier version"),
      one.group && el("b.tag.plain", {}, "to the group"),
      wording(one),
      !one.group && isOpen(`edit ${one.id}`) && editForm(one, label, go, seen)),
    !go.final && [
      one.old && button("Keep", keep),
      !one.group && button("Edit", () => open(`edit ${one.id}`, go)),
      button("Remove", () => change("Withdraw", { note: one.id, handle }, seen, label)),
    ]);
}

export const wording = ({ html, score }) =>
  [rendered("div", html), score !== null && el("p.soft", {}, `A mark of at least ${figure(score)}.`)];

export const textBox = (label, properties) =>
  labelled(label, el("textarea", { name: "text", rows: 2, maxLength: 4000, ...properties }));

export const leastMark = (most) =>
  el("label", {}, "Raise marks to at least ",
    numberField("The group's mark", { name: "score", min: 0, max: most }), ` / ${figure(most)}`);

// Changing a note reaches those who have it, and nobody new.
export function editForm(one, name, go, seen) {
  const id = `edit ${one.id}`;
  const values = { text: one.text, score: one.score };
  return draftForm(id, go, { name, action: "EditNote", seen, fields: { note: one.id }, values },
    textBox("Comment", { rows: 4 }), one.group && leastMark(one.most),
    el("button.main", {}, "Save"), cancel(id, go));
}

// Earlier comments on the same exercise or question are offered as the marker types.
function commentForm(answer, place, go, seen) {
  const [id, { about, handle, key, label }] = [commentId(answer, place), answer];
  const placeholder = "A comment for this student. Enter saves it; ↓ picks an earlier one.";
  const [input, choices] = [textBox("Comment", { required: true, placeholder }), el("div.choices")];
  const request = { name: label, action: "AddComment", seen, fields: { about, handle, key, place } };
  const editor = draftForm(id, go, request, input, choices, el("button.main", {}, "Save"), cancel(id, go));
  const pick = (text) => {
    input.value = text;
    editor.requestSubmit();
  };
  const offer = () => {
    const typed = input.value.toLowerCase();
    const fitting = answer.reuse.filter((text) => text.toLowerCase().includes(typed));
    choices.replaceChildren(...fitting.slice(0, 6).map((text) => button(text, () => pick(text))));
  };
  editor.addEventListener("keydown", (event) => {
    const stops = [input, ...choices.children];
    const stop = stops[stops.indexOf(event.target) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (stop) event.preventDefault();
    stop?.focus();
  });
  input.oninput = offer;
  offer();
  return editor;
}

export const readingKeys = (go) => ({ ...pictureKeys, t: () => flip(go) });

export const commentKeys = (answer, go) => ({
  c: () => open(commentId(answer, null), go),
  l: () => {
    if (!go.screen.typed && answer.parts.some((part) => part.html !== null)) flip(go);
    const gutters = [...document.querySelectorAll("button.gutter")];
    gutters[(gutters.indexOf(document.activeElement) + 1) % gutters.length]?.focus();
  },
});

// An exercise's answer by itself, which is where a comment on work that now passes is found.
export function answer(view, go) {
  const content = el("section", {},
    el("h2", {}, `${view.about}: ${view.label}`), showAnswer(view, go, { seen: view.seen }));
  return { content, keys: readingKeys(go), edits: commentKeys(view, go), answer: view };
}
