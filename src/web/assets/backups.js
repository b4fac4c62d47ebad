// @ts-check
// What has been typed in this browser and is not in the book yet. Each tab keeps its own.

import { get } from "./dom.js";

/**
 * The stored texts that a text was made from.
 * @typedef {{ chapter: number | null, text: string | null, draft: string | null }} Version
 */
/**
 * `title` is null unless the author changed it.
 * @typedef {{ text: string, title: string | null }} Typed
 */
/**
 * `sent` is a save that got no reply, and may or may not have been stored.
 * @typedef {Typed & { book: string, doc: string, label: string, version: Version, sent: Typed | null, at: number }} Backup
 */

const PREFIX = `webnovel-typing:${document.body.dataset.tenant ?? ""}:`;
const OWN_KEY = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @returns {[string, Backup][]} those of other tabs, open or closed, the newest first */
export function others() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== OWN_KEY);
    /** @type {(key: string) => unknown} */
    const read = (key) => JSON.parse(localStorage.getItem(key) ?? "");
    const all = keys.map((key) => /** @type {[string, Backup]} */ ([key, read(key)]));
    return all.sort(([, one], [, other]) => other.at - one.at);
  } catch {
    return [];
  }
}

/**
 * @param {Backup} backup
 * @returns {boolean} false if the browser's storage is full or turned off
 */
export function keep(backup) {
  try {
    localStorage.setItem(OWN_KEY, JSON.stringify(backup));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} [key] */
export function drop(key = OWN_KEY) {
  try {
    localStorage.removeItem(key);
  } catch {
    // There is no storage, and so nothing to remove.
  }
}

/**
 * @param {string} book
 * @returns {string}
 */
export function editorOf(book) {
  return `/books/${encodeURIComponent(book)}/edit`;
}

/**
 * A tab that is closed while it saves never hears that it did.
 * @param {Backup} backup
 * @returns {Promise<boolean>}
 */
async function isStored({ book, doc, version, text, title }) {
  const key = document.querySelector("[name=key]")?.getAttribute("value") ?? "";
  const body = new URLSearchParams({ action: "compare", key, doc, text, version: JSON.stringify(version) });
  if (title !== null) body.set("title", title);
  try {
    /** @type {unknown} */
    const reply = await (await fetch(editorOf(book), { method: "POST", body })).json();
    return /** @type {{ isStored: boolean }} */ (reply).isStored;
  } catch {
    return false;
  }
}

/** Puts a notice on the page for each backup that the book lacks. */
export async function showUnsaved() {
  const template = document.getElementById("unsaved");
  if (!(template instanceof HTMLTemplateElement)) return;
  for (const [key, backup] of others()) {
    if (await isStored(backup)) {
      // Its tab may be open, and have typed on.
      if (others().some(([other, now]) => other === key && now.at === backup.at)) drop(key);
      continue;
    }
    const notice = get("details", HTMLElement, document.importNode(template.content, true));
    const query = new URLSearchParams({ doc: backup.doc, id: String(backup.version.chapter ?? "") });
    const button = get("button", HTMLButtonElement, notice);
    get("span", HTMLElement, notice).textContent = backup.label;
    get("pre", HTMLElement, notice).textContent = backup.text;
    get("a", HTMLAnchorElement, notice).href = `${editorOf(backup.book)}?${query.toString()}`;
    button.addEventListener("click", () => {
      if (!confirm(button.dataset.confirm)) return;
      drop(key);
      notice.remove();
    });
    template.before(notice);
  }
}
