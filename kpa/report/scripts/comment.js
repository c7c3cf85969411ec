// One comment in a list.
import { element } from "./dom.js";

/** `matched` and `found` are spans of `text`; `points` and `details` are lines of small print. */
export function commentItem({ text, matched = [], found = [], points = [], details = [] }) {
  const item = element("li", { tabIndex: -1 }, element("p", { dir: "auto" }, ...marked(text, matched, found)));
  if (points.length) item.append(element("small", { className: "finer", dir: "auto" }, points.join(" · ")));
  item.append(element("small", {}, details.join(" · ")));
  return item;
}

function marked(text, matched, found) {
  const characters = Array.from(text); // spans count code points, and a string's indexes count UTF-16 units
  const plain = (start, end) => [characters.slice(start, end).join("")];
  const withFound = (start, end) => wrapped(start, end, found, "found", plain);
  return wrapped(0, characters.length, matched, "matched", withFound);
}

/** The nodes for `start` to `end`, with a mark around what `spans` cover of it. They may overlap. */
function wrapped(start, end, spans, className, inner) {
  const nodes = [];
  let done = start;
  for (const span of [...spans].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    const [from, to] = [Math.max(span[0], done), Math.min(span[1], end)];
    if (from >= to) continue;
    nodes.push(...inner(done, from), element("mark", { className }, ...inner(from, to)));
    done = to;
  }
  return [...nodes, ...inner(done, end)];
}
