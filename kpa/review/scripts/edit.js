// Editing the chosen key point, and correcting the comments of any list.
import { commentItem } from "../../report/scripts/comment.js";
import { byId, element } from "../../report/scripts/dom.js";
import { number, plural } from "../../report/scripts/figures.js";
import { Panel } from "../../report/scripts/panel.js";
import { fold, searchFor } from "../../report/scripts/search.js";
import { proposePoint } from "./adding.js";
import { drawCounts, markChosen } from "./counts.js";
import { afterTyping, drawFields, redraw } from "./fields.js";
import { ask, change, inTurn, pointOf, state } from "./session.js";

const TYPING_PAUSE_MS = 250;
const EXAMPLES = 4; // the shortest comments that a search finds, as a start for a key point made from it

const panel = new Panel(() => {});
const form = byId("point");
let found = [];
let folded, typing;

export async function drawEdit(wasAsked = false) {
  const search = searchFor(byId("search").value);
  const point = pointOf(state.code);
  const unmatched = state.list === "unmatched";
  drawForm(point);
  let { rows } = await ask("comments", { code: state.code, unmatched });
  if (search) rows = rows.filter(({ row }) => search.finds((folded ??= state.texts.map(fold))[row]));
  found = search ? rows.map(({ row }) => state.texts[row]) : [];
  byId("new").textContent = search ? "New key point from this search" : "New key point";
  const title = point?.text ?? (unmatched ? "Matched no key point" : "All comments");
  const count = plural(rows.length, "comment") + (search ? ` with ${search.label}` : point ? ", closest first" : "");
  panel.show({ title, count, about: "", rows, item: (entry) => item(entry, search) }, wasAsked);
  byId("offers").replaceChildren();
  if (unmatched) await drawOffers();
}

function drawForm(point) {
  form.hidden = !point;
  drawFields(point);
  if (!point) return;
  const isUnder = (other) => other !== undefined && (other === point || isUnder(pointOf(other.parent)));
  const places = state.points.filter((other) => !isUnder(other) && other.code !== point.parent);
  fillMenu(byId("move"), "Move under…", point.parent ? [{ text: "(the top level)", code: "" }, ...places] : places);
  fillMenu(byId("merge"), "Merge into…", state.points.filter((other) => other !== point));
}

function fillMenu(menu, prompt, points) {
  const heading = Object.assign(new Option(prompt, "", true, true), { disabled: true });
  menu.replaceChildren(heading, ...points.map(({ text, code }) => new Option(text, code)));
  menu.onkeydown = openFirst;
  return menu;
}

/** In a closed menu, an arrow or a letter would choose at once, and so merge or move. */
function openFirst(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || !target.showPicker || !/^(\S|Arrow\w+|Page\w+|Home|End)$/u.test(key)) return;
  event.preventDefault();
  target.showPicker();
}

async function drawOffers() {
  const { offers } = await ask("offers");
  const button = (offer) =>
    element("button", { type: "button", dir: "auto", onclick: () => proposePoint(offer) }, `${offer.text} (${number(offer.comments)})`);
  if (offers.length) byId("offers").append(element("h3", {}, "Make a key point of a group among these"), ...offers.map(button));
}

function item({ row, codes, matched }, search) {
  const text = state.texts[row];
  const node = commentItem({ text, matched, found: search?.spansIn(text), details: [`Row ${row}`] });
  const menu = fillMenu(element("select", { ariaLabel: `Add row ${row} to a key point` }), "Add to…", state.points);
  const make = element("button", { type: "button", className: "make" }, "New key point");
  const tools = element("div", { className: "row" }, ...codes.map((code) => chip(code, row)), menu, make);
  make.onclick = () => proposePoint({ text: text.replace(/\s+/g, " "), row });
  menu.onchange = inTurn(async () => {
    const code = menu.value;
    menu.selectedIndex = 0;
    await change("decide", { code, row, matches: true });
    [...tools.children].find((child) => child.dataset.code === code)?.remove();
    menu.before(chip(code, row));
    await drawCounts();
  });
  node.append(tools);
  return node;
}

/** A match. A click strikes it out, and another puts it back. */
function chip(code, row) {
  const title = "Strike out, or put back";
  const button = element("button", { type: "button", className: "chip", dir: "auto", title }, pointOf(code)?.text ?? code);
  button.dataset.code = code;
  button.setAttribute("aria-pressed", true);
  button.onclick = inTurn(async () => {
    const matches = button.getAttribute("aria-pressed") === "false";
    await change("decide", { code, row, matches });
    const { codes } = await ask("codes", { row }); // a no holds for the key points below too
    for (const one of button.parentElement.querySelectorAll(".chip")) one.setAttribute("aria-pressed", codes.includes(one.dataset.code));
    await drawCounts();
  });
  return button;
}

const edit = afterTyping(async (name, details, next = state.code) => {
  await change(name, { code: state.code, ...details });
  await state.redraw(() => next);
});

const applySearch = afterTyping(() => {
  Object.assign(state, { code: "", list: "all" });
  markChosen();
  return drawEdit();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  redraw();
});
byId("move").addEventListener("change", ({ target }) => edit("move", { parent: target.value }));
byId("merge").addEventListener("change", ({ target }) => edit("merge", { into: target.value }, target.value));
byId("delete").addEventListener("click", () => edit("delete", {}));
byId("new").addEventListener("click", () => {
  const shortest = [...new Set(found.map((text) => text.replace(/\s+/g, " ")))].sort((a, b) => a.length - b.length);
  proposePoint({ text: byId("search").value.replace(/["*]/g, ""), examples: shortest.slice(0, EXAMPLES) });
});
byId("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(applySearch, TYPING_PAUSE_MS);
});
panel.narrow.addEventListener("change", afterTyping(() => byId("edit").hidden || drawEdit()));
