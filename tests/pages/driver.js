// Browsers, `match3`, and a page as a user handles it. Pages are local files, or served on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

const root = resolve(import.meta.dirname, "../..");
const program = process.env.MATCH3 ?? join(root, "target/debug/match3");
const folder = mkdtempSync(join(tmpdir(), "match3-pages-"));
symlinkSync(join(root, "data"), join(folder, "data"));
symlinkSync(join(root, "tests/data/every-part.toml"), join(folder, "every-part.toml"));
symlinkSync(join(root, "tests/data/games"), join(folder, "games"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const DESKTOP = { width: 1200, height: 760 };
export const PHONE = { width: 390, height: 844, hasTouch: true };

/** Double quotes hold several words together. */
const words = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));

/** Runs `match3`, or with an ending one of the experiments, in a scratch folder. */
export function match3(line, ending = "") {
  return execFileSync(program + ending, words(line), { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export const json = (line) => JSON.parse(match3(`${line} --json`));
export const write = (name, text) => writeFileSync(join(folder, name), text);
export const read = (name) => readFileSync(join(folder, name), "utf8");
export const addressOf = (name) => pathToFileURL(join(folder, name)).href;
export const spelled = (move) => (Array.isArray(move[0]) ? move : [move]).map((pair) => pair.join()).join(" ");
export const names = (board) => board.map((row) => row.map(String));

function onPath(...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((place) => names.map((name) => join(place, name)));
  return paths.find(existsSync) ?? assert.fail(`${names[0]} is not on PATH`);
}

export const BROWSERS = {
  chromium: () =>
    puppeteer.launch({
      executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    }),
  firefox: () => puppeteer.launch({ browser: "firefox", executablePath: onPath("firefox-esr", "firefox") }),
};

export class Tab {
  static async in(browser) {
    const tab = new Tab();
    tab.page = await browser.newPage();
    tab.errors = [];
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    return tab;
  }

  static pages = new Map();

  /** Opens the page that `match3 render` writes with these arguments. */
  async open(line, { size = DESKTOP, hash = "" } = {}) {
    if (!Tab.pages.has(line)) {
      Tab.pages.set(line, `page-${Tab.pages.size}.html`);
      match3(`render ${line} -o ${Tab.pages.get(line)}`);
    }
    await this.visit(addressOf(Tab.pages.get(line)) + hash, size);
    // The tab has kept the game of any earlier test on this page.
    if (await this.page.evaluate(() => sessionStorage.length > 0 && !sessionStorage.clear())) await this.reload();
  }

  /** Opens the page of `match3 serve` with these arguments, in place of any earlier server. */
  async serve(line, size = DESKTOP) {
    await this.close();
    this.server = spawn(program, words(`serve ${line}`), { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
    const [printed] = await Promise.race([once(this.server.stdout, "data"), once(this.server, "exit")]);
    await this.visit(`${printed}`.trim(), size);
  }

  async close() {
    await this.page.goto("about:blank");
    this.server?.kill();
  }

  async visit(address, size) {
    await this.page.goto("about:blank");
    await this.resize(size);
    await this.page.goto(address);
    await this.until("status", /^Step/);
    await this.idle();
  }

  async reload() {
    await this.page.reload();
    await this.until("status", /^Step/);
    await this.idle();
  }

  /** Waits until the engine has answered all that the page has asked. */
  async idle() {
    await this.drawn();
    await this.page.waitForFunction(() => document.getElementById("stage").ariaBusy !== "true", { polling: 5 });
    await this.drawn();
  }

  async click(id) {
    await this.page.click(`#${id}`);
    await this.idle();
  }

  box(selector) {
    return this.page.$eval(selector, (found) => found.getBoundingClientRect().toJSON());
  }

  /** Waits for the cascade, and gives the legal moves that the page lists. */
  async listed() {
    await this.idle();
    await this.press("End");
    await this.until("legal", /legal/);
    return (await this.text("legal")).match(/\d+,\d+( \d+,\d+)*/g) ?? [];
  }

  /** Taps some points in turn, with a finger or the mouse. */
  async tap(points, { hasTouch } = DESKTOP) {
    for (const { x, y } of points) await (hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** Drags through some points, with a finger or the mouse. */
  async drag([first, ...rest], { hasTouch } = DESKTOP) {
    const { mouse, touchscreen } = this.page;
    const finger = hasTouch ? await touchscreen.touchStart(first.x, first.y) : await mouse.move(first.x, first.y).then(() => mouse.down());
    for (const { x, y } of rest) await (hasTouch ? finger : mouse).move(x, y);
    await (hasTouch ? finger.end() : mouse.up());
  }

  async resize({ hasTouch, ...size }) {
    // Firefox takes touches without being told to, and cannot be told.
    const isChromium = this.page.browser().protocol === "cdp";
    await this.page.setViewport(isChromium ? { ...size, hasTouch } : size);
    await this.drawn();
  }

  drawn() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  text(id) {
    return this.page.$eval(`#${id}`, (found) => (found.matches("button") ? found.textContent : (found.value ?? found.textContent)));
  }

  /** The words of each line of a list, without its buttons. */
  lines(id) {
    return this.page.$$eval(`#${id} li`, (items) =>
      items.map((item) => {
        const parts = [...item.childNodes].filter((node) => node.nodeName !== "BUTTON");
        return parts.map((node) => node.textContent).filter(Boolean).join(" ");
      }),
    );
  }

  async until(id, pattern) {
    const matches = (id, source) => new RegExp(source).test(document.getElementById(id)?.textContent);
    await this.page.waitForFunction(matches, { timeout: 20_000, polling: 20 }, id, pattern.source).catch(async () => {
      assert.fail(`#${id} reads "${await this.text(id)}", not ${pattern}. ${this.errors}`);
    });
  }

  async step() {
    return Number((await this.text("status")).match(/\d+/)[0]);
  }

  async press(...keys) {
    for (const key of keys) {
      const isShifted = key.startsWith("Shift+");
      if (isShifted) await this.page.keyboard.down("Shift");
      await this.page.keyboard.press(key.replace("Shift+", ""));
      if (isShifted) await this.page.keyboard.up("Shift");
    }
  }

  /** What the page says of the pixels at these shares of the canvas, each with its cell. */
  readouts(shares) {
    return this.page.$eval("#board", (canvas, shares) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      return shares.map(([across, down]) => {
        const [x, y] = [left + across * width, top + down * height];
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y, pointerId: 99 }));
        const [, row, column, name] = document.getElementById("pointed").textContent.match(/(\d+),(\d+) holds (\S+):/) ?? [];
        return name && { x, y, row: Number(row), column: Number(column), name };
      });
    }, shares);
  }

  /** Each cell that a sweep of the pointer meets, by `row,column`, with its middle and its tile. */
  async cells(across = 40, down = 40) {
    const shares = Array.from({ length: across * down }, (_, i) => [((i % across) + 0.5) / across, (Math.floor(i / across) + 0.5) / down]);
    const met = new Map();
    for (const hit of (await this.readouts(shares)).filter(Boolean)) {
      const key = `${hit.row},${hit.column}`;
      met.set(key, [...(met.get(key) ?? []), hit]);
    }
    const mean = (hits, axis) => hits.reduce((sum, hit) => sum + hit[axis], 0) / hits.length;
    return new Map([...met].map(([key, hits]) => [key, { ...hits[0], x: mean(hits, "x"), y: mean(hits, "y") }]));
  }

  /** The first and last rows and columns in view. */
  async view() {
    const cells = [...(await this.cells(16, 16)).values()];
    const [rows, columns] = ["row", "column"].map((axis) => cells.map((cell) => cell[axis]));
    const [top, bottom, left, right] = [Math.min(...rows), Math.max(...rows), Math.min(...columns), Math.max(...columns)];
    return { top, bottom, left, right };
  }

  /** The board in view, as rows of the tiles' names. */
  async board() {
    const rows = [];
    for (const { row, column, name } of (await this.cells()).values()) (rows[row] ??= [])[column] = name;
    return rows;
  }

  /** How many of the canvas's pixels have a colour, and the box around them. */
  async pixels(hue) {
    await this.drawn();
    return this.page.$eval("#board", (canvas, hue) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const found = { count: 0, left: Infinity, right: 0, top: Infinity, bottom: 0 };
      for (let at = 0; at < data.length; at += 4) {
        if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) !== hue || data[at + 3] < 255) continue;
        const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
        found.count++;
        [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x)];
        [found.top, found.bottom] = [Math.min(found.top, y), y];
      }
      return found;
    }, hue);
  }

  /** Moves some fingers at once, each from one point to another. */
  async swipe(...strokes) {
    const fingers = [];
    for (const [from] of strokes) fingers.push(await this.page.touchscreen.touchStart(from.x, from.y));
    for (const share of [0.5, 1]) {
      for (const [place, [from, to]] of strokes.entries()) {
        await fingers[place].move(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share);
      }
    }
    for (const finger of fingers) await finger.end();
    await this.drawn();
  }

  /** The list of moves that the page exports. */
  async exported() {
    await this.click("export");
    const text = await this.text("moves");
    const link = await this.page.$eval("#save", (anchor) => anchor.href);
    assert.equal(decodeURIComponent(link), `data:text/plain,${text}`);
    await this.page.click("#exported button");
    return text;
  }
}
