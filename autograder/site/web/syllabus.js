// The home page: the modules, the routes through them, and the learner's progress.
import { $, element, fill, listed } from "./dom.js";
import * as saved from "./saved.js";

export const course = JSON.parse($("course").textContent);
export const modules = new Map(course.modules.map((module) => [module.name, module]));
export const status = (exercise) => saved.get(`status ${exercise.id}`) ?? "not_started";
export const isToDo = (exercise) => !exercise.local && status(exercise) !== "passed";
export const link = (name) => element("a", { href: `#/${name}` }, modules.get(name).title);
const countPassed = (exercises) => exercises.filter((exercise) => status(exercise) === "passed").length;
const routes = new Map(course.routes);
const routeName = () => (routes.has(saved.get("route")) ? saved.get("route") : null);

// The modules of the route that was chosen, or else all of them.
export const route = () => (routes.get(routeName()) ?? [...modules.keys()]).map((name) => modules.get(name));
export const moduleAfter = (module) => route().find((other) => course.modules.indexOf(other) > course.modules.indexOf(module));

export function showSyllabus() {
  const chosen = route();
  const exercises = chosen.flatMap((module) => module.exercises);
  const last = chosen.find(({ name }) => name === saved.get("last"));
  const next = [last, ...chosen].find((module) => module?.exercises.some(isToDo)) ?? chosen[0];
  const passed = countPassed(exercises);
  fill($("start"), `${last || passed ? "Continue" : "Start"} with ${next.title}`).href = `#/${next.name}`;
  fill($("total"), passed ? `${passed} of ${exercises.length} exercises passed` : `${exercises.length} exercises`);
  fill($("routes"), routes.size > 0 && [null, ...routes.keys()].map(routeButton));
  fill($("syllabus"), chosen.map(row));
}

function routeButton(name, place) {
  const onclick = () => {
    saved.set("route", name);
    showSyllabus();
    $("routes").children[place].focus();
  };
  return element("button", { onclick, ariaPressed: String(name === routeName()) }, name ?? "The whole course");
}

function row({ name, covers, needs, exercises }) {
  const passed = countPassed(exercises);
  const local = exercises.filter((exercise) => exercise.local);
  const which = local.length === exercises.length ? "Its exercises" : local.map(({ name }) => name).join(", ");
  return element("li", { className: passed === exercises.length ? "done" : "" },
    element("div", {},
      element("h3", {}, link(name)),
      covers && element("p", {}, covers),
      needs.length > 0 && element("small", {}, "Needs ", listed(needs.map((other) => modules.get(other).title))),
      local.length > 0 && element("small", { className: "local" }, `${which} can be checked only in a local copy.`)),
    element("div", { className: "progress" },
      element("span", { ariaHidden: "true" }, exercises.map((exercise) => element("i", { className: status(exercise) }))),
      `${passed} of ${exercises.length}`));
}
