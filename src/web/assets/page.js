// @ts-check
// Every page but the editor works without this.

import { followSlider } from "./as-of.js";
import { showUnsaved } from "./backups.js";
import { closest } from "./dom.js";
import { copy, loadBatches, settle, submitInPlace } from "./forms.js";
import { prefer } from "./preferences.js";

function start() {
  for (const form of document.forms) {
    if ("live" in form.dataset) followSlider(form);
    if ("inPlace" in form.dataset) submitInPlace(form);
  }
  const tab = document.querySelector(".tabs [aria-current]");
  if (tab instanceof HTMLElement) {
    tab.parentElement?.scrollTo({ left: tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2 });
  }
  void loadBatches();
  // The editor first takes up what is its own.
  if (!document.getElementById("editor")) void showUnsaved();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
  if ("preferences" in form.dataset && submitter instanceof HTMLButtonElement) {
    event.preventDefault();
    void prefer(form, submitter, start);
  } else if ("settles" in form.dataset) {
    event.preventDefault();
    if (!form.ariaBusy) void settle(form, submitter);
  }
});

document.addEventListener("click", (event) => {
  // The second tap of two may land on the next page, on a button that the author has not seen.
  if (closest(event, "form[method=post] button") && event.detail > 1) event.preventDefault();
  const copying = closest(event, "[data-copy]");
  if (copying) copy(copying);
});

start();
