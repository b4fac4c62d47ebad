// @ts-check
// Changes the theme or the language, and keeps what is typed, chosen and unfolded on the page.

import { fetchPage, fieldsOf, post } from "./dom.js";

const FIELDS = "main :is(input:not([type=hidden]), select, textarea:not([readonly]))";

/**
 * Pairs the elements of two renderings of one page.
 * @param {Document} page
 * @param {string} selector
 * @returns {[Element, Element][]}
 */
function pairs(page, selector) {
  const fresh = page.querySelectorAll(selector);
  const shown = [...document.querySelectorAll(selector)].slice(0, fresh.length);
  return shown.map((old, index) => [old, fresh[index]]);
}

/** @param {Document} page */
function carryOver(page) {
  for (const [old, fresh] of pairs(page, "main details:not(.unsaved)")) {
    fresh.toggleAttribute("open", old.hasAttribute("open"));
  }
  for (const [old, fresh] of pairs(page, FIELDS)) {
    if (old.getAttribute("name") !== fresh.getAttribute("name")) continue;
    if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement && old.type === "file") {
      fresh.files = old.files;
    } else if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement && old.type === "checkbox") {
      fresh.checked = old.checked;
    } else if ("value" in old && "value" in fresh) {
      fresh.value = old.value;
    }
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 * @param {() => void} start sets up a new body
 */
export async function prefer(form, button, start) {
  const isSet = await post(form, fieldsOf(form, button));
  if (button.name === "theme") {
    document.documentElement.dataset.theme = button.value;
    for (const other of form.querySelectorAll("button[name=theme]")) {
      other.toggleAttribute("disabled", other === button);
    }
    return;
  }
  if (!isSet) return;
  // The editor keeps its own text, and showing secrets changes which fields a page has.
  const mustReload = button.name !== "lang" || document.getElementById("editor") !== null;
  const page = mustReload ? null : await fetchPage(location.href);
  if (!page) {
    location.reload();
    return;
  }
  const hadPreview = document.querySelector("#outcome .split li") !== null;
  const scrolled = scrollY;
  carryOver(page);
  document.documentElement.lang = page.documentElement.lang;
  document.title = page.title;
  document.body.replaceWith(page.body);
  start();
  scrollTo({ top: scrolled });
  const preview = document.querySelector("button[value=preview]");
  if (hadPreview && preview instanceof HTMLElement) preview.click();
}
