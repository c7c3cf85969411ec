// Numbers in words, as the Python side writes them.
export const number = (value) => value.toLocaleString("en");
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  const value = 100 * share;
  return `${(value % 1 === 0.25 ? value - 0.05 : value).toFixed(1)}%`; // Python rounds an exact half to even
}
