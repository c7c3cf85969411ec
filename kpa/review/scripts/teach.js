// One comment at a time: yes, no or skip.
import { commentItem } from "../../report/scripts/comment.js";
import { byId } from "../../report/scripts/dom.js";
import { plural } from "../../report/scripts/figures.js";
import { drawCountsSoon, markChosen } from "./counts.js";
import { ask, change, inTurn, pointOf, state, whenIdle } from "./session.js";

const RUN = 5; // questions on one key point before moving on, since each move costs the analyst a thought

const skipped = new Map();
let question;
let run = 0;

export async function drawTeach(wasAsked = false) {
  if (wasAsked) byId("anywhere").checked = !state.code;
  const stays = !byId("anywhere").checked || (run % RUN > 0 && !question?.settled);
  const answer = await ask("question", { code: stays ? state.code : "", skipped: Object.fromEntries(skipped) });
  ({ question } = answer);
  byId("asking").hidden = !question;
  byId("progress").textContent = question ? progress(answer) : "No comment is left to ask about here.";
  if (!question) return;
  const { code, row, matched } = question;
  if (code !== state.code) run = 0;
  state.code = code;
  markChosen();
  byId("asked").textContent = pointOf(code).text;
  byId("meaning").textContent = pointOf(code).description;
  byId("question").replaceChildren(commentItem({ text: state.texts[row], matched, details: [`Row ${row}`] }));
}

function progress({ question: { answers, settled }, unsettled }) {
  const here = `${plural(answers, "answer")} for this key point${settled ? "; more would change little" : ""}.`;
  const overall = unsettled ? `${plural(unsettled, "key point")} could still gain.` : "That holds for all: time for an audit.";
  return `${here} ${overall}`;
}

/** `matches` is undefined for a skip. */
const reply = whenIdle(async (matches) => {
  if (!question) return;
  const { code, row } = question;
  if (matches === undefined) skipped.set(code, [...(skipped.get(code) ?? []), row]);
  else await change("decide", { code, row, matches });
  run += 1;
  await drawTeach();
  drawCountsSoon();
});

byId("yes").addEventListener("click", () => reply(true));
byId("no").addEventListener("click", () => reply(false));
byId("skip").addEventListener("click", () => reply());
byId("anywhere").addEventListener("change", inTurn(() => ((run = 0), drawTeach())));
