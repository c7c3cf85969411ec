// Random whole comments, each to be given all its key points.
import { commentItem } from "../../report/scripts/comment.js";
import { byId, element } from "../../report/scripts/dom.js";
import { plural } from "../../report/scripts/figures.js";
import { fold } from "../../report/scripts/search.js";
import { drawCountsSoon } from "./counts.js";
import { ask, change, inTurn, state, whenIdle } from "./session.js";

const boxes = () => [...byId("codes").querySelectorAll("input")];
const ticked = () => boxes().filter((box) => box.checked).map((box) => box.value);
const wanted = () => fold(byId("filter").value.trim());
let row, suggested;

export const drawAudit = () => draw(true);

/** With `keepsTicks`, what the analyst has ticked or cleared stays so while the comment is the same. */
async function draw(keepsTicks) {
  const next = await ask("audit", { blind: byId("blind").checked });
  const changed = keepsTicks && next.row === row ? boxes().filter((box) => box.checked !== suggested.includes(box.value)) : [];
  ({ row, codes: suggested = [] } = next);
  byId("audited").textContent = `${plural(next.done, "random comment")} audited`;
  byId("auditing").hidden = row === null;
  if (row === null) return;
  const isGiven = ({ code }) => changed.find((box) => box.value === code)?.checked ?? suggested.includes(code);
  const choice = (point) =>
    element("label", { dir: "auto", title: point.description }, element("input", { type: "checkbox", value: point.code, checked: isGiven(point) }), ` ${point.text}`);
  byId("sampled").replaceChildren(commentItem({ text: state.texts[row], details: [`Row ${row}`] }));
  byId("codes").replaceChildren(...state.points.toSorted((a, b) => isGiven(b) - isGiven(a)).map(choice));
  byId("codes").scrollTop = 0;
  byId("filter").value = "";
  byId("filter").focus({ preventScroll: true });
}

function narrow() {
  for (const { parentElement: label } of boxes()) label.hidden = !fold(label.textContent).includes(wanted());
}

const confirm = whenIdle(async () => {
  await change("audit", { row, codes: ticked() });
  await draw(false);
  drawCountsSoon();
});

byId("auditing").addEventListener("submit", (event) => {
  event.preventDefault();
  confirm();
});
byId("filter").addEventListener("input", narrow);
// After some letters, Enter ticks or clears the key point that they spell, or else the first that has them.
byId("filter").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !(event.repeat || event.target.value.trim())) return;
  event.preventDefault();
  const shown = boxes().filter((box) => !box.parentElement.hidden);
  const box = shown.find((box) => fold(box.parentElement.textContent.trim()) === wanted()) ?? shown[0];
  if (!box || event.repeat) return;
  box.checked = !box.checked;
  byId("codes").prepend(box.parentElement);
  event.target.value = "";
  narrow();
});
// In the box, U is a letter. Ticks that are not yet confirmed are taken back first.
addEventListener("keydown", (event) => {
  if (byId("audit").hidden || byId("filter").value || event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (event.repeat) return;
  if (row === null || String(ticked().sort()) === String(suggested.toSorted())) byId("undo").click();
  else inTurn(draw)(false);
});
byId("blind").addEventListener("change", inTurn(drawAudit));
