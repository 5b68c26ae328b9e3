import assert from "node:assert/strict";

import { json, match3, write } from "./driver.js";

const small = json("reduce data/formulas/satisfiable.cnf -o small");
export const SMALL_REPLAY = "small --moves data/formulas/satisfiable.moves";
match3("reduce data/formulas/weighted.wcnf --max-sat -o weighted");
const large = json("reduce data/formulas/random-20.cnf -o large");
write("large-moves", match3("verify data/formulas/random-20.cnf --json"));

async function set(tab, ...literals) {
  for (const literal of literals) {
    await tab.page.click(`[aria-label="Set x${Math.abs(literal)} to ${literal > 0}"]`);
  }
  await tab.press("End");
}

/** The rows that a still picture of a part shows. */
function rowsOfStill(line) {
  const numbers = [...match3(`render ${line} --cell-size 24`).matchAll(/<text x="-[^>]*>(\d+)</g)];
  return numbers.map(([, number]) => Number(number));
}

export const formulas = {
  async "setting variables plays their swaps, in any order"(tab) {
    await tab.open("small --play");
    assert.deepEqual(await tab.lines("variables"), ["unset", "unset", "unset"]);
    await set(tab, 3, -1);
    assert.deepEqual(await tab.lines("variables"), ["= false", "unset", "= true"]);
    const clauses = ["x1 ∨ x2 ∨ x3 satisfied", "¬x1 ∨ x3 satisfied", "x1 ∨ ¬x3 false", "¬x1 ∨ ¬x3 satisfied"];
    assert.deepEqual(await tab.lines("clauses"), clauses);
    await set(tab, 1, 2);
    assert.equal(await tab.text("news"), "The lemon drop has not landed: 3 of 4 clauses satisfied");
    write("exported", await tab.exported());
    const decoded = json("decode small exported");
    assert.deepEqual([decoded.assignment, `${decoded.score}`], [[-1, 2, 3], await tab.text("score")]);

    await tab.page.click("#restart");
    // At this speed each swap is still being shown when the next is made.
    await tab.page.select("#speed", "1");
    await set(tab, 2, -3, -1);
    assert.equal(await tab.text("news"), "The lemon drop has landed: 4 of 4 clauses satisfied");
    assert.deepEqual([await tab.text("score"), await tab.text("target")], [`${small.target}`, ` of ${small.target}`]);
  },

  async "a board for one chain at a time is played by its variables too"(tab) {
    const { target } = json("reduce data/formulas/satisfiable.cnf --crush lowest-first -o lowest");
    await tab.open("lowest --play");
    await set(tab, 3, -1, 2);
    assert.equal(await tab.text("news"), "The lemon drop has not landed: 3 of 4 clauses satisfied");
    await tab.page.click("#restart");
    await set(tab, 2, -3, -1);
    assert.equal(await tab.text("news"), "The lemon drop has landed: 4 of 4 clauses satisfied");
    assert.equal(await tab.text("score"), `${target}`);
  },

  async "a MAX-SAT page ends with its count"(tab) {
    await tab.open("weighted --moves data/formulas/weighted.moves", { hash: "#end" });
    assert.equal(await tab.text("news"), "3 of 4 clauses satisfied, at a cost of 2");
  },

  async "the view follows the lemon drop to its square"(tab) {
    await tab.open(SMALL_REPLAY);
    await tab.page.click("#follow-lemon");
    const middle = async () => {
      const cells = [...(await tab.cells(40, 30)).values()].filter(({ column }) => column === small.lemon[1]);
      return cells[Math.floor(cells.length / 2)].row;
    };
    const first = await middle();
    await tab.press("End");
    assert.ok(Math.abs((await middle()) - small.lemon[0]) <= 1 && first < small.lemon[0] - 20);
    assert.equal((await tab.cells(40, 30)).get(small.lemon.join()).name, "6");
  },

  async "a link to a step keeps the part, where a still picture has it"(tab) {
    write("first-swap", "254,0 254,1");
    const refilled = "small --moves first-swap --refill uniform --colours 30 --specials";
    for (const [line, step] of [[SMALL_REPLAY, 200], [refilled, 160]]) {
      await tab.open(`${line} --around "clause 3"`, { hash: `#${step}` });
      const rows = rowsOfStill(`${line} --around "clause 3" --step ${step}`);
      assert.notDeepEqual(rows, rowsOfStill(`${line} --around "clause 3" --step 0`));
      const { top, bottom } = await tab.view();
      assert.ok(Math.abs(top + bottom - rows[0] - rows.at(-1)) <= 3, `${top} to ${bottom}, not ${rows}`);
    }
  },

  async "the keys work after any control, and Space presses a focused button"(tab) {
    await tab.open(SMALL_REPLAY);
    await tab.page.select("#parts", "clause 2");
    for (const control of ["#parts", "#speed", "#comments summary", "#follow", "#position", "#fit"]) {
      await tab.page.focus(control);
      await tab.press("End");
      assert.match(await tab.text("news"), /has landed/, control);
      await tab.press("Home", "ArrowRight", "ArrowRight", "ArrowLeft");
      assert.equal(await tab.step(), 1, control);
    }
    assert.deepEqual([await tab.text("parts"), await tab.text("speed")], ["clause 2", "20"]);
    await tab.page.focus("#next");
    await tab.press(" ");
    assert.deepEqual([await tab.step(), await tab.page.$eval("#play", (button) => button.textContent)], [2, "Play"]);
    const before = await tab.view();
    await tab.press("d", "s");
    const after = await tab.view();
    assert.ok(after.left > before.left && after.top > before.top);
  },

  async "a formula of twenty variables is played to its target"(tab, context) {
    const line = "large --moves large-moves";
    await tab.open(line);
    // Times are reported and not judged, since the machine may be busy.
    context.diagnostic(`opened in ${Math.round(await tab.page.evaluate(() => performance.now()))} ms`);
    await tab.press("End");
    assert.equal(await tab.text("score"), `${large.target}`);
    await tab.open("large --play");
    const { assignment } = json("decode large large-moves");
    const longest = await tab.page.evaluate(async (literals) => {
      const times = [];
      for (const literal of literals.toReversed()) {
        const start = performance.now();
        document.querySelector(`[aria-label="Set x${Math.abs(literal)} to ${literal > 0}"]`).click();
        document.getElementById("next-move").click();
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
      }
      return Math.max(...times);
    }, assignment);
    context.diagnostic(`the slowest variable was set and its cascade skipped in ${Math.round(longest)} ms`);
    assert.equal(await tab.text("score"), `${large.target}`);
    assert.match(await tab.text("news"), /has landed: 91 of 91/);
  },
};
