// The build's use of Pyodide. `compile FOLDER` writes bytecode beside the sources there.
// `serve PYTHON SITE MEGABYTES` answers one request a line, as the page's worker does.
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { loadPyodide } from "pyodide";
import { start } from "./engine.js";

// Node would also print the line that threw, which in Pyodide is a megabyte long.
process.on("uncaughtException", (error) => {
  console.error(String(error));
  process.exit(1);
});

const [job, ...places] = process.argv.slice(2);
if (job === "compile") {
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/source", places[0]);
  pyodide.runPython(`
import compileall, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
compileall.compile_dir("/source", quiet=2, legacy=True, invalidation_mode=mode, ddir="/lib")`);
} else {
  const [python, site, megabytes] = places;
  // CPU time, so that a busy machine builds the same site.
  const clock = () => process.cpuUsage().user / 1e6;
  const settings = { python, site, memory_mb: Number(megabytes), clock, alive() {} };
  const ask = await start({ loadPyodide, read: readFile, ...settings });
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = await ask(...JSON.parse(line)).catch((error) => ({ error: String(error) }));
    process.stdout.write(JSON.stringify(reply) + "\n");
  }
}
