// The tutorials' steps in the playground. tests/test_tutorials.py runs their commands.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { PNG } from "pngjs";

import { ROOT, difference, expect, test } from "./playground";

test("the Julia tutorial's clicks give the recipe and the picture of its commands", async ({ app, page }) => {
  const tutorial = readFileSync(join(ROOT, "docs/tutorials/julia.md"), "utf8");
  const quote = (pattern: RegExp): string[] => {
    expect(tutorial).toMatch(pattern);
    return pattern.exec(tutorial)?.slice(1) ?? [];
  };

  await app.open();
  await app.press(quote(/choose \*\*(.+?)\*\*/)[0]);
  await expect(page.locator("#stage")).toHaveAttribute("data-mode", "march");
  const names = quote(/Move `(\w+)`, `(\w+)` and `(\w+)`/);
  for (const [index, value] of quote(/This page uses (\S+), (\S+) and (\S+),/).entries()) {
    await page.getByRole("slider", { name: names[index], exact: true }).fill(value);
  }
  // 28 degrees round and 10 up from the first angle.
  await app.drag(28 / 0.35, 10 / 0.35);
  const [shown, downloaded] = [await app.picture(), String(await app.download("Recipe"))];
  const copied = await app.copy("short command");
  expect(difference(PNG.sync.read(app.run(copied)), shown)).toBe(0);

  const resized = (command: string): string => command.replace(/--size \S+/, "--size 320x180");
  const fromClicks = PNG.sync.read(app.run(resized(copied)));
  const example = String(app.run(quote(/^(fractile examples .*)/m)[0], "world.frac"));
  expect(downloaded.split("\n# As it was tuned")[0]).toBe(example);
  const fromPage = PNG.sync.read(app.run(resized(quote(/^(fractile march .*)/m)[0]), "large.png"));
  expect(difference(fromClicks, fromPage)).toBe(0);
});
