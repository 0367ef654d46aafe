import { EXHIBITS } from "../src/exhibits";
import { colourCount, difference, expect, test } from "./playground";

test("every gallery entry opens, and but for terrain is what the command line draws", async ({
  app,
  page,
}) => {
  test.slow();
  await app.open({ recipe: "0" });
  await expect(page.locator("#gallery button")).toHaveCount(EXHIBITS.length);
  for (const { title, opens } of EXHIBITS) {
    await test.step(title, async () => {
      const entry = page.locator("#gallery").getByRole("button", { name: title, exact: true });
      await entry.click();
      await expect(entry).toHaveAttribute("aria-current", "true");
      await expect(entry.locator("img")).toHaveJSProperty("naturalWidth", 192);
      if (opens?.playing) {
        await expect.poll(async () => Number(await page.locator("#time").inputValue())).toBeGreaterThan(0.2);
        await app.press("Pause");
      }
      expect(colourCount(await app.look())).toBeGreaterThan(3);
      await expect(page.locator("#stage")).toHaveAttribute("data-mode", opens?.mode ?? "map");
      await expect(page.locator("#messages")).toBeEmpty();
      await expect(page.locator("#notice")).toBeHidden();
      if (opens?.mode !== "terrain") await app.expectCommandToMatch();
    });
  }
});

test("Back returns to the recipe that a gallery entry replaced", async ({ app, page }) => {
  await app.open({ recipe: "0" });
  await app.type("mine = perlin(40)");
  await expect(page.getByLabel("Field")).toHaveValue("mine");
  const mine = await app.picture();
  await app.press("Marble");
  expect(difference(await app.picture(), mine)).toBeGreaterThan(0.9);
  await page.goBack();
  await expect(page.getByLabel("Field")).toHaveValue("mine");
  expect(difference(await app.picture(), mine)).toBe(0);
});

test("nothing is wider than a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await app.open();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await expect(page.getByRole("button", { name: "Download" })).toBeInViewport({ ratio: 1 });
  await app.expectCommandToMatch();
});
