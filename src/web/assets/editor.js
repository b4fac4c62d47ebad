// @ts-check
// The editor: it saves and checks at each pause, and shows what the server says.

import { drop, others, showUnsaved } from "./backups.js";
import { addNotices, closest, fieldsOf, get, make, parsePage, post } from "./dom.js";
import { Finder } from "./finder.js";
import { join, merge } from "./merge.js";
import { Popover } from "./popover.js";
import { Failure, Saver } from "./saver.js";
import { Sheet } from "./sheet.js";

const PAUSE_MS = 1000;
const RETRY_MS = 5000;
/** How often an idle editor asks whether the text has changed elsewhere. */
const POLL_MS = 30_000;
/** Leaving by a link waits this long for a save. The text is kept in the browser either way. */
const LEAVE_MS = 3000;

const root = get("#editor", HTMLElement);
/** @type {(name: string) => unknown} */
const data = (name) => JSON.parse(root.dataset[name] ?? "");
const { isChapter, passage, ...start } =
  /** @type {import("./saver.js").Start & { isChapter: boolean, passage: string | null }} */ (data("start"));
const words = /** @type {Record<string, string>} */ (data("words"));
const title = isChapter ? get("#title", HTMLInputElement) : make("input", {});
const [alert, outcome, status] = ["#alert", "#answer", "#status"].map((id) => get(id, HTMLElement));

const sheet = new Sheet(changed);
const finder = new Finder(sheet, (count) => say("replaced", count));
const popover = new Popover(sheet, async (name) => nodes((await saver.call("person", { name })).outcome));
const saver = new Saver(start, () => ({ text: sheet.text, title: title.value }), replied);
// A title may have been typed before this script came.
saver.saved.title = title.defaultValue;
const isLocked = "locked" in sheet.field.dataset;
const isEnglish = get("#sheet", HTMLElement).lang === "en";

/** Calls go one at a time, since each starts from the version that the last one left. */
let queue = Promise.resolve();
let timer = 0;
let hasConflict = false;
/** @type {Failure | null} */
let failure = null;
/** The server leaves markup out of its count. This is what it last took off the quick one. */
let countCorrection = 0;
let shownFindings = "";

/** @type {(key: string, count: number) => string} */
function say(key, count) {
  return words[key].replace("#", count.toLocaleString("en"));
}

/** @type {(html: string) => Element[]} */
function nodes(html) {
  return [...parsePage(html).body.children];
}

/** @type {(text: string) => number} */
function quickCount(text) {
  if (isEnglish) return text.match(/[\p{L}\p{N}][\p{L}\p{N}'’-]*/gu)?.length ?? 0;
  return text.replace(/[a-z0-9]+/gi, "x").replace(/\s/g, "").length;
}

function showStatus() {
  get("#count", HTMLElement).textContent = say("count", Math.max(0, quickCount(sheet.text) + countCorrection));
  const unsaved = failure?.kind === "offline" ? "offline" : "kept";
  const state = saver.isDirty ? (saver.isKept ? unsaved : "unkept") : "saved";
  // A screen reader announces every change, even to the same words.
  const text = state === "saved" && !sheet.text ? "" : words[state];
  if (status.textContent !== text) status.textContent = text;
  status.dataset.state = state;
  document.getElementById("discard")?.toggleAttribute("hidden", saver.start.version.draft === null);
}

/** @param {(Node | string)[]} content */
function showAlert(...content) {
  alert.replaceChildren(...content);
  alert.hidden = content.length === 0;
}

/** @param {string} text */
function notify(text) {
  addNotices([make("p", { className: "notice" }, text)], outcome);
}

/** @param {import("./saver.js").Reply} reply */
function replied(reply) {
  addNotices(nodes(reply.notices), outcome);
  if (failure) showAlert();
  failure = null;
}

function changed() {
  saver.backUp();
  popover.close();
  outcome.querySelector("[data-force]")?.remove();
  if (!sheet.isComposing) finder.refresh();
  showStatus();
  schedule(PAUSE_MS);
}

/** @param {number} delay */
function schedule(delay) {
  clearTimeout(timer);
  timer = window.setTimeout(() => void run(() => sync(false)), delay);
}

/**
 * @param {() => Promise<void>} task
 * @returns {Promise<void>}
 */
function run(task) {
  queue = queue.then(task).catch(failed).then(showStatus);
  return queue;
}

/** @param {unknown} error */
function failed(error) {
  if (!(error instanceof Failure)) {
    reportError(error);
    return;
  }
  failure = error;
  if (error.kind === "signedOut") {
    showAlert(words.signedOut, " ", make("a", { href: "/sign-in", target: "_blank", className: "button" }, words.signIn));
  } else if (error.kind === "refused") {
    showAlert(...error.explanation);
  }
  schedule(error.kind === "refused" ? POLL_MS : RETRY_MS);
}

/**
 * Saves if that is due, and checks.
 * @param {boolean} isUrgent
 */
async function sync(isUrgent) {
  if (sheet.isComposing && !isUrgent) return;
  if (saver.isDirty && !hasConflict && sheet.text.trim() && (isUrgent || saver.sent || saver.wait === 0)) {
    hasConflict = (await saver.save()) !== null;
    showStatus();
  }
  if (!document.hidden) await check();
  schedule(saver.isDirty && !hasConflict && sheet.text.trim() ? Math.max(PAUSE_MS, saver.wait) : POLL_MS);
}

/** @returns {Promise<import("./saver.js").Conflict | null>} null too if the text has changed since */
async function check() {
  const { text } = sheet;
  const { conflict, checked } = await saver.call("check", { text });
  if (text !== sheet.text || sheet.isComposing || !checked) return null;
  if (conflict?.isUntouched) {
    take(join(conflict.parts, () => "theirs"), conflict.version, true);
    notify(words.updated);
    return check();
  }
  if (conflict) showAlert(words.conflict, " ", make("button", { onclick: () => void run(resolve) }, words.compare));
  else if (hasConflict) showAlert();
  hasConflict = conflict !== null;
  countCorrection = checked.words - quickCount(text);
  if (isChapter) showFindings(checked);
  return conflict;
}

/** @param {import("./saver.js").Checked} checked */
function showFindings({ count, findings, marks }) {
  sheet.setMarks(marks);
  // An unfolded finding, and a reason that is being typed, must outlast a check that found the same.
  if (findings !== shownFindings) get("#findings", HTMLElement).replaceChildren(...nodes(findings));
  shownFindings = findings;
  Object.assign(get("#finding-count", HTMLElement), { hidden: count === 0, textContent: say("findings", count) });
  const people = get("#people", HTMLElement);
  const names = [...new Set(marks.filter((mark) => mark.kind === "name").map(({ start, end }) => sheet.text.slice(start, end)))];
  if (names.join("") !== people.textContent) people.replaceChildren(...names.map((name) => make("button", { className: "minor" }, name)));
}

/**
 * Replaces the editor's text with one that was made from `version`.
 * @param {string} text
 * @param {import("./backups.js").Version} version
 * @param {boolean} isStored
 */
function take(text, version, isStored) {
  saver.start.version = version;
  saver.saved.text = isStored ? text : null;
  saver.sent = null;
  hasConflict = false;
  showAlert();
  if (text !== sheet.text) {
    sheet.setText(text);
    sheet.forgetSteps();
  }
  saver.backUp();
}

async function resolve() {
  const conflict = await check();
  if (!conflict) return;
  root.classList.add("merging");
  const merged = await merge(conflict.parts, words);
  root.classList.remove("merging");
  sheet.field.focus({ preventScroll: true });
  if (merged === null) return;
  take(merged, conflict.version, false);
  await sync(true);
}

/** @returns {Promise<boolean>} whether the book now has the editor's text */
async function saveNow() {
  hasConflict = (await saver.save()) !== null;
  if (hasConflict) await check();
  return !hasConflict;
}

/**
 * Runs a call that ends with the stored text. Nothing can be typed meanwhile, as it would be replaced.
 * @param {"commit" | "force" | "discard"} action
 */
async function conclude(action) {
  sheet.field.readOnly = title.readOnly = true;
  root.ariaBusy = "true";
  const boxes = [...outcome.querySelectorAll("[data-facts] input")].filter((box) => box instanceof HTMLInputElement);
  const facts = Object.fromEntries(boxes.map((box) => [box.name, String(box.checked)]));
  outcome.replaceChildren();
  try {
    if (action !== "discard" && !(await saveNow())) return;
    const reply = await saver.call(action, facts);
    outcome.prepend(...nodes(reply.outcome));
    if (reply.stored) {
      title.value = saver.saved.title = reply.stored[1];
      take(reply.stored[0], saver.start.version, true);
      document.getElementById("draft-notice")?.remove();
    }
  } catch (error) {
    if (error instanceof Failure && error.kind === "offline") notify(words.noReply);
    throw error;
  } finally {
    sheet.field.readOnly = title.readOnly = false;
    root.ariaBusy = null;
    if (outcome.hasChildNodes()) outcome.focus();
  }
  await check();
}

/**
 * A finding can be waived only in a text that the book has.
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} fields
 */
async function settle(form, fields) {
  if (!isLocked && !(await saveNow())) return;
  fields.set("key", saver.key);
  const isSettled = await post(form, fields);
  if (isSettled) outcome.querySelector(`[data-finding="${CSS.escape(fields.get("finding") ?? "")}"]`)?.remove();
  else notify(words.notSettled);
  popover.close();
  await check();
}

/** @param {number} from @param {number} to */
function goTo(from, to) {
  popover.close();
  sheet.field.focus({ preventScroll: true });
  sheet.select(from, to);
}

/** @param {MouseEvent} event */
function clicked(event) {
  const finding = closest(event, "[data-fix-here]")?.closest("[data-finding]")?.getAttribute("data-finding");
  const mark = sheet.marks.find((each) => finding && each.finding === finding);
  const person = closest(event, "#people button");
  const discard = closest(event, "#discard");
  if (mark) goTo(mark.start, mark.end);
  else if (person) popover.showPerson(person);
  else if (closest(event, "#undo, #redo")) sheet.travel(closest(event, "#undo") !== null);
  else if (closest(event, "#save")) void run(async () => (await saveNow()) ? sync(false) : undefined);
  else if (closest(event, "#commit, [data-commit]")) void run(() => conclude("commit"));
  else if (closest(event, "[data-force]")) void run(() => conclude("force"));
  else if (discard && confirm(discard.dataset.confirm)) void run(() => conclude("discard"));
}

/** @param {KeyboardEvent} event */
function pressed(event) {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && !event.isComposing ? event.key.toLowerCase() : "";
  if (key === "s") void run(() => sync(true));
  else if (key === "f") finder.show(true);
  else if (event.target === sheet.field && (key === "z" || key === "y")) sheet.travel(key === "z" && !event.shiftKey);
  else return;
  event.preventDefault();
}

/** @param {MouseEvent} event */
function leaveByLink(event) {
  const link = closest(event, "a[href^='/']:not([target])");
  if (!(link instanceof HTMLAnchorElement) || !saver.isDirty || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const waited = new Promise((done) => setTimeout(done, LEAVE_MS));
  void Promise.race([run(() => sync(true)), waited]).then(() => {
    location.assign(link.href);
  });
}

/** Takes up the newest typing of this document that a closed or crashed tab did not save. */
function restore() {
  const [kind] = start.doc.split(":");
  /** @type {(backup: import("./backups.js").Backup) => boolean} */
  const isOwn = ({ book, doc, version }) => {
    const haveIds = version.chapter !== null && start.version.chapter !== null;
    return book === start.book && (haveIds ? version.chapter === start.version.chapter && doc.startsWith(`${kind}:`) : doc === start.doc);
  };
  const found = others().find(([, backup]) => isOwn(backup) && (backup.text.trim() !== sheet.text.trim() || backup.title !== null));
  if (!found) return;
  const [key, backup] = found;
  title.value = backup.title ?? title.value;
  take(backup.text, backup.version, false);
  saver.sent = backup.sent;
  saver.backUp();
  if (saver.isKept) drop(key);
  notify(words.restored);
}

root.addEventListener("click", clicked);
root.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  const fields = fieldsOf(form, submitter);
  void run(() => settle(form, fields));
});
title.addEventListener("input", changed);
document.addEventListener("keydown", pressed);
document.addEventListener("click", leaveByLink);
for (const type of ["visibilitychange", "online", "focus", "blur"]) addEventListener(type, () => void run(() => sync(true)));
addEventListener("beforeunload", (event) => {
  if (saver.isDirty && !saver.isKept) event.preventDefault();
});

if (!isLocked) restore();
sheet.field.readOnly = isLocked;
void showUnsaved();
showStatus();
const found = passage ? sheet.text.indexOf(passage) : -1;
if (passage && found >= 0) goTo(found, found + passage.length);
void run(() => sync(true));
