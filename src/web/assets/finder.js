// @ts-check
// Find and replace. What is sought is plain text, in any case.

import { get } from "./dom.js";

/** More could not be told apart on a screen, and would slow typing down. */
const MAX_MARKED = 1000;

export class Finder {
  #panel = get("#finder", HTMLElement);
  #toggle = get("#find", HTMLButtonElement);
  #sought = get("#sought", HTMLInputElement);
  #replacement = get("#replacement", HTMLInputElement);
  #status = get("#matches", HTMLElement);
  /** @type {{ start: number, end: number }[]} */
  #matches = [];
  #current = 0;

  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {(count: number) => string} sayReplaced
   */
  constructor(sheet, sayReplaced) {
    this.sheet = sheet;
    this.sayReplaced = sayReplaced;
    /** @type {[string, () => void][]} */
    const buttons = [
      ["#find", () => { this.show(this.#panel.hidden !== false); }],
      ["#next", () => { this.#goTo(this.#current + 1); }],
      ["#previous", () => { this.#goTo(this.#current - 1); }],
      ["#replace", () => { this.#replace(false); }],
      ["#replace-all", () => { this.#replace(true); }],
    ];
    for (const [id, action] of buttons) get(id, HTMLButtonElement).addEventListener("click", action);
    this.#sought.addEventListener("input", (event) => {
      if (!event.isComposing) this.#seek();
    });
    this.#sought.addEventListener("compositionend", () => {
      this.#seek();
    });
    this.#panel.addEventListener("keydown", (event) => {
      // An input method uses Enter and Escape for its own list. Safari says so only by the key's code.
      // eslint-disable-next-line @typescript-eslint/no-deprecated
      if (event.isComposing || event.keyCode === 229) return;
      if (event.key === "Escape") this.show(false);
      if (event.key === "Enter" && event.target === this.#sought) this.#goTo(this.#current + (event.shiftKey ? -1 : 1));
    });
  }

  /** @param {boolean} isShown */
  show(isShown) {
    this.#panel.hidden = !isShown;
    this.#toggle.ariaExpanded = String(isShown);
    if (isShown) {
      const { selectionStart, selectionEnd } = this.sheet.field;
      const selected = this.sheet.text.slice(selectionStart, selectionEnd);
      if (selected && !selected.includes("\n")) this.#sought.value = selected;
      this.#sought.focus({ preventScroll: true });
      this.#sought.select();
      this.#seek();
    } else {
      this.sheet.setMatches([]);
      this.sheet.field.focus({ preventScroll: true });
    }
  }

  /** Finds the matches again, after the text has changed. */
  refresh() {
    if (this.#panel.hidden) return;
    const pattern = new RegExp(this.#sought.value.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu");
    const found = this.#sought.value ? [...this.sheet.text.matchAll(pattern)] : [];
    this.#matches = found.map(({ index, 0: text }) => ({ start: index, end: index + text.length }));
    this.#current = Math.max(0, this.#matches.findIndex(({ start }) => start >= this.sheet.field.selectionStart));
    this.#mark();
  }

  #seek() {
    this.refresh();
    this.#goTo(this.#current);
  }

  #mark() {
    const count = this.#matches.length;
    const marks = this.#matches.map((match, index) => ({ ...match, kind: index === this.#current ? "current" : "match" }));
    const first = Math.max(0, this.#current - MAX_MARKED / 2);
    this.sheet.setMatches(marks.slice(first, first + MAX_MARKED));
    this.#status.textContent = this.#sought.value ? `${String(Math.min(count, this.#current + 1))} / ${String(count)}` : "";
  }

  /** @param {number} index */
  #goTo(index) {
    const count = this.#matches.length;
    if (count === 0) return;
    this.#current = (index + count) % count;
    this.#mark();
    this.sheet.select(this.#matches[this.#current].start, this.#matches[this.#current].end);
  }

  /** @param {boolean} isAll */
  #replace(isAll) {
    const chosen = isAll ? this.#matches : this.#matches.slice(this.#current, this.#current + 1);
    if (chosen.length === 0 || this.sheet.field.readOnly) return;
    const { text } = this.sheet;
    const kept = chosen.map(({ start }, index) => text.slice(index > 0 ? chosen[index - 1].end : 0, start));
    const replaced = [...kept, ""].join(this.#replacement.value);
    this.sheet.setText(replaced + text.slice(chosen[chosen.length - 1].end));
    // The replacement may hold what is sought, and must not be found again.
    this.sheet.field.setSelectionRange(replaced.length, replaced.length);
    this.#seek();
    if (isAll) this.#status.textContent = this.sayReplaced(chosen.length);
  }
}
