// The exercises of the open module: choosing one, checking it, hints, reset and the prompt.
import { $, element, fill, prose } from "./dom.js";
import { Editor } from "./editor.js";
import { describe, failingLine } from "./feedback.js";
import * as saved from "./saved.js";
import { course, isToDo, moduleAfter, status } from "./syllabus.js";

const button = (label, onclick, className = "") => element("button", { onclick, className }, label);
const note = (...text) => element("p", { className: "note" }, text);

export class ExercisePane {
  #busy = false;
  // What was last said of each exercise, since the file was opened or replaced.
  #verdicts = new Map();

  constructor(python, files) {
    Object.assign(this, { python, files });
    this.editor = new Editor($("editor"), {
      onEdit: (text) => files.save(this.file, text),
      onMove: (place) => this.#follow(place),
    });
    $("module").onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.check();
    };
    $("check").onclick = () => this.check();
    $("check-all").onclick = () => this.#checkAll();
    $("stop").onclick = () => python.stop();
    $("hint").onclick = () => this.#hint();
    $("reset").onclick = () => this.#reset();
    $("prompt").onclick = () => this.#showPrompt($("console").hidden);
    $("entry").addEventListener("keydown", (event) => this.#enter(event));
  }

  open(module, page) {
    Object.assign(this, { module, page, file: `${module.name}.py` });
    $("editor").inert = !(this.file in this.files.stubs); // a module that is a notebook
    $("check-all").hidden = module.exercises.every(({ local }) => local);
    this.#verdicts.clear();
    this.editor.open(this.files.open(this.file));
    this.choose(module.exercises.find(isToDo) ?? module.exercises[0]);
  }

  // Shows what another tab, or a load, has changed.
  refresh() {
    if (!this.module) return;
    const text = this.files.open(this.file);
    if (text !== this.editor.text) this.#verdicts.clear();
    this.editor.show(text);
    this.#showExercises();
    this.#showVerdict();
  }

  choose(exercise, focus = false) {
    this.#select(exercise);
    this.editor.goTo(exercise);
    if (focus) this.editor.view.focus();
  }

  #follow(cursor) {
    const holds = (exercise) => this.editor.places(exercise).some(({ from, to }) => from <= cursor && cursor < to);
    const found = holds(this.exercise) ? null : this.module.exercises.find(holds);
    if (found) this.#select(found);
  }

  #select(exercise) {
    this.exercise = exercise;
    this.#showExercises();
    this.#revealButton();
    this.#showHints();
    this.#showVerdict();
    if (!exercise.local) this.python.prepare(exercise.id);
  }

  // On a narrow screen, the exercises' buttons are one row that scrolls.
  #revealButton() {
    $("exercises").querySelector("[aria-current=true]").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #showVerdict() {
    fill($("verdict"), this.#verdicts.get(this.exercise) ?? this.#introduce(this.exercise));
  }

  #introduce(exercise) {
    const name = element("code", {}, exercise.name);
    if (exercise.local)
      return [note(name, ` can be checked only in a local copy of the course, because ${exercise.local}. `,
        !$("editor").inert && "You can still write it here, and download it from Your work."), this.#onward(exercise, false)];
    if (status(exercise) === "passed") return [note(name, " passed when it was last checked."), this.#onward(exercise)];
    if (this.editor.places(exercise).length === 0) return [note(name, " is not in your file. Reset adds it, and leaves the rest.")];
    return [
      note("Make ", name, " do what its docstring says.", this.editor.isBlank(exercise) && " Your code replaces the # TODO and the line under it.",
        " The top of the file has the rules for the whole module."),
      note(element("kbd", {}, "Ctrl"), " ", element("kbd", {}, "Enter"), " checks it. ", element("kbd", {}, "Esc"), " and then ", element("kbd", {}, "Tab"), " leaves the editor."),
    ];
  }

  #showExercises() {
    fill($("exercises"), this.module.exercises.map((exercise) => {
      const made = button(exercise.name, () => this.choose(exercise, true), exercise.local ? "local" : status(exercise));
      made.ariaLabel = `${exercise.name}, ${exercise.local ? "needs a local copy" : status(exercise).replace("_", " ")}`;
      made.ariaCurrent = String(exercise === this.exercise);
      return made;
    }));
  }

  #say(exercise, ...parts) {
    this.#verdicts.set(exercise, parts);
    if (exercise !== this.exercise) return;
    this.#showVerdict();
    $("verdict").scrollIntoView({ block: "nearest" });
  }

  // Runs one request at a time, with a way to stop it. A failure is passed to `failed`.
  async #run(job, failed) {
    if (this.#busy) return;
    this.#busy = true;
    const slow = setTimeout(() => ($("stop").hidden = false), 1000);
    $("exercise-pane").classList.add("busy");
    await job().catch((error) => failed(error.message));
    clearTimeout(slow);
    if (document.activeElement === $("stop")) $("check").focus();
    $("stop").hidden = true;
    $("exercise-pane").classList.remove("busy");
    this.#busy = false;
  }

  check(exercises = [this.exercise], hidden = false) {
    const { file } = this;
    let current;
    return this.#run(async () => {
      this.#showPrompt(false);
      for (current of exercises) {
        if (current.local) return this.#say(current, this.#introduce(current));
        this.#say(current, note(this.python.isReady ? "Checking…" : "Python is still loading, and will check this as soon as it can."));
        const work = this.files.all();
        const { exercises: [result], notes } = await this.python.ask("check", { work, targets: [current.id], hidden });
        saved.set(`status ${current.id}`, result.status);
        const [heading, ...rest] = describe(current, result, notes, hidden);
        const passed = result.status === "passed";
        this.#say(current, heading, passed && this.#onward(current, !hidden), rest, !passed && this.#solution(current, "Stuck? Show a solution"));
        if (current === this.exercise && work[file] === this.files.all()[file]) this.editor.mark(failingLine(result, `exercises/${file}`));
        this.#showExercises();
      }
    }, (why) => {
      if (!hidden) saved.set(`status ${current.id}`, "error"); // or an old pass would stand
      this.#say(current, element("h2", { className: "error" }, element("code", {}, current.name), " could not be checked"), element("p", { className: "why" }, prose(why)));
      this.#showExercises();
    });
  }

  async #checkAll() {
    if (this.#busy) return;
    const exercises = this.module.exercises.filter(({ local }) => !local);
    await this.check(exercises);
    if (!this.module.exercises.includes(exercises[0])) return;
    const left = exercises.filter(isToDo).length;
    this.#showVerdict();
    $("verdict").prepend(note(`${exercises.length - left} of ${exercises.length} have passed.`, left > 0 && " Choose one above the editor to see its feedback."));
  }

  // Where to go from an exercise that is done with.
  #onward(exercise, offerHidden = true) {
    const module = course.modules.find(({ exercises }) => exercises.includes(exercise));
    const { exercises, questions } = module;
    const place = exercises.indexOf(exercise);
    const next = [...exercises.slice(place + 1), ...exercises.slice(0, place)].find(isToDo);
    const later = moduleAfter(module);
    const href = `#/${later?.name ?? ""}`;
    return [
      element("p", { className: "actions" },
        next ? button(`Next: ${next.name}`, () => this.choose(next, true), "primary")
          : element("a", { href, className: "button primary" }, later ? `Next lesson: ${later.title}` : "Back to the syllabus"),
        course.open && offerHidden && button("Try the hidden tests", () => (this.editor.view.focus(), this.check([exercise], true)))),
      !course.open && offerHidden && note("Hidden tests remain: they check everything that the docstring states."),
      !next && questions.length > 0 && note(`These are marked by hand, and no test covers them: ${questions.join(", ")}.`),
      this.#solution(exercise, "Compare with the course's solution"),
    ];
  }

  #solution(exercise, label) {
    const innerHTML = this.page.solutions[exercise.id];
    return innerHTML && element("details", {}, element("summary", {}, label), Object.assign(element("pre"), { innerHTML }));
  }

  #hint() {
    const key = `hints ${this.exercise.id}`;
    saved.set(key, (saved.get(key) ?? 0) + 1);
    this.#showPrompt(false);
    this.#showHints();
    $("hints").lastChild.scrollIntoView({ block: "nearest" });
  }

  #showHints() {
    const hints = this.page.hints[this.exercise.id];
    const asked = saved.get(`hints ${this.exercise.id}`) ?? 0;
    fill($("hints"),
      hints.slice(0, asked).map((hint, place) => element("p", { className: "hint" }, element("b", {}, `Hint ${place + 1} of ${hints.length}: `), prose(hint))),
      asked > hints.length && note(`There are no ${hints.length ? "more " : ""}hints. Try the docstring's example at the Python prompt, or read the lesson again.`));
  }

  #reset() {
    const { exercise, file } = this;
    return this.#run(async () => {
      this.#showPrompt(false);
      this.#say(exercise, note("Resetting…"));
      await this.python.ask("start"); // so that what is typed while it loads is not left out
      this.files.replace(file, await this.python.ask("reset", { work: this.files.all(), targets: [exercise.id] }));
      saved.set(`status ${exercise.id}`, null);
      this.refresh();
      if (exercise === this.exercise) this.choose(exercise, true);
      this.#say(exercise, note(element("code", {}, exercise.name), " is back at its stub. Undo brings your code back, and so does Earlier versions, in Your work."));
    }, (why) => this.#say(exercise, note(why)));
  }

  #showPrompt(shown) {
    $("console").hidden = !shown;
    $("feedback").hidden = shown;
    $("prompt").ariaPressed = String(shown);
    if (shown) $("entry").focus();
  }

  #enter(event) {
    const { value: code } = $("entry");
    if (event.key === "ArrowUp" && !code) $("entry").value = this.lastEntry ?? "";
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const print = (text) => {
      $("transcript").append(text.trim() && `\n${text.trimEnd()}`);
      $("transcript").scrollTop = $("transcript").scrollHeight;
    };
    this.#run(async () => {
      [this.lastEntry, $("entry").value] = [code, ""];
      print(code.startsWith(">>>") ? code.match(/^(>>>|\.\.\.).*/gm).join("\n") : `>>> ${code}`);
      print(await this.python.ask("run", { work: this.files.all(), module: this.module.name, code }));
    }, print);
  }
}
