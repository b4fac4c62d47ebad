// @ts-check
// Shows two texts where they differ, and lets the author choose.

import { get, make } from "./dom.js";

/** @typedef {"mine" | "theirs" | "both"} Side */
/** @typedef {{ mine: string, theirs: string, changedBy: Side | null }} Part */

const CONTEXT_LENGTH = 40;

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
      const text = side === "both" ? [] : [make("span", { className: "passage" }, part[side].trim() || words.nothing)];
      return make("label", { className: side }, input, words[side], ...text);
    };
    const before = index > 0 ? Array.from(parts[index - 1].mine.trim()).slice(-CONTEXT_LENGTH).join("") : "";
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
