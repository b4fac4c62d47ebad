// @ts-check
// Shows two texts where they differ, and lets the author choose.

import { get, make } from "./dom.js";
import { difference } from "./sheet.js";

/** @typedef {"mine" | "theirs" | "both"} Side */
/** @typedef {{ mine: string, theirs: string, changedBy: Side | null }} Part */

const CONTEXT_LENGTH = 20;

/**
 * One side's text, with the stretch marked in which it differs from the other's.
 * @param {string} own
 * @param {string} other
 * @returns {(Node | string)[]}
 */
function marked(own, other) {
  const letters = Array.from(own.trim());
  const { start, tail } = difference(letters, Array.from(other.trim()));
  const end = letters.length - tail;
  return [letters.slice(0, start).join(""), make("mark", {}, letters.slice(start, end).join("")), letters.slice(end).join("")];
}

/**
 * @param {Part[]} parts
 * @param {(part: Part) => Side} sideOf
 * @returns {string}
 */
export function join(parts, sideOf) {
  const hasBlankLines = parts.map((part) => part.mine).join("").includes("\n\n");
  const chosen = parts.map((part) => {
    const side = part.changedBy ? sideOf(part) : "mine";
    if (side !== "both") return part[side];
    const needsGap = hasBlankLines && part.mine && part.theirs && !part.mine.endsWith("\n\n") && !part.theirs.startsWith("\n");
    return part.mine + (needsGap ? "\n" : "") + part.theirs;
  });
  return chosen.join("").replace(/\n$/, "");
}

/**
 * @param {Part[]} parts
 * @param {Record<string, string>} words
 * @returns {Promise<string | null>} the merged text, or null if the author cancels
 */
export function merge(parts, words) {
  const section = get("#merge", HTMLElement);
  /** @type {Map<Part, Side>} */
  const chosen = new Map();
  const choices = parts.flatMap((part, index) => {
    const { changedBy } = part;
    if (!changedBy) return [];
    chosen.set(part, changedBy);
    /** @type {(side: Side) => HTMLElement} */
    const option = (side) => {
      const input = make("input", { type: "radio", name: `part-${String(index)}`, checked: side === changedBy });
      input.addEventListener("change", () => chosen.set(part, side));
      const label = make("label", { className: side }, input, words[side]);
      if (side === "both") return label;
      const text = part[side].trim() ? marked(part[side], side === "mine" ? part.theirs : part.mine) : [words.nothing];
      label.append(make("span", { className: "passage" }, ...text));
      return label;
    };
    const above = parts.slice(0, index).reverse().find((earlier) => earlier.mine.trim());
    const before = Array.from(above?.mine.trim() ?? "").slice(-CONTEXT_LENGTH).join("");
    const legend = make("legend", {}, before ? `…${before}` : words.opening);
    return [make("fieldset", { className: changedBy === "both" ? "warning" : "" }, legend, option("mine"), option("theirs"), option("both"))];
  });
  const heading = make("h2", { tabIndex: -1 }, words.compare);
  const accept = make("button", { className: "primary" }, words.merge);
  const cancel = make("button", {}, words.cancel);
  section.replaceChildren(heading, make("p", {}, words.mergeHelp), ...choices, make("p", { className: "row" }, accept, cancel));
  section.hidden = false;
  heading.focus();
  return new Promise((resolve) => {
    for (const button of [accept, cancel]) {
      button.addEventListener("click", () => {
        section.hidden = true;
        section.replaceChildren();
        resolve(button === accept ? join(parts, (part) => chosen.get(part) ?? "both") : null);
      });
    }
  });
}
