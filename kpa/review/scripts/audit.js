// Random whole comments, each to be given all its key points.
import { commentItem } from "../../report/scripts/comment.js";
import { byId, element } from "../../report/scripts/dom.js";
import { plural } from "../../report/scripts/figures.js";
import { fold } from "../../report/scripts/search.js";
import { drawCountsSoon } from "./counts.js";
import { ask, change, inTurn, state, whenIdle } from "./session.js";

const boxes = () => [...byId("codes").querySelectorAll("input")];
const ticked = () => boxes().filter((box) => box.checked).map((box) => box.value);
let row, suggested;

export async function drawAudit() {
  const next = await ask("audit", { blind: byId("blind").checked });
  ({ row, codes: suggested = [] } = next);
  byId("audited").textContent = `${plural(next.done, "random comment")} audited`;
  byId("auditing").hidden = row === null;
  if (row === null) return;
  const isGiven = ({ code }) => next.codes.includes(code);
  const choice = (point) =>
    element("label", { dir: "auto", title: point.description }, element("input", { type: "checkbox", value: point.code, checked: isGiven(point) }), ` ${point.text}`);
  byId("sampled").replaceChildren(commentItem({ text: state.texts[row], details: [`Row ${row}`] }));
  byId("codes").replaceChildren(...state.points.toSorted((a, b) => isGiven(b) - isGiven(a)).map(choice));
  byId("codes").scrollTop = 0;
  byId("filter").value = "";
  byId("filter").focus({ preventScroll: true });
}

function narrow() {
  const wanted = fold(byId("filter").value.trim());
  for (const { parentElement: label } of boxes()) label.hidden = !fold(label.textContent).includes(wanted);
}

const confirm = whenIdle(async () => {
  await change("audit", { row, codes: ticked() });
  await drawAudit();
  drawCountsSoon();
});

byId("auditing").addEventListener("submit", (event) => {
  event.preventDefault();
  confirm();
});
byId("filter").addEventListener("input", narrow);
// After some letters, Enter ticks or clears the first key point that has them.
byId("filter").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !(event.repeat || event.target.value.trim())) return;
  event.preventDefault();
  const box = !event.repeat && boxes().find((box) => !box.parentElement.hidden);
  if (!box) return;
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
  else inTurn(drawAudit)();
});
byId("blind").addEventListener("change", inTurn(drawAudit));
