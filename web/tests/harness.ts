/** The real `hanoi-server` on loopback, and what a player does on its page. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

const BINARY = join(process.env.HANOI_BINARIES ?? "../target/debug", "hanoi-server");
const DATABASE = process.env.HANOI_TEST_DATABASE_URL;
export const SECRETS = { student1: "the-secret-of-student1", student2: "the-secret-of-student2" };

export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "hanoi-page-"));
  port = 0;
  #flags: string[] = [];
  #process?: ChildProcess;

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** A second start has the same port, data and flags. */
  async start(flags = this.#flags) {
    this.#flags = flags;
    const store = DATABASE ? ["--database-url", DATABASE] : ["--data-dir", this.folder];
    const all = ["--listen", `127.0.0.1:${this.port}`, ...store, ...flags];
    this.#process = spawn(BINARY, all, { env: {}, stdio: ["ignore", "pipe", "ignore"] });
    const [line] = await once(this.#process.stdout!, "data");
    this.port = Number(String(line).split(":").at(-1));
  }

  async startWithTokens(...flags: string[]) {
    this.setTokens(SECRETS);
    await this.start(["--tokens", join(this.folder, "tokens"), ...flags]);
  }

  /** Starts with a class, and gives each person's link, the teacher's first. */
  async startWithRoster(names: string[]) {
    const [list, tokens] = [join(this.folder, "class.txt"), join(this.folder, "tokens")];
    writeFileSync(list, names.join("\n"));
    const roster = ["roster", list, "--tokens", tokens, "--url", "http://school.example"];
    const secrets = execFileSync(BINARY, roster, { encoding: "utf8", env: {} }).matchAll(
      /#token=\w+/g,
    );
    await this.start(["--tokens", tokens]);
    return Array.from(secrets, ([fragment]) => `${this.url}/${fragment}`);
  }

  setTokens(secrets: Record<string, string>) {
    const lines = Object.entries(secrets).map((entry) => entry.join(" "));
    writeFileSync(join(this.folder, "tokens"), lines.join("\n"));
    this.#process?.kill("SIGHUP");
  }

  async kill() {
    const running = this.#process;
    this.#process = undefined;
    if (running?.kill("SIGKILL")) await once(running, "exit");
  }
}

/** Opens a page in a browser of its own, as another person would. */
export type NewPage = () => Promise<Page>;

/** Any script error, breach of the content policy or request to another host fails a test. */
export const test = base.extend<{ server: Server; newPage: NewPage; otherPage: Page }>({
  server: async ({ page }, use) => {
    const [server, faults] = [new Server(), [] as string[]];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (entry) => /Policy|Trusted/.test(entry.text()) && faults.push(entry.text()));
    page.on(
      "request",
      (sent) => sent.url().includes(`:${server.port}/`) || faults.push(sent.url()),
    );
    await use(server);
    await server.kill();
    rmSync(server.folder, { recursive: true });
    expect(faults).toEqual([]);
  },
  // A page that stayed open would go on calling its port, which a later test's server may get.
  newPage: async ({ browser }, use) => {
    const pages: Page[] = [];
    await use(async () => {
      const context = await browser.newContext();
      const page = await context.newPage();
      pages.push(page);
      return page;
    });
    for (const page of pages) await page.context().close();
  },
  otherPage: async ({ newPage }, use) => use(await newPage()),
});

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const peg = (page: Page, letter: string) =>
  page.getByRole("button", { name: new RegExp(`^Peg ${letter}`) });
export const notice = (page: Page) => page.getByRole("status");
export const count = (page: Page, name: string) =>
  page.locator(".counts div", { hasText: name }).locator("dd");

/** Starts a game from the first screen, with these fields filled and these boxes clicked. */
export async function newGame(page: Page, url: string, fields = {}, ...boxes: string[]) {
  await page.goto(url);
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(new RegExp(`^${label}`)).fill(String(value));
  for (const label of boxes) await page.getByLabel(new RegExp(`^${label}`)).click();
  await button(page, "Play").click();
  await expect(count(page, "Moves")).toHaveText("0");
}

/** `moves` are like "AB AC". */
export async function tap(page: Page, moves: string) {
  for (const letter of moves.replaceAll(" ", "")) await peg(page, letter).click();
}

export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ).toEqual([]);
  }
  expect(
    await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
  ).toBeLessThanOrEqual(0);
}
