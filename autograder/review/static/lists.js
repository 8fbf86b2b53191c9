// Similar work, and the history of changes.

import { showAnswer } from "./answer.js";
import { button, count, el, link, table, when } from "./dom.js";
import { change } from "./server.js";

const CAUTION = "Likeness is evidence for a person to judge. It never changes a mark.";

export function pairs(view) {
  const rows = view.pairs.map((pair) => [
    el("a", { href: link("pair", ...pair.handles) }, pair.labels.join(" and ")),
    pair.score.toFixed(2),
    pair.flagged && el("b.tag", {}, "flagged"),
    pair.row,
  ]);
  const content = el("section", {},
    el("h2", {}, "Similar work"),
    el("p.soft", {}, CAUTION),
    rows.length
      ? table(["Pair", "Score", "Beyond chance", "Row of similar.csv"], rows)
      : el("p", {}, "No two students have any unusual code in common."));
  return { content };
}

export function pair(view) {
  const sections = view.exercises.map(({ id, bits, sides, others }) =>
    el("section", {},
      el("h2", {}, id),
      el("p.soft", {},
        others !== null && `In effect the same code, as in ${count(others, "other answer")}. `,
        bits ? "" : "Nothing here counts towards the score."),
      el("div.sides", {}, sides.map((side) => el("div", {},
        el("h3", {}, side.label),
        showAnswer(side, { marked: side.shared, comments: false }))))));
  const note = el("p.soft", {}, "Marked lines have code in common that most others lack. ", CAUTION);
  return { content: el("div", {}, note, sections) };
}

export function history(view) {
  const rows = view.changes.map(({ row, when: time, by, what, undone }) => [
    row,
    when(time),
    by,
    el(undone ? "s" : "span", {}, what),
    undone ? "undone" : button("Undo", () => change("Undo", { row }, "undo")),
  ]);
  const content = el("section", {},
    el("h2", {}, "History"),
    table(["Change", "When", "Who", "What", "Undo"], rows),
    view.more && el("a", { href: link("history", view.changes.at(-1).row) }, "Earlier changes"));
  return { content };
}
