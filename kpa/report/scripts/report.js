// Every control writes to the address, and the page is drawn from the address.
import { readAddress, writeAddress } from "./address.js";
import { byId } from "./dom.js";
import { number, percent, plural } from "./figures.js";
import { listing } from "./listing.js";
import { Lists } from "./lists.js";
import { Panel } from "./panel.js";
import { searchFor } from "./search.js";
import { drawTree } from "./tree.js";

const TYPING_PAUSE_MS = 200;

const data = JSON.parse(byId("data").textContent);
const lists = new Lists(data);
const panel = new Panel(leavePanel);
const menus = [...document.querySelectorAll(".controls select")];
const openers = [...document.querySelectorAll("[data-list]")];
const wholeTitle = document.title;
let lastOpener, typing;

function draw() {
  const view = readAddress();
  const query = view.get("search") ?? "";
  const groups = data.groupings.map(({ column, names }) => names.indexOf(view.get(`by.${column}`)));
  const filter = lists.filter(groups, searchFor(query));

  if (byId("search").value.trim() !== query) byId("search").value = query;
  menus.forEach((menu, place) => (menu.value = groups[place]));
  byId("detail").checked = view.get("finer") !== "hidden";
  byId("tree").classList.toggle("roots-only", !byId("detail").checked);
  drawHeading(filter);
  drawTree(byId("counted"), lists, filter);

  const asked = askedList(view);
  const name = asked ?? (filter.search ? "all" : byId("tree").querySelector(".kpa-line").dataset.list);
  for (const opener of openers) opener.setAttribute("aria-current", opener.dataset.list === name);
  panel.show(listing(lists, name, filter), asked !== undefined);
}

function askedList(view) {
  const id = data.points.findIndex(({ code }) => code === view.get("point"));
  return id >= 0 ? String(id) : ["all", "unmatched", "skipped"].find((name) => name === view.get("list"));
}

function drawHeading({ label, inGroup, isFound, search }) {
  const [base, unmatched, skipped] = ["all", "unmatched", "skipped"].map((name) => lists.rows(name).filter(inGroup));
  const total = lists.weight(base);
  const weighted = data.weightColumn === null ? "" : `, weighted by ${data.weightColumn}`;
  const texts = {
    scope: label,
    "comment-count": number(base.length),
    "matched-share": percent(total && (total - lists.weight(unmatched)) / total),
    "unmatched-count": number(unmatched.length),
    "skipped-count": number(skipped.length),
    base: plural(base.length, "comment") + (label && ` (${label})`) + weighted,
    all: `Read ${plural(base.filter(isFound).length, "comment")}${search ? " found" : ""}`,
  };
  for (const [id, text] of Object.entries(texts)) byId(id)?.replaceChildren(text);
  document.title = wholeTitle + (label && ` (${label})`);
}

function go(changes, options) {
  clearTimeout(typing);
  writeAddress({ search: byId("search").value.trim(), ...changes }, options);
  draw();
}

function openList(opener) {
  const point = data.points[opener.dataset.list];
  lastOpener = opener;
  go({ point: point?.code, list: point ? null : opener.dataset.list });
  panel.focus();
}

function leavePanel() {
  if (panel.narrow.matches && askedList(readAddress())) go({ point: null, list: null });
  lastOpener?.focus();
}

/** However long it is typed at, a search is one step for Back. */
function applySearch() {
  const view = readAddress();
  if (byId("search").value.trim() === (view.get("search") ?? "")) return;
  go({ point: null, list: null }, { replace: view.has("search") && !askedList(view) });
}

byId("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(applySearch, TYPING_PAUSE_MS);
});
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  openList(byId("all"));
});
menus.forEach((menu, place) => {
  const { column, names } = data.groupings[place];
  menu.addEventListener("change", () => go({ [`by.${column}`]: names[menu.value] }));
});
byId("detail").addEventListener("change", ({ target }) => go({ finer: target.checked ? null : "hidden" }));
for (const opener of openers) {
  opener.addEventListener("click", (event) => {
    event.preventDefault();
    openList(opener);
  });
}
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault(); // its own address would replace the view's
    document.querySelector(link.hash).focus({ preventScroll: true });
    document.querySelector(link.hash).scrollIntoView();
  });
}
panel.narrow.addEventListener("change", draw);
addEventListener("popstate", draw);

document.querySelector(".controls").hidden = false;
draw();
