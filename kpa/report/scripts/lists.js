// The rows behind each line of the tree. A list is named by a key point's id, or all, unmatched or skipped.
import { fold } from "./search.js";

export class Lists {
  #rows = new Map();
  #folded;

  constructor(data) {
    this.data = data;
    const everyRow = data.texts.map((_, row) => row);
    const comments = everyRow.filter((row) => !(row in data.skipped));
    const matched = new Set(data.points.flatMap((point) => point.matches.map(([row]) => row)));
    this.#rows.set("all", comments);
    this.#rows.set("unmatched", comments.filter((row) => !matched.has(row)));
    this.#rows.set("skipped", Object.keys(data.skipped).map(Number));
  }

  /** The matches of a key point and of those under it, closest first. */
  matches(name) {
    const { points } = this.data;
    const isUnder = (point) => point !== undefined && (point === points[name] || isUnder(points[point.parent]));
    return points
      .filter(isUnder)
      .flatMap((point) => point.matches.map(([row, start, end, score]) => ({ point, row, span: [start, end], score })))
      .sort((a, b) => b.score - a.score || a.row - b.row);
  }

  rows(name) {
    if (!this.#rows.has(name)) this.#rows.set(name, [...new Set(this.matches(name).map(({ row }) => row))]);
    return this.#rows.get(name);
  }

  weight(rows) {
    return this.data.weights ? rows.reduce((sum, row) => sum + this.data.weights[row], 0) : rows.length;
  }

  groupLabels(row) {
    return this.data.groupings.map(({ column, names, ofRow }) => `${column}: ${names[ofRow[row]]}`);
  }

  /** What the reader has narrowed the page to. `groups` has an index for each grouping, or -1 for all. */
  filter(groups, search) {
    const chosen = this.data.groupings.map((each, at) => ({ ...each, group: groups[at] })).filter(({ group }) => group >= 0);
    const found = search && (this.#folded ??= this.data.texts.map(fold)).map(search.finds);
    return {
      search,
      label: chosen.map(({ column, names, group }) => `${column}: ${names[group]}`).join(", "),
      inGroup: (row) => chosen.every(({ ofRow, group }) => ofRow[row] === group),
      isFound: (row) => !found || found[row],
    };
  }
}
