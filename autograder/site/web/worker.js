// The web worker in which Python runs, so that the page stays alive whatever the code does.
import { start } from "./engine.js";

let ask;
let lastBeat = 0;

function alive() {
  if (performance.now() - lastBeat < 500) return;
  lastBeat = performance.now();
  postMessage({ alive: true });
}

// Python's folder is named by its contents, so a copy of it never goes out of date.
async function keepPython(python, home) {
  const cache = await caches.open(`python ${home}`);
  for (const request of await cache.keys()) if (!request.url.startsWith(python)) cache.delete(request);
  const download = fetch;
  self.fetch = async (address, options) => {
    if (!String(address).startsWith(python)) return download(address, options);
    const kept = await cache.match(address);
    if (kept) return kept;
    const response = await download(address, options);
    if (response.ok) cache.put(address, response.clone()).catch(() => {});
    return response;
  };
}

async function read(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function load(settings) {
  await keepPython(settings.python, settings.home).catch(() => {}); // a plain http:// page has no caches
  const { loadPyodide } = await import(settings.python + "pyodide.mjs");
  ask = await start({ ...settings, loadPyodide, read, alive, clock: () => performance.now() / 1000 });
  return {};
}

setInterval(alive, 1000); // for while Python is idle, and a download is awaited
onmessage = async ({ data: [name, options] }) => {
  try {
    postMessage(await (name === "start" ? load(options) : ask(name, options)));
  } catch (error) {
    postMessage({ crash: String(error?.message ?? error) });
  }
};
