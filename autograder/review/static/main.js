// Choosing the page from the address, keeping it up to date, and passing keys to it.

import { answer } from "./answer.js";
import { el, link } from "./dom.js";
import { closeUnused, showUnsent } from "./drafts.js";
import { group, groups } from "./groups.js";
import { comments, history, pair, pairs } from "./lists.js";
import { question } from "./question.js";
import { change, get, post, saving, say } from "./server.js";

// Each page takes what the server's view of the same name holds.
const PAGES = { question, answer, groups, group, comments, pairs, pair, history };
const POLL_MS = 2000;
const $ = (selector) => document.querySelector(selector);

let overview = null;
let shown = null; // { path, query, view, keys, answer }
let latest = 0; // of the requests for a page; the reply to an earlier one is dropped
let changes = 0;
let moving = false;
let stale = false;
const typedAhead = [];

const go = {
  to,
  redraw: () => shown && draw(shown.path, shown.view),
  // Shows the page again once a change is saved. Keys wait until then.
  reload: (saved) => to(shown.path, {}, "replaceState", saved),
  // What lasts for as long as one screen is shown, such as which pictures are turned.
  screen: {},
  final: "",
};

function draw(path, view) {
  const { content, keys, edits, ...page } = PAGES[path[0]](view, go);
  shown = { path, view, keys: { ...keys, ...(!go.final && { ...edits, z: undo }) }, ...page };
  const { scrolled } = go.screen;
  $("main").replaceChildren(content);
  if (scrolled) $("aside")?.scrollTo(0, scrolled);
  $("aside")?.addEventListener("scroll", (event) => (go.screen.scrolled = event.target.scrollTop));
  showUnsent();
}

function undo() {
  if (!shown.answer) return say("On this page, z undoes nothing. History has a button for each change.");
  const { about, handle } = shown.answer;
  go.reload(change("UndoHere", { about, handle }, shown.view.seen, "undo"));
}

const load = (path, query) => get(path[0], { id: path[1], handle: path[2], ...query });

async function to(path, query = {}, remember = "pushState", saved = null) {
  const request = ++latest;
  moving = true;
  try {
    await saved;
    const unsaved = [...saving.pending];
    let view = await load(path, query);
    // Coming back to an answer, show it with the marks that were still on their way.
    if (view.handle && unsaved.includes(view.handle)) view = await saving.all.then(() => load(path, query));
    if (request !== latest) return;
    go.screen = saved ? { ...go.screen, news: null } : {};
    closeUnused();
    draw(path, view);
    window.history[remember](null, "", link(...shown.path));
    if (!saved) scrollTo(0, 0);
  } catch (error) {
    if (request !== latest) return;
    shown = null;
    const typed = typedAhead.splice(0).map(({ key }) => (key.length === 1 ? key : " ")).join("").trim();
    $("main").replaceChildren(el("p.warning", {}, error.message, typed && ` You then typed: ${typed}`));
    showUnsent();
  }
  moving = false;
  drawHeader();
  while (typedAhead.length && !moving) replay(typedAhead.shift());
}

function follow() {
  const path = location.hash.slice(1).split("/").map(decodeURIComponent);
  const first = overview.questions.length ? ["question", overview.questions[0].id] : ["groups"];
  to(Object.hasOwn(PAGES, path[0]) ? path : first, {}, "replaceState");
}

// Redrawing would disturb what the marker is typing, clicking or looking at.
const isBusy = () =>
  moving ||
  saving.pending.length ||
  $("main :active, main [popover]") ||
  document.activeElement.matches("main form *, .gutter");

async function update() {
  try {
    const fresh = await get("overview");
    stale ||= overview !== null && fresh.revision !== overview.revision;
    [overview, go.final] = [fresh, fresh.final];
    drawHeader();
    if (stale && shown && !isBusy()) {
      const [request, before, { path }] = [++latest, changes, shown];
      const view = await load(path, go.screen.query);
      if (request === latest && before === changes && !isBusy()) {
        stale = false;
        if (view.key !== shown.view.key) go.screen.rest = null;
        go.screen.news = PAGES[path[0]].news?.(shown.view, view) ?? go.screen.news;
        draw(path, view);
      }
    }
  } catch (error) {
    $("#status").textContent = error.message;
  }
}

function drawHeader() {
  const [page, id] = shown?.path ?? [];
  const tab = (path, current, text, detail) =>
    el(current ? "a.current" : "a", { href: link(...path) }, text, detail && el("small", {}, detail));
  const tabs = [
    ...overview.questions.map((q) =>
      tab(["question", q.id], page === "question" && id === q.id, q.id, `${q.done}/${q.total}`)),
    tab(["groups"], page?.startsWith("group"), "Groups", `${overview.groups}`),
    tab(["comments"], page === "comments", "Comments"),
    tab(["pairs"], page?.startsWith("pair"), "Similar work", `${overview.flagged} flagged`),
    tab(["history"], page === "history", "History"),
  ];
  if (!el("nav", {}, tabs).isEqualNode(el("nav", {}, [...$("nav").cloneNode(true).children]))) {
    $("nav").replaceChildren(...tabs);
  }
  document.title = $("h1").textContent = overview.title;
  $("#marker").placeholder = overview.marker;
  $("#write").hidden = !overview.unwritten;
  $("#final").textContent = go.final &&
    `This was made final on ${go.final}, so it can only be read. \`autograder class reopen\` lets it change.`;
  const reports = overview.unwritten ? "Saved" : "Saved, and in the reports";
  const problem = overview.problem && `The reports are behind: ${overview.problem}`;
  const pending = saving.pending.length;
  $("#status").textContent = pending ? `Saving ${pending}…` : problem || reports;
}

const isTyping = (key) =>
  document.activeElement.matches("input, textarea") ||
  (key === "Enter" && document.activeElement.matches("a, button, summary"));

function press(key) {
  if (key !== "Escape") return shown?.keys[key]?.();
  document.activeElement.blur();
  closeUnused();
  go.redraw();
}

// Does what a key would have done, had its page been there: it may belong in a field by now.
function replay({ key, shiftKey }) {
  const focus = document.activeElement;
  if (key === "Escape" || !isTyping(key)) press(key);
  else if (key === "Enter" && !focus.matches("input, textarea")) focus.click();
  else if (key === "Enter" && !shiftKey) focus.form.requestSubmit();
  else if (key === "Backspace") document.execCommand("delete");
  else if (key === "Tab") focus.form[[...focus.form.elements].indexOf(focus) + 1]?.focus();
  else if (key === "Enter" || [...key].length === 1) {
    document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
  } else focus.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

addEventListener("keydown", (event) => {
  const { key, shiftKey } = event;
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || /^F\d/.test(key) || event.target.id === "marker") return;
  if (key === "Escape" && $("main [popover]")) return;
  const isKnown = key === "Escape" || (!isTyping(key) && Object.hasOwn(shown?.keys ?? {}, key));
  if (!moving && !isKnown) return;
  event.preventDefault();
  if (event.repeat && !key.startsWith("Arrow")) return;
  if (moving) typedAhead.push({ key, shiftKey });
  else press(key);
});

// The second half of a double click would repeat the first, or land on whatever took its place.
addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  // After a click, Enter still means "next", and does not press the same thing again.
  if (event.detail) target?.blur();
  if (target?.matches("main button:not(.turn)") && (event.detail > 1 || moving)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });
addEventListener("hashchange", follow);
$("#marker").value = localStorage.getItem("marker") ?? "";
$("#marker").oninput = (event) => localStorage.setItem("marker", event.target.value);
// Or the keys that are meant as marks would go on into the name.
$("#marker").onkeydown = (event) => ["Enter", "Escape"].includes(event.key) && event.target.blur();
$("#write").onclick = () => post("reports", {}, "the reports");
saving.onchange = () => {
  [stale, changes] = [true, changes + 1];
  if (saving.pending.length) drawHeader();
  else update();
};

await update();
follow();
setInterval(update, POLL_MS);
