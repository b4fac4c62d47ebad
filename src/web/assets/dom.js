// @ts-check
// What the other scripts share.

/**
 * An element that the page always has.
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [parent]
 * @returns {T}
 */
export function get(selector, type, parent = document) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * A child that is a string becomes text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closest(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * @param {string} html markup that the server made
 * @returns {Document}
 */
export function parsePage(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/**
 * The server gives a notice once, so it is shown whatever becomes of the rest of its reply.
 * @param {Iterable<Element>} notices
 * @param {Element | null} [into]
 */
export function addNotices(notices, into = document.getElementById("notices")) {
  for (const notice of [...notices]) {
    if (!into?.textContent.includes(notice.textContent)) into?.append(notice);
  }
}

/**
 * @param {string} url
 * @param {RequestInit} [request]
 * @returns {Promise<Document | null>} null if no reply came
 */
export async function fetchPage(url, request) {
  try {
    const page = parsePage(await (await fetch(url, request)).text());
    addNotices(page.querySelectorAll("#notices > *"));
    return page;
  } catch {
    return null;
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @returns {URLSearchParams}
 */
export function fieldsOf(form, button) {
  const fields = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (typeof value === "string") fields.append(name, value);
  }
  if (button instanceof HTMLButtonElement && button.name) fields.append(button.name, button.value);
  return fields;
}

/**
 * Sends a form without leaving the page.
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} body
 * @returns {Promise<boolean>} whether it was accepted
 */
export async function post(form, body) {
  try {
    const reply = await fetch(form.getAttribute("action") ?? "", { method: "POST", body, redirect: "manual" });
    return reply.type === "opaqueredirect";
  } catch {
    return false;
  }
}
