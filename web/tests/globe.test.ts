// A planet, as a globe and as a map.

import { contentOf, difference, expect, pixels, test } from "./playground";

test.use({ viewport: { width: 1000, height: 600 } });

/** The east is red, and the north is green. */
const QUARTERS = "planet(radius: 9); rgb(lon > 0, lat > 0, 1)";

test("a drag turns the globe, and the command line draws the same side", async ({ app, page }) => {
  await app.open({ recipe: QUARTERS, mode: "globe" });
  const middle = async () => {
    const picture = await app.picture();
    return pixels(picture)[(picture.height >> 1) * picture.width + (picture.width >> 1)];
  };
  const first = await app.picture();
  expect(pixels(first)[0] >>> 24).toBe(0);

  // Dragging to the left and down brings the north-east into the middle.
  await app.drag(-120, 100);
  await expect.poll(() => contentOf(page.url()).view?.center.map(Math.sign)).toEqual([1, 1]);
  expect(await middle()).toBe(0xffffffff);
  await app.expectCommandToMatch();
  await app.drag(240, -200);
  expect(await middle()).toBe(0xffff0000);

  await app.press("Back to the first view");
  expect(difference(await app.picture(), first)).toBe(0);
});

test("a planet's map is the command line's too", async ({ app }) => {
  await app.open({ recipe: QUARTERS });
  await app.drag(-120, 40);
  await app.expectCommandToMatch();
});
