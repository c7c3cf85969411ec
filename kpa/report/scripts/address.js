// The view is kept after the # of the page's address, so that it can be sent on and Back returns to it.
export const readAddress = () => new URLSearchParams(location.hash.slice(1));

/** An empty value removes its name. With `replace`, this is no new step for Back. */
export function writeAddress(changes, { replace = false } = {}) {
  const view = readAddress();
  for (const [name, value] of Object.entries(changes)) view.set(name, value ?? "");
  const hash = String(new URLSearchParams([...view].filter(([, value]) => value)));
  if (hash === location.hash.slice(1)) return;
  const address = Object.assign(new URL(location), { hash });
  history[replace ? "replaceState" : "pushState"](null, "", address);
}
