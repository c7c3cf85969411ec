// The comments beside the tree, or over it on a narrow screen. They come a page at a time.
import { byId } from "./dom.js";
import { number } from "./figures.js";

const PAGE_SIZE = 50;

export class Panel {
  narrow = matchMedia("screen and (max-width: 62em)");
  #dialog = byId("panel");
  #content;

  /** `onLeave` is called when the reader closes the panel, or presses Escape in it. */
  constructor(onLeave) {
    const dialog = this.#dialog;
    byId("more").addEventListener("click", () => this.#addPage()[0].focus());
    byId("close").addEventListener("click", () => dialog.close());
    dialog.addEventListener("click", ({ target }) => target === dialog && this.narrow.matches && dialog.close());
    dialog.addEventListener("close", () => dialog.open || onLeave());
    dialog.addEventListener("keydown", ({ key }) => key === "Escape" && !this.narrow.matches && onLeave());
  }

  /** `item` makes the node for one of `rows`. A narrow screen shows the panel only if it was `asked` for. */
  show({ title, count, about, rows, item }, asked) {
    this.#content = { rows, item };
    byId("panel-title").textContent = title;
    byId("panel-count").textContent = count;
    byId("panel-about").textContent = about;
    byId("comments").replaceChildren();
    this.#addPage();
    this.#place(asked);
    byId("scroller").scrollTop = 0; // only now, since a closed panel ignores it
  }

  /** The arrow keys scroll whatever has the focus. */
  focus() {
    byId("scroller").focus({ preventScroll: true });
    const { top } = this.#dialog.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) this.#dialog.scrollIntoView({ block: "nearest" });
  }

  #place(asked) {
    const dialog = this.#dialog;
    const modal = this.narrow.matches && asked;
    if (dialog.matches(":modal")) {
      if (modal) return;
      dialog.close();
    }
    dialog.open = !this.narrow.matches;
    if (modal) dialog.showModal();
  }

  #addPage() {
    const { rows, item } = this.#content;
    const shown = byId("comments").childElementCount;
    const items = rows.slice(shown, shown + PAGE_SIZE).map(item);
    const left = rows.length - shown - items.length;
    byId("comments").append(...items);
    byId("more").hidden = left === 0;
    byId("more").textContent = `Show more (${number(left)} left)`;
    return items;
  }
}
