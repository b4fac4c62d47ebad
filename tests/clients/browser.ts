// What the tests in Chromium share. The browser is $CHROMIUM, or /usr/bin/chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { chromium, type Browser, type Page } from "playwright-core";

export const SCREENS = [
  { name: "phone", sample: "zh", viewport: { width: 390, height: 844 }, hasTouch: true },
  { name: "desktop", sample: "en", viewport: { width: 1280, height: 800 }, hasTouch: false },
];

export function launch(args: string[] = []): Promise<Browser> {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args });
}

export async function assertFits(page: Page): Promise<void> {
  const excess = await page.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth);
  assert.equal(excess, 0, `${page.url()} scrolls sideways`);
}

/** By all of axe's default rules, which include contrast and use by keyboard, in both themes. */
export async function assertAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    const faults = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`));
    assert(faults.length === 0, `${page.url()}, ${colorScheme}\n${faults.slice(0, 5).join("\n")}`);
  }
}

/** With $SCREENSHOTS set to a folder, it also saves a picture of the page there. */
export async function inspect(page: Page, name: string): Promise<void> {
  await assertFits(page);
  await assertAccessible(page);
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}-${String(page.viewportSize()?.width)}.png`) });
}

export async function open(page: Page, path: string): Promise<void> {
  assert.equal((await page.goto(path))?.status(), 200, path);
  await assertFits(page);
}

export async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function signIn(page: Page, token: string): Promise<void> {
  await open(page, "/sign-in");
  await page.getByLabel("Token").fill(token);
  await press(page, "Sign in");
  await page.getByRole("heading", { name: "Library" }).waitFor();
}
