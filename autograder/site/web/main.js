// The page: which view is shown, and what joins its parts.
import { $, fill, listed, warn } from "./dom.js";
import { ExercisePane } from "./exercises.js";
import { Python } from "./python.js";
import * as saved from "./saved.js";
import { course, link, moduleAfter, modules, showSyllabus } from "./syllabus.js";
import { offerTransfer } from "./transfer.js";

const STATES = { loading: "Loading Python…", ready: "Python is ready", failed: "Python did not load" };
const address = (path) => new URL(path, location).href;
const settings = { ...course.engine, site: address(course.engine.site), python: address(course.engine.python), home: saved.HOME };
const python = new Python(settings, (state) => (fill($("python"), STATES[state]).className = state));

async function read(name) {
  const response = await fetch(settings.site + name).catch(() => null);
  if (response?.ok) return response.json();
  warn("This did not load. You may be offline, or the course may have a new version: reload the page. Your work is safe.");
  throw new Error(`${name} did not load`);
}

async function show() {
  const { hash } = location;
  const module = modules.get(hash.slice(2));
  const page = module && (await read(`${module.name}.page.json`));
  if (hash !== location.hash) return;
  $("home").hidden = Boolean(module);
  $("module").hidden = $("skip").hidden = !module;
  document.title = module ? `${module.title} · ${course.title}` : course.title;
  if (!module) return showSyllabus();
  saved.set("last", module.name);
  $("lesson").innerHTML = page.lesson.replaceAll('src="./{site}/', `src="${course.engine.site}`);
  fill($("needs"), module.needs.length > 0 && ["This builds on ", listed(module.needs.map(link)), "."]);
  const next = moduleAfter(module);
  fill($("onward"), next && ["Next lesson: ", link(next.name)]);
  exercisePane.open(module, page);
  showPane("lesson");
  $("reading").scrollTop = 0;
}

// A narrow screen has room for the lesson or the exercises.
function showPane(pane) {
  $("module").dataset.pane = pane;
  for (const tab of $("panes").children) tab.ariaPressed = String(tab.dataset.pane === pane);
  if (pane === "work") exercisePane.choose(exercisePane.exercise);
}

function refresh() {
  exercisePane.refresh();
  showSyllabus();
}

const root = document.documentElement;
root.style.colorScheme = saved.get("theme") ?? "";
$("theme").onclick = () => {
  const dark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  saved.set("theme", (root.style.colorScheme = dark ? "light" : "dark"));
};
for (const tab of $("panes").children) tab.onclick = () => showPane(tab.dataset.pane);
$("skip").onclick = () => (showPane("work"), exercisePane.editor.view.focus());

const files = new saved.Files(await read("stubs.json"));
const exercisePane = new ExercisePane(python, files);
offerTransfer(python, files, refresh);
saved.onChange(refresh);
addEventListener("hashchange", async () => {
  await show();
  ($("home").hidden ? $("reading") : $("home").querySelector("h1")).focus({ preventScroll: true });
});
$("unstarted").remove();
await show();
python.ask("start").catch(() => {});
