import { readFileSync } from "node:fs";

import type { Page } from "@playwright/test";

import {
  button,
  count,
  expect,
  expectAccessible,
  type NewPage,
  notice,
  tap,
  test,
} from "./harness";

const tile = (page: Page, name: string) => page.locator(".students li", { hasText: name });
const tally = (page: Page) => page.locator(".tally b");

async function setWork(teacher: Page, link: string, label: string, disks: number) {
  await teacher.goto(link);
  await teacher.getByRole("link", { name: "Class" }).click();
  await teacher.getByLabel(/^Label/).fill(label);
  await teacher.getByLabel(/^Disks/).fill(String(disks));
  await teacher.getByRole("button", { name: /^Set it for/ }).click();
  await expect(teacher.getByRole("heading", { level: 1 })).toHaveText(label);
}

async function openWork(newPage: NewPage, link: string) {
  const student = await newPage();
  await student.goto(link);
  await expect(student.getByRole("heading").first()).toHaveText("Your set work");
  await student.getByRole("link", { name: /to do/ }).click();
  await expect(count(student, "Moves")).toHaveText("0");
  return student;
}

test("a teacher and three students do a lesson", async ({ page, server, newPage }) => {
  const names = ["Ana García", "<i>Ben</i> O'Neil", "王 伟"];
  const [teacher, ...links] = await server.startWithRoster(names);
  const label = `lesson ${server.port}`;
  await setWork(page, teacher, label, 2);
  await expect(page.locator(".students bdi")).toHaveText(names);
  await expect(tally(page)).toHaveText(["3", "0", "0", "0"]);

  const ana = await openWork(newPage, links[0]);
  await tap(ana, "AC CB AC BC");
  await expect(tile(page, "Ana")).toContainText("Solved4 moves");
  await button(ana, "Try again").click();
  await expect(count(ana, "Moves")).toHaveText("0");
  await tap(ana, "AB AC BC");
  await button(ana, "Try again").click();
  await expect(count(ana, "Moves")).toHaveText("0");
  await expect(ana.getByText("Set work, best 3 moves")).toBeVisible();

  const ben = await openWork(newPage, links[1]);
  await tap(ben, "AB");
  await expect(tile(page, "Ben")).toContainText("Playing1 move");
  await tap(ben, "BC CA AB BC CA AB BC CA AB");
  await expect(tile(page, "Ben")).toContainText("Stuck10 moves so far");
  const wei = await openWork(newPage, links[2]);
  await wei.goto(`${server.url}/class`);
  await expect(wei.getByRole("heading")).toHaveText("For teachers");
  await wei.goto(server.url);
  await expect(wei.getByText("Your set work")).toBeVisible();
  await expectAccessible(wei);
  await expect(tally(page)).toHaveText(["1", "0", "1", "1"]);
  await expectAccessible(page);

  const downloading = page.waitForEvent("download");
  await button(page, "Download CSV").click();
  const rows = readFileSync(await (await downloading).path(), "utf8").split("\n");
  expect(rows.map((row) => row.split(",").slice(0, 7).join())).toEqual([
    "\ufeffname,status,moves,optimal,tries,refused,undone",
    "Ana García,solved,3,3,2,0,7",
    "<i>Ben</i> O'Neil,playing,10,3,1,0,0",
    "王 伟,not_started,0,3,0,0,0",
    "",
  ]);

  // Ana has restarted, so her tile opens the try that counts.
  await tile(page, "Ana").click();
  await expect(page.getByText("Ana García’s game")).toBeVisible();
  await expect(page.locator(".moves button")).toHaveCount(3);
  await page.goBack();

  await button(page, "Hide names").click();
  await expect(page.locator(".students bdi")).toHaveCount(0);
  await tile(page, "Stuck").click();
  await expect(count(page, "Moves")).toHaveText("10");
  await tap(ben, "BC");
  await expect(notice(page)).toHaveText("Someone moved disk 1 from B to C.");
  await expect(page.locator("body")).not.toContainText("Ben");
  await page.goBack();

  const asked = new Promise((tell) =>
    page.once("dialog", (it) => it.accept().then(() => tell(it.message()))),
  );
  await button(page, "Delete this work").click();
  expect(await asked).toContain("3 students: 1 solved, 1 playing, 1 not started");
  await expect(notice(ben)).toHaveText("This game has been deleted.");
  await expect(page.getByRole("heading", { name: "Set work" })).toBeVisible();
  await expectAccessible(page);
});

test("work for some students can be widened to a class of 300, on a phone", async ({
  page,
  server,
}) => {
  const [teacher] = await server.startWithRoster(Array.from({ length: 300 }, (_, n) => `s${n}`));
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto(teacher.replace("/#", "/class#"));
  await page.getByLabel(/^Label/).fill("big");
  await page.getByText("Only for some students").click();
  await page.getByLabel("s7", { exact: true }).check();
  await button(page, "Set it for 1 student").click();
  await expect(page.locator(".students bdi")).toHaveText(["s7"]);
  await expectAccessible(page);

  await button(page, "Set it for the 299 other students too").click();
  await expect(tally(page).first()).toHaveText("300");
  await expect(page.locator(".students bdi").nth(7)).toHaveText("s7");
});
