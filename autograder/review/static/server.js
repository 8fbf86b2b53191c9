// Talking to the server. Changes go out one at a time, in order, while the marker carries on.

import { button, el } from "./dom.js";

const thisWindow = crypto.randomUUID();
// `pending` has the handle, if any, of each change on its way; `all` resolves after the last.
export const saving = { pending: [], all: Promise.resolve(), onchange: () => {} };

async function ask(path, options) {
  const stopped = "The review app is not answering. Start it again, and open its new address.";
  const response = await fetch(`api/${path}`, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(stopped);
  const body = await response.json().catch(() => ({ error: `Error ${response.status}.` }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

export function get(path, query = {}) {
  const given = Object.entries({ ...query, window: thisWindow }).filter(([, value]) => value);
  return ask(`${path}?${new URLSearchParams(given)}`);
}

// `name` names the change, in case it fails after the marker has moved on. Gives whether it is saved.
export function post(path, body, name) {
  saving.pending.push(body.do?.handle);
  saving.onchange();
  const headers = { "Content-Type": "application/json" };
  const send = async () => {
    try {
      say((await ask(path, { method: "POST", headers, body: JSON.stringify(body) })).did);
      return true;
    } catch (error) {
      complain(`Not saved (${name}): ${error.message}`);
      return false;
    } finally {
      saving.pending.shift();
      saving.onchange();
    }
  };
  return (saving.all = saving.all.then(send));
}

// `seen` comes with each view. The server refuses to overwrite what has been changed since.
export function change(action, fields, seen, name) {
  const marker = document.querySelector("#marker").value;
  return post("change", { marker, window: thisWindow, seen, do: { action, ...fields } }, name);
}

export function say(text) {
  document.querySelector("#message").textContent = text;
}

export function complain(text) {
  const errors = document.querySelector("#errors");
  const line = el("p", {}, el("span", {}, text), button("Dismiss", () => line.remove()));
  if (errors.lastChild?.textContent !== line.textContent) errors.append(line);
}

addEventListener("beforeunload", (event) => saving.pending.length && event.preventDefault());
