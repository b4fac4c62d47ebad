// @ts-check
// The editor's calls to the server, and what it knows of the stored text.

import { drop, editorOf, keep } from "./backups.js";
import { fetchPage, get, parsePage } from "./dom.js";

/** @typedef {import("./backups.js").Version} Version */
/** @typedef {import("./backups.js").Typed} Typed */
/** @typedef {{ book: string, doc: string, label: string, version: Version }} Start */
/** @typedef {{ parts: import("./merge.js").Part[], version: Version, isUntouched: boolean }} Conflict */
/** @typedef {{ words: number, count: number, findings: string, marks: import("./sheet.js").Mark[] }} Checked */
/**
 * @typedef {object} Reply
 * @property {string} doc
 * @property {Version | null} version
 * @property {[string, string] | null} stored
 * @property {Conflict | null} conflict
 * @property {Checked | null} checked
 * @property {string} outcome
 * @property {string} notices
 */

const TIMEOUT_MS = 30_000;
/** A request that is to outlive its page must be smaller than 64 KB. */
const MAX_KEEPALIVE_BYTES = 60_000;
/** Every save adds the whole text to the book's history, so after the first few they come further apart. */
const SAVE_GAPS_S = [0, 0, 0, 5, 10, 20, 40, 80, 120];

/** A call that was not carried out, or whose reply was lost. */
export class Failure extends Error {
  /**
   * @param {"offline" | "signedOut" | "refused"} kind
   * @param {Node[]} [explanation] what the server said
   */
  constructor(kind, explanation = []) {
    super(kind);
    this.kind = kind;
    this.explanation = explanation;
  }
}

export class Saver {
  /** @type {Typed | null} A save that got no reply. It is sent again unchanged, so that it cannot conflict with itself. */
  sent = null;
  /** Whether the browser's storage holds what is not saved. */
  isKept = true;
  #saves = 0;
  #lastSave = 0;

  /**
   * @param {Start} start
   * @param {() => { text: string, title: string }} read what the editor has now
   * @param {(reply: Reply) => void} onReply
   */
  constructor(start, read, onReply) {
    this.start = start;
    this.read = read;
    this.onReply = onReply;
    /** @type {{ text: string | null, title: string }} What the editor had when it last agreed with the book. */
    this.saved = read();
    this.key = document.querySelector("#editor > [name=key]")?.getAttribute("value") ?? "";
  }

  /** @returns {Typed} */
  get typed() {
    const { text, title } = this.read();
    return { text, title: title === this.saved.title ? null : title };
  }

  get isDirty() {
    const { text, title } = this.typed;
    return text !== this.saved.text || title !== null || this.sent !== null;
  }

  /** How many milliseconds an automatic save must still wait. */
  get wait() {
    const gap = SAVE_GAPS_S[Math.min(this.#saves, SAVE_GAPS_S.length - 1)];
    return Math.max(0, this.#lastSave + gap * 1000 - Date.now());
  }

  backUp() {
    if (this.isDirty) this.isKept = keep({ ...this.start, ...this.typed, sent: this.sent, at: Date.now() });
    else drop();
  }

  /**
   * @param {string} action
   * @param {Record<string, string>} [fields]
   * @returns {Promise<Reply>}
   */
  async call(action, fields = {}) {
    let { status, body } = await this.#send(action, fields);
    if ((status === 401 || status === 403) && (await this.#renewKey())) {
      ({ status, body } = await this.#send(action, fields));
    }
    if (status === 401) throw new Failure("signedOut");
    if (status !== 200) {
      // A proxy's error page, or a server that is busy or restarting.
      const outcome = [429, 502, 503, 504].includes(status) ? null : parsePage(body).getElementById("outcome");
      throw outcome ? new Failure("refused", [...outcome.childNodes]) : new Failure("offline");
    }
    const reply = parseReply(body);
    this.start.doc = reply.doc;
    this.start.version = reply.version ?? this.start.version;
    this.onReply(reply);
    return reply;
  }

  /** @returns {Promise<Conflict | null>} */
  async save() {
    const isRepeat = this.sent !== null;
    const sent = (this.sent ??= this.typed);
    this.backUp();
    try {
      const { conflict } = await this.call("save", sent.title === null ? { text: sent.text } : { text: sent.text, title: sent.title });
      this.sent = null;
      if (conflict) return conflict;
      this.saved = { text: sent.text, title: sent.title ?? this.saved.title };
      this.#saves += 1;
      this.#lastSave = Date.now();
    } catch (failure) {
      // Sending it again would only be refused again.
      if (failure instanceof Failure && failure.kind === "refused") this.sent = null;
      throw failure;
    } finally {
      this.backUp();
    }
    return isRepeat && this.isDirty ? this.save() : null;
  }

  /**
   * @param {string} action
   * @param {Record<string, string>} fields
   * @returns {Promise<{ status: number, body: string }>}
   */
  async #send(action, fields) {
    const { book, doc, version } = this.start;
    const body = new URLSearchParams({ ...fields, action, doc, key: this.key, version: JSON.stringify(version) });
    const keepalive = action === "save" && body.toString().length < MAX_KEEPALIVE_BYTES;
    const stop = new AbortController();
    const timer = setTimeout(() => {
      stop.abort();
    }, TIMEOUT_MS);
    try {
      const reply = await fetch(editorOf(book), { method: "POST", body, keepalive, signal: stop.signal });
      return { status: reply.status, body: await reply.text() };
    } catch {
      throw new Failure("offline");
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * Forms carry a key that changes when the author signs in again.
   * @returns {Promise<boolean>} whether there is a new one
   */
  async #renewKey() {
    const page = await fetchPage("/new");
    if (!page) throw new Failure("offline");
    // Somebody else may have signed in, who has a book of the same name.
    if (page.body.dataset.tenant !== document.body.dataset.tenant) throw new Failure("signedOut");
    const old = this.key;
    this.key = get("[name=key]", HTMLInputElement, page).value;
    return this.key !== old;
  }
}

/**
 * @param {string} body
 * @returns {Reply}
 */
function parseReply(body) {
  try {
    /** @type {unknown} */
    const reply = JSON.parse(body);
    return /** @type {Reply} */ (reply);
  } catch {
    // The sign-in page of a public network.
    throw new Failure("offline");
  }
}
