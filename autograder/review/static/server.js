// Talking to the server. Changes go out one at a time, in order, while the marker carries on.

import { button, el } from "./dom.js";

const thisWindow = crypto.randomUUID();
let queue = Promise.resolve();
export const saving = { pending: 0, onchange: () => {} };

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

// `about` names the change, in case it fails after the marker has moved on.
export function post(path, body, about) {
  saving.pending += 1;
  saving.onchange();
  const headers = { "Content-Type": "application/json" };
  queue = queue
    .then(() => ask(path, { method: "POST", headers, body: JSON.stringify(body) }))
    .then(
      ({ did }) => (document.querySelector("#message").textContent = did),
      (error) => complain(`Not saved (${about}): ${error.message}`),
    )
    .then(() => {
      saving.pending -= 1;
      saving.onchange();
    });
}

export function change(action, fields, about) {
  const marker = document.querySelector("#marker").value;
  post("change", { marker, window: thisWindow, do: { action, ...fields } }, about);
}

export function complain(text) {
  const line = el("p", {}, text, button("Dismiss", () => line.remove()));
  document.querySelector("#errors").append(line);
}

addEventListener("beforeunload", (event) => saving.pending && event.preventDefault());
