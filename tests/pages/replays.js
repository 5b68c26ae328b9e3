import assert from "node:assert/strict";
import { readdirSync } from "node:fs";

import { json, match3, write } from "./driver.js";

const names = (board) => board.map((row) => row.map(String));

/** The flags that replay one of some games of a level, with what `replay` says of each. */
function games(level, player, count) {
  const rules = `--level ${level} --seed 3`;
  const list = `${level.replaceAll("/", "-")}-${player}.csv`;
  match3(`play ${rules} --player ${player} --games ${count} -o games.csv --per-swap ${list}`);
  return Array.from({ length: count }, (_, number) => ({
    line: `${rules} --game-number ${number} --moves ${list}`,
    replayed: json(`replay ${rules} --game-number ${number} ${list}`),
  }));
}

const everything = games("data/levels/10-everything.toml", "greedy", 1)[0];
const blockers = ["greedy", "random"].flatMap((player) => games("data/levels/blockers.toml", player, 6));
const everyGame = readdirSync(new URL("../data/games", import.meta.url))
  .filter((name) => name.endsWith(".toml"))
  .map((name) => games(`games/${name}`, "random", 1)[0]);

export const replays = {
  async "every game ends on the board and the score that replay gives, and rewinds"(tab) {
    for (const { line, replayed } of [everything, ...everyGame]) {
      await tab.open(line);
      const first = await tab.board();
      await tab.press("End");
      assert.equal(await tab.text("score"), `${replayed.score}`, line);
      assert.deepEqual(await tab.board(), names(replayed.board), line);
      await tab.press("Home");
      assert.deepEqual(await tab.board(), first, line);
      await tab.page.select("#speed", "20");
      await tab.page.click("#play");
      await tab.until("status", /^Step ([4-9]|\d\d)/);
    }
  },

  async "a level shows its name, goals, swaps left and key"(tab) {
    const { line, replayed } = everything;
    await tab.open(line);
    assert.equal(await tab.page.title(), "10-everything.toml");
    assert.deepEqual(await tab.lines("goals"), ["Jelly 22 to go", "Chocolate 6 to go", "Ingredients 2 to go"]);
    assert.equal(await tab.text("left"), "28 swaps left");
    const key = (await tab.lines("key")).join("\n");
    for (const words of ["1: red circle", "Blocker", "Chocolate", "Ingredient", "Lock", "Hole", "Jelly of two"]) {
      assert.ok(key.includes(words), words);
    }
    assert.ok((await tab.pixels(0x96608f)).count > 0, "deep jelly is drawn");
    await tab.press("End");
    const counts = (await tab.lines("goals")).map((goal) => Number(goal.match(/\d+/) ?? 0));
    assert.deepEqual(counts, replayed.goals.map(({ needed }) => needed));
    assert.equal(parseInt(await tab.text("left")), 28 - replayed.swaps);
  },

  async "a won and a lost game differ"(tab) {
    await tab.open(blockers.find(({ replayed }) => replayed.ending === "won").line);
    assert.equal(await tab.text("news"), "");
    await tab.press("End");
    assert.equal(await tab.text("news"), "Won: the goal was reached");
    await tab.open(blockers.find(({ replayed }) => replayed.needed > 0).line, { hash: "#end" });
    assert.equal(await tab.text("news"), "Lost: the limit on swaps was reached");
  },

  async "the address follows the step, and the step the address"(tab) {
    await tab.open(`${everything.line} --step 3`);
    assert.equal(await tab.step(), 3);
    await tab.press("ArrowRight", "ArrowRight");
    await tab.page.waitForFunction(() => location.hash === "#5");
    await tab.page.evaluate(() => (location.hash = "#9"));
    await tab.until("status", /^Step 9 /);
  },

  async "the readout follows the board under a still pointer"(tab) {
    write("row", "1 1 2 1");
    write("row-swap", "0,2 0,3");
    await tab.open("row --moves row-swap");
    const { x, y } = (await tab.cells(20, 30)).get("0,2");
    await tab.page.mouse.move(x, y);
    await tab.until("pointed", /^0,2 holds 2: blue square$/);
    await tab.press("ArrowRight");
    assert.equal(await tab.text("pointed"), "0,2 holds 1: red circle");
    await tab.press("End");
    assert.equal(await tab.text("pointed"), "0,2 holds 0: empty");
  },

  async "a file's text stays text"(tab) {
    const hostile = "</script><img src=x onerror=alert(1)>%%data%%";
    write("<b>&amp;", `# ${hostile}\n1 2\n2 1`);
    await tab.open("<b>&amp;");
    assert.equal(await tab.page.$eval("h1", (title) => title.textContent), "<b>&amp;");
    assert.ok((await tab.text("comments")).includes(hostile));
    assert.equal(await tab.page.$("img"), null);
  },
};
