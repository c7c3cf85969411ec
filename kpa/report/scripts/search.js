// Whole words and "quoted phrases", whatever their case, accents and width. A * stands for the rest of a word.
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
// These scripts put no space between words, or none before a word's ending.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
const WORD_PART = `(?:(?![${UNSPACED.map((script) => String.raw`\p{scx=${script}}`).join("")}])${LETTER})`;
const BOUNDARY = `(?:(?<!${WORD_PART})|(?!${WORD_PART}))`;
const GAP = String.raw`[^\p{L}\p{N}\p{M}]+`;

export const fold = (text) =>
  text
    .replace(/[\uff01-\uff9f]/g, (letter) => letter.normalize("NFKD"))
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[‘’]/g, "'")
    .replaceAll("ς", "σ");

/** Outside quotation marks, a word also finds itself with an s. */
function termPattern(term, quoted) {
  const literal = (word) => word.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, `${WORD_PART}*`);
  const plural = !quoted && /[a-z]{3}$/.test(term) ? "s?" : "";
  return BOUNDARY + term.trim().split(/\s+/).map(literal).join(GAP) + plural + BOUNDARY;
}

/** Null for a query that asks for nothing. */
export function searchFor(query) {
  const pieces = fold(query).split(/["“”„«»]/);
  const patterns = pieces.flatMap((piece, place) => {
    const quoted = place % 2 === 1;
    const terms = (quoted ? [piece] : piece.split(/\s+/)).filter((term) => /[^\s*]/.test(term));
    return terms.map((term) => new RegExp(termPattern(term, quoted), "gu"));
  });
  if (!patterns.length) return null;
  return {
    label: pieces.length > 1 ? query : `“${query}”`,
    finds: (folded) => patterns.every((pattern) => folded.search(pattern) >= 0),
    spansIn: (text) => foundSpans(patterns, text),
  };
}

/** As `[start, end]` in the text's code points, which folding may drop or multiply. */
function foundSpans(patterns, text) {
  const pieces = Array.from(text, fold);
  const origins = [...pieces.flatMap((piece, place) => Array(piece.length).fill(place)), pieces.length];
  const found = patterns.flatMap((pattern) => [...pieces.join("").matchAll(pattern)]);
  return found.map(({ index, 0: words }) => [origins[index], origins[index + words.length]]);
}
