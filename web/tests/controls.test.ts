import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { colourCount, difference, expect, pixels, test } from "./playground";

const RECIPE = `param level = 0.2 in 0 .. 1
param octaves = 2 in 1 .. 8
ground = perlin(100, octaves: octaves)
slope = x * y
map = ramp(ground + level, "viridis", -1, 1)`;

test("sliders, the seed and the field each change the world as their flags do", async ({ app, page }) => {
  await app.open({ recipe: RECIPE });
  const changes = {
    "--set level=0.75": () => page.getByRole("slider", { name: "level" }).fill("0.75"),
    "--set octaves=3": () => page.getByRole("slider", { name: "octaves" }).press("ArrowRight"),
    "--seed 18446744073709551615": () => page.getByRole("textbox", { name: "Seed" }).fill("-1"),
    "--seed": () => app.press("Roll another world"),
    "--field ground": () => page.getByLabel("Field").selectOption("ground"),
    "--range": () => page.getByLabel("Field").selectOption("slope"),
  };
  for (const [flag, change] of Object.entries(changes)) {
    const before = await app.picture();
    await change();
    expect(difference(await app.picture(), before), flag).toBeGreaterThan(0.3);
    expect(await app.copy("command")).toContain(flag);
    await app.expectCommandToMatch();
  }
});

test("a slider's value outlives an edit, but not one of its own default or name", async ({ app, page }) => {
  await app.open({ recipe: RECIPE, params: { level: 0.5, octaves: 5 } });
  await app.type(RECIPE.replace("0.2", "0.3"));
  await expect(page.getByLabel("level, exactly")).toHaveValue("0.3");
  await expect(page.getByLabel("octaves, exactly")).toHaveValue("5");
  await app.type("param other = 4\nother");
  await expect(page.getByLabel("other, exactly")).toHaveValue("4");
  await expect(page.locator("#messages")).toBeEmpty();
});

test("a mistake is marked in place while the last good picture stays, until it is mended", async ({
  app,
  page,
}) => {
  await app.open({ recipe: RECIPE });
  const good = await app.picture();
  await app.type(`# Größe 🌍\n${RECIPE.replace("perlin", "perlim")}`);
  await expect(page.locator("#messages")).toContainText(/Line 4.*perlim.*perlin/);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("perlim");
  expect(difference(await app.picture(), good)).toBe(0);
  await app.type(RECIPE.replace("perlin", "simplex"));
  await expect(page.locator("#messages")).toBeEmpty();
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  expect(difference(await app.picture(), good)).toBeGreaterThan(0.5);
});

test("a warning is marked in place and the world is still drawn, until a mistake or a mend replaces it", async ({
  app,
  page,
}) => {
  const warned = "# Größe 🌍\nheight = perlin(100, hurst: 0.5)";
  await app.open({ recipe: warned });
  await expect(page.locator("#messages .warning")).toHaveText(/^Line 2 .*hurst.*no effect/);
  await expect(page.locator(".cm-lintRange-warning")).toHaveText(["0.5"]);
  expect(colourCount(await app.picture())).toBeGreaterThan(20);
  await app.type(`${warned} + nothing`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("nothing");
  await expect(page.locator("#messages .warning, .cm-lintRange-warning")).toHaveCount(0);
  await app.type(warned.replace("hurst", "octaves: 3, hurst"));
  await expect(page.locator("#messages")).toBeEmpty();
  await expect(page.locator(".cm-lintRange")).toHaveCount(0);
});

test("a file that is missing is asked for", async ({ app, page }) => {
  await app.open({ recipe: RECIPE });
  await app.type('voronoi(sites: sites("towns.csv"))');
  await expect(page.locator("#messages .error")).toContainText("drop it on this page");
});

test("the editor completes and explains functions, arguments, choices and members", async ({ app, page }) => {
  await app.open({ recipe: "cells = voronoi(size: 50)\n" });
  await page.locator(".code-function", { hasText: "voronoi" }).hover();
  await expect(page.locator(".cm-tooltip .help")).toContainText(/voronoi\(.*jitter: 1/);
  await page.getByLabel("Recipe", { exact: true }).press("Control+End");
  for (const [typed, offered] of [
    ["cel", "cells"],
    [".ed", ".edge"],
    [" + simp", "simplex"],
    ["(9, sty", "style:"],
    ['"rid', "ridged"],
  ]) {
    await page.keyboard.type(typed);
    await page.getByRole("listbox").getByRole("option", { name: offered, exact: true }).click();
  }
  await expect(page.locator(".cm-line").last()).toHaveText('cells.edge + simplex(9, style: "ridged")');
  await page.keyboard.press("End");
  await page.keyboard.type(" * x");
  await expect(page.getByRole("listbox")).toBeVisible();
  await page.keyboard.press("Enter", { delay: 100 });
  await expect(page.locator(".cm-line")).toHaveCount(3);
});

test("the clock is there only for a recipe that uses t", async ({ app, page }) => {
  await app.open({ recipe: RECIPE });
  await expect(page.locator("#clock")).toBeHidden();
  await app.type("perlin(100).at(x + 500 * t)");
  await expect(page.locator("#clock")).toBeVisible();
  const still = await app.picture();
  await app.press("Play");
  await expect.poll(async () => Number(await page.locator("#time").inputValue())).toBeGreaterThan(0.3);
  await app.press("Pause");
  expect(difference(await app.picture(), still)).toBeGreaterThan(0.5);
  await app.expectCommandToMatch();
});

test("a pair of params is a point to drag", async ({ app, page }) => {
  await app.open({
    recipe: "param c_re = 0; param c_im = 0; view(span: 640); hypot(x - c_re, y - c_im) < 5",
  });
  const { x, y, width } = await app.stage();
  await page.getByTitle("Drag to set c").hover();
  await page.mouse.down();
  await page.mouse.move(x + 150, y + 330, { steps: 3 });
  await page.mouse.up();
  const picture = pixels(await app.picture());
  expect([picture[330 * width + 150], picture[330 * width + 160]]).toEqual([0xffffffff, 0xff000000]);
});

test("a dropped spreadsheet becomes countries, and its name stays text", async ({ app, page }) => {
  await app.open({ recipe: RECIPE });
  const name = "<img src=x> it's #1.csv";
  const table = "\ufeffMy towns\r\nName;X;Y\r\nAlder;10,5;20\r\nBirch;90;35,25\r\n\r\nCedar;40;80\r\n";
  const dataTransfer = await page.evaluateHandle(
    ([name, table]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([table], name));
      return transfer;
    },
    [name, table],
  );
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
  await expect(page.getByLabel("Recipe", { exact: true })).toContainText(`sites("${name}")`);
  writeFileSync(join(app.folder, name), table);
  await app.expectCommandToMatch();
  const { features } = JSON.parse(String(await app.download("GIS layer")));
  expect(features.map(({ properties }: { properties: { Name: string } }) => properties.Name)).toEqual([
    "Alder",
    "Birch",
    "Cedar",
  ]);

  await page
    .locator("#picker")
    .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from("x,y\n1,2\n3,<b>four</b>\n") });
  await expect(page.locator("#messages")).toContainText(/<img src=x>.*<b>four<\/b>/);
  await expect(page.locator("#messages :is(img, b)")).toHaveCount(0);
});

test("a recipe file opens as Notepad saves it", async ({ app, page }) => {
  await app.open({ recipe: "0" });
  const buffer = Buffer.from("\ufeffhöhe = perlin(50)\r\n", "utf16le");
  await page.locator("#picker").setInputFiles({ name: "WORLD.FRAC", mimeType: "text/plain", buffer });
  await expect(page.getByLabel("Field")).toHaveValue("höhe");
});

test("a height file opens as terrain, and one that cannot be read replaces nothing", async ({
  app,
  page,
}) => {
  await app.open({ recipe: RECIPE });
  await page
    .locator("#picker")
    .setInputFiles({ name: "a.tif", mimeType: "image/tiff", buffer: Buffer.from("II*") });
  await expect(page.locator("#notice")).toContainText("Only the command line");
  await expect(page.getByRole("slider", { name: "level" })).toBeVisible();
  writeFileSync(
    join(app.folder, "hill.asc"),
    "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 9 2\n4 20 3\n",
  );
  await page.locator("#picker").setInputFiles(join(app.folder, "hill.asc"));
  await expect(page.getByLabel("tall, exactly")).toHaveValue("1");
  await app.expectCommandToMatch();
});
