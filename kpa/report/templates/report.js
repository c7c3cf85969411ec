// The tree is in the page already. This recounts it for a group or a search, and lists comments a page
// at a time, so that the page stays small however many there are.
const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 150;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const panel = byId("panel");
const narrow = matchMedia("screen and (max-width: 62em)");
const lines = [...document.querySelectorAll("#tree .kpa-line")];
const everyRow = data.texts.map((_, row) => row);
const comments = everyRow.filter((row) => !(row in data.skipped));
const state = { opener: null, group: null, query: "", found: null, rows: [], spans: new Map() };

const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
const weight = (rows) => (data.weights ? rows.reduce((sum, row) => sum + data.weights[row], 0) : rows.length);
const inGroup = (row) => state.group === null || data.groupOfRow[row] === state.group;
const isFound = (row) => state.found === null || state.found.has(row);
const groupLabel = (group) => `${data.groups.column}: ${data.groups.names[group]}`;
const groupSuffix = () => (state.group === null ? "" : ` (${groupLabel(state.group)})`);
const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/[‘’]/g, "'").toLowerCase();

function cached(make) {
  const results = new Map();
  return (key) => (results.has(key) ? results : results.set(key, make(key))).get(key);
}

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

// Lists of comments

const foldedTexts = cached(() => data.texts.map(fold));
const isKeyPoint = (opener) => opener.dataset.list in data.matches;

/** The matches of a key point, then of those under it. */
function matchesOf(opener) {
  if (!isKeyPoint(opener)) return [];
  return [...opener.parentElement.querySelectorAll(".kpa-line")].flatMap((line) => data.matches[line.dataset.list]);
}

const otherLists = {
  all: () => comments,
  skipped: () => everyRow.filter((row) => row in data.skipped),
  unmatched() {
    const matched = new Set(data.matches.flat().map(([row]) => row));
    return comments.filter((row) => !matched.has(row));
  },
};

const rowsOf = cached((opener) =>
  isKeyPoint(opener) ? [...new Set(matchesOf(opener).map(([row]) => row))] : otherLists[opener.dataset.list](),
);

function search(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const holdsWords = (row) => words.every((word) => foldedTexts()[row].includes(word));
  state.query = query.trim();
  state.found = words.length ? new Set(everyRow.filter(holdsWords)) : null;
}

// The tree

function drawTree() {
  const base = comments.filter(inGroup);
  const total = weight(base) || 1;
  const members = lines.map((line) => rowsOf(line).filter(inGroup));
  const shares = members.map((rows) => weight(rows) / total);
  const longest = Math.max(0, ...shares.filter((_, place) => isKeyPoint(lines[place]))) || 1;
  lines.forEach((line, place) => {
    line.querySelector(".kpa-count").textContent = number(members[place].length);
    line.querySelector(".kpa-share").textContent = percent(shares[place]);
    line.querySelector(".kpa-bar i").style.width = `${100 * Math.min(1, shares[place] / longest)}%`;
    drawFound(line, members[place].filter(isFound).length);
  });
  const weighted = data.weightColumn === null ? "" : `, weighted by ${data.weightColumn}`;
  byId("base").textContent = plural(base.length, "comment") + groupSuffix() + weighted;
  drawAllButton(base.filter(isFound).length);
}

/** A search leaves shares as they are: it hides the key points where it finds nothing. */
function drawFound(line, found) {
  line.querySelector(".kpa-found")?.remove();
  line.parentElement.hidden = state.found !== null && found === 0;
  if (state.found === null) return;
  const note = element("span", `${number(found)} with “${state.query}”`);
  note.className = "kpa-found";
  line.querySelector(".kpa-label").append(note);
}

function drawAllButton(count) {
  byId("all").textContent = `Read ${plural(count, "comment")}${state.found ? " found" : ""}`;
}

// The panel

function drawPanel() {
  const { opener } = state;
  const list = opener.dataset.list;
  const wordings = data.wordings[list] ?? [];
  const titles = { all: "All comments", skipped: "Skipped rows" };
  state.rows = rowsOf(opener).filter((row) => inGroup(row) && isFound(row));
  state.spans = new Map();
  for (const [row, ...span] of matchesOf(opener)) state.spans.set(row, [...(state.spans.get(row) ?? []), span]);

  byId("panel-title").textContent = titles[list] ?? opener.querySelector(".kpa-text").textContent;
  byId("panel-count").textContent =
    plural(state.rows.length, list === "skipped" ? "row" : "comment") +
    (state.found ? ` with “${state.query}”` : "") +
    groupSuffix() +
    (isKeyPoint(opener) ? ", closest first" : "");
  byId("panel-wordings").textContent = wordings.length ? `Also worded as: ${wordings.join(" · ")}` : "";
  byId("comments").replaceChildren();
  byId("scroller").scrollTop = 0;
  drawPage();
}

function drawPage() {
  const shown = byId("comments").childElementCount;
  const items = state.rows.slice(shown, shown + PAGE_SIZE).map(commentItem);
  const left = state.rows.length - shown - items.length;
  byId("comments").append(...items);
  byId("more").hidden = left === 0;
  byId("more").textContent = `Show more (${number(left)} left)`;
  return items;
}

function commentItem(row) {
  const text = element("p", ...marked(data.texts[row], state.spans.get(row) ?? []));
  const details = [`Row ${row}`, data.groups && groupLabel(data.groupOfRow[row]), data.skipped[row]];
  const item = element("li", text, element("small", details.filter(Boolean).join(" · ")));
  text.dir = "auto";
  item.tabIndex = -1;
  return item;
}

function marked(text, spans) {
  const characters = Array.from(text); // spans count code points, and a string's indexes count UTF-16 units
  const piece = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    pieces.push(piece(done, start), element("mark", piece(Math.max(start, done), end)));
    done = end;
  }
  return [...pieces, piece(done)];
}

function select(opener) {
  state.opener?.removeAttribute("aria-current");
  state.opener = opener;
  opener.setAttribute("aria-current", "true");
  drawPanel();
}

function open(opener) {
  select(opener);
  if (narrow.matches) panel.showModal();
  byId("panel-title").focus({ preventScroll: true });
  if (panel.getBoundingClientRect().top < 0) panel.scrollIntoView({ block: "nearest" });
}

function placePanel() {
  if (panel.matches(":modal")) panel.close();
  panel.open = !narrow.matches;
}

// Events

function applySearch() {
  if (byId("search").value.trim() === state.query) return;
  search(byId("search").value);
  drawTree();
  select(state.found ? byId("all") : lines[0]);
}

let typing;
byId("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(applySearch, TYPING_PAUSE_MS);
});
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  applySearch();
  open(byId("all"));
});
byId("group")?.addEventListener("change", ({ target }) => {
  state.group = target.value === "" ? null : Number(target.value);
  drawTree();
  drawPanel();
});
byId("detail").addEventListener("change", ({ target }) => byId("tree").classList.toggle("roots-only", !target.checked));
byId("more").addEventListener("click", () => drawPage()[0].focus());
byId("close").addEventListener("click", () => panel.close());
panel.addEventListener("click", ({ target }) => target === panel && narrow.matches && panel.close());
panel.addEventListener("keydown", ({ key }) => key === "Escape" && !narrow.matches && state.opener.focus());
narrow.addEventListener("change", placePanel);
for (const opener of document.querySelectorAll("[data-list]")) opener.addEventListener("click", () => open(opener));

document.querySelector(".controls").hidden = false;
drawAllButton(comments.length);
select(lines[0]);
placePanel();
