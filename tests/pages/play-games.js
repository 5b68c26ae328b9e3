// Plays games by the page's own rules, for tests/suite/page_rules.rs to compare with the reference.
// Each line of input is a game, and each line of output says how it stood at the start and after
// each swap.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Board } from "../../src/render/page/board.js";
import { legalSwaps } from "../../src/render/page/rules.js";
import { Timeline } from "../../src/render/page/timeline.js";

for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const { rows, rules, swaps } = JSON.parse(line);
  const board = new Board(rows.length, new Uint16Array(rows.length * rows[0].length));
  rows.forEach((row, r) => row.forEach((colour, c) => (board.cells[board.index(r, c)] = colour)));
  const data = { tallies: [{ score: "0", needed: [] }], goals: [], limit: null, play: rules };
  const timeline = new Timeline(data, board, []);
  const cell = (index) => [board.row(index), board.column(index)];
  const standing = () => ({
    board: rows.map((row, r) => row.map((_, c) => board.cells[board.index(r, c)])),
    legal: legalSwaps(board).map((swap) => swap.map(cell)).sort((a, b) => {
      const [p, q] = [a.flat(), b.flat()];
      return p.map((number, place) => number - q[place]).find((difference) => difference) ?? 0;
    }),
    score: `${timeline.tally.score}`,
    rounds: timeline.last?.round ?? 0,
    isOver: timeline.ending !== null,
  });
  const standings = [standing()];
  for (const swap of swaps) {
    timeline.play(swap.map(([row, column]) => board.index(row, column)), rules);
    standings.push(standing());
  }
  for (const earlier of standings.toReversed().slice(1)) {
    timeline.seek(timeline.restingPosition(-1));
    timeline.truncate();
    assert.deepEqual(standing(), earlier, "undoing a swap");
  }
  console.log(JSON.stringify(standings));
}
