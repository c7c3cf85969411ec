// The dialog for a new key point.
import { byId } from "../../report/scripts/dom.js";
import { change, inTurn, state } from "./session.js";

const dialog = byId("adding");
const fields = dialog.querySelector("form").elements;
let source;

/** `row` is the comment that it is made from. */
export function proposePoint({ text = "", examples = [], side = "", row = null }) {
  source = row;
  fields.text.value = text;
  fields.description.value = "";
  fields.examples.value = examples.join("\n");
  fields.side.replaceChildren(new Option("Any", ""), ...state.sides.map((name) => new Option(name, name)));
  fields.side.value = side ?? "";
  byId("side").hidden = !state.sides.length;
  dialog.showModal();
}

async function add() {
  const [text, description, examples, side] = ["text", "description", "examples", "side"].map((name) => fields[name].value);
  await change("add", { text, description, side, examples: examples.split("\n"), row: source });
  byId("search").value = "";
  await state.redraw((points) => points.reduce((last, point) => (point.id > last.id ? point : last)).code);
}

dialog.addEventListener("submit", inTurn(add));
byId("cancel").addEventListener("click", () => dialog.close());
