// A game: a board, and steps that can be applied to it and taken back.

import { Board } from "./board.js";
import { Circuit } from "./circuit.js";
import { clamp, counted, readRecord } from "./data.js";

/** @import { Data, Ending, Step, Trail } from "./data.js" */

/** @typedef {Step & {move: number, place: number, score: bigint}} Counted With its move from 1, its place in that from 0, and the score after it. */

export class Timeline {
  /** @param {Data} data */
  static async read(data) {
    const { codes, steps, written } = await readRecord(data);
    const timeline = new Timeline(data, new Board(data.rows, codes), written && new Board(data.rows, written));
    steps.forEach((step) => timeline.append(step));
    return timeline;
  }

  /**
   * @param {Data} data
   * @param {Board} board
   * @param {Board | null} written
   */
  constructor(data, board, written = null) {
    this.data = data;
    this.board = board;
    this.steps = /** @type {Counted[]} */ ([]);
    this.moves = [...data.moves];
    /** Why the game is over after the last step, the limit on moves apart. */
    this.outcome = data.ending;
    this.start = { score: 0n, needed: data.goals.map(({ needed }) => BigInt(needed)) };
    this.circuit = data.formula && written && new Circuit(data.formula, board, written);
    /** The layers in each cell. A count below 0 remembers that a bare cell was cleared. */
    this.jelly = data.jelly && new Int32Array(board.cells.length);
    data.jelly?.forEach((layers, row) =>
      layers.forEach((count, column) => this.jelly?.set([count], board.index(row, column))),
    );
    /** What takes back each step that has been applied. */
    this.undoers = /** @type {(() => void)[]} */ ([]);
  }

  /** How many steps have been applied. */
  get at() {
    return this.undoers.length;
  }

  /** @returns {Counted | undefined} */
  get last() {
    return this.steps[this.at - 1];
  }

  /** @returns {Counted | undefined} */
  get next() {
    return this.steps[this.at];
  }

  /** The moves that have begun. */
  get played() {
    return this.last?.move ?? 0;
  }

  get isAtRest() {
    return !this.next?.place;
  }

  /**
   * What is still to come of a move's trail, until its cascade begins.
   * @returns {Trail | undefined}
   */
  get trail() {
    const { next } = this;
    const trail = next?.event === "move" || next?.event === "leg" ? this.data.trails.at(next.move - 1) : undefined;
    return trail && { ...trail, points: trail.points.slice(next?.place) };
  }

  /** What was beside the board when it was last at rest. */
  get sideline() {
    return this.data.sidelines.at(this.played - Number(!this.isAtRest));
  }

  /** The score so far, and what the goals need. */
  get tally() {
    return this.last ?? this.start;
  }

  /** The rows that a ceiling has come down by. The board has as many rows of holes at its foot. */
  get ceiling() {
    const { board, data } = this;
    let rows = 0;
    while (data.tiling.skin === "bubbles" && data.looks[board.cells[rows]].isHole) rows++;
    return rows;
  }

  /** The moves that the level still allows, which is below 0 past its limit. */
  get movesLeft() {
    return this.data.limit === null ? null : BigInt(this.data.limit) - BigInt(this.played);
  }

  /**
   * Why the game is over here, if it is.
   * @returns {Ending | null}
   */
  get ending() {
    const { data, movesLeft, outcome } = this;
    if (this.next) return null;
    // Such moves were made under another limit, which the page does not know.
    if (movesLeft !== null && movesLeft < 0n) {
      const past = `${counted(-movesLeft, data.noun)} past the limit of ${data.limit}. For another limit, give --swaps`;
      return { name: "past-limit", words: `${outcome?.words ?? "the moves end"}, ${past}` };
    }
    const isOutOfMoves = movesLeft === 0n && (!outcome || outcome.name === "no-legal-swap");
    return isOutOfMoves ? { name: "out-of-swaps", words: `the limit on ${data.noun}s was reached` } : outcome;
  }

  /**
   * The position at which the board is at rest after so many moves.
   * @param {number} moves
   */
  positionAfter(moves) {
    const position = this.steps.findIndex(({ move }) => move > moves);
    return position < 0 ? this.steps.length : position;
  }

  /** @param {number} position */
  seek(position) {
    const target = clamp(position, 0, this.steps.length);
    while (this.at < target) this.apply(this.steps[this.at]);
    while (this.at > target) this.undoers.pop()?.();
    if (this.circuit) this.circuit.isCascading = !this.isAtRest;
  }

  /**
   * The nearest position at which the board is at rest, not counting this one.
   * @param {1 | -1} direction
   */
  restingPosition(direction, from = this.at) {
    let position = from + direction;
    while (this.steps[position]?.place > 0) position += direction;
    return position;
  }

  /** Forgets the moves after this position, at which the board is at rest. */
  truncate() {
    this.steps.length = this.at;
    this.moves.length = this.played;
  }

  /** @param {Step} step */
  append(step) {
    const { move, place, score } = this.steps.at(-1) ?? { move: 0, place: 0, score: 0n };
    const order = step.event === "move" ? { move: move + 1, place: 0 } : { move, place: place + 1 };
    this.steps.push(Object.assign(step, order, { score: score + step.points }));
  }

  /** @param {Step} step */
  apply(step) {
    const { board, jelly } = this;
    const { event, cells, changes } = step;
    /** @param {number} layers */
    const peel = (layers) => {
      if (jelly && event === "round") for (const index of cells) jelly[index] -= layers;
    };
    const turn = () => (changes ? board.trade(changes) : board.exchange(cells));
    const taken = event === "round" && !changes ? board.remove(cells) : null;
    if (!taken) turn();
    peel(1);
    const undoParts = this.circuit?.apply(step);
    this.undoers.push(() => {
      if (taken) board.restore(cells, taken);
      else turn();
      peel(-1);
      undoParts?.();
    });
  }
}
