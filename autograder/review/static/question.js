// Marking one question, an answer at a time.

import { commentKeys, readingKeys, showAnswer } from "./answer.js";
import { button, count, el, figure, labelled, legend, link } from "./dom.js";
import { numberField, rendered, when } from "./dom.js";
import { cancel, draftForm, isOpen, open } from "./drafts.js";
import { change, complain, get } from "./server.js";

const DIGITS = "1234567890";
const signed = (points) => (points > 0 ? "+" : "") + figure(points);

export function question(view, go) {
  const { about, handle, key, label, seen } = view;
  const fields = { question: about, handle, key };

  // The page shows the new mark at once. If saving fails, it says so and shows the stored one.
  const show = (items, points) => Object.assign(view, { items, points, changed: false, marked: null });
  function mark(items, points = null, twins = false) {
    if (go.screen.news) return complain(`Not saved (${label}): ${go.screen.news}`);
    show(items, points);
    const { screen } = go;
    change("SetMark", { ...fields, items, points, twins }, seen, label).then((isSaved) => {
      if (!isSaved) screen.news = "Your mark was not saved, so read the one that stands.";
    });
    go.redraw();
  }
  // "Right" and "Wrong" replace each other, unless they have been made into parts of a mark.
  const worth = (id) => view.rubric.find((item) => item.id === id)?.points;
  const opposite = worth("right") >= view.most && worth("wrong") === 0 ? { right: "wrong", wrong: "right" } : {};
  const without = (id) => view.items.filter((other) => other !== id);
  const toggle = (id) => mark(view.items.includes(id) ? without(id) : [...without(opposite[id]), id]);
  const again = (twins) => score !== null && mark(view.items, view.points, twins);
  const next = () => go.to(["question", about], { after: handle });
  const carryOn = () => {
    go.screen.news = null;
    go.redraw();
  };

  const given = view.rubric.filter((item) => view.items.includes(item.id));
  const sum = given.length ? given.reduce((total, item) => total + item.points, 0) : view.points;
  const score = sum === null ? null : Math.min(Math.max(sum, 0), view.most);
  const override = view.overrides.find((one) => !one.whole && !one.team);

  const items = view.rubric.map((item, place) => {
    const choice = button([
      el("kbd", {}, DIGITS[place] ?? " "),
      rendered("div", item.html),
      el("b", {}, signed(item.points)),
    ], () => toggle(item.id), "item");
    choice.setAttribute("aria-pressed", view.items.includes(item.id));
    choice.disabled = Boolean(go.final);
    return el("li", {}, choice, itemEditor(view, go, item));
  });
  const points = numberField("Points", { name: "points", min: 0, max: view.most, required: true });
  const direct = {
    name: `the points of ${label}`, action: "SetMark", seen, fields,
    values: { points: view.points === null ? "" : figure(view.points) },
    onsend: (typed) => show([], typed.points),
  };

  const content = el("div.columns", {},
    el("section", {},
      rendered("div.prompt", view.prompt),
      el("h2", {}, label),
      go.screen.news && el("p.warning.news", {}, `${go.screen.news} `, button("Let me change it", carryOn)),
      view.changed && el("p.warning", {}, "This answer has changed since it was marked. ",
        !go.final && button("Keep the mark", () => again(false))),
      view.whole && view.parts.length > 0 && el("p.warning", {},
        "Nothing is filed under this question's name, so this is what else the student added."),
      strayNotice(view, go),
      showAnswer(view, go, { seen }),
      rest(view, go)),
    el("aside", {},
      el("p.steps", {},
        el("a", { href: link("question", about, view.previous) }, "← Previous"),
        button("Next to mark", next, "main"),
        el("a", { href: link("question", about, view.following) }, "Following →")),
      el("p.score", {}, override ? `${figure(override.score)} / ${figure(override.most ?? view.most)}`
        : score === null ? "Unmarked" : `${figure(score)} / ${figure(view.most)}`),
      el("p.soft", {}, override ? "Set by the instructor" : view.marked && score !== null
        ? `${view.marked.by}, ${when(view.marked.when)}` : `Out of ${figure(view.most)}`),
      view.done === view.total && el("p.done", {}, "Every answer is marked."),
      el("ul.rubric", {}, items, el("li", {}, itemEditor(view, go))),
      !go.final && !go.screen.news && [
        draftForm(`points ${about} ${handle}`, go, direct, "Or give points ", points, el("button", {}, "Set")),
        view.twins > 0 && score !== null &&
          button(`Give this to ${count(view.twins, "identical answer")} too`, () => again(true)),
      ],
      legend({
        "Enter": "next to mark",
        "← →": "previous, following",
        "m": "the rest of the hand-in",
        "t": "as typed, or rendered",
        "r e": "turn, enlarge a picture",
      }, !go.final && {
        "1 … 0": "apply an item, or take it off",
        "p": "give points",
        "a": "same mark for identical answers",
        "k": "keep the mark of a changed answer",
        "c": "comment",
        "l": "choose a line; Enter comments on it",
        "z": "undo your last change to this answer",
      })));

  const keys = {
    ...readingKeys(go),
    Enter: next,
    ArrowLeft: () => go.to(["question", about, view.previous]),
    ArrowRight: () => go.to(["question", about, view.following]),
    m: () => showRest(view, go),
  };
  const edits = {
    ...commentKeys(view, go),
    // With no field to type in, the digits that follow must not be taken for items.
    p: () => (go.screen.news ? mark() : points.select()),
    a: () => again(true),
    k: () => again(false),
  };
  view.rubric.forEach((item, place) => (edits[DIGITS[place]] = () => toggle(item.id)));
  return { content, keys, edits, answer: view, path: ["question", about, handle] };
}

// Says what somebody else has changed on this screen, since a key pressed now was not meant for it.
question.news = (old, view) => {
  const markOf = ({ items, points }) => `${[...items].sort()} ${points}`;
  if (old.key !== view.key) return "This answer has just been replaced by newer work.";
  if (old.rubric.some((item, place) => item.id !== view.rubric[place]?.id)) {
    return "An item has just left the rubric, so the keys have changed.";
  }
  if (markOf(old) === markOf(view)) return null;
  if (!view.marked) return "This answer is now unmarked.";
  return `${view.marked.by} has marked this answer, and that mark stands.`;
};

function strayNotice(view, go) {
  const noun = (kind) => (kind === "code" ? "code fragment" : kind);
  const found = Object.entries(view.stray).map(([kind, amount]) => count(amount, noun(kind)));
  return found.length > 0 && el("p.warning.stray", {},
    `There is more, under no question's name: ${found.join(", ")}. `,
    button([el("kbd", {}, "m"), go.screen.rest ? "Hide it" : "Show it"], () => showRest(view, go)));
}

async function showRest({ about, handle }, go) {
  const { screen } = go;
  try {
    screen.rest = screen.rest ? null : await get("more", { id: about, handle });
  } catch (error) {
    return complain(error.message);
  }
  if (screen !== go.screen) return;
  go.redraw();
  document.querySelector(".rest")?.scrollIntoView();
}

function rest(view, go) {
  if (!go.screen.rest) return button("Show the rest of the hand-in", () => showRest(view, go), "quiet");
  const headings = { stray: "Under no question's name", all: "The whole hand-in" };
  return el("div.rest", {}, Object.entries(headings).map(([id, heading]) => {
    const parts = go.screen.rest[id];
    return parts.length > 0 && [el("h3", {}, heading), showAnswer({ ...view, parts }, go, { id })];
  }));
}

function itemEditor({ about: question, seen }, go, item = null) {
  const id = `item ${question} ${item?.id}`;
  if (go.final) return null;
  if (!isOpen(id)) {
    const start = button(item ? "Edit" : "Add an item", () => open(id, go), "quiet");
    return item ? labelled(`Edit ${item.text}`, start) : start;
  }
  const remove = () => {
    const warning = `Delete “${item.text}”? It will be taken off ${count(item.uses, "answer")}.`;
    if (item.uses && !confirm(warning)) return;
    go.reload(change("DeleteItem", { question, id: item.id, uses: item.uses }, seen, "the rubric"));
  };
  const [fields, values] = [{ question, id: item?.id }, item ? { ...item, points: figure(item.points) } : {}];
  const text = { name: "text", required: true, maxLength: 4000, placeholder: "What the student reads" };
  return draftForm(id, go, { name: "the rubric", action: "SetItem", seen, fields, values },
    labelled("Item", el("input", text)),
    numberField("The item's points", { name: "points", required: true }),
    el("button.main", {}, "Save"), cancel(id, go), item && button("Delete", remove),
    item?.uses > 0 && el("small", {}, `This changes ${count(item.uses, "marked answer")}.`));
}
