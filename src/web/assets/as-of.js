// @ts-check
// Changes the chapter in place, which keeps the slider under the finger.

import { fetchPage } from "./dom.js";

/** Only the reply to the latest request is shown. */
let latest = 0;

/**
 * Makes the address and every link and form of the book lead to the same chapter.
 * @param {string} chapter
 */
function pointAt(chapter) {
  const book = location.pathname.split("/", 3).join("/");
  /** @param {string} address */
  const moved = (address) => {
    const url = new URL(address, location.href);
    if (!`${url.pathname}/`.startsWith(`${book}/`)) return address;
    url.searchParams.set("asOf", chapter);
    return url.pathname + url.search + url.hash;
  };
  const here = new URL(moved(location.href), location.href);
  here.searchParams.delete("page");
  here.searchParams.delete("done");
  history.replaceState(null, "", here);
  for (const link of document.querySelectorAll("a[href^='/']")) {
    link.setAttribute("href", moved(link.getAttribute("href") ?? ""));
  }
  for (const form of document.querySelectorAll("#outcome form[method=post]")) {
    form.setAttribute("action", moved(form.getAttribute("action") ?? ""));
  }
  for (const form of document.querySelectorAll("#outcome form:not([method=post], [data-latest])")) {
    form.querySelector("[name=asOf]")?.remove();
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "asOf", value: chapter }));
  }
  document.querySelector("footer [name=next]")?.setAttribute("value", here.pathname + here.search);
  document.querySelector(".as-of")?.classList.add("chosen");
}

/** @param {number} turn */
async function refresh(turn) {
  const page = await fetchPage(location.href);
  if (turn !== latest) return;
  const outcome = page?.getElementById("outcome");
  if (!page || !outcome) {
    location.reload();
    return;
  }
  // A search that is being typed outlasts the page around it.
  const box = document.querySelector("#outcome [name=q]");
  const hadFocus = box === document.activeElement;
  if (box) outcome.querySelector("[name=q]")?.replaceWith(box);
  document.getElementById("outcome")?.replaceChildren(...outcome.childNodes);
  if (hadFocus && box instanceof HTMLElement) box.focus();
  document.title = page.title;
}

/** @param {HTMLFormElement} form */
export function followSlider(form) {
  const [number, slider] = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input:not([type=hidden])"));
  let timer = 0;
  slider.hidden = false;
  form.querySelector("button")?.remove();
  form.addEventListener("input", (event) => {
    if (event.target === slider) number.value = slider.value;
    else if (number.value) slider.value = number.value;
    pointAt(slider.value);
    const turn = ++latest;
    clearTimeout(timer);
    timer = window.setTimeout(() => void refresh(turn), 80);
  });
  // A chapter past the end means the last one, and the field must not go on saying otherwise.
  number.addEventListener("change", () => {
    number.value = slider.value;
  });
}
