// The comments in force, similar work, and the history of changes.

import { editForm, showAnswer, wording } from "./answer.js";
import { button, count, el, link, table, when } from "./dom.js";
import { isOpen, open } from "./drafts.js";
import { change, complain, get } from "./server.js";

const CAUTION = "Likeness is evidence for a person to judge. It never changes a mark.";

export function comments({ notes, seen }, go) {
  const rows = notes.map((note) => [
    note.about,
    [
      note.path.length ? el("a", { href: link(...note.path) }, note.whom) : "Nobody now",
      note.group && el("p.soft", {}, note.saved ? "A group, and saved as advice" : "A group"),
    ],
    [wording(note), isOpen(`edit ${note.id}`) && editForm(note, note.whom, go, seen)],
    !go.final && el("span.tools", {},
      button("Edit", () => open(`edit ${note.id}`, go)),
      button("Take back", () => change("Withdraw", { note: note.id }, seen, note.whom))),
  ]);
  const content = el("section", {},
    el("h2", {}, "Comments and groups' marks in force"),
    rows.length ? table(["About", "Given to", "What", "Change"], rows) : el("p.soft", {}, "There are none."));
  return { content };
}

export function pairs(view) {
  const rows = view.pairs.map((pair) => [
    el("a", { href: link("pair", ...pair.handles) }, pair.labels.join(" and ")),
    pair.score.toFixed(2),
    pair.flagged && el("b.tag", {}, "flagged"),
  ]);
  const content = el("section", {},
    el("h2", {}, "Similar work"),
    el("p.soft", {}, CAUTION),
    rows.length
      ? table(["Pair", "Score", "Beyond chance"], rows)
      : el("p", {}, "No two students have any unusual code in common."));
  return { content };
}

export function pair(view, go) {
  const called = view.people.map(({ label, name }) => (name ? `${name} (${label})` : label));
  const name = () => {
    const [id, handle] = view.people.map((person) => person.handle);
    go.screen.query = { names: "yes" };
    get("pair", { id, handle, ...go.screen.query }).then((named) => {
      Object.assign(view, named);
      go.redraw();
    }, (error) => complain(error.message));
  };
  const sections = view.exercises.map(({ id, bits, sides, others }) =>
    el("section", {},
      el("h2", {}, id),
      el("p.soft", {},
        others !== null && `In effect the same code, ${others ? `as in ${count(others, "other answer")}` : "which nobody else has"}. `,
        bits ? "" : "Nothing here counts towards the score."),
      el("div.sides", {}, sides.map((side, place) => el("div", {},
        el("h3", {}, called[place]),
        showAnswer(side, go, { marked: side.shared }))))));
  const summary = el("section", {},
    el("h2", {}, `${view.title}: ${called.join(" and ")}`),
    view.score !== null && el("p", {}, `Their score is ${view.score.toFixed(2)}, which is `,
      view.flagged ? "clearly above" : "not clearly above", " what chance gives in this class."),
    view.people.map(({ time }, place) =>
      el("p", {}, `${called[place]} handed in ${time ? `on ${time}` : "at an unknown time"}.`)),
    el("p.soft", {}, "Marked lines have code in common that most others lack. ", CAUTION),
    el("p.tools", {},
      !view.named && button("Show their names", name), button("Print, or save as a PDF", () => print())));
  return { content: el("div", {}, summary, sections) };
}

export function history(view, go) {
  const rows = view.changes.map(({ row, when: time, by, what, undone, replaced, fixed }) => [
    row,
    when(time),
    by,
    el(undone ? "s" : "span", {}, what),
    undone ? "undone" : replaced ? `followed by ${replaced}` : !fixed && !go.final &&
      button("Undo", () => go.reload(change("UndoRow", { row }, view.seen, "undo"))),
  ]);
  const content = el("section", {},
    el("h2", {}, "History"),
    table(["Change", "When", "Who", "What", "Undo"], rows),
    view.more && el("a", { href: link("history", view.changes.at(-1).row) }, "Earlier changes"));
  return { content };
}
