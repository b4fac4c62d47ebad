// Writes, settles findings and publishes in Chromium, at the widths of a phone and of a desktop.
// It starts a server of its own, so that it can kill it.
// Usage: node desk.ts WEBNOVELD ROOT

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";
import { SCREENS, inspect, launch, open, press, signIn } from "./browser.ts";
import { ctl, killServer, port, startServer, token, tool } from "./server.ts";

/** Unlike 127.0.0.1, a name on a LAN is no secure context, so the browser withholds its newer clipboard. */
const HOST = "desk.lan";
const MARKUP = "</textarea><img src=x onerror=alert(1)> $& &amp;";

function stored(bookId: string, chapter: number): Record<string, unknown> {
  return tool("outline", { bookId, action: "read", scope: "text", chapter });
}

async function untilStored(bookId: string, chapter: number, text: string): Promise<void> {
  for (let tries = 0; tries < 100 && stored(bookId, chapter).text !== text; tries++) await sleep(200);
  assert.equal(stored(bookId, chapter).text, text);
}

const field = (page: Page): Locator => page.locator("#text");
const status = (page: Page, words: string): Promise<void> => page.locator("#status").getByText(words, { exact: true }).waitFor();

async function edit(page: Page, book: string, chapter: number): Promise<void> {
  await open(page, `/books/${book}/edit?doc=text:${String(chapter)}`);
  await page.locator("#text:not([readonly])").waitFor();
}

async function append(page: Page, text: string): Promise<void> {
  await field(page).focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(text);
}

/** Taps the text over a mark, which itself lies behind it. */
async function tap(page: Page, mark: Locator): Promise<void> {
  const [x, y] = await mark.evaluate((element) => {
    element.scrollIntoView({ block: "center" });
    const box = element.getClientRects()[0];
    return [box.x + box.width / 2, box.y + box.height / 2];
  });
  await (page.viewportSize()?.width === 390 ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  await page.locator("#popover").waitFor();
}

function selection(page: Page): Promise<string> {
  return field(page).evaluate((area: HTMLTextAreaElement) => area.value.slice(area.selectionStart, area.selectionEnd));
}

async function startBookWithInputMethod(page: Page, title: string): Promise<void> {
  await page.getByRole("link", { name: "Start a new book" }).click();
  await page.getByLabel("Title").fill(title);
  await page.getByLabel("Written in").selectOption("zh-Hans");
  await press(page, "Create");
  await page.getByRole("link", { name: "Write chapter 1" }).click();
  await page.getByLabel("Chapter title").fill("渡口");
  await append(page, "船到");
  const session = await page.context().newCDPSession(page);
  for (const text of ["h", "he", "he x", "he xin"]) {
    await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
  // A pause to choose a word is neither saved nor interrupted.
  await sleep(2500);
  assert.equal(await page.locator("#status").textContent(), "Kept on this device");
  await session.send("Input.insertText", { text: "河心" });
  assert.equal(await field(page).inputValue(), "船到河心");
  await page.keyboard.insertText(`，**缆绳**断了。\n\n${MARKUP}`);
  await status(page, "Saved");
  await page.reload();
  assert.equal(await field(page).inputValue(), `船到河心，**缆绳**断了。\n\n${MARKUP}`);
  assert.equal(await page.locator("main img").count(), 0);
  await press(page, "Commit");
  const answer = await page.locator("#answer").getByText("Committed as revision 1").textContent();
  await page.locator("#count").getByText(/\d+ characters/.exec(answer ?? "")?.[0] ?? "?").waitFor();
  assert.equal(tool("query", { bookId: title, kind: "chapter", chapter: 1 }).title, "渡口");
  await inspect(page, "committed");
}

async function findAndReplace(page: Page, book: string): Promise<void> {
  await edit(page, book, 2);
  await append(page, "灯亮着。灯(灭)了。\n\n😀灯又亮了。");
  await page.keyboard.press("Control+f");
  await page.keyboard.insertText("灯");
  await page.getByText("1 / 3").waitFor();
  await page.keyboard.press("Enter");
  await page.getByLabel("Replace with").fill("$&灯笼");
  await press(page, "Replace");
  assert.equal(await field(page).inputValue(), "灯亮着。$&灯笼(灭)了。\n\n😀灯又亮了。");
  await inspect(page, "find");
  await press(page, "Undo");
  await page.getByLabel("Replace with").fill("烛");
  await press(page, "Replace all");
  await page.getByText("3 replaced").waitFor();
  await page.locator("#sought").fill("(灭)");
  await page.getByText("1 / 1").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+Shift+z");
  await untilStored(book, 2, "烛亮着。烛(灭)了。\n\n😀烛又亮了。");
}

async function loseNothing(page: Page, book: string): Promise<void> {
  const context = page.context();
  let text = "潮来了。";
  const type = async (more: string, tab = page): Promise<void> => {
    text += more;
    await append(tab, more);
  };
  await edit(page, book, 3);
  await append(page, text);
  await status(page, "Saved");

  // The connection drops, and then the tab is closed.
  const closed = await context.newPage();
  await edit(closed, book, 3);
  await context.setOffline(true);
  await type("断网。", closed);
  await status(closed, "Offline. Kept on this device");
  await inspect(closed, "offline");
  await closed.close();
  await context.setOffline(false);
  await open(page, "/");
  await page.getByText("typing that is not in the book yet").click();
  await inspect(page, "unsaved");
  await page.getByRole("link", { name: "Open it in the editor" }).click();
  await untilStored(book, 3, text);

  // A save arrives and its reply does not, and the author types on.
  await page.route("**/edit", async (route) => {
    await route.fetch({ url: route.request().url().replace(HOST, "127.0.0.1"), headers: { authorization: `Bearer ${token}` } });
    await route.abort();
  });
  await type("回音丢了。");
  await untilStored(book, 3, text);
  await type("接着写。");
  await page.unrouteAll({ behavior: "wait" });
  await press(page, "Save");
  await untilStored(book, 3, text);

  await edit(page, book, 3);
  await killServer();
  await type("重启。");
  await status(page, "Offline. Kept on this device");
  await startServer();
  await untilStored(book, 3, text);

  await context.clearCookies();
  await type("过期。");
  await press(page, "Save");
  await page.getByText("You have been signed out").waitFor();
  const other = await context.newPage();
  await signIn(other, token);
  await other.close();
  await untilStored(book, 3, text);

  // Leaving by a link saves first, so the next page has nothing to report.
  await type("走了。");
  await page.getByRole("link", { name: "Read" }).click();
  await page.locator(".prose").getByText("走了。").waitFor();
  await sleep(500);
  assert.equal(await page.locator(".unsaved").count(), 0);
}

async function mergeTwoTabs(page: Page, book: string): Promise<void> {
  const other = await page.context().newPage();
  await edit(page, book, 4);
  await append(page, "甲。\n\n乙。\n\n丙。");
  await status(page, "Saved");
  await edit(other, book, 4);
  await page.route("**/edit", (route) => route.abort());
  await field(page).fill("甲一。\n\n乙。\n\n丙一。");
  await field(other).fill("甲。\n\n乙二。\n\n丙二。");
  await untilStored(book, 4, "甲。\n\n乙二。\n\n丙二。");
  await page.unrouteAll();
  await press(page, "Compare and merge");
  await page.locator("#merge fieldset").nth(2).waitFor();
  assert.equal(stored(book, 4).text, "甲。\n\n乙二。\n\n丙二。");
  await inspect(page, "merge");
  await press(page, "Use the merged text");
  const merged = "甲一。\n\n乙二。\n\n丙一。\n\n丙二。";
  await untilStored(book, 4, merged);
  // The other tab has nothing of its own left, so it simply follows.
  await press(other, "Save");
  await other.getByText("The text was changed elsewhere").waitFor();
  assert.equal(await field(other).inputValue(), merged);
  await other.close();
}

async function mergeWithModel(page: Page, bookId: string): Promise<void> {
  await edit(page, bookId, 1);
  await append(page, "\n\n作者加的。");
  await status(page, "Saved");
  tool("commit", { bookId, chapter: 1, useDraft: false, edits: [{ find: "河心", replace: "江心" }] });
  await press(page, "Commit");
  await press(page, "Compare and merge");
  await press(page, "Use the merged text");
  await press(page, "Commit");
  await page.getByText("Committed as revision").waitFor();
  assert.equal(stored(bookId, 1).text, `船到江心，**缆绳**断了。\n\n${MARKUP}\n\n作者加的。`);
}

async function settleFindings(page: Page, book: string): Promise<void> {
  await edit(page, book, 9);
  await append(page, "😀天亮了。\n\n葛九说：“开船。”");
  await press(page, "Commit");
  await page.locator("#answer").getByText("was not committed").waitFor();
  await inspect(page, "refused");
  await tap(page, page.locator("#backdrop .error.name"));
  const popover = page.locator("#popover");
  await popover.getByText("Last seen or named in").waitFor();
  await popover.locator(".because").waitFor();
  await inspect(page, "finding");
  await popover.getByRole("button", { name: "Fix here" }).click();
  assert.equal(await selection(page), "葛九说：“开船。”");
  await tap(page, page.locator("#backdrop .error").last());
  await popover.getByRole("link", { name: "Fix there" }).click();
  await page.waitForURL((url) => url.searchParams.has("find"));
  await page.locator("#backdrop .name").first().waitFor();
  assert.match(await selection(page), /葛九/);
  const heights = await field(page).evaluate((area) => [area.scrollHeight, area.clientHeight]);
  assert.equal(heights[0], heights[1], "the text and its marks are set differently");
  await inspect(page, "editor");

  await page.locator("#people button").first().focus();
  await page.keyboard.press("Enter");
  await popover.getByRole("heading").waitFor();
  await inspect(page, "person");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("#people button:focus").count(), 1);

  await edit(page, book, 9);
  await tap(page, page.locator("#backdrop .error").last());
  await popover.getByRole("button", { name: "It is deliberate" }).click();
  await page.locator("#backdrop .error").first().waitFor({ state: "detached" });
  await press(page, "Commit");
  await page.getByText("Committed as revision").waitFor();
  await open(page, `/books/${book}/contradictions?show=waived`);
  await inspect(page, "waivers");
  await page.locator(".finding", { hasText: "开船" }).getByRole("button", { name: "Withdraw" }).click();
  await page.getByRole("link", { name: "Open", exact: true }).click();
  await inspect(page, "contradictions");
  await page.locator(".finding", { hasText: "开船" }).getByRole("button", { name: "It is deliberate" }).click();
  await page.getByText("Settled.").waitFor();
}

async function rewordDeath(page: Page, book: string): Promise<void> {
  await edit(page, book, 5);
  await field(page).fill((await field(page).inputValue()).replace("葛九死在天亮以前", "天还没亮，师父就走了"));
  await press(page, "Commit");
  await page.getByRole("checkbox", { name: "葛九去世" }).uncheck();
  await inspect(page, "facts");
  await press(page, "Go on and commit");
  await page.getByText("Committed as revision").waitFor();
  await open(page, `/books/${book}/chapters/5`);
  const facts = (await page.locator(".facts").allTextContents()).join();
  assert.deepEqual([facts.includes("葛九 is dead"), facts.includes("葛九去世")], [true, false]);
}

async function publish(page: Page, book: string): Promise<void> {
  await open(page, `/books/${book}/publish`);
  await page.getByLabel("A list to add").setInputFiles({ name: "平台.txt", mimeType: "text/plain", buffer: Buffer.from("缆绳\n赌场\n") });
  await press(page, "Upload");
  await press(page, "晋江");
  await page.locator("[aria-current]", { hasText: "晋江" }).waitFor();
  await inspect(page, "publish");
  await page.getByRole("link", { name: "渡口" }).click();
  await page.locator("mark", { hasText: "缆绳" }).waitFor();
  assert.deepEqual(await page.evaluate("[isSecureContext, 'clipboard' in navigator]"), [false, false]);
  await press(page, "Copy the text");
  await page.getByText("Copied.").waitFor();
  await inspect(page, "post");
  await press(page, "Mark as published");
  await page.getByRole("button", { name: "Remove the mark" }).waitFor();
  await edit(page, book, 5);
  await field(page).focus();
  await page.keyboard.press("Control+v");
  assert.match(await field(page).inputValue(), /^\u3000\u3000船到江心，缆绳断了。\n\n\u3000\u3000/);
  await status(page, "Saved");
  await open(page, `/books/${book}/edit?doc=text:1`);
  await page.getByText("so it is locked").waitFor();
  assert(!(await field(page).isEditable()));
}

await startServer();
const browser = await launch([`--host-resolver-rules=MAP ${HOST} 127.0.0.1`, "--no-proxy-server"]);
try {
  for (const { name, viewport, hasTouch } of SCREENS) {
    const context = await browser.newContext({ viewport, hasTouch, baseURL: `http://${HOST}:${port}`, locale: "en" });
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("dialog", (dialog) => faults.push(dialog.message()));
    const page = await context.newPage();
    const [book, sample] = [`夜航${name}`, `sample-${name}`];
    ctl("demo", "--language", "zh", "--book", sample);
    try {
      await signIn(page, token);
      await startBookWithInputMethod(page, book);
      await findAndReplace(page, book);
      await loseNothing(page, book);
      await mergeTwoTabs(page, book);
      await mergeWithModel(page, book);
      await settleFindings(page, sample);
      await rewordDeath(page, sample);
      await publish(page, book);
    } catch (error) {
      console.error(page.url(), faults, await page.locator("body").innerText());
      throw error;
    }
    assert.deepEqual(faults, []);
    await context.close();
    console.log(`ok   desk, ${name}`);
  }
} finally {
  await browser.close();
  await killServer();
}
