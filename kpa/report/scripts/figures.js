// Numbers in words, as the Python side writes them.
const NUDGE = 1e-10;

export const number = (value) => value.toLocaleString("en");
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(100 * (share + NUDGE)).toFixed(1)}%`;
}
