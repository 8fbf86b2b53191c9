// The dialog in which work is downloaded, loaded, and brought back from an earlier version.
import { strToU8, zipSync } from "fflate";
import { $, element, fill } from "./dom.js";
import * as saved from "./saved.js";
import { modules } from "./syllabus.js";

const MOST_MB = 50;

export function offerTransfer(python, files, changed) {
  const say = (text) => fill($("loaded"), text);
  const exercisesOf = (name) => modules.get(name.replace(/\.py$/, ""))?.exercises ?? [];

  function put(name, text) {
    files.replace(name, text);
    for (const { id } of exercisesOf(name)) saved.set(`status ${id}`, null);
    changed();
    showEarlier();
  }

  // Progress is not in the files, so it is found by checking them.
  async function recheck(names, done) {
    for (const { id } of names.flatMap(exercisesOf).filter(({ local }) => !local)) {
      say(`${done} Checking ${id}…`);
      const reply = await python.ask("check", { work: files.all(), targets: [id] }).catch(() => null);
      saved.set(`status ${id}`, reply?.exercises[0].status ?? "error");
      changed();
    }
    say(done);
  }

  async function load(chosen) {
    if (chosen.reduce((sum, file) => sum + file.size, 0) > MOST_MB * 2 ** 20) throw new Error(`That is over the limit of ${MOST_MB} MB.`);
    say("Reading…");
    const contents = await Promise.all(chosen.map(async (file) => [file.name, await inBase64(file)]));
    const { work, notes } = await python.ask("read", { files: Object.fromEntries(contents) });
    const now = files.all();
    const names = Object.keys(work).filter((name) => work[name] !== now[name]);
    for (const name of names) put(name, work[name]);
    const done = names.length ? `Loaded ${names.join(", ")}.` : "No file has changed.";
    await recheck(names, [done, ...notes].join(" "));
  }

  function showEarlier() {
    fill($("earlier"), saved.earlier().map(({ name, text, time }) => {
      const onclick = () => (put(name, text), recheck([name], `Brought back ${name}.`));
      return element("li", {}, `${name}, until ${new Date(time).toLocaleString()} `, element("button", { onclick }, "Bring back"));
    }));
  }

  $("open-work").onclick = () => (showEarlier(), $("work").showModal());
  $("load").onclick = () => $("files").click();
  $("files").onchange = async () => {
    const chosen = [...$("files").files];
    $("files").value = "";
    await load(chosen).catch((error) => say(`Nothing was loaded. ${error.message}`));
  };
  $("download").onclick = () => {
    const entries = Object.entries(files.all()).map(([name, text]) => [`exercises/${name}`, strToU8(text)]);
    const href = URL.createObjectURL(new Blob([zipSync(Object.fromEntries(entries))], { type: "application/zip" }));
    element("a", { href, download: "exercises.zip" }).click();
  };
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
