// The learner's work and progress, in localStorage. Each thing has a key of its own, so that two
// tabs never write over each other's.
import { warn } from "./dom.js";

const FORMAT = 1;
const MOST_EARLIER = 60;
const LARGE_CUT = 500;
const IMPORT = /^(?:import|from \S+ import) .*/;
// Several sites may share a host, and so its storage.
export const HOME = new URL(".", location).pathname;
const PREFIX = `autograder ${FORMAT} ${HOME} `;
// What could not be stored, which lasts until the page is closed.
const unsaved = new Map();
// Each file's text, as this tab last read or wrote it.
const seen = new Map();

export function get(key) {
  try {
    return unsaved.has(key) ? unsaved.get(key) : JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function set(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
    warn("This browser's storage is full or turned off, so your work is not being saved. Download it from Your work before you leave.");
  }
}

function names(kind) {
  const keys = [...unsaved.keys()];
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.push(key.slice(PREFIX.length));
  } catch {} // storage is turned off
  return [...new Set(keys)].filter((key) => key.startsWith(kind) && get(key)).map((key) => key.slice(kind.length));
}

export function onChange(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}

addEventListener("beforeunload", (event) => {
  if ([...unsaved.keys()].some((key) => key.startsWith("file "))) event.preventDefault();
});

export const earlier = () => names("earlier ").sort().reverse().map((key) => get(`earlier ${key}`));

function keep(name, text) {
  set(`earlier ${Date.now()} ${name}`, { name, text, time: Date.now() });
  for (const key of names("earlier ").sort().slice(0, -MOST_EARLIER)) set(`earlier ${key}`, null);
}

// The files of exercises/. Each is stored with the stub that it began from.
export class Files {
  constructor(stubs) {
    this.stubs = stubs;
    for (const name of names("file ")) this.#update(name);
  }

  #text(name) {
    return get(`file ${name}`)?.text ?? this.stubs[name] ?? "";
  }

  all() {
    const every = [...Object.keys(this.stubs), ...names("file ")];
    return Object.fromEntries(every.map((name) => [name, this.#text(name)]));
  }

  open(name) {
    seen.set(name, this.#text(name));
    return seen.get(name);
  }

  // Saves what was typed. If another tab has written since this one looked, its text is kept too.
  save(name, text) {
    const old = this.#text(name);
    if (seen.get(name) !== old) {
      keep(name, old);
      warn(`Another tab had changed ${name}. Its text is in Your work, under Earlier versions.`);
    } else if (old.length - text.length > LARGE_CUT) keep(name, old); // Undo does not outlast the page
    seen.set(name, text);
    set(`file ${name}`, { text, stub: this.stubs[name] });
  }

  replace(name, text) {
    const old = this.#text(name);
    if (old && old !== text && old !== this.stubs[name]) keep(name, old);
    set(`file ${name}`, { text, stub: this.stubs[name] });
  }

  // Brings a file up to a new version of the course.
  #update(name) {
    const { text, stub } = get(`file ${name}`);
    if (!stub || !this.stubs[name] || stub === this.stubs[name]) return;
    const [mine, old, current] = [text, stub, this.stubs[name]].map(blocks);
    const find = (list, key) => list.find((block) => block.key === key)?.text.trimEnd();
    const changed = [];
    let place = 0;
    for (const [index, block] of current.entries()) {
      const own = mine.findIndex(({ key }) => key === block.key);
      const before = find(old, block.key);
      if (own >= 0) place = own + 1;
      if ([before, find(mine, block.key)].includes(block.text.trimEnd())) continue;
      if (own < 0) {
        const [gap] = current[index - 1].text.match(/\s*$/);
        mine[place - 1].text = mine[place - 1].text.trimEnd() + (gap || "\n");
        mine.splice(place++, 0, { ...block });
      } else if (find(mine, block.key) === before) mine[own] = { ...block };
      else changed.push(IMPORT.test(block.key) || !block.key ? "the top of the file" : block.key);
    }
    this.replace(name, mine.map((block) => block.text).join(""));
    if (changed.length)
      warn(`The course has changed ${changed.join(", ")} in ${name}. Your code is as you left it. Reset shows an exercise's new text, and keeps the old under Earlier versions.`);
  }
}

// Cuts a file before each top-level import or definition, or its first decorator.
function blocks(text) {
  const found = [{ key: "", text: "" }];
  for (const line of text.replace(/\n?$/, "\n").split(/(?<=\n)/)) {
    const key = line.match(/^(?:def|class) +(\w+)/)?.[1] ?? line.match(IMPORT)?.[0];
    if ((key || line[0] === "@") && found.at(-1).key !== "@") found.push({ key: "@", text: "" });
    if (key) found.at(-1).key = key;
    found.at(-1).text += line;
  }
  return found;
}
