// The heat map. A row is one link: the pointer or the arrow keys choose an exercise along it.
const exercises = [...document.querySelectorAll("[data-exercise]")].map((b) => b.dataset.exercise);
const tip = document.querySelector("#tip");
const NO_SCORE = { "-1": "not started", "-2": "not marked" };
let column = 0;

const percents = (strip) => strip.dataset.values.split(",").map(Number);

function exerciseKey(row, exercise) {
  const strip = row.querySelector(".strip");
  return strip ? percents(strip)[exercises.indexOf(exercise)] : -3;
}

function show(strip, wanted) {
  column = Math.max(0, Math.min(exercises.length - 1, wanted));
  const percent = percents(strip)[column];
  strip.style.setProperty("--column", column);
  if (strip.href) strip.hash = exercises[column];
  tip.textContent = `${exercises[column]}: ${NO_SCORE[percent] ?? percent + "%"}`;
  tip.hidden = false;
  const box = strip.getBoundingClientRect();
  const right = box.left + (box.width * (column + 1)) / exercises.length;
  const left = Math.max(0, Math.min(right, innerWidth) - tip.offsetWidth);
  Object.assign(tip.style, { left: left + "px", top: box.top + "px" });
}

function showInView(strip, wanted) {
  const scroll = document.querySelector(".scroll");
  show(strip, wanted);
  const [box, view] = [strip, scroll].map((element) => element.getBoundingClientRect());
  const width = box.width / exercises.length;
  const left = box.left + width * column;
  const least = view.left + strip.closest("tr").cells[0].offsetWidth;
  scroll.scrollLeft += Math.min(0, left - least) || Math.max(0, left + 2 * width - view.right);
  show(strip, wanted);
}

const isStrip = (target) => target.matches?.(".strip");
const under = ({ target, offsetX }) => Math.floor((offsetX / target.offsetWidth) * exercises.length);

document.addEventListener("mousemove", (event) => {
  if (isStrip(event.target)) show(event.target, under(event));
  else if (!isStrip(document.activeElement)) tip.hidden = true;
});
document.addEventListener("focusin", ({ target }) => {
  tip.hidden = true;
  if (target.matches(".strip:focus-visible")) requestAnimationFrame(() => showInView(target, column));
});
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (event.key === "Escape") tip.hidden = true;
  if (!step || event.altKey || !isStrip(event.target)) return;
  event.preventDefault();
  showInView(event.target, column + step);
});
