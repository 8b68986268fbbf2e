import type { Page } from "@playwright/test";

import { button, expect, expectAccessible, notice, peg, test } from "./harness";

const marked = (page: Page, part: string) => page.locator(`.${part} li[aria-current=step]`);
const tree = (page: Page) => page.getByRole("img", { name: /^The tree of calls/ });

test("keys and taps go through a recursion, forwards and back", async ({ page, server }) => {
  await server.start();
  await page.goto(`${server.url}/explain`);
  await expect(notice(page)).toContainText("Step 0 of 37");
  await page.keyboard.press("ArrowRight");
  await button(page, "Next step").click();
  await expect(marked(page, "code")).toHaveText("solve(n - 1, src, spare)");
  await expect(page.locator(".state li")).toHaveText([
    "solve(n=3, src=A, dst=C)",
    "solve(n=2, src=A, dst=B)",
  ]);
  await expect(tree(page)).toHaveAccessibleName(/2 calls and 0 moves/);

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("o");
  await expect(notice(page)).toContainText("Return from solve(2, A, B)");
  await expect(peg(page, "B")).toHaveAccessibleName(/2, 1/);
  await button(page, "Next move").click();
  await expect(marked(page, "code")).toHaveText("move(n, src, dst)");
  await expect(tree(page)).toHaveAccessibleName(/4 calls and 4 moves/);
  await expectAccessible(page);

  await tree(page).getByText("solve(1, C, B)").click();
  await expect(notice(page)).toContainText("Call solve(1, C, B)");
  await page.keyboard.press("End");
  await expect(peg(page, "C")).toHaveAccessibleName(/3, 2, 1/);
});

test("the address holds the puzzle and the step", async ({ page, otherPage, server }) => {
  await server.start();
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto(`${server.url}/explain?disks=8`);
  for (const [name, title] of [
    ["A stack of tasks", "Tasks"],
    ["Adjacent recursion", "Calls"],
    ["Three stacks", "The four steps"],
  ] as const) {
    await page.getByLabel("Algorithm").selectOption({ label: name });
    await expect(page.getByRole("heading", { name: title })).toBeVisible();
    await page.keyboard.press("m");
    await page.keyboard.press("m");
    await expect(notice(page)).toContainText("Move disk");
    const step = /\d+/.exec(await notice(page).innerText());
    await expect(page).toHaveURL(new RegExp(`step=${step}$`));
    await otherPage.goto(page.url());
    await expect(notice(otherPage)).toHaveText(await notice(page).innerText());
    await expectAccessible(page);
  }
});

test("a link that cannot be followed says why", async ({ page, server }) => {
  await server.start();
  for (const [query, words] of [
    ["disks=20", "up to 255 moves"],
    ["rules=cyclic", "no textbook algorithm"],
    ["rules=clasic", "names no puzzle"],
    ["disks=<b>", "names no puzzle"],
  ] as const) {
    await page.goto(`${server.url}/explain?${query}`);
    await expect(page.locator(".trouble")).toContainText(words);
  }
  await page.goto(`${server.url}/explain?disks=1&from=c&to=b&step=999`);
  await expect(notice(page)).toContainText("Step 7 of 7 Return from solve(1, C, B)");
});
