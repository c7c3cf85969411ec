// The fields of a key point's form. What is typed there is applied before anything else that would wipe it.
import { byId } from "../../report/scripts/dom.js";
import { drawCounts } from "./counts.js";
import { change, inTurn, state } from "./session.js";

const NAMES = ["text", "description", "side"];

const fields = byId("point").elements;
const read = () => Object.fromEntries(NAMES.map((name) => [name, fields[name].value]));
const unapplied = () => Object.fromEntries(Object.entries(read()).filter(([name, value]) => code && value !== applied[name]));
let code, applied;

export function drawFields(point) {
  const pending = point?.code === code ? unapplied() : {}; // typed while the server was at work
  code = point?.code;
  if (!point) return;
  fields.text.value = point.text;
  fields.description.value = point.description;
  drawSides(fields.side, point.side);
  applied = read();
  for (const [name, value] of Object.entries(pending)) fields[name].value = value;
}

/** The menu also has a chosen side that no comment is on. */
export function drawSides(menu, side) {
  const names = [...new Set([...state.sides, side])].filter(Boolean);
  menu.replaceChildren(new Option("Any", ""), ...names.map((name) => new Option(name, name)));
  menu.value = side;
  menu.closest("label").hidden = !names.length;
}

/** As `inTurn`, with whatever is typed applied first. A label that was cleared comes back. */
export const afterTyping = (work) =>
  inTurn(async (...values) => {
    if (code && !fields.text.value.trim()) fields.text.value = applied.text;
    if (Object.keys(unapplied()).length) {
      const typed = read();
      await change("describe", { code, ...typed });
      applied = typed;
      await drawCounts();
    }
    await work(...values);
  });

addEventListener("beforeunload", (event) => Object.keys(unapplied()).length && event.preventDefault());

export const redraw = afterTyping(() => state.redraw());
