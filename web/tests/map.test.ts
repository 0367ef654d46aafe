import { PNG } from "pngjs";

import { colourCount, difference, expect, pixels, test, type Playground } from "./playground";

const RECIPE = `view(span: 640)
r = partition(size: 200, depth: auto)
h = 50 * perlin(150, octaves: 3)
map = palette(r) * hillshade(h) * (1 - outline(r))`;

/** The world's position at a pixel of the stage, and the step, by the copied command. */
async function locate(app: Playground, column: number, row: number) {
  const [step, left, top] =
    /--step (\S+) --offset (\S+),(\S+)/
      .exec(await app.copy("command"))
      ?.slice(1)
      .map(Number) ?? [];
  return { x: (left + column) * step, y: -(top + row) * step, step };
}

test("a drag moves the map with the pointer", async ({ app }) => {
  await app.open({ recipe: RECIPE });
  const before = await app.picture();
  await app.drag(-170, 90);
  const after = await app.picture();
  const row = (picture: typeof after, left: number, top: number) =>
    pixels(picture).slice(top * picture.width + left, top * picture.width + left + 300);
  expect(row(after, 0, 190)).toEqual(row(before, 170, 100));
  await app.expectCommandToMatch();
});

test("the wheel zooms around the pointer, and keys move and go home", async ({ app, page }) => {
  await app.open({ recipe: RECIPE });
  const [first, before, { x, y }] = [await app.picture(), await locate(app, 100, 300), await app.stage()];
  await page.mouse.move(x + 100, y + 300);
  await page.mouse.wheel(0, -600);
  await expect.poll(async () => (await locate(app, 0, 0)).step).toBe(before.step / 4);
  const after = await locate(app, 100, 300);
  expect(Math.hypot(after.x - before.x, after.y - before.y)).toBeLessThan(before.step);
  await app.expectCommandToMatch();

  const surface = page.getByRole("application");
  await surface.press("ArrowRight");
  expect((await locate(app, 100, 300)).x).toBe(after.x + 80 * after.step);
  await surface.press("-");
  expect((await locate(app, 0, 0)).step).toBe(2 * after.step);
  await surface.press("Home");
  expect(difference(await app.picture(), first)).toBe(0);
});

test("two fingers pinch", async ({ app, page, context }) => {
  await app.open({ recipe: RECIPE });
  const [before, { x, y }, screen] = [
    await locate(app, 0, 0),
    await app.stage(),
    await context.newCDPSession(page),
  ];
  const fingers = (apart: number) =>
    [-1, 1].map((side, id) => ({ id, x: x + 300 + side * apart, y: y + 250 }));
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(50) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(100) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  expect((await locate(app, 0, 0)).step).toBe(before.step / 2);
});

test("the map is exact a trillion units out, and stops where 64-bit positions do", async ({ app, page }) => {
  await app.open({ recipe: RECIPE, view: { center: [1e12, -3e11], span: 700 } });
  expect(colourCount(await app.picture())).toBeGreaterThan(100);
  await app.expectCommandToMatch();
  for (let presses = 0; presses < 14; presses++) await page.getByRole("application").press("+");
  await expect(page.locator("#notice")).toContainText("as close as 64-bit positions go");
  await app.expectCommandToMatch();
});

test("hovering shows the position and every field", async ({ app, page }) => {
  await app.open({
    recipe: 'view(span: 640); sum = x + 2 * y; r = classes(7); none = r.where(0); c = "#123456"',
  });
  const [at, { x, y }] = [await locate(app, 400, 100), await app.stage()];
  await page.mouse.move(x + 400, y + 100);
  await expect(page.locator("#readout dt")).toHaveText(["x, y", "sum", "r", "none", "c"]);
  const values = [`${at.x}, ${at.y}`, `${at.x + 2 * at.y}`, "7", "no region", "#123456"];
  await expect(page.locator("#readout dd")).toHaveText(values);
});

test("a recipe that is too heavy blocks neither the page nor the next recipe", async ({ app, page }) => {
  await app.open({ recipe: RECIPE });
  await app.type("param p = 1\nheavy = partition(size: 1e-3, depth: 40).edge");
  await expect(page.getByLabel("Field")).toHaveValue("heavy");
  await app.drag(40, 0);
  await expect(page.locator("#stage")).toHaveAttribute("aria-busy", "true");
  await app.type('light = "#102030"');
  await expect(page.getByLabel("Field")).toHaveValue("light");
  expect(new Set(pixels(await app.picture()))).toEqual(new Set([0xff302010]));
});

test("terrain is lit, and can be orbited", async ({ app, page }) => {
  await app.open({
    recipe: 'view(span: 100); height = 20 * exp(-((x - 20) ^ 2 + y ^ 2) / 200); c = "#20c020"',
  });
  await app.press("Terrain");
  const front = await app.look();
  const greens = pixels(front).filter((pixel) => ((pixel >> 8) & 255) > 3 * (pixel & 255));
  expect(greens.length).toBeGreaterThan(pixels(front).length / 2);
  expect(new Set(greens).size).toBeGreaterThan(30);
  expect(colourCount(PNG.sync.read(await app.download("Picture")))).toBeGreaterThan(30);
  await app.drag(150, 20);
  expect(difference(await app.look(), front)).toBeGreaterThan(0.1);
  await app.press("Back to the first view");
  expect(difference(await app.look(), front)).toBe(0);
  await page.getByLabel("Relief").fill("1");
  expect(difference(await app.look(), front)).toBeGreaterThan(0.1);
});

test("a solid is orbited and downloaded as the command line marches and meshes it", async ({ app }) => {
  await app.open({ recipe: "hypot(hypot(x, y) - 3, z) - 1" });
  await app.press("Solid");
  const front = await app.picture();
  await app.drag(40, 60);
  await app.press("Zoom in");
  expect(difference(await app.picture(), front)).toBeGreaterThan(0.2);
  await app.expectCommandToMatch();
  await app.download("Recipe");
  const native = app.run(
    "fractile mesh world.frac --solid --resolution 160 --keep largest --fit 80mm -o a.stl",
    "a.stl",
  );
  expect((await app.download("3D print")).equals(native)).toBe(true);
});
