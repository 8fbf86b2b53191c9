// What a marker has typed. It is kept, whatever is drawn, until it is saved or they discard it.

import { button, el, form, numberIn } from "./dom.js";
import { change } from "./server.js";

// By id: { name, hash, values, seen, typed, sending }. `seen` is what the page showed at the start.
const drafts = new Map(JSON.parse(sessionStorage.getItem("drafts") ?? "[]"));
drafts.forEach((draft) => (draft.sending = false));
let sent = 0;

export const isOpen = (id) => drafts.has(id);
const formOf = (id) => [...document.forms].find((element) => element.dataset.draft === id);

export function open(id, go) {
  if (!drafts.has(id)) drafts.set(id, {});
  go.redraw();
  formOf(id)?.elements[0].focus();
}

export function closeUnused() {
  drafts.forEach((draft, id) => draft.typed || drafts.delete(id));
}

// `fields` is the rest of the request, as the page has it now; `values` fill in the named inputs.
export function draftForm(id, go, { name, action, seen, fields, values = {}, onsend }, ...children) {
  const read = () => Object.fromEntries(inputs.map((input) => [input.name, input.value]));
  const keep = () => {
    const draft = drafts.get(id) ?? {};
    draft.seen ??= { seen, fields };
    drafts.set(id, Object.assign(draft, { name, hash: location.hash, values: read(), typed: true }));
    showUnsent();
    return draft;
  };
  const send = async () => {
    const [draft, away] = [keep(), `sent ${Date.now()} ${sent++}`];
    const typed = Object.fromEntries(inputs.map((input) =>
      [input.name, input.matches(".number") ? numberIn(input) : input.value]));
    drafts.delete(id);
    drafts.set(away, Object.assign(draft, { sending: true }));
    const saved = change(action, { ...draft.seen.fields, ...typed }, draft.seen.seen, name);
    onsend?.(typed);
    go.redraw();
    const isSaved = await saved;
    drafts.delete(away);
    // The refusal has said what changed, so the next try may replace it.
    if (!isSaved) drafts.set(drafts.has(id) ? away : id, { ...draft, seen: null, sending: false });
    showUnsent();
  };
  const element = form(send, children);
  const inputs = [...element.elements].filter((input) => input.name);
  const start = drafts.get(id)?.values ?? values;
  inputs.forEach((input) => (input.value = start[input.name] ?? ""));
  element.dataset.draft = id;
  element.oninput = () => {
    if (inputs.some((input) => input.value !== String(values[input.name] ?? ""))) return keep();
    if (drafts.has(id)) drafts.set(id, {});
    showUnsent();
  };
  return element;
}

export const cancel = (id, go) =>
  button("Cancel", () => {
    drafts.delete(id);
    go.redraw();
  });

export function showUnsent() {
  const typed = [...drafts].filter(([, draft]) => draft.typed);
  sessionStorage.setItem("drafts", JSON.stringify(typed));
  const elsewhere = typed.filter(([id, draft]) => !draft.sending && !formOf(id));
  document.querySelector("#unsent").replaceChildren(...elsewhere.map(([id, draft]) =>
    el("p", {},
      el("span", {}, "Not sent, for ", el("a", { href: draft.hash }, draft.name), ": ",
        Object.values(draft.values).filter(Boolean).join(", ")),
      button("Discard", () => {
        drafts.delete(id);
        showUnsent();
      }))));
}

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.typed)) event.preventDefault();
});
