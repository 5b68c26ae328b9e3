// A game: a board, and steps that can be applied to it and taken back.

import { Circuit } from "./circuit.js";
import { clamp } from "./data.js";
import { cascade, legalSwaps } from "./rules.js";

/** @import { Board } from "./board.js" */
/** @import { Data, Rules, Step } from "./data.js" */

/** @typedef {{score: bigint, needed: bigint[]}} Tally */

export class Timeline {
  /**
   * @param {Data} data
   * @param {Board} board
   * @param {Step[]} steps
   * @param {Board | null} written
   */
  constructor(data, board, steps, written = null) {
    this.data = data;
    this.board = board;
    this.steps = steps;
    /** @type {Tally[]} */
    this.tallies = data.tallies.map(({ score, needed }) => ({ score: BigInt(score), needed: needed.map(BigInt) }));
    this.circuit = data.formula && written && new Circuit(data.formula, board, written);
    /** The layers in each cell. A count below 0 remembers that a bare cell was cleared. */
    this.jelly = data.jelly && new Int32Array(board.cells.length);
    data.jelly?.forEach((layers, row) =>
      layers.forEach((count, column) => this.jelly?.set([count], board.index(row, column))),
    );
    /** What takes back each step that has been applied. */
    this.undoers = /** @type {(() => void)[]} */ ([]);
    /** Whether a swap is legal after the last step, once somebody has asked. */
    this.hasSwapAtEnd = /** @type {boolean | undefined} */ (undefined);
  }

  /** How many steps have been applied. */
  get at() {
    return this.undoers.length;
  }

  /** @returns {Step | undefined} */
  get last() {
    return this.steps[this.at - 1];
  }

  /** @returns {Step | undefined} */
  get next() {
    return this.steps[this.at];
  }

  get moves() {
    return this.tallies.length - 1;
  }

  /** The moves that have begun. */
  get played() {
    return this.last?.move ?? 0;
  }

  get isAtRest() {
    return !this.next?.round;
  }

  /** The trail of the coming step, if that is a move that has one. */
  get trail() {
    return this.next?.kind === "move" ? this.data.trails.at(this.played) : undefined;
  }

  /** The steps of the last move so far, without the move itself. */
  get cascade() {
    return this.steps.slice(this.at - (this.last?.round ?? 0), this.at);
  }

  /** How a recorded game stood when it was last at rest. */
  get standing() {
    return this.data.tallies.at(this.played - Number(!this.isAtRest));
  }

  /** The score so far, and what the goals needed when the board was last at rest. */
  get tally() {
    if (this.isAtRest) return this.tallies[this.played];
    const { score, needed } = this.tallies[this.played - 1];
    return { score: this.cascade.reduce((sum, { points }) => sum + points, score), needed };
  }

  /** The moves that the level still allows, which is below 0 past its limit. */
  get movesLeft() {
    return this.data.limit === null ? null : BigInt(this.data.limit) - BigInt(this.played);
  }

  /** Why the game is over here, if it is. */
  get ending() {
    const { data, movesLeft } = this;
    if (!this.isAtRest) return null;
    const outOfMoves = { name: "out-of-swaps", words: `the limit on ${data.noun}s was reached` };
    if (movesLeft !== null && movesLeft < 0n) return outOfMoves;
    const ending = this.next ? null : data.play ? this.endingOfPlay() : data.ending;
    return movesLeft === 0n && (!ending || ending.name === "no-legal-swap") ? outOfMoves : ending;
  }

  endingOfPlay() {
    const { needed } = this.tally;
    if (needed.length > 0 && needed.every((count) => count === 0n)) {
      return { name: "won", words: "the goal was reached" };
    }
    this.hasSwapAtEnd ??= legalSwaps(this.board, 1).length > 0;
    return this.hasSwapAtEnd ? null : { name: "no-legal-swap", words: "no legal swap was left" };
  }

  /** @param {number} position */
  seek(position) {
    const target = clamp(position, 0, this.steps.length);
    while (this.at < target) this.apply(this.steps[this.at]);
    while (this.at > target) this.undoers.pop()?.();
  }

  /**
   * The nearest position at which the board is at rest, not counting this one.
   * @param {1 | -1} direction
   */
  restingPosition(direction) {
    let position = this.at + direction;
    while (this.steps[position]?.round > 0) position += direction;
    return position;
  }

  /** Forgets the moves after this position, at which the board is at rest. */
  truncate() {
    this.steps.length = this.at;
    this.tallies.length = this.played + 1;
    this.hasSwapAtEnd = undefined;
  }

  /**
   * Plays a legal swap and all that follows it, in place of any later moves.
   * @param {number[]} swap
   * @param {Rules} rules
   */
  play(swap, rules) {
    this.truncate();
    const [move, before] = [this.played + 1, this.tally];
    /** @param {Step} step */
    const add = (step) => {
      this.steps.push(step);
      this.apply(step);
    };
    add({ kind: "move", move, round: 0, points: 0n, cells: swap, removed: [], changes: null });
    let [round, won] = [0, 0n];
    const crushed = [];
    for (const { cells, points } of cascade(this.board, swap, rules)) {
      for (const index of cells) crushed.push(this.board.cells[index]);
      won += points;
      add({ kind: "round", move, round: ++round, points, cells, removed: cells, changes: null });
    }
    // On a board of plain candies, a goal counts either one colour or the points.
    const needed = [];
    for (const [place, { colour }] of this.data.goals.entries()) {
      const gained = colour === null ? won : BigInt(crushed.filter((code) => code === colour).length);
      needed.push(gained < before.needed[place] ? before.needed[place] - gained : 0n);
    }
    this.tallies.push({ score: before.score + won, needed });
  }

  /** The moves that have begun, one a line, as `match3 replay` reads them. */
  listMoves() {
    const moves = this.steps.slice(0, this.at).filter((step) => step.kind === "move");
    return moves.map(({ cells }) => `${cells.map((index) => this.board.name(index)).join(" ")}\n`).join("");
  }

  /** @param {Step} step */
  apply(step) {
    const { board, jelly } = this;
    const { kind, cells, changes } = step;
    /** @param {number} layers */
    const peel = (layers) => {
      if (jelly && kind === "round") for (const index of cells) jelly[index] -= layers;
    };
    const turn = () => (changes ? board.trade(changes) : board.exchange(cells));
    const taken = kind === "round" && !changes ? board.remove(cells) : null;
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
