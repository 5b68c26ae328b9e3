// What plays on a page that is one file: its own copy of the bare rule.

import { cellName, cellsOfMove } from "./board.js";
import { Refusal } from "./data.js";
import { cascade, isLegal, legalSwaps } from "./rules.js";

/** @import { Rules, Step } from "./data.js" */
/** @import { Game } from "./history.js" */
/** @import { Engine } from "./player.js" */
/** @import { Timeline } from "./timeline.js" */

/**
 * A board may have millions of cells, so the one timeline is changed in place.
 * @implements {Engine}
 */
export class Alone {
  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
  }

  /** @type {(timeline: Timeline, move: string) => Promise<Timeline>} */
  async play(timeline, move) {
    const { board } = timeline;
    const swap = cellsOfMove(move).map(({ row, column }) => board.index(row, column));
    if (swap.some((index) => board.cells[index] === 0)) throw new Refusal(`${move} is illegal: a cell is empty`);
    if (!isLegal(board, swap[0], swap[1])) throw new Refusal(`${move} is illegal: it makes no run`);
    timeline.truncate();
    timeline.moves.push(move);
    /** @param {Pick<Step, "event" | "points" | "needed" | "cells" | "removed">} step */
    const add = (step) => {
      timeline.append({ ...step, changes: null, routes: null });
      timeline.seek(Infinity);
    };
    add({ event: "move", points: 0n, needed: timeline.tally.needed, cells: swap, removed: [] });
    for (const { cells, points } of cascade(board, swap, this.rules)) {
      // On a board of plain candies, a goal counts either one colour or the points.
      const needed = timeline.data.goals.map(({ colour }, place) => {
        const gained = colour === null ? points : BigInt(cells.filter((index) => board.cells[index] === colour).length);
        const before = timeline.tally.needed[place];
        return gained < before ? before - gained : 0n;
      });
      add({ event: "round", points, needed, cells, removed: cells });
    }
    return judged(timeline);
  }

  /** @type {(timeline: Timeline, game: Game) => Promise<Timeline>} */
  async load(timeline, { moves }) {
    const shared = timeline.moves.findIndex((move, place) => move !== moves[place]);
    timeline.seek(shared < 0 ? Infinity : timeline.positionAfter(shared));
    timeline.truncate();
    for (const move of moves.slice(timeline.played)) await this.play(timeline, move);
    return judged(timeline);
  }

  /** @param {Timeline} timeline */
  async legalMoves({ board, ending }) {
    const swaps = ending ? [] : legalSwaps(board);
    swaps.sort(([a, b], [c, d]) => board.row(a) - board.row(c) || a - c || d - b);
    return swaps.map((swap) => swap.map((index) => cellName(board.cell(index))).join(" "));
  }
}

/**
 * Notes whether a game that stands at its last step is over.
 * @param {Timeline} timeline
 */
function judged(timeline) {
  const { needed } = timeline.tally;
  if (needed.length > 0 && needed.every((count) => count === 0n)) {
    timeline.outcome = { name: "won", words: "the goal was reached" };
  } else {
    const hasSwap = legalSwaps(timeline.board, 1).length > 0;
    timeline.outcome = hasSwap ? null : { name: "no-legal-swap", words: "no legal swap was left" };
  }
  return timeline;
}
