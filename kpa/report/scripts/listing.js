// What the panel shows for a list.
import { commentItem } from "./comment.js";
import { plural } from "./figures.js";

const TITLES = { all: "All comments", unmatched: "Matched no key point", skipped: "Skipped rows" };
const SEARCH_HINT = "The search finds whole words. End a word with * to find all that start so.";

export function listing(lists, name, filter) {
  const { texts, points, skipped } = lists.data;
  const point = points[name];
  const rows = lists.rows(name).filter((row) => filter.inGroup(row) && filter.isFound(row));
  const matchesOf = new Map(rows.map((row) => [row, []]));
  for (const match of lists.matches(name)) matchesOf.get(match.row)?.push(match);

  const count = [
    plural(rows.length, name === "skipped" ? "row" : "comment"),
    filter.search && ` with ${filter.search.label}`,
    filter.label && ` (${filter.label})`,
    point && ", closest first",
  ];
  const about = [
    point?.description,
    point?.wordings.length && `Also worded as: ${point.wordings.join(" · ")}`,
    filter.search && !rows.length && SEARCH_HINT,
  ];
  const item = (row) =>
    commentItem({
      text: texts[row],
      matched: matchesOf.get(row).map(({ span }) => span),
      found: filter.search?.spansIn(texts[row]),
      points: [...new Set(matchesOf.get(row).filter((match) => match.point !== point).map((match) => match.point.text))],
      details: [`Row ${row}`, ...lists.groupLabels(row), skipped[row]].filter(Boolean),
    });
  const title = point?.text ?? TITLES[name];
  return { title, count: count.filter(Boolean).join(""), about: about.filter(Boolean).join("\n"), rows, item };
}
