// Uses the dashboard in Chromium as an author would, at the widths of a phone and of a desktop.
// Usage: node dashboard.ts ORIGIN TOKEN WEBNOVELCTL ROOT
// The browser is $CHROMIUM, or /usr/bin/chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import type { Page } from "playwright-core";
import { SCREENS, assertAccessible, assertFits, launch, open, press, signIn } from "./browser.ts";

const BOOK_PAGES = [
  "", "/chapters", "/chapters/N", "/plans", "/document", "/revisions", "/characters", "/character",
  "/relationships", "/foreshadowing", "/pacing", "/habits", "/timeline", "/knowledge", "/search",
  "/history", "/decisions", "/doctor", "/edit", "/contradictions", "/publish", "/post", "/card", "/debt", "/secret",
  "/figures", "/figure",
];
const MANUSCRIPT = "第一章 渡口\n\n船到河心，缆绳断了。\n\n第二章 灯塔\n\n天亮以前，灯一直没有灭。\n";

const [origin, token, webnovelctl, root] = process.argv.slice(2);

function makeSample(book: string, language: string): string {
  execFileSync(webnovelctl, ["--root", root, "demo", "--language", language, "--book", book]);
  return `/books/${book}`;
}

/** Returns a list that grows with whatever goes wrong in the page. */
function watch(page: Page): string[] {
  const faults: string[] = [];
  const report = (fault: string): void => void faults.push(`${page.url()}: ${fault}`);
  // Chromium reports breaches of the content security policy here too.
  page.on("console", (message) => {
    if (message.type() === "error") report(message.text());
  });
  page.on("pageerror", (error) => {
    report(error.message);
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== origin) report(`asks for ${request.url()}`);
  });
  page.on("response", (response) => {
    const status = response.status();
    const followsForm = status === 303 && response.request().method() === "POST";
    if (status !== 200 && !followsForm) report(`${String(status)} from ${response.url()}`);
  });
  return faults;
}

async function readChapter(page: Page, book: string): Promise<void> {
  await page.locator(`h2 a[href="${book}"]`).click();
  await page.locator(".tabs").getByRole("link", { name: "Chapters" }).click();
  await page.locator(`.contents a[href="${book}/chapters/1"]`).click();
  await page.waitForURL(`${book}/chapters/1`);
  assert((await page.locator(".prose").innerText()).length > 200, "chapter 1 has no prose");
  await page.locator("a[rel=next]").click();
  await page.waitForURL(`${book}/chapters/2`);
}

async function moveAsOf(page: Page, book: string): Promise<void> {
  await open(page, `${book}/character?name=葛九`);
  const badges = page.locator("#outcome .badges");
  await page.getByRole("slider").fill("1");
  await badges.getByText("active").waitFor();
  assert.equal(await page.getByRole("spinbutton").inputValue(), "1");
  await page.getByRole("spinbutton").fill("8");
  await badges.getByText("dead").waitFor();
  assert.equal(new URL(page.url()).searchParams.get("asOf"), "8");
}

/** The slider changes the chapter in place, so what was on the page before must follow it. */
async function keepAsOf(page: Page, book: string): Promise<void> {
  const link = (name: string) => (): Promise<void> => page.getByRole("link", { name, exact: true }).click();
  const ways: [string, () => Promise<void>][] = [
    ["/foreshadowing", link("Closed")],
    ["/characters", link("Relationships")],
    ["/characters", link("Timeline")],
    ["/search?q=葛九", (): Promise<void> => press(page, "Search")],
    ["/pacing", (): Promise<void> => press(page, "Show hidden secrets")],
  ];
  for (const [path, leave] of ways) {
    await open(page, book + path);
    await page.getByRole("slider").fill("2");
    await Promise.all([page.waitForEvent("load"), leave()]);
    assert.equal(new URL(page.url()).searchParams.get("asOf"), "2", `${path} lost the chapter`);
    assert.equal(await page.getByRole("spinbutton").inputValue(), "2");
    await assertFits(page);
  }
  await Promise.all([page.waitForEvent("load"), press(page, "Back to latest")]);
  assert.equal(new URL(page.url()).searchParams.get("asOf"), null);
  await Promise.all([page.waitForEvent("load"), press(page, "Hide hidden secrets")]);
}

async function importOverBadLine(page: Page, id: string): Promise<void> {
  const choose = (text: string): Promise<void> => page.getByLabel("Manuscript")
    .setInputFiles({ name: `${id}.txt`, mimeType: "text/plain", buffer: Buffer.from(text) });
  await open(page, "/import");
  await choose(MANUSCRIPT);
  await press(page, "Preview the split");
  await page.locator(".split li").first().waitFor();
  await choose("第一章 山门\n\n少年上山拜师。\n");
  assert.equal(await page.locator(".split li").count(), 0, "the old preview stays");
  await page.route("/import", (route) => route.abort(), { times: 1 });
  await press(page, "Import");
  await page.getByRole("alert").getByText("No reply came").waitFor();
  await page.getByRole("button", { name: "Import", exact: true }).dblclick();
  await page.getByRole("link", { name: "Open it" }).click();
  await page.waitForURL(`/books/${id}-2`);
}

async function changeLanguageAndTheme(page: Page): Promise<void> {
  await open(page, "/import");
  await page.getByLabel("Manuscript").setInputFiles({ name: "kept.txt", mimeType: "text/plain", buffer: Buffer.from(MANUSCRIPT) });
  await page.getByLabel("Title of a new book").fill("留下的书");
  await page.getByText("If the preview is wrong").click();
  await press(page, "Preview the split");
  await page.getByText("the new book “留下的书”").waitFor();
  await press(page, "Dark");
  await page.locator("html[data-theme=dark]").waitFor();
  await press(page, "简体");
  await page.getByText("将新建《留下的书》").waitFor();
  assert(await page.getByLabel("编码").isVisible(), "the options are folded again");
  await assertAccessible(page);
  await press(page, "English");
  await page.getByText("the new book “留下的书”").waitFor();
  await press(page, "Auto");
}

async function undoAndRedo(page: Page, id: string): Promise<void> {
  await open(page, `/books/${id}/history`);
  await press(page, "Undo the last change…");
  await page.getByText("This removes 2 chapters").waitFor();
  await assertFits(page);
  await page.getByRole("button", { name: "Undo", exact: true }).dblclick({ delay: 50 });
  await page.getByRole("status").getByText("Undone.").waitFor();
  await press(page, "Bring back what was undone");
  await page.getByRole("status").getByText("Brought back.").waitFor();
  await open(page, `/books/${id}/chapters/2`);
}

async function waive(page: Page, book: string): Promise<void> {
  await open(page, `${book}/chapters/6`);
  const id = await page.locator(".prose .finding").first().getAttribute("id");
  const finding = page.locator(`[id="${String(id)}"]`);
  if ((await finding.getAttribute("open")) === null) await finding.locator("summary").click();
  await assertFits(page);
  await finding.getByLabel("Reason (optional)").fill("It is meant.");
  await finding.getByRole("button", { name: "It is deliberate" }).click();
  await page.getByRole("status").getByText("Marked as deliberate.").waitFor();
  await page.getByText("It is meant.").waitFor();
  assert.equal(await finding.count(), 0, "the waived finding is still shown");
}

async function upload(page: Page, id: string): Promise<void> {
  await open(page, "/import");
  const file = { name: `${id}.txt`, mimeType: "text/plain", buffer: Buffer.from(MANUSCRIPT) };
  await page.getByLabel("Manuscript").setInputFiles(file);
  await press(page, "Preview the split");
  await page.getByText("This would make the new book").waitFor();
  assert.equal(await page.locator(".split li").count(), 2);
  await assertFits(page);
  assert.equal((await page.request.get(`/books/${id}`)).status(), 404, "the preview made a book");
  await press(page, "Import");
  await page.getByRole("link", { name: "Open it" }).click();
  await page.waitForURL(`/books/${id}`);
  await open(page, `/books/${id}/chapters/2`);
  await page.getByText("灯一直没有灭").waitFor();
}

/** Follows one link of each shape, and returns the routes that it came to. */
async function visitPages(page: Page, book: string): Promise<string[]> {
  const paths = [book, `${book}/search?q=the+葛九`];
  const shapes = new Set<string>();
  const routes = new Set<string>();
  for (const path of paths) {
    await open(page, path);
    await assertAccessible(page);
    routes.add(new URL(page.url()).pathname.slice(book.length).replace(/^\/chapters\/.+/, "/chapters/N"));
    const links = await page.locator(`a[href^="${book}/"]`)
      .evaluateAll((all) => all.map((own) => own.getAttribute("href") ?? ""));
    for (const { pathname, search, searchParams } of links.map((link) => new URL(link, origin))) {
      const kinds = [searchParams.get("show"), searchParams.get("doc")?.split(":")[0]];
      const shape = [pathname.replace(/\/[1-9]\d*$/, "/N"), ...searchParams.keys(), ...kinds].join();
      if (!shapes.has(shape)) paths.push(pathname + search);
      shapes.add(shape);
    }
  }
  return [...routes];
}

const browser = await launch();
try {
  for (const { name, sample, ...screen } of SCREENS) {
    const book = makeSample(`changed-${name}`, "zh");
    const page = await browser.newPage({ ...screen, baseURL: origin, locale: "en" });
    const faults = watch(page);
    try {
      await signIn(page, token);
      await readChapter(page, book);
      await moveAsOf(page, book);
      await waive(page, book);
      await upload(page, `uploaded-${name}`);
      const routes = await visitPages(page, makeSample(`browsed-${name}`, sample));
      assert.deepEqual(routes.sort(), BOOK_PAGES.toSorted());
      for (const path of ["/", "/connect", "/import", "/new"]) {
        await open(page, path);
        await assertAccessible(page);
      }
      await keepAsOf(page, book);
      await changeLanguageAndTheme(page);
      await undoAndRedo(page, `uploaded-${name}`);
    } finally {
      for (const fault of faults) console.error(fault);
    }
    assert.deepEqual(faults, []);
    // After the check, since the browser reports a lost request as an error.
    await importOverBadLine(page, `uploaded-${name}`);
    await page.close();
    console.log(`ok   dashboard, ${name}`);
  }
} finally {
  await browser.close();
}
