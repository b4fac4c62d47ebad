// @ts-check
// Forms and buttons that do their work without leaving the page.

import { fetchPage, fieldsOf, get, make, post } from "./dom.js";

/** Only the reply to the latest request is shown. */
let latest = 0;

/** @param {Iterable<Node>} content */
function showOutcome(content) {
  document.getElementById("outcome")?.replaceChildren(...content);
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
    showOutcome([make("p", { className: "notice bad", role: "alert", textContent })]);
  }
  document.getElementById("outcome")?.scrollIntoView({ block: "start", behavior: "smooth" });
}

/**
 * Keeps a chosen file in its field.
 * @param {HTMLFormElement} form
 */
export function submitInPlace(form) {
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

/**
 * Settles a finding in a long list, which would take long to load again.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
export async function settle(form, button) {
  form.ariaBusy = "true";
  if (await post(form, fieldsOf(form, button))) {
    const notice = make("p", { className: "notice good", role: "status", tabIndex: -1 }, form.dataset.settles ?? "");
    form.closest(".finding")?.replaceWith(notice);
    notice.focus({ preventScroll: true });
  } else {
    // The ordinary way shows what went wrong.
    form.ariaBusy = null;
    delete form.dataset.settles;
    form.requestSubmit(button);
  }
}

/** Loads one batch of a list after another. If one fails, its link stays for the author to tap. */
export async function loadBatches() {
  let link;
  while ((link = document.querySelector("a[data-more]")) instanceof HTMLAnchorElement) {
    link.ariaBusy = "true";
    const batch = (await fetchPage(link.href))?.getElementById("batch");
    link.ariaBusy = null;
    if (!batch || !link.isConnected) return;
    link.parentElement?.replaceWith(...batch.childNodes);
  }
}

/** @param {HTMLElement} button */
export function copy(button) {
  const field = get(`#${button.dataset.copy ?? ""}`, HTMLTextAreaElement);
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", field.value);
    if (field.dataset.html) event.clipboardData?.setData("text/html", field.dataset.html);
  };
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, field.value.length);
  document.addEventListener("copy", fill);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- navigator.clipboard needs HTTPS, and a LAN has none.
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (isCopied) {
    field.setSelectionRange(0, 0);
    button.focus();
  }
  get("#copied", HTMLElement).textContent = (isCopied ? button.dataset.done : button.dataset.failed) ?? "";
}
