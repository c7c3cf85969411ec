// The tree, and all else that follows the counts.
import { byId } from "../../report/scripts/dom.js";
import { number, plural } from "../../report/scripts/figures.js";
import { ask, pointOf, state } from "./session.js";

const PAUSE_MS = 250; // so that a recount doesn't stand in the way of a quick run of answers
let timer;

export async function drawCounts() {
  clearTimeout(timer);
  const { tree, points, sides, unsaved, narrowing } = await ask("counts", { code: state.code });
  Object.assign(state, { points, sides });
  const focused = document.activeElement.closest("#tree [data-list]")?.dataset.list;
  byId("tree").innerHTML = tree; // the report's template has escaped it
  byId("tree").querySelector(`[data-list="${focused}"]`)?.focus({ preventScroll: true });
  byId("status").textContent = unsaved ? `${plural(unsaved, "change")} recorded` : "The files are up to date";
  byId("undo").disabled = !unsaved;
  markChosen();
  drawNarrowing(narrowing);
}

export function drawCountsSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => drawCounts().catch((error) => (byId("error").textContent = error.message)), PAUSE_MS);
}

export function markChosen() {
  const chosen = String(pointOf(state.code)?.id ?? state.list);
  for (const line of byId("tree").querySelectorAll("[data-list]")) {
    line.setAttribute("aria-current", line.dataset.list === chosen);
  }
}

function drawNarrowing(narrowing) {
  const figure = byId("narrowing");
  figure.hidden = !narrowing;
  if (!narrowing) return;
  const { text, steps } = narrowing;
  const [first, last] = [steps[0], steps.at(-1)];
  const top = Math.ceil(Math.max(1, ...steps.map(({ high }) => high)));
  const along = (size) => (400 * (size - first.size)) / (last.size - first.size || 1);
  const line = (name) => steps.map((step) => `${along(step.size)},${90 - (90 * step[name]) / top}`);
  figure.querySelector("polygon").setAttribute("points", [...line("high"), ...line("low").reverse()].join(" "));
  figure.querySelector("polyline").setAttribute("points", line("value").join(" "));
  const labels = [number(top), "0", number(first.size), `${number(last.size)} audited`];
  figure.querySelectorAll("text").forEach((label, place) => (label.textContent = labels[place]));
  const [low, high] = [last.low, last.high].map((value) => number(Math.round(value)));
  figure.querySelector("figcaption").textContent = `How the interval of “${text}” has narrowed, to ${low}–${high}`;
}
