// Starts Pyodide with the course's engine in it. A web worker uses this, and so does the build.
import { unzipSync } from "fflate";

const LIBRARIES = "/lib/python3.14/site-packages";
const TICK_MS = 20;
const SIGINT = 2;
// What Python, the libraries and the judge take, besides the learner's allowance.
const OWN_MB = 256;

// `read` gets a file's bytes. `alive` is called often, unless the learner's code is out of control.
export async function start({ loadPyodide, read, python, site, memory_mb, clock, alive }) {
  limitMemory(memory_mb + OWN_MB);
  const open = async (name) => unzipSync(await read(name));
  // Node would hand on its terminal, and the engine would try to draw progress bars there.
  const streams = { stdin: () => null, stderr: (line) => console.error(line) };
  const [pyodide, libraries, engine, course] = await Promise.all([
    loadPyodide({ indexURL: python, env: { PYTHONHASHSEED: "0" }, ...streams }),
    ...[python + "libraries.zip", site + "engine.zip", site + "public.zip"].map(open),
  ]);
  const write = (folder, files) => {
    for (const [name, content] of Object.entries(files)) {
      const path = `${folder}/${name}`;
      pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      pyodide.FS.writeFile(path, content, { canOwn: true });
    }
  };
  write(LIBRARIES, { ...libraries, ...engine });
  write("/course/public", course);
  // Nearly all that an import makes lasts to the end, so looking for cycles in it is waste.
  pyodide.runPython("import gc; gc.disable()");
  const answer = pyodide.pyimport("autograder.site.browser.commands").start("/course", clock, alive);
  pyodide.runPython("gc.freeze(); gc.enable()");
  pyodide.setInterruptBuffer(ticker());
  let hidden;
  return async (name, options) => {
    if (options.hidden && !hidden) write("/course/hidden", (hidden = await open(site + "hidden.zip")));
    return JSON.parse(answer(JSON.stringify([name, options])));
  };
}

// Python polls element 0 for a signal. A getter there needs no shared memory, and so no headers
// that a static host cannot send.
function ticker() {
  let polls = 0;
  let last = 0;
  return {
    get 0() {
      if (++polls % 16 || performance.now() - last < TICK_MS) return 0;
      last = performance.now();
      return SIGINT;
    },
    set 0(_) {},
  };
}

// Refusing to grow gives Python a MemoryError, where otherwise the browser might end the tab.
function limitMemory(megabytes) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > megabytes * 2 ** 20) throw new RangeError();
    return grow.call(this, pages);
  };
}
