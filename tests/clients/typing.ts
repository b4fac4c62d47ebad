// A benchmark: how long a keystroke takes to reach the screen in a long chapter, beside a bare textarea.
// Usage: node typing.ts WEBNOVELD ROOT CHAPTERS...
// The files are joined and cut to 30,000 characters.

import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { SCREENS, launch, open, signIn } from "./browser.ts";
import { killServer, port, startServer, token, tool } from "./server.ts";

const LENGTH = 30_000;
const KEYSTROKES = 200;
/** Chromium's own stand-in for a mid-range phone. */
const PHONE_SLOWDOWN = 4;

/** Times each keystroke from its first event to the end of the frame that shows it. */
const STOPWATCH = `
  window.times = [];
  document.addEventListener("beforeinput", () => {
    const start = performance.now();
    requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - start)));
  }, true)`;

async function type(page: Page, name: string): Promise<void> {
  await page.evaluate(STOPWATCH);
  await page.evaluate(`{
    const area = document.querySelector("#text");
    area.focus();
    area.setSelectionRange(area.value.length / 2, area.value.length / 2);
  }`);
  for (let count = 1; count <= KEYSTROKES; count++) {
    await page.keyboard.insertText("潮");
    while ((await page.evaluate<number>("times.length")) < count) await page.waitForTimeout(10);
    // The pause lets a save and a check come in between.
    await page.waitForTimeout(count % 25 === 0 ? 1100 : 30);
  }
  const times = (await page.evaluate<number[]>("times")).sort((one, other) => one - other);
  const at = (share: number): string => `${times[Math.ceil(share * times.length) - 1].toFixed(0).padStart(6)} ms`;
  console.log(name.padEnd(30) + [0.5, 0.95, 1].map(at).join(""));
}

const text = process.argv.slice(4).map((file) => readFileSync(file, "utf8")).join("\n\n").slice(0, LENGTH);
await startServer();
const browser = await launch();
try {
  console.log(`${String(text.length)} characters`.padEnd(30) + "   median      p95     most");
  for (const { name, viewport, hasTouch } of SCREENS) {
    const page = await browser.newPage({ viewport, baseURL: `http://127.0.0.1:${port}`, locale: "en" });
    tool("init", { bookId: name, title: "夜航" });
    await signIn(page, token);
    await open(page, `/books/${name}/edit?doc=text:1`);
    await page.locator("#text").fill(text);
    await page.getByRole("button", { name: "Commit" }).click();
    await page.locator("#backdrop .name").first().waitFor();
    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setCPUThrottlingRate", { rate: hasTouch ? PHONE_SLOWDOWN : 1 });
    await type(page, `${name}, editor`);
    await page.goto("about:blank");
    await page.setContent(`<textarea id=text lang=zh style="width: 95%; height: 90vh; font: 18px/32px serif"></textarea>`);
    await page.locator("#text").fill(text);
    await type(page, `${name}, bare textarea`);
  }
} finally {
  await browser.close();
  await killServer();
}
