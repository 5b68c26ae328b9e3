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
    assert.equal(await tab.text("news"), "The lemon drop has not landed: 3 of 4 clauses satisfied. False: clause 3");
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
    assert.equal(await tab.text("news"), "The lemon drop has not landed: 3 of 4 clauses satisfied. False: clause 3");
    await tab.page.click("#restart");
    await set(tab, 2, -3, -1);
    assert.equal(await tab.text("news"), "The lemon drop has landed: 4 of 4 clauses satisfied");
    assert.equal(await tab.text("score"), `${target}`);
  },

  async "a MAX-SAT page ends with its count"(tab) {
    await tab.open("weighted --moves data/formulas/weighted.moves", { hash: "#end" });
    assert.equal(await tab.text("news"), "3 of 4 clauses satisfied, at a cost of 2. False: clause 3");
  },

  async "a weighted formula's page has its own clauses, as decode numbers them"(tab) {
    await tab.open("weighted --moves data/formulas/weighted.moves", { hash: "#end" });
    const lines = ["x1 ∨ x2 ∨ x3 hard satisfied", "¬x1 weight 3 satisfied", "¬x2 weight 2 false", "¬x3 weight 4 satisfied"];
    assert.deepEqual(await tab.lines("clauses"), lines);
    assert.deepEqual(json("decode weighted data/formulas/weighted.moves").false_clauses, [3]);
    assert.ok(await tab.page.$eval("#about-weights", (note) => note.checkVisibility()));
    await tab.page.click('[aria-label="Go to clause 3"]');
    assert.equal(await tab.text("parts"), "clause 3");
  },

  async "a split clause stays one, and a helper that is set wrongly is named"(tab) {
    write("long.cnf", "p cnf 5 2\n1 2 3 4 5 0\n-1 -2 0\n");
    match3("reduce long.cnf --crush lowest-first -o split");
    await tab.open("split --play");
    assert.match((await tab.lines("variables"))[6], /Helper of clause 1: set it true just if x1 ∨ x2 ∨ x3 is false/);
    await set(tab, 1, -2, -3, -4, -5, -7, 6);
    assert.deepEqual(await tab.lines("clauses"), ["x1 ∨ x2 ∨ x3 ∨ x4 ∨ x5 satisfied", "¬x1 ∨ ¬x2 satisfied"]);
    assert.equal(await tab.text("news"), "The lemon drop has not landed: 2 of 2 clauses satisfied. Set wrongly: helper x6");
    await tab.click("undo");
    await set(tab, -6);
    assert.equal(await tab.text("news"), "The lemon drop has landed: 2 of 2 clauses satisfied");
  },

  async "a clause is satisfied when the cascade reaches it"(tab) {
    // The walk through this board in the manual has clause 2 crushed in step 96.
    await tab.open(SMALL_REPLAY, { hash: "#90" });
    const second = async () => (await tab.lines("clauses"))[1];
    assert.deepEqual([await second(), (await tab.lines("variables"))[0]], ["¬x1 ∨ x3 open", "= false"]);
    await tab.page.evaluate(() => (location.hash = "#96"));
    await tab.until("status", /^Step 96 /);
    assert.equal(await second(), "¬x1 ∨ x3 satisfied");
    const key = (await tab.lines("key")).join("\n");
    for (const part of ["Lemon drop: ", "Verdict wire: ", "Tap: "]) assert.ok(key.includes(part), part);
  },

  async "the variables' buttons stay put in a cascade, and typing in a list plays nothing"(tab) {
    await tab.open("small --play");
    await tab.click("show-legal");
    const button = '[aria-label="Set x2 to true"]';
    const place = await tab.box(button);
    await tab.page.click('[aria-label="Set x1 to false"]');
    await tab.until("event", /^round/);
    assert.deepEqual(await tab.box(button), place);
    await tab.listed();
    assert.deepEqual(await tab.box(button), place);

    await tab.page.focus("#parts");
    await tab.page.keyboard.type("clause");
    await tab.idle();
    assert.deepEqual([await tab.text("parts"), (await tab.lines("variables"))[0]], ["clause 1", "= false"]);
    assert.equal(await tab.page.$eval("#exported", (dialog) => dialog.open), false);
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
    for (const control of ["#parts", "#speed", "#clauses summary", "#follow", "#position", "#fit"]) {
      await tab.page.focus(control);
      await tab.press("End");
      assert.match(await tab.text("news"), /has landed/, control);
      await tab.press("Home", "ArrowRight", "ArrowRight", "ArrowLeft");
      assert.equal(await tab.step(), 1, control);
    }
    assert.deepEqual([await tab.text("parts"), await tab.text("speed")], ["clause 2", "20"]);
    await tab.page.focus("#next");
    await tab.press(" ");
    assert.deepEqual([await tab.step(), await tab.text("play")], [2, "Play"]);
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
        await new Promise((done) => setTimeout(done));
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
