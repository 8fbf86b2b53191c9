const body = document.querySelector("tbody");
const rows = [...body.rows];
const exercises = [...document.querySelectorAll("[data-exercise]")].map((b) => b.dataset.exercise);
const collator = new Intl.Collator(undefined, { numeric: true });
const tip = document.querySelector("#tip");

const percents = (strip) => strip.dataset.values.split(",").map(Number);

function sortKey(row, button) {
  if (button.dataset.exercise) {
    const strip = row.querySelector(".strip");
    return strip ? percents(strip)[exercises.indexOf(button.dataset.exercise)] : -2;
  }
  const cell = row.cells[button.closest("th").cellIndex];
  return cell.dataset.value ? Number(cell.dataset.value) : cell.textContent.trim();
}

document.querySelector("thead").addEventListener("click", ({ target }) => {
  if (target.tagName !== "BUTTON") return;
  const order = target.dataset.order === "1" ? -1 : 1;
  document.querySelector("[data-order]")?.removeAttribute("data-order");
  target.dataset.order = order;
  const keyed = rows.map((row) => [sortKey(row, target), row]);
  keyed.sort(([a], [b]) => order * (typeof a === "number" ? a - b : collator.compare(a, b)));
  body.replaceChildren(...keyed.map(([, row]) => row));
});

document.querySelector("input").addEventListener("input", ({ target }) => {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  for (const row of rows) row.hidden = !plain(row.textContent).includes(plain(target.value));
});

document.addEventListener("mousemove", ({ target, offsetX, clientX, clientY }) => {
  tip.hidden = !target.matches?.(".strip");
  if (tip.hidden) return;
  const column = Math.floor((offsetX / target.offsetWidth) * exercises.length);
  const index = Math.max(0, Math.min(exercises.length - 1, column));
  const percent = percents(target)[index];
  tip.textContent = `${exercises[index]}: ${percent < 0 ? "not started" : percent + "%"}`;
  Object.assign(tip.style, { left: clientX + "px", top: clientY + "px" });
  if (target.href) target.hash = exercises[index];
});
