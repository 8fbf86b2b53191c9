// Groups of failing answers that behave alike.

import { commentKeys, showAnswer } from "./answer.js";
import { button, count, el, figure, form, labelled, legend, link } from "./dom.js";
import { numberField, table } from "./dom.js";
import { change, post } from "./server.js";

const waiting = (note) => Object.keys(note.waiting).length;

export function groups(view) {
  const rows = view.groups.map((group) => [
    el("b", {}, group.size),
    el("a", { href: link("group", group.key) }, `${group.exercise}, group ${group.number}`),
    group.summary,
    group.notes.map((note) => el("p", {},
      waiting(note) > 0 && el("b.tag", {}, `${waiting(note)} to confirm`),
      note.text || `At least ${figure(note.score)}`)),
  ]);
  const content = el("section", {},
    el("h2", {}, "Failing answers that behave alike"),
    rows.length
      ? table(["Answers", "Group", "How they fail", "Given"], rows)
      : el("p.soft", {}, "No answer that was begun fails."));
  return { content };
}

export function group(view, go) {
  const { answer, key, members } = view;
  const name = `${view.exercise}, group ${view.number}`;
  const place = members.findIndex(([handle]) => handle === answer.handle);
  const member = (step) => ["group", key, members.at((place + step) % members.length)[0]];
  const failing = answer.parts.flatMap((part, index) =>
    part.first && view.line ? [[index, view.line - part.first]] : []);

  const fresh = editor(view, name);
  const content = el("div.columns", {},
    el("section", {},
      el("h2", {}, `${name}: ${count(view.size, "answer")}`),
      el("p.prompt", {}, view.summary),
      el("p.steps", {},
        el("a", { href: link(...member(-1)) }, "← Previous"),
        el("span", {}, `${answer.label}${place ? "" : ", a typical one"} (${place + 1} of `,
          `${view.size}) earned ${figure(view.earned)} / ${figure(view.most)}`),
        el("a", { href: link(...member(1)) }, "Following →")),
      showAnswer(answer, { marked: failing }),
      view.advice && el("p.warning", {}, `The student is already told: ${view.advice}`),
      el("h3", {}, "How it fails"),
      el("pre", {}, view.failure.trim())),
    el("aside", {},
      view.notes.map((note) => given(view, name, note)),
      fresh,
      el("p.steps", {},
        el("a", { href: link("group", view.previous) }, "Previous group"),
        el("a", { href: link("group", view.following) }, "Next group")),
      legend({
        "g": "comment to the group; Enter sends it",
        "← →": "previous, following member",
        "Enter": "next group",
        "c": "comment to this student",
        "l": "choose a line; Enter comments on it",
        "z": "undo",
      })));
  const keys = {
    ...commentKeys(answer),
    g: () => fresh.querySelector("textarea").focus(),
    Enter: () => go.to(["group", view.following]),
    ArrowLeft: () => go.to(member(-1)),
    ArrowRight: () => go.to(member(1)),
  };
  return { content, keys };
}

// Rewording a note reaches those who have it, and nobody new.
function editor(view, name, note = null) {
  const text = labelled("Comment to the group", el("textarea", { rows: 5, maxLength: 4000 }));
  text.placeholder = "Name the cause and the remedy. Students read this, so quote no hidden input.";
  const score = numberField("The group's mark", { min: 0, max: view.most });
  if (note) [text.value, score.value] = [note.text, note.score ?? ""];
  const give = () => {
    const fields = { text: text.value, score: score.value === "" ? null : score.valueAsNumber };
    const whom = note ? { id: note.id, members: {} } : { members: Object.fromEntries(view.members) };
    change("GiveGroup", { group: view.key, ...fields, ...whom }, `${name}: “${text.value}”`);
    element.reset();
  };
  const element = form(give, text,
    el("label", {}, "Raise marks to at least ", score, ` / ${figure(view.most)}`),
    el("button.main", {}, note ? "Save" : `Give to ${count(view.size, "answer")}`));
  return element;
}

function given(view, name, note) {
  const handles = Object.keys(note.waiting);
  const shown = view.answer.handle;
  const confirm = (members) => change("Confirm", { note: note.id, members }, name);
  const save = () => post("mistake", { group: view.key, note: note.id }, name);
  const card = el("div.given", {},
    el("p", {}, note.text),
    el("p.soft", {}, `Given to ${count(note.reached, "answer")}`,
      note.score !== null && `, with a mark of at least ${figure(note.score)}`, "."),
    handles.length > 0 && el("p.warning", {},
      `Not given to ${count(handles.length, "answer")} in this group. `,
      handles.includes(shown)
        ? button("Confirm this one", () => confirm({ [shown]: note.waiting[shown] }))
        : el("a", { href: link("group", view.key, handles[0]) }, "Read one"),
      button("Confirm all", () => confirm(note.waiting))),
    button("Edit", () => card.replaceWith(editor(view, name, note))),
    button("Withdraw", () => change("Withdraw", { note: note.id }, name)),
    note.text && button("Save as a named mistake", save));
  return card;
}
