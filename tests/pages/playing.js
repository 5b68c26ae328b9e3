import assert from "node:assert/strict";

import { json, names, spelled, write } from "./driver.js";

const BOARD = "data/boards/8x8.txt";
const firstMoves = json(`moves ${BOARD}`).moves;

/** Plays the first swap that the page lists, so many times, and gives the swaps. */
export async function playSome(tab, count) {
  const [cells, played] = [await tab.cells(), []];
  await tab.click("show-legal");
  while (played.length < count) {
    played.push((await tab.listed())[0]);
    await tab.tap(played.at(-1).split(" ").map((cell) => cells.get(cell)));
  }
  await tab.listed();
  await tab.click("show-legal");
  return played;
}

/** What a page that can be played must keep, whichever engine plays. */
export async function losesNoGame(tab) {
  const played = await playSome(tab, 4);
  const [whole, board] = [await tab.exported(), await tab.board()];
  assert.ok(whole.endsWith(`${played.join("\n")}\n`));
  const swaps = async () => (await tab.text("status")).match(/swap (\d+ of \d+)/)[1];

  await tab.press("<", "<", "<");
  assert.deepEqual([await swaps(), await tab.exported()], ["1 of 4", whole]);
  await tab.click("undo");
  assert.equal(await swaps(), "3 of 3");
  await tab.click("redo");
  assert.deepEqual([await swaps(), await tab.board()], ["4 of 4", board]);

  await tab.reload();
  assert.deepEqual([await tab.exported(), await tab.board()], [whole, board]);
  await tab.click("restart");
  assert.equal(await swaps(), "0 of 0");
  await tab.reload();
  await tab.click("undo");
  assert.equal(await tab.exported(), whole);

  // A swap in the middle replaces the later ones, until it is undone.
  await tab.press("<", "<");
  const cells = await tab.cells();
  await tab.tap(played[2].split(" ").map((cell) => cells.get(cell)));
  await tab.idle();
  await tab.press("End");
  assert.equal(await swaps(), "3 of 3");
  await tab.click("undo");
  assert.deepEqual([await tab.exported(), await tab.board()], [whole, board]);
}

export const playing = {
  async "a whole game by clicks and drags is the one that replay plays"(tab) {
    for (const rules of ["--scoring combo --base 7", "--crush lowest-first"]) {
      await tab.open(`${BOARD} --play ${rules}`);
      const cells = await tab.cells();
      await tab.page.click("#show-legal");
      const played = [];
      for (let legal = await tab.listed(); legal.length > 0; legal = await tab.listed()) {
        played.push(legal.at(-1));
        const [from, to] = legal.at(-1).split(" ").map((cell) => cells.get(cell));
        await (played.length % 2 ? tab.tap([to, from]) : tab.drag([from, to]));
        await tab.until("notice", new RegExp(`^Played ${played.at(-1)}$`));
        await tab.drawn();
      }
      assert.equal(await tab.text("news"), "Game over: no legal swap was left");
      const exported = await tab.exported();
      assert.equal(exported, `${played.join("\n")}\n`);
      write("exported", exported);
      const { score, board, swaps } = json(`replay ${BOARD} exported ${rules}`);
      assert.ok(swaps >= 2);
      assert.equal(await tab.text("score"), `${score}`);
      assert.deepEqual(await tab.board(), names(board));
    }
  },

  async "stepping back, undoing, restarting and reloading lose no game"(tab) {
    await tab.open(`${BOARD} --play`);
    await losesNoGame(tab);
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
    assert.deepEqual(await tab.listed(), firstMoves.slice(0, 12).map(spelled));
  },

  async "an illegal swap is refused, and a level's goal and limit end the game"(tab) {
    write("small.toml", "board = '1 1 2 1 3 4 3 3'\nswaps = 1\ngoal = '3 of colour 3'");
    await tab.open("--level small.toml --play");
    const cells = await tab.cells(30, 30);
    const swap = async (...columns) => {
      await tab.tap(columns.map((column) => cells.get(`0,${column}`)));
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
