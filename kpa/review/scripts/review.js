// The three modes beside one tree, and what they share: choosing a key point, the keys, undoing and saving.
import { readAddress, writeAddress } from "../../report/scripts/address.js";
import { byId } from "../../report/scripts/dom.js";
import { drawAudit } from "./audit.js";
import { drawCounts, markChosen } from "./counts.js";
import { drawEdit } from "./edit.js";
import { afterTyping, redraw } from "./fields.js";
import { ask, change, forgetVersion, inTurn, pointOf, state } from "./session.js";
import { drawTeach } from "./teach.js";

const MODES = { edit: drawEdit, teach: drawTeach, audit: drawAudit };
const TEACHING_KEYS = { y: "yes", n: "no", s: "skip" };

const mode = () => Object.keys(MODES).find((name) => name === readAddress().get("mode")) ?? "edit";

/** `choose` gives the code to show, from the key points as they now are. */
state.redraw = async (choose = () => state.code) => {
  forgetVersion();
  await drawCounts();
  state.code = pointOf(choose(state.points))?.code ?? (state.list ? "" : state.points[0].code);
  if (state.code) state.list = undefined;
  markChosen();
  for (const button of byId("modes").children) {
    button.setAttribute("aria-pressed", button.dataset.mode === mode());
    byId(button.dataset.mode).hidden = button.dataset.mode !== mode();
  }
  await MODES[mode()]();
};

const choose = afterTyping(async (list, point) => {
  Object.assign(state, { code: point?.code ?? "", list: point ? undefined : list });
  byId("search").value = "";
  markChosen();
  await (mode() === "audit" ? drawCounts() : MODES[mode()](true));
});

byId("tree").addEventListener("click", ({ target }) => {
  const list = target.closest("[data-list]")?.dataset.list;
  if (list) choose(list, state.points.find(({ id }) => String(id) === list));
});
byId("modes").addEventListener("click", ({ target }) => {
  if (!target.dataset.mode) return;
  writeAddress({ mode: target.dataset.mode });
  redraw();
});
byId("undo").addEventListener("click", afterTyping(() => change("undo").then(() => state.redraw())));
byId("save").addEventListener("click", afterTyping(() => ask("save").then(drawCounts)));
addEventListener("popstate", redraw);
addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
  if (repeat || ctrlKey || metaKey || altKey || target.matches("input:not([type=checkbox]), textarea, select, dialog *")) return;
  if (!byId("audit").hidden) return; // there a letter is meant for the box of key points
  const button = key.toLowerCase() === "u" ? "undo" : !byId("teach").hidden && TEACHING_KEYS[key.toLowerCase()];
  if (button) byId(button).click();
});

inTurn(async () => {
  ({ texts: state.texts } = await ask("texts"));
  await state.redraw();
})();
