// @ts-check
// The text being edited. It is a plain textarea, which every input method knows. Marks are painted
// on a copy of the text that lies behind it, and that also gives it its height.

import { get, make } from "./dom.js";

/**
 * `kind` is a severity, `name`, `match` or `current`.
 * @typedef {{ start: number, end: number, kind: string, finding?: string | null }} Mark
 */

/** Changes that follow each other this closely are undone together. */
const UNDO_PAUSE_MS = 1000;
const MAX_UNDO_STEPS = 200;

/**
 * The part in which two lists differ: from `start`, and up to `tail` items before their ends.
 * @param {ArrayLike<string>} old
 * @param {ArrayLike<string>} now
 * @returns {{ start: number, tail: number }}
 */
export function difference(old, now) {
  const shorter = Math.min(old.length, now.length);
  let start = 0;
  let tail = 0;
  while (start < shorter && old[start] === now[start]) start++;
  while (tail < shorter - start && old[old.length - 1 - tail] === now[now.length - 1 - tail]) tail++;
  return { start, tail };
}

/**
 * @param {string} line
 * @param {Mark[]} marks with their ends counted from the start of the line
 * @returns {HTMLElement}
 */
function paint(line, marks) {
  const inside = marks.flatMap(({ start, end }) => [start, end]).filter((at) => at > 0 && at < line.length);
  const cuts = [...new Set([0, ...inside, line.length])].sort((one, other) => one - other);
  const pieces = cuts.slice(1).map((end, index) => {
    const text = line.slice(cuts[index], end);
    const over = marks.filter((mark) => mark.start < end && mark.end >= end);
    if (over.length === 0) return text;
    const element = make("mark", { className: over.map((mark) => mark.kind).join(" ") }, text);
    const name = over.find((mark) => mark.kind === "name");
    element.dataset.findings = over.flatMap((mark) => mark.finding ?? []).join(" ");
    element.dataset.name = name ? line.slice(name.start, name.end) : "";
    return element;
  });
  return make("div", {}, ...pieces);
}

export class Sheet {
  field = get("#text", HTMLTextAreaElement);
  backdrop = get("#backdrop", HTMLElement);
  /** An input method has text that is not final yet. Nothing may change the field meanwhile. */
  isComposing = false;
  /** @type {Mark[]} */
  marks = [];
  /** @type {Mark[]} */
  #matches = [];
  #text = this.field.value;
  /** @type {string[]} What each line of the backdrop was painted from. */
  #painted = [];
  /** @type {string[]} The browser's own history is lost whenever a script changes the field, and a phone has no key for it. */
  #undone = [];
  /** @type {string[]} */
  #earlier = [];
  #lastTyped = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    const { field } = this;
    this.onChange = onChange;
    field.addEventListener("compositionstart", () => {
      this.#remember(false);
      this.isComposing = true;
    });
    field.addEventListener("compositionend", () => {
      this.isComposing = false;
      this.#lastTyped = Date.now();
      this.#changed();
    });
    field.addEventListener("input", () => {
      if (!this.isComposing) this.#remember(false);
      this.#changed();
    });
    field.addEventListener("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      this.travel(event.inputType === "historyUndo");
    });
    // The browser scrolls the field to a new last line before the backdrop has grown.
    field.addEventListener("scroll", () => {
      scrollBy(0, field.scrollTop);
      field.scrollTop = 0;
    });
    this.#paint();
  }

  get text() {
    return this.#text;
  }

  /**
   * Changes the text as one step that can be undone.
   * @param {string} text
   */
  setText(text) {
    if (text === this.#text) return;
    this.#remember(true);
    this.#put(text);
  }

  /** For a text that holds somebody else's changes. Undoing would take those out, and save the result. */
  forgetSteps() {
    this.#earlier = [];
    this.#undone = [];
  }

  /**
   * Undoes or redoes one step.
   * @param {boolean} isBack
   */
  travel(isBack) {
    const [from, to] = isBack ? [this.#earlier, this.#undone] : [this.#undone, this.#earlier];
    const text = this.isComposing || this.field.readOnly ? undefined : from.pop();
    if (text === undefined) return;
    to.push(this.#text);
    this.#lastTyped = 0;
    const caret = text.length - difference(this.#text, text).tail;
    this.#put(text);
    this.select(caret, caret);
  }

  /** @param {Mark[]} marks */
  setMarks(marks) {
    this.marks = marks;
    this.#paint();
  }

  /** @param {Mark[]} matches */
  setMatches(matches) {
    this.#matches = matches;
    this.#paint();
  }

  /**
   * Selects a passage, and scrolls to it if it is out of sight.
   * @param {number} start
   * @param {number} end
   */
  select(start, end) {
    this.field.setSelectionRange(start, end);
    const before = this.#text.slice(0, start).split("\n");
    const line = this.backdrop.children[before.length - 1];
    const { top, height } = line.getBoundingClientRect();
    const share = (before.at(-1)?.length ?? 0) / Math.max(1, line.textContent.length);
    const at = top + height * share;
    const covered = get("#toolbar", HTMLElement).offsetHeight;
    if (at < covered || at > innerHeight * 0.7) scrollBy(0, at - covered - innerHeight * 0.15);
  }

  /** @param {boolean} standsAlone */
  #remember(standsAlone) {
    if (standsAlone || Date.now() - this.#lastTyped > UNDO_PAUSE_MS) {
      if (this.#earlier.at(-1) !== this.#text) this.#earlier.push(this.#text);
      this.#earlier.splice(0, this.#earlier.length - MAX_UNDO_STEPS);
    }
    this.#undone = [];
    this.#lastTyped = standsAlone ? 0 : Date.now();
  }

  /** @param {string} text */
  #put(text) {
    const { start, tail } = difference(this.#text, text);
    this.field.setRangeText(text.slice(start, text.length - tail), start, this.#text.length - tail, "preserve");
    this.#changed();
  }

  /** Marks move with the text until the next check. A name that is edited loses its own. */
  #changed() {
    const [old, now] = [this.#text, this.field.value];
    const { start, tail } = difference(old, now);
    const [end, growth] = [old.length - tail, now.length - old.length];
    this.marks = this.marks.flatMap((mark) => {
      if (mark.end <= start) return [mark];
      if (mark.start >= end) return [{ ...mark, start: mark.start + growth, end: mark.end + growth }];
      const isAround = mark.finding && mark.start <= start && end <= mark.end;
      return isAround ? [{ ...mark, end: mark.end + growth }] : [];
    });
    this.#text = now;
    this.#matches = [];
    this.#paint();
    this.onChange();
  }

  /** Only the lines that changed are painted again. */
  #paint() {
    const all = [...this.marks, ...this.#matches].sort((one, other) => one.start - other.start);
    /** @type {Mark[]} */
    let open = [];
    let [from, next] = [0, 0];
    const lines = this.#text.split("\n").map((text) => {
      const [start, end] = [from, from + text.length];
      from = end + 1;
      open = open.filter((mark) => mark.end > start);
      while (next < all.length && all[next].start < end) open.push(all[next++]);
      const marks = open.map((mark) => ({ ...mark, start: mark.start - start, end: mark.end - start }));
      const ends = marks.map((mark) => `\n${String(mark.start)} ${String(mark.end)} ${mark.finding ?? mark.kind}`);
      return { text, marks, source: text + ends.join("") };
    });
    const sources = lines.map((line) => line.source);
    const { start, tail } = difference(this.#painted, sources);
    const stale = [...this.backdrop.children].slice(start, this.#painted.length - tail);
    const fresh = document.createDocumentFragment();
    for (const { text, marks } of lines.slice(start, lines.length - tail)) fresh.append(paint(text, marks));
    this.backdrop.insertBefore(fresh, this.backdrop.children.item(start));
    for (const line of stale) line.remove();
    this.#painted = sources;
  }
}
