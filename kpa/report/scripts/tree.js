// The tree is in the page already. This counts it again for a group, and narrows it for a search.
import { element } from "./dom.js";
import { number, percent } from "./figures.js";

export function drawTree(tree, lists, filter) {
  const { points } = lists.data;
  const members = (line) => lists.rows(line.dataset.list).filter(filter.inGroup);
  const total = lists.weight(lists.rows("all").filter(filter.inGroup)) || 1;
  const lines = new Map([...tree.querySelectorAll(".kpa-line")].map((line) => [line, members(line)]));
  const share = (rows) => lists.weight(rows) / total;
  const longest = Math.max(0, ...[...lines].map(([line, rows]) => (line.dataset.list in points ? share(rows) : 0))) || 1;

  for (const [line, rows] of lines) {
    line.querySelector(".kpa-count").textContent = number(rows.length);
    line.querySelector(".kpa-share").textContent = percent(share(rows));
    line.querySelector(".kpa-bar i").style.width = `${100 * Math.min(1, share(rows) / longest)}%`;
    drawFound(line, rows.filter(filter.isFound).length, filter.search);
    drawQuote(line, points[line.dataset.list], filter);
  }
  for (const list of tree.querySelectorAll("ul")) {
    const sizeOf = list.closest("#overview") ? share : (rows) => rows.length; // the overview shows no counts
    putLargestFirst(list, (item) => sizeOf(lines.get(item.firstElementChild)));
  }
  for (const figure of tree.querySelectorAll(".kpa-side-count")) {
    const rows = figure.dataset.rows.split(" ").filter(Boolean).map(Number).filter(filter.inGroup);
    figure.querySelector("b").textContent = number(rows.length);
    figure.querySelector("span").textContent = percent(share(rows));
  }
  tree.classList.toggle("searched", filter.search !== null);
  tree.classList.toggle("grouped", filter.label !== "");
}

/** A search leaves shares as they are: it hides the key points where it finds nothing, though not in print. */
function drawFound(line, found, search) {
  line.querySelector(".kpa-found")?.remove();
  line.parentElement.classList.toggle("not-found", search !== null && found === 0);
  if (search === null) return;
  const note = element("span", { className: "kpa-found" }, `${number(found)} with ${search.label}`);
  line.querySelector(".kpa-label").append(note);
}

function drawQuote(line, point, filter) {
  const quote = line.parentElement.querySelector(":scope > .kpa-quote");
  if (!quote) return;
  quote.textContent = point.quotes.find(([row]) => filter.inGroup(row))?.[1] ?? "";
  quote.hidden = quote.textContent === "";
}

function putLargestFirst(list, size) {
  const id = (item) => Number(item.firstElementChild.dataset.list);
  const items = [...list.children].sort((a, b) => size(b) - size(a) || id(a) - id(b));
  if (items.some((item, place) => item !== list.children[place])) list.append(...items); // moving one drops its focus
}
