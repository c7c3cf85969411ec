// The dialog for a new key point.
import { byId } from "../../report/scripts/dom.js";
import { afterTyping, drawSides } from "./fields.js";
import { change, state } from "./session.js";

const dialog = byId("adding");
const fields = dialog.querySelector("form").elements;
let source;

/** `row` is the comment that it is made from. */
export function proposePoint({ text = "", examples = [], side = "", row = null }) {
  source = row;
  byId("refusal").replaceChildren();
  fields.text.value = text;
  fields.description.value = "";
  fields.examples.value = examples.join("\n");
  drawSides(fields.side, side ?? "");
  dialog.showModal();
}

async function add() {
  const [text, description, examples, side] = ["text", "description", "examples", "side"].map((name) => fields[name].value);
  try {
    await change("add", { text, description, side, examples: examples.split("\n"), row: source });
  } catch (error) {
    byId("refusal").textContent = error.message;
    dialog.showModal(); // with all that was typed
    throw error;
  }
  byId("search").value = "";
  await state.redraw((points) => points.reduce((last, point) => (point.id > last.id ? point : last)).code);
}

dialog.addEventListener("submit", afterTyping(add));
byId("cancel").addEventListener("click", () => dialog.close());
