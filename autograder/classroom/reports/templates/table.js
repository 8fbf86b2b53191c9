// Sorting and searching. Both are kept in the browser's history, so that Back restores them.
const body = document.querySelector("tbody");
const head = document.querySelector("thead");
const rows = [...body.rows];
const buttons = [...head.querySelectorAll("button")];
const search = document.querySelector("input");
const kinds = document.querySelector("select");
const collator = new Intl.Collator(undefined, { numeric: true });
const state = { column: -1, order: 1, search: "", kind: "", ...history.state };

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = rows.map((row) => plain([...row.querySelectorAll("td:not(.working)")].map((cell) => cell.textContent).join(" ")));

function sortKey(row, button) {
  if (button.dataset.exercise) return exerciseKey(row, button.dataset.exercise);
  const cell = row.cells[button.closest("th").cellIndex];
  return cell.dataset.value ? Number(cell.dataset.value) : cell.textContent.trim();
}

function sort() {
  const button = buttons[state.column];
  if (!button) return;
  head.querySelector("[data-order]")?.removeAttribute("data-order");
  head.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  button.dataset.order = state.order;
  button.closest("th").setAttribute("aria-sort", state.order > 0 ? "ascending" : "descending");
  const keyed = rows.map((row) => [sortKey(row, button), row]);
  keyed.sort(([a], [b]) => state.order * (typeof a === "number" ? a - b : collator.compare(a, b)));
  body.replaceChildren(...keyed.map(([, row]) => row));
}

function filter() {
  const words = plain(state.search).split(/\s+/).filter(Boolean);
  const fits = (row, n) => row.dataset.kinds.includes(state.kind) && words.every((word) => texts[n].includes(word));
  rows.forEach((row, n) => (row.hidden = !fits(row, n)));
  const shown = rows.filter((row) => !row.hidden).length;
  const message = shown ? `${shown} of ${rows.length} shown.` : `No student matches “${state.search.trim() || kinds.selectedOptions[0].text}”.`;
  document.querySelector("#found").textContent = words.length || state.kind ? message : "";
}

function change(changes, apply) {
  history.replaceState(Object.assign(state, changes), "");
  apply();
}

buttons.forEach((button, column) =>
  button.addEventListener("click", () =>
    change({ column, order: column === state.column ? -state.order : 1 }, sort)
  )
);
search.addEventListener("input", () => change({ search: search.value }, filter));
kinds.addEventListener("change", () => change({ kind: kinds.value }, filter));
addEventListener("pageshow", () => {
  kinds.value = state.kind;
  search.value = state.search;
  sort();
  filter();
});

new ResizeObserver(() => {
  const padding = `${head.offsetHeight + 4}px 4px 4px ${head.rows[0].cells[0].offsetWidth}px`;
  document.querySelector(".scroll").style.scrollPadding = padding;
}).observe(head);
