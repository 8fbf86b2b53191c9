// Groups of failing answers that behave alike.

import { commentKeys, editForm, leastMark, readingKeys, showAnswer, textBox } from "./answer.js";
import { wording } from "./answer.js";
import { button, count, el, figure, legend, link, table } from "./dom.js";
import { draftForm, isOpen, open } from "./drafts.js";
import { change } from "./server.js";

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

  const fresh = !go.final && newNote(view, name, go);
  const content = el("div.columns", {},
    el("section", {},
      el("h2", {}, `${name}: ${count(view.size, "answer")}`),
      el("p.prompt", {}, view.summary),
      el("p.steps", {},
        el("a", { href: link(...member(-1)) }, "← Previous"),
        el("span", {}, `${answer.label}${place ? "" : ", a typical one"} (${place + 1} of `,
          `${view.size}) earned ${figure(view.earned)} / ${figure(view.most)}`),
        el("a", { href: link(...member(1)) }, "Following →")),
      showAnswer(answer, go, { marked: failing, seen: view.seen }),
      view.advice && el("p.warning", {}, `The student is already told: ${view.advice}`),
      el("h3", {}, "How it fails"),
      el("pre", {}, view.failure.trim())),
    el("aside", {},
      el("p.steps", {},
        el("a", { href: link("group", view.previous) }, "Previous group"),
        el("a", { href: link("group", view.following) }, "Next group")),
      view.notes.map((note) => given(view, name, note, go)),
      fresh,
      legend({
        "← →": "previous, following member",
        "Enter": "next group",
      }, !go.final && {
        "g": "comment to the group; Enter sends it",
        "c": "comment to this student",
        "l": "choose a line; Enter comments on it",
        "z": "undo your last change here",
      })));
  const keys = {
    ...readingKeys(go),
    Enter: () => go.to(["group", view.following]),
    ArrowLeft: () => go.to(member(-1)),
    ArrowRight: () => go.to(member(1)),
  };
  const edits = { ...commentKeys(answer, go), g: () => fresh.querySelector("textarea").focus() };
  return { content, keys, edits, answer, path: ["group", key, answer.handle] };
}

function newNote({ key, members, most, size, seen }, name, go) {
  const placeholder = "Name the cause and the remedy. Students read this, so quote no hidden input.";
  const fields = { group: key, members: Object.fromEntries(members) };
  return draftForm(`group ${key}`, go, { name, action: "GiveGroup", seen, fields },
    textBox("Comment to the group", { rows: 5, placeholder }), leastMark(most),
    el("button.main", {}, `Give to ${count(size, "answer")}`));
}

function given(view, name, note, go) {
  const [handles, shown] = [Object.keys(note.waiting), view.answer.handle];
  const ask = (action, fields) => change(action, { note: note.id, ...fields }, view.seen, name);
  const confirm = (members) => ask("Confirm", { members });
  return el("div.given", {},
    wording(note),
    el("p.soft", {}, `Given to ${count(note.reached, "answer")}.`, note.saved && " Saved as a named mistake."),
    !go.final && [
      handles.length > 0 && el("p.warning", {},
        `Not given to ${count(handles.length, "answer")} in this group. `,
        handles.includes(shown)
          ? button("Confirm this one", () => confirm({ [shown]: note.waiting[shown] }))
          : el("a", { href: link("group", view.key, handles[0]) }, "Read one"),
        " ",
        button("Confirm all", () => confirm(note.waiting))),
      isOpen(`edit ${note.id}`) ? editForm(note, name, go, view.seen) : [
        button("Edit", () => open(`edit ${note.id}`, go)),
        button("Withdraw", () => ask("Withdraw")),
        note.text && button(note.saved ? "Save again" : "Save as a named mistake",
          () => ask("SaveMistake", { group: view.key })),
      ],
    ]);
}
