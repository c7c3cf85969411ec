// Talking to the server, and what it last said of the key points.
import { byId } from "../../report/scripts/dom.js";

export const state = { texts: [], points: [], sides: [], code: "" };
export const pointOf = (code) => state.points.find((point) => point.code === code);

let version;

export class Outdated extends Error {}

export async function ask(name, body = {}) {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw Error("kpa review has stopped. Every decision that was shown as taken is kept; start it again to go on.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok && version !== undefined && (answer.version ?? version) !== version) {
    throw new Outdated("Another tab has changed this review, so that was not done. Look, and try again.");
  }
  if (!response.ok) throw Error(answer.error);
  version ??= answer.version;
  return answer;
}

/** Only a page that is drawn anew may take over what another tab has done. */
export function forgetVersion() {
  version = undefined;
}

/** It returns once the change is on disk. */
export async function change(name, details = {}) {
  ({ version } = await ask("change", { version, change: { step: name, ...details } }));
}

export const isBusy = () => document.body.getAttribute("aria-busy") === "true";

let queue = Promise.resolve();
let waiting = 0;

/** A listener whose work waits for all earlier work, and whose failure is shown. */
export function inTurn(work) {
  return (...values) => {
    waiting += 1;
    document.body.setAttribute("aria-busy", true);
    queue = queue
      .then(() => byId("error").replaceChildren())
      .then(() => work(...values))
      .catch(async (error) => {
        byId("error").textContent = error.message;
        if (error instanceof Outdated) await state.redraw().catch(() => {});
      })
      .finally(() => document.body.setAttribute("aria-busy", --waiting > 0));
  };
}

/** For an answer, which must be about what is on the screen: a key that is pressed too early does nothing. */
export function whenIdle(work) {
  const listener = inTurn(work);
  return (...values) => isBusy() || listener(...values);
}
