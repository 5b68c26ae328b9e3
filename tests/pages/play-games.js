// Plays games by the page's own rules, for tests/suite/page_rules.rs to compare with the reference.
// Each line of input is a game, and each line of output says how it stood at the start and after
// each swap.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Alone } from "../../src/render/page/alone.js";
import { Board, cellsOfMove } from "../../src/render/page/board.js";
import { Timeline } from "../../src/render/page/timeline.js";

for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const { rows, rules, swaps } = JSON.parse(line);
  const board = new Board(rows.length, new Uint16Array(rows.length * rows[0].length));
  rows.forEach((row, r) => row.forEach((colour, c) => (board.cells[board.index(r, c)] = colour)));
  const timeline = new Timeline({ moves: [], goals: [], limit: null, ending: null }, board);
  const engine = new Alone(rules);
  const standing = async () => ({
    board: rows.map((row, r) => row.map((_, c) => board.cells[board.index(r, c)])),
    legal: (await engine.legalMoves(timeline)).map((swap) => cellsOfMove(swap).map(({ row, column }) => [row, column])),
    score: `${timeline.tally.score}`,
    rounds: timeline.last?.place ?? 0,
    isOver: timeline.ending !== null,
  });
  await engine.load(timeline, { moves: [] });
  const standings = [await standing()];
  for (const swap of swaps) {
    await engine.play(timeline, swap.join(" "));
    standings.push(await standing());
  }
  for (const earlier of standings.toReversed().slice(1)) {
    await engine.load(timeline, { moves: timeline.moves.slice(0, -1) });
    assert.deepEqual(await standing(), earlier, "undoing a swap");
  }
  console.log(JSON.stringify(standings));
}
