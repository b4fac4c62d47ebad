// @ts-check
// Every page works without this. It keeps the slider under the finger, and a chosen file in its field.
"use strict";

/** Only the reply to the latest request is shown. */
let latest = 0;

/**
 * @param {string} url
 * @param {RequestInit} [request]
 * @returns {Promise<Document | null>} null if no reply came
 */
async function fetchPage(url, request) {
  try {
    const reply = await fetch(url, request);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // The server gives a notice once, so it is shown even if the rest of the reply comes too late.
    const notices = document.getElementById("notices");
    for (const notice of page.querySelectorAll("#notices > *")) {
      if (!notices?.textContent.includes(notice.textContent)) notices?.append(notice);
    }
    return page;
  } catch {
    return null;
  }
}

/** @param {Iterable<Node>} content */
function showOutcome(content) {
  document.getElementById("outcome")?.replaceChildren(...content);
}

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
  showOutcome(outcome.childNodes);
  if (hadFocus && box instanceof HTMLElement) box.focus();
  document.title = page.title;
}

/** @param {HTMLFormElement} form */
function followSlider(form) {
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
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const body = new FormData(form, button);
  const turn = ++latest;
  form.ariaBusy = "true";
  const page = await fetchPage(form.getAttribute("action") ?? "", { method: "POST", body });
  form.ariaBusy = null;
  // A preview of fields that have changed since is dropped. What an import did is always told.
  if (turn !== latest && body.get("action") === "preview") return;
  const outcome = page?.getElementById("outcome");
  if (outcome) {
    showOutcome(outcome.childNodes);
  } else if (page?.querySelector(".sign-in")) {
    location.reload();
  } else {
    const textContent = form.dataset.noReply;
    showOutcome([Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent })]);
  }
  document.getElementById("outcome")?.scrollIntoView({ block: "start", behavior: "smooth" });
}

/** @param {HTMLFormElement} form */
function submitInPlace(form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!form.ariaBusy) void send(form, event.submitter);
  });
  // Choosing a file again after editing it counts as "cancel".
  for (const type of ["input", "cancel"]) {
    form.addEventListener(type, () => {
      latest++;
      showOutcome([]);
    });
  }
}

for (const form of document.forms) {
  if ("live" in form.dataset) followSlider(form);
  if ("inPlace" in form.dataset) submitInPlace(form);
}

// The second tap of two may land on the next page, on a button that the author has not seen.
document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("form[method=post] button") : null;
  if (button && event.detail > 1) event.preventDefault();
});

const tab = document.querySelector(".tabs [aria-current]");
if (tab instanceof HTMLElement) {
  tab.parentElement?.scrollTo({ left: tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2 });
}
