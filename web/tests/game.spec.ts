import {
  button,
  count,
  expect,
  expectAccessible,
  newGame,
  notice,
  peg,
  tap,
  test,
} from "./harness";

test.beforeEach(({ server }) => server.start());

test("a whole game by taps, and then the next size", async ({ page, server }) => {
  await page.goto(server.url);
  await expect(button(page, "Play")).toBeVisible();
  await expectAccessible(page);
  await newGame(page, server.url);
  await expect(peg(page, "A")).toHaveAccessibleName("Peg A: disks 3, 2, 1 from the bottom up");
  await tap(page, "AC");
  await expect(notice(page)).toHaveText("Moved disk 1 from A to C.");
  await expectAccessible(page);
  await tap(page, "AB CB AC BA BC AC");
  await expect(page.getByRole("heading", { name: "Solved" })).toBeVisible();
  await expect(page.getByText("7 moves, the fewest possible")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Try 4 disks").click();
  await expect(count(page, "Remaining")).toHaveText("15");
});

test("each refusal names its rule", async ({ page, server }) => {
  await newGame(page, server.url, {}, "Adjacent");
  await expect(page.getByText("Permitted steps: A→B, B→A, B→C, C→B")).toBeVisible();
  for (const [moves, words] of [
    ["B", "Peg B has no disk"],
    ["AC", "no step between those pegs"],
    ["AB AB", "A larger disk cannot go on a smaller one"],
    ["BA", "cannot go straight back"],
  ]) {
    await tap(page, moves);
    await expect(notice(page)).toContainText(words);
  }
  await expect(count(page, "Moves")).toHaveText("1");
  await expectAccessible(page);
});

test("a drag moves the disk that it starts on, whatever is in hand", async ({ page, server }) => {
  await newGame(page, server.url);
  await peg(page, "A").dragTo(peg(page, "C"), { steps: 5 });
  await expect(notice(page)).toHaveText("Moved disk 1 from A to C.");
  await tap(page, "C");
  await peg(page, "A").dragTo(peg(page, "B"), { steps: 5 });
  await expect(notice(page)).toHaveText("Moved disk 2 from A to B.");
  await expect(page.locator("[aria-pressed=true]")).toHaveCount(0);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 800 } });

  test("a tap counts once, however far it slides within its peg", async ({ page, server }) => {
    await newGame(page, server.url);
    const device = await page.context().newCDPSession(page);
    const slides = [0, 13, 13, 0, 18, 18, 30, 30, 5, 13, 13, 5, 0, 0];
    for (const [index, letter] of [..."ACABCBACBABCAC"].entries()) {
      const box = (await peg(page, letter).boundingBox())!;
      const [x, y] = [box.x + 50, box.y + 100];
      await device.send("Input.dispatchTouchEvent", {
        type: "touchStart",
        touchPoints: [{ x, y }],
      });
      await device.send("Input.dispatchTouchEvent", {
        type: "touchMove",
        touchPoints: [{ x: x + slides[index], y }],
      });
      await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await expect(page.getByText("7 moves, the fewest possible")).toBeVisible();
  });
});

test("the keyboard alone does all that the terminal game does", async ({ page, server }) => {
  await newGame(page, server.url);
  const press = async (keys: string, expected: string) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
    await expect(page.locator("main")).toContainText(expected);
  };
  await press("?", "Hint: move disk 1 from A to C.");
  await press("1 Escape", "Put back.");
  await press("a 3", "Moved disk 1 from A to C.");
  await press("ArrowRight Space ArrowRight Space", "Moved disk 2 from A to B.");
  await press("u", "Took back a move.");
  await press("r", "Sure?");
  await press("r", "Restarted.");
  await press("x", "show?");
  await page.keyboard.press("h");
  await expect(page.getByRole("dialog")).toBeVisible();
  await expectAccessible(page);
  await press("Escape + + + s", "7 moves, the fewest possible");
  // The test waits for the new game, since Chromium may never close a page that is navigating.
  await page.keyboard.press("n");
  await expect(peg(page, "A")).toHaveAccessibleName("Peg A: disks 4, 3, 2, 1 from the bottom up");
});

test("the history can be stepped through, and marks the first wasted move", async ({
  page,
  server,
}) => {
  await newGame(page, server.url);
  await tap(page, "AC AB CA");
  const marked = page.getByRole("listitem").filter({ hasText: "first wasted" });
  await expect(marked).toContainText("Disk 1: C → A");
  await page.reload();
  await expect(marked).toContainText("Disk 1: C → A");
  await button(page, "Previous move").click();
  await expect(peg(page, "C")).toHaveAccessibleName(/^Peg C: disk 1/);
  await expectAccessible(page);
  await button(page, "Back to the game").click();
  await button(page, "Undo").click();
  await expect(marked).toHaveCount(0);
  await expect(page.getByRole("listitem")).toHaveCount(2);
});

test("the solver plays on through several parts of a long solution", async ({ page, server }) => {
  await newGame(page, server.url, { Disks: 12 });
  await page.getByLabel("Solver’s speed").fill("8");
  await button(page, "Solve").click();
  await expect(page.getByText("4,095 moves, the fewest possible")).toBeVisible({
    timeout: 120_000,
  });
});

test("the largest boards fit a phone, and their counts are exact", async ({ page, server }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await newGame(page, server.url, { Disks: 64 });
  await tap(page, "AB");
  await expect(count(page, "Remaining")).toHaveText("18,446,744,073,709,551,614");
  await expectAccessible(page);
  await newGame(page, server.url, { Disks: 64, Pegs: 8 });
  await page.keyboard.type("ah");
  await expect(peg(page, "H")).toHaveAccessibleName("Peg H: disk 1; the goal");
  await expectAccessible(page);
});

test("a label stays text, and a puzzle that cannot be is explained", async ({ page, server }) => {
  const Label = "<img src=x> & <b>bold</b>";
  await newGame(page, server.url, { Label }, "Scrambled");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(Label);
  await page.goto(server.url);
  await expect(page.getByRole("link", { name: Label })).toBeVisible();
  await page.getByLabel(/^Pegs/).fill("4");
  await page.getByLabel(/^Cyclic/).click();
  await button(page, "Play").click();
  await expect(page.locator(".trouble")).toContainText("pegs");
  await expectAccessible(page);
  for (const [path, heading] of [
    ["/s/nothing", "No such game"],
    ["/else", "No such page"],
  ]) {
    await page.goto(server.url + path);
    await expect(page.getByRole("heading")).toHaveText(heading);
    await expectAccessible(page);
  }
});
