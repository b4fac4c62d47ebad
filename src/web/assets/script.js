// @ts-check
// Every page works without this. It keeps the slider under the finger, and a chosen file in its field.
"use strict";

/** Only the reply to the latest request is shown. */
let latest = 0;

/**
 * Puts the outcome of another page in place of this one's.
 * @param {string} url
 * @param {RequestInit} [request]
 * @returns {Promise<boolean>} false if there was none to show
 */
async function showOutcome(url, request) {
  const turn = ++latest;
  const html = await fetch(url, request).then((reply) => reply.text(), () => "");
  const outcome = new DOMParser().parseFromString(html, "text/html").getElementById("outcome");
  if (outcome && turn === latest) {
    document.getElementById("outcome")?.replaceChildren(...outcome.childNodes);
  }
  return outcome !== null;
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
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const url = new URL(location.href);
      url.searchParams.delete("page");
      url.searchParams.set("asOf", slider.value);
      history.replaceState(null, "", url);
      if (!(await showOutcome(url.href))) location.reload();
    }, 80);
  });
}

/** @param {HTMLFormElement} form */
function submitInPlace(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    const body = new FormData(form, event.submitter);
    form.ariaBusy = "true";
    // Sent the plain way, the browser says what went wrong.
    if (!(await showOutcome(form.getAttribute("action") ?? "", { method: "POST", body }))) form.submit();
    form.ariaBusy = null;
    document.getElementById("outcome")?.scrollIntoView({ block: "start", behavior: "smooth" });
  });
}

for (const form of document.forms) {
  if ("live" in form.dataset) followSlider(form);
  if ("inPlace" in form.dataset) submitInPlace(form);
}

const tab = document.querySelector(".tabs [aria-current]");
if (tab instanceof HTMLElement) {
  tab.parentElement?.scrollTo({ left: tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2 });
}
