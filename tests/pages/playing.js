import assert from "node:assert/strict";

import { json, write } from "./driver.js";

const BOARD = "data/boards/8x8.txt";
const spelled = (swap) => swap.map((cell) => cell.join()).join(" ");
const firstMoves = json(`moves ${BOARD}`).moves;

/** Waits for the cascade, and gives the legal swaps that the page lists. */
async function listed(tab) {
  await tab.press("End");
  await tab.until("legal", /legal swap/);
  return (await tab.text("legal")).match(/\d+,\d+ \d+,\d+/g) ?? [];
}

export const playing = {
  async "a whole game by clicks and drags is the one that replay plays"(tab) {
    for (const rules of ["--scoring combo --base 7", "--crush lowest-first"]) {
      await tab.open(`${BOARD} --play ${rules}`);
      const cells = await tab.cells();
      await tab.page.click("#show-legal");
      const played = [];
      for (let legal = await listed(tab); legal.length > 0; legal = await listed(tab)) {
        played.push(legal.at(-1));
        const [from, to] = legal.at(-1).split(" ").map((cell) => cells.get(cell));
        if (played.length % 2) {
          for (const { x, y } of [to, from]) await tab.page.mouse.click(x, y);
        } else {
          await tab.page.mouse.move(from.x, from.y);
          await tab.page.mouse.down();
          await tab.page.mouse.move(to.x, to.y);
          await tab.page.mouse.up();
        }
        await tab.until("notice", new RegExp(`^Swapped ${played.at(-1)}$`));
        await tab.drawn();
      }
      assert.equal(await tab.text("news"), "Game over: no legal swap was left");
      const exported = await tab.exported();
      assert.equal(exported, `${played.join("\n")}\n`);
      write("exported", exported);
      const { score, board, swaps } = json(`replay ${BOARD} exported ${rules}`);
      assert.ok(swaps >= 2);
      assert.equal(await tab.text("score"), `${score}`);
      assert.deepEqual(await tab.board(), board.map((row) => row.map(String)));
    }
  },

  async "the keyboard plays, undoes and restarts"(tab) {
    await tab.open(`${BOARD} --play`);
    const first = await tab.board();
    const [[row, column], [otherRow]] = firstMoves[0];
    const play = async () => {
      await tab.press(...Array(7).fill(["ArrowUp", "ArrowLeft"]).flat());
      await tab.press(...Array(row).fill("ArrowDown"), ...Array(column).fill("ArrowRight"));
      await tab.press("Enter", otherRow > row ? "ArrowDown" : "ArrowRight");
    };
    await play();
    // The cascade plays by itself.
    await tab.until("score", /^[1-9]/);
    assert.equal(await tab.exported(), `${spelled(firstMoves[0])}\n`);
    await tab.press("u");
    assert.deepEqual([await tab.board(), await tab.text("score")], [first, "0"]);
    await play();
    await tab.page.click("#restart");
    assert.deepEqual([await tab.board(), await tab.exported()], [first, ""]);
    await tab.press("l");
    assert.deepEqual(await listed(tab), firstMoves.slice(0, 12).map(spelled));
  },

  async "an illegal swap is refused, and a level's goal and limit end the game"(tab) {
    write("small.toml", "board = '1 1 2 1 3 4 3 3'\nswaps = 1\ngoal = '3 of colour 3'");
    await tab.open("--level small.toml --play");
    const cells = await tab.cells(30, 30);
    const swap = async (...columns) => {
      for (const { x, y } of columns.map((column) => cells.get(`0,${column}`))) await tab.page.mouse.click(x, y);
      await tab.press("End");
    };
    await swap(1, 2);
    assert.equal(await tab.text("notice"), "0,1 0,2 is illegal: it makes no run");
    await swap(2, 3);
    assert.equal(await tab.text("news"), "Lost: the limit on swaps was reached");
    await swap(4, 5);
    assert.match(await tab.text("notice"), /^The game is over/);
    await tab.page.click("#undo");
    await swap(4, 5);
    assert.equal(await tab.text("news"), "Won: the goal was reached");
  },
};
