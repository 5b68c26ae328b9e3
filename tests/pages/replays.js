import assert from "node:assert/strict";
import { readdirSync } from "node:fs";

import { PHONE, json, match3, names, write } from "./driver.js";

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

/** Steps through a replay, and gives what the page shows after each step. */
function walk(tab) {
  return tab.page.evaluate(() => {
    const text = (id) => document.getElementById(id).textContent;
    const goals = () => [...document.querySelectorAll("#goals li > :last-child")].map((count) => parseInt(count.textContent) || 0);
    return Array.from({ length: document.getElementById("position").max }, () => {
      document.getElementById("next").click();
      return { event: text("event"), score: Number(text("score")), goals: goals() };
    });
  });
}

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

  async "a game is judged by the limit that it was played under, and gives its seed"(tab) {
    const rules = "--level data/levels/02-jelly-patch.toml --seed 5";
    const rows = match3(`play ${rules} --swaps 20 --games 30 --per-swap longer.csv`).trim().split("\n").map((row) => row.split(","));
    const [number, seed, , , , swaps] = rows.find(([, , , ending, , swaps]) => ending === "won" && swaps > 8);
    const line = `${rules} --game-number ${number} --moves longer.csv`;
    await tab.open(`${line} --swaps 20`, { hash: "#end" });
    assert.deepEqual([await tab.text("news"), await tab.text("seed")], ["Won: the goal was reached", `Seed ${seed.slice(1)}`]);
    await tab.open(line, { hash: "#end" });
    assert.match(await tab.text("news"), new RegExp(`^Game over: the goal was reached, ${swaps - 7} swaps past the limit of 7`));
    await tab.press(...Array(swaps - 7).fill("<"));
    assert.deepEqual([await tab.text("left"), await tab.text("news")], ["0 swaps left", ""]);
  },

  async "each step is named, and the goals change in the round that earns it"(tab) {
    write("named.toml", `board = """2 3 4 5 %\n1 1 2 1 6\n2 4 1 3 5\n2 5 3 4 6"""\nscoring = "candies"\ngoal = ["4 of colour 2", "8 points", "chocolate"]`);
    write("named", "1,2 2,2");
    await tab.open("--level named.toml --moves named");
    assert.deepEqual(await walk(tab), [
      { event: "swap 1,2 2,2 scores 7", score: 0, goals: [4, 8, 1] },
      { event: "round 1 clears 4 cells, for 4 points", score: 4, goals: [4, 4, 1] },
      { event: "round 2 clears 3 cells, for 3 points", score: 7, goals: [1, 1, 1] },
      { event: "chocolate spreads", score: 7, goals: [1, 1, 2] },
    ]);
    for (const [board, move, rules, last] of [
      ["1 1 4 2\n2 3 1 2", "0,2 1,2", "--watchdog shuffle --min-swaps 1", /^the watchdog shuffles the board$/],
      ["1 1 1 2 3 2 3 2 3 2", "0,0", "--game collapse", /^a penalty of 5 points for the candies left$/],
      ["1 1 1", "0,0", "--game collapse", /^a bonus of 1000 points/],
    ]) {
      const name = `board-${board.length}`;
      write(name, board);
      write(`${name}-move`, move);
      await tab.open(`${name} --moves ${name}-move ${rules}`);
      const { event, score } = (await walk(tab)).at(-1);
      assert.match(event, last);
      assert.equal(score, json(`replay ${name} ${name}-move ${rules}`).score);
    }
  },

  async "a drag is stepped through leg by leg"(tab) {
    write("carried", "1 2 2\n2 1 1\n3 4 5");
    write("path", "0,0 1,0 2,0 2,1");
    await tab.open("carried --game drag --moves path");
    await tab.press("ArrowRight", "ArrowRight");
    assert.equal(await tab.text("event"), "move from 0,0, leg 2 of 3, scores 1");
    assert.deepEqual((await tab.board()).map((row) => row.join("")), ["222", "311", "145"]);
  },

  async "a ceiling takes the bubbles down, and the floor stays"(tab) {
    write("bubbles", "1 . .\n . .\n. . .\n . .");
    write("shot", "0,1");
    await tab.open("bubbles --game bubble --streams 2,3,4 --ceiling 1 --moves shot");
    const before = await tab.cells(30, 120);
    await tab.press("End");
    assert.equal(await tab.text("event"), "the ceiling comes down");
    const after = await tab.cells(30, 120);
    for (const [was, is] of [["1,0", "0,0"], ["3,0", "2,0"]]) {
      assert.ok(Math.abs(before.get(was).y - after.get(is).y) < 6, `${is} has come down to ${was}`);
    }
  },

  async "the banner covers no cell, and jelly shows under a blocker"(tab) {
    const lost = blockers.find(({ replayed }) => replayed.needed > 0).line;
    for (const size of [undefined, PHONE]) {
      await tab.open(lost, { size, hash: "#end" });
      assert.ok((await tab.box("#news")).top >= (await tab.box("#board")).bottom);
    }
    const jellied = {};
    for (const tile of ["1", "@2"]) {
      write(`under-${tile}.toml`, `board = '${tile} 2'\njelly = '1 0'`);
      await tab.open(`--level under-${tile}.toml`);
      jellied[tile] = (await tab.pixels(0x5c3d63)).count;
    }
    assert.ok(jellied["@2"] > 0.9 * jellied["1"] && jellied["1"] > 1000, JSON.stringify(jellied));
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
    assert.ok((await tab.text("caption")).includes(hostile));
    assert.equal(await tab.page.$("img"), null);
  },
};
