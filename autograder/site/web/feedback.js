// One exercise's result, with the words of `autograder check`.
import { element, prose } from "./dom.js";

const HEADINGS = {
  failed: "is not right yet",
  error: "raised an error",
  timeout: "ran out of time",
  not_started: "is not started",
};

export function describe(exercise, result, notes, hidden) {
  const passed = result.status === "passed";
  const outcome = passed ? `passes the ${hidden ? "hidden tests too" : "visible tests"}` : HEADINGS[result.status];
  return [
    element("h2", { className: result.status }, element("code", {}, exercise.name), ` ${outcome}`),
    result.mistake && element("p", { className: "why" }, element("b", {}, "Why: "), prose(result.mistake)),
    result.feedback && element("pre", {}, result.feedback),
    hidden && result.working && element("p", {}, result.working),
    notes.map((note) => element("p", { className: "note" }, "Note: ", prose(note))),
    result.tests.length > 0 &&
      element("details", {},
        element("summary", {}, `${result.tests.filter((test) => test.passed).length} of ${result.tests.length} tests pass`),
        element("ul", {}, result.tests.map(({ passed, title }) => element("li", { className: passed ? "passed" : "failed" }, title)))),
  ];
}

// The line that the advice names, or else the one at which the test failed.
export function failingLine(result, file) {
  if (["passed", "not_started"].includes(result.status)) return null;
  const named = result.mistake?.split(`See ${file}, line `)[1];
  return named ? parseInt(named) : result.file === file ? result.line : null;
}
