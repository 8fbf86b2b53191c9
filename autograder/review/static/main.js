// Choosing the page from the address, keeping it up to date, and passing keys to it.

import { el, link } from "./dom.js";
import { group, groups } from "./groups.js";
import { history, pair, pairs } from "./lists.js";
import { question } from "./question.js";
import { change, get, post, saving } from "./server.js";

// Each page takes what the server's view of the same name holds.
const PAGES = { question, groups, group, pairs, pair, history };
const POLL_MS = 2000;
const $ = (selector) => document.querySelector(selector);

let overview = null;
let shown = null; // { path, view, keys }
let latest = 0; // of the requests for a page; the reply to an earlier one is dropped
let moving = false;
let stale = false;
const typedAhead = [];

const go = { to, redraw: () => draw(shown.path, shown.view) };

function draw(path, view) {
  const page = PAGES[path[0]](view, go);
  shown = { path: page.path ?? path, view, keys: page.keys ?? {} };
  $("main").replaceChildren(page.content);
}

async function to(path, query = {}, remember = "pushState") {
  const request = ++latest;
  moving = true;
  try {
    const view = await get(path[0], { id: path[1], handle: path[2], ...query });
    if (request !== latest) return;
    draw(path, view);
    window.history[remember](null, "", link(...shown.path));
    scrollTo(0, 0);
  } catch (error) {
    if (request !== latest) return;
    shown = null;
    typedAhead.length = 0;
    $("main").replaceChildren(el("p.warning", {}, error.message));
  }
  moving = false;
  drawHeader();
  while (typedAhead.length && !moving) press(typedAhead.shift());
}

function follow() {
  const path = location.hash.slice(1).split("/").map(decodeURIComponent);
  const first = overview.questions.length ? ["question", overview.questions[0].id] : ["groups"];
  to(Object.hasOwn(PAGES, path[0]) ? path : first, {}, "replaceState");
}

// Redrawing would lose what the marker is typing or clicking, or the line that they have chosen.
const isBusy = () =>
  moving ||
  saving.pending ||
  $("main :active") ||
  document.activeElement.matches("main form *, .gutter") ||
  [...document.querySelectorAll("main textarea, .answer input")].some((field) => field.value);

async function update() {
  try {
    const fresh = await get("overview");
    stale ||= overview !== null && String(fresh.revision) !== String(overview.revision);
    overview = fresh;
    if (stale && shown && !isBusy()) {
      const [request, { path }] = [++latest, shown];
      const view = await get(path[0], { id: path[1], handle: path[2] });
      if (request === latest && !isBusy()) {
        stale = false;
        draw(path, view);
      }
    }
    drawHeader();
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
    tab(["pairs"], page?.startsWith("pair"), "Similar work", `${overview.flagged} flagged`),
    tab(["history"], page === "history", "History"),
  ];
  if (!el("nav", {}, tabs).isEqualNode(el("nav", {}, [...$("nav").cloneNode(true).children]))) {
    $("nav").replaceChildren(...tabs);
  }
  document.title = $("h1").textContent = overview.title;
  $("#marker").placeholder = overview.marker;
  $("#write").hidden = !overview.unwritten;
  const reports = overview.unwritten ? "Saved" : "Saved, and in the reports";
  const problem = overview.problem && `The reports are behind: ${overview.problem}`;
  $("#status").textContent = saving.pending ? `Saving ${saving.pending}…` : problem || reports;
}

// A key that comes while the next answer is on its way is meant for that answer.
function press(key) {
  if (moving) typedAhead.push(key);
  else if (key === "z") change("Undo", {}, "undo");
  else shown?.keys[key]?.();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape" && shown) return go.redraw();
  const isOwn = target.matches("input, textarea") || (key === "Enter" && target.matches("a, button"));
  const isKnown = key === "z" || /^\d$/.test(key) || Object.hasOwn(shown?.keys ?? {}, key);
  if (isOwn || !isKnown || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) press(key);
});

// After a click, Enter still means "next", and does not press the same thing again.
addEventListener("click", (event) => event.detail && event.target.closest("a, button")?.blur());
addEventListener("hashchange", follow);
$("#marker").value = localStorage.getItem("marker") ?? "";
$("#marker").oninput = (event) => localStorage.setItem("marker", event.target.value);
$("#write").onclick = () => post("reports", {}, "the reports");
saving.onchange = () => {
  stale = true;
  if (saving.pending) drawHeader();
  else update();
};

await update();
follow();
setInterval(update, POLL_MS);
