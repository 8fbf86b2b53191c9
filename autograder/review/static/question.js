// Marking one question, an answer at a time.

import { commentKeys, showAnswer } from "./answer.js";
import { button, count, el, figure, form, labelled, legend, link } from "./dom.js";
import { numberField, when } from "./dom.js";
import { change } from "./server.js";

const DIGITS = "1234567890";
const signed = (points) => (points > 0 ? "+" : "") + figure(points);

export function question(view, go) {
  const { about, handle, key, version, label } = view;

  // The page shows the new mark at once. If saving fails, it says so and shows the stored one.
  function mark(items, points = null, twins = false) {
    Object.assign(view, { items, points, changed: false, marked: null });
    change("Mark", { question: about, handle, key, version, items, points, twins }, label);
    go.redraw();
  }
  const toggle = (id) =>
    mark(view.items.includes(id) ? view.items.filter((other) => other !== id) : [...view.items, id]);
  const again = (twins) => score !== null && mark(view.items, view.points, twins);
  const next = () => go.to(["question", about], { after: handle });

  const given = view.rubric.filter((item) => view.items.includes(item.id));
  const sum = given.length ? given.reduce((total, item) => total + item.points, 0) : view.points;
  const score = sum === null ? null : Math.min(Math.max(sum, 0), view.most);

  const items = view.rubric.map((item, place) => {
    const choice = button([
      el("kbd", {}, DIGITS[place] ?? " "),
      el("span", {}, item.text),
      el("b", {}, signed(item.points)),
    ], () => toggle(item.id), "item");
    choice.setAttribute("aria-pressed", view.items.includes(item.id));
    const edit = button("Edit", () => editItem(row, about, item), "quiet");
    const row = el("li", {}, choice, labelled(`Edit ${item.text}`, edit));
    return row;
  });
  const add = el("li", {}, button("Add an item", () => editItem(add, about), "quiet"));
  const points = numberField("Points", { min: 0, max: view.most, required: true });
  points.value = view.points ?? "";

  const content = el("div.columns", {},
    el("section", {},
      el("p.prompt", {}, view.prompt),
      el("h2", {}, label),
      view.changed && el("p.warning", {}, "This answer has changed since it was marked. ",
        button("Keep the mark", () => again(false))),
      view.whole && el("p.warning", {},
        "Nothing is filed under this question's name, so this is all that was handed in."),
      showAnswer(view)),
    el("aside", {},
      el("p.score", {}, score === null ? "Unmarked" : `${figure(score)} / ${figure(view.most)}`),
      el("p.soft", {}, view.marked && score !== null
        ? `${view.marked.by}, ${when(view.marked.when)}` : `Out of ${figure(view.most)}`),
      el("ul.rubric", {}, items, add),
      form(() => mark([], points.valueAsNumber), "Or give points ", points, el("button", {}, "Set")),
      view.twins > 0 && score !== null &&
        button(`Give this to ${count(view.twins, "identical answer")} too`, () => again(true)),
      view.done === view.total && el("p.done", {}, "Every answer is marked."),
      el("p.steps", {},
        el("a", { href: link("question", about, view.previous) }, "← Previous"),
        button("Next to mark", next, "main"),
        el("a", { href: link("question", about, view.following) }, "Following →")),
      legend({
        "1 … 0": "apply an item, or take it off",
        "Enter": "next to mark",
        "← →": "previous, following",
        "p": "give points",
        "a": "same mark for identical answers",
        "k": "keep the mark of a changed answer",
        "c": "comment",
        "l": "choose a line; Enter comments on it",
        "z": "undo",
      })));

  const keys = {
    ...commentKeys(view),
    Enter: next,
    ArrowLeft: () => go.to(["question", about, view.previous]),
    ArrowRight: () => go.to(["question", about, view.following]),
    p: () => points.select(),
    a: () => again(true),
    k: () => again(false),
  };
  view.rubric.forEach((item, place) => (keys[DIGITS[place]] = () => toggle(item.id)));
  return { content, keys, path: ["question", about, handle] };
}

function editItem(row, question, item = { text: "", points: "", id: "" }) {
  const text = labelled("Item", el("input", { value: item.text, required: true, maxLength: 4000 }));
  const points = numberField("The item's points", { value: item.points, required: true });
  text.placeholder = "What the student reads";
  const save = (fields) => {
    row.replaceChildren(...before);
    change("SetItem", { question, id: item.id, ...fields }, "the rubric");
  };
  const before = [...row.children];
  row.replaceChildren(form(() => save({ text: text.value, points: points.valueAsNumber }),
    text, points, el("button.main", {}, "Save"),
    item.id && button("Delete", () => save({ text: item.text, points: item.points, removed: true })),
    item.uses > 0 && el("small", {}, `This changes ${count(item.uses, "marked answer")}.`)));
  text.focus();
}
