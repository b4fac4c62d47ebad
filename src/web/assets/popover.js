// @ts-check
// What opens under a marked passage or a name when it is tapped.

import { get } from "./dom.js";

const MAX_TAP_DRIFT_PX = 12;

export class Popover {
  #box = get("#popover", HTMLElement);
  #content = get("div", HTMLElement, this.#box);
  /** @type {HTMLElement | null} Gets the focus back. */
  #opener = null;
  /** Only the reply to the latest tap is shown. */
  #latest = 0;

  /**
   * @param {import("./sheet.js").Sheet} sheet
   * @param {(name: string) => Promise<Element[]>} describe
   */
  constructor(sheet, describe) {
    this.describe = describe;
    this.field = sheet.field;
    let pressed = { x: 0, y: 0 };
    sheet.field.addEventListener("pointerdown", ({ clientX, clientY }) => {
      pressed = { x: clientX, y: clientY };
    });
    sheet.field.addEventListener("click", ({ clientX, clientY, detail }) => {
      this.close();
      const mark = document.elementsFromPoint(clientX, clientY).find((under) => under.matches("#backdrop mark"));
      const isSelecting = detail > 1 || Math.hypot(clientX - pressed.x, clientY - pressed.y) > MAX_TAP_DRIFT_PX;
      if (mark instanceof HTMLElement && !isSelecting) {
        void this.#show(mark, mark.dataset.findings ?? "", mark.dataset.name ?? "");
      }
    });
    get(".close", HTMLButtonElement, this.#box).addEventListener("click", () => {
      this.close();
    });
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.close();
    });
  }

  /**
   * For the list of people, which is how a keyboard reaches them.
   * @param {HTMLElement} button
   */
  showPerson(button) {
    this.close();
    this.#opener = button;
    void this.#show(button, "", button.textContent);
  }

  close() {
    this.#latest++;
    if (this.#box.contains(document.activeElement)) (this.#opener ?? this.field).focus({ preventScroll: true });
    this.#opener = null;
    this.#box.hidden = true;
  }

  /**
   * @param {HTMLElement} anchor
   * @param {string} ids of findings
   * @param {string} name
   */
  async #show(anchor, ids, name) {
    const turn = this.#latest;
    const listed = [...document.querySelectorAll("#findings [data-finding]")];
    const own = listed.filter((finding) => ids.split(" ").includes(finding.getAttribute("data-finding") ?? ""));
    const findings = own.map((finding) => Object.assign(finding.cloneNode(true), { open: true }));
    // Without a connection there is still the finding to show.
    const person = name ? await this.describe(name).catch(() => []) : [];
    if (turn !== this.#latest || findings.length + person.length === 0) return;
    this.#content.replaceChildren(...findings, ...person);
    const { bottom } = anchor.getBoundingClientRect();
    const frame = get("#sheet", HTMLElement).getBoundingClientRect();
    this.#box.style.top = `${String(Math.max(0, bottom - frame.top + 8))}px`;
    this.#box.hidden = false;
    if (this.#opener) this.#box.focus();
    this.#box.scrollIntoView({ block: "nearest" });
  }
}
