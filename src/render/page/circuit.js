// The parts of a formula's board: where they are as the candies fall, and the variables' values.

/** @import { Board } from "./board.js" */
/** @import { Area, Formula, PartData, Step } from "./data.js" */

/** @typedef {{row: number}} Edge The line above a row, which sinks with the candies. */
/** @typedef {{column: number, top: Edge, bottom: Edge}} Span */
/** @typedef {Omit<PartData, "spans"> & {spans: Span[]}} Part */

/** @param {number} literal */
export const literalName = (literal) => `${literal < 0 ? "¬" : ""}x${Math.abs(literal)}`;

/**
 * The smallest area that holds some spans. What has gone is shown by the cell that took its place.
 * @param {Span[]} spans
 * @returns {Area}
 */
export function areaOf(spans) {
  const last = Math.max(1, ...spans.map((span) => span.bottom.row)) - 1;
  const row = Math.min(last, ...spans.map((span) => span.top.row));
  const [left, right] = [spans[0].column, spans[spans.length - 1].column];
  return { row, column: left, rows: last + 1 - row, columns: right + 1 - left };
}

export class Circuit {
  /**
   * @param {Formula} formula
   * @param {Board} board
   * @param {Board} written 1 where a gadget has a background colour.
   */
  constructor(formula, board, written) {
    this.formula = formula;
    this.board = board;
    this.written = written;
    /** @type {Part[]} */
    this.parts = formula.parts.map((part) => ({
      ...part,
      spans: part.spans.map(([column, top, end]) => ({ column, top: { row: top }, bottom: { row: end } })),
    }));
    this.variables = this.parts.filter((part) => part.kind === "variable");
    this.clauses = this.parts.filter((part) => part.kind === "clause");
    this.drop = this.parts.find((part) => part.name === "lemon drop");
    this.square = this.parts.find((part) => part.name === "lemon square");
    /** The literals of each clause on the board, which are those that tap it. */
    this.literals = new Map(this.clauses.map(({ clause }) => [clause, /** @type {number[]} */ ([])]));
    for (const { literal, clause } of this.parts) if (literal !== null) this.literals.get(clause)?.push(literal);
    /** The literals that have been played. */
    this.played = /** @type {Set<number>} */ (new Set());
    this.shuffles = 0;
    this.edgesByColumn = Array.from({ length: board.columns }, () => /** @type {Edge[]} */ ([]));
    // The lemon square is a place, and stays.
    for (const { spans } of this.parts.filter((part) => part !== this.square)) {
      for (const { column, top, bottom } of spans) this.edgesByColumn[column].push(top, bottom);
    }
  }

  /** Whether the parts are still there: a shuffle scatters them. */
  get isIntact() {
    return this.shuffles === 0 && this.parts.length > 0;
  }

  /** @param {number} index */
  isWritten(index) {
    return this.shuffles === 0 && this.written.cells[index] === 1;
  }

  /** Until every variable is set, a yellow candy on the square may be part of a wire. */
  get hasLanded() {
    if (!this.square || this.played.size < this.variables.length) return false;
    const { row, column } = areaOf(this.square.spans);
    return this.board.cells[this.board.index(row, column)] === this.formula.lemon;
  }

  /**
   * Whether a literal is true, or nothing if its variable is unset.
   * @param {number} literal
   */
  truthOf(literal) {
    return this.played.has(literal) || (this.played.has(-literal) ? false : undefined);
  }

  /**
   * Whether a clause is satisfied, or nothing while that is open.
   * @param {number[]} literals
   */
  truthOfClause(literals) {
    const values = literals.map((literal) => this.truthOf(literal));
    return values.includes(true) || (values.includes(undefined) ? undefined : false);
  }

  /**
   * The pairs of cells among which is the swap that sets a literal: the candy in the middle of its
   * variable goes left for false, and right for true.
   * @param {number} literal
   */
  switches(literal) {
    const { column, top, bottom } = this.variables[Math.abs(literal) - 1].spans[1];
    const left = literal < 0 ? column - 1 : column;
    return Array.from({ length: bottom.row - top.row }, (_, below) =>
      [left, left + 1].map((side) => this.board.index(top.row + below, side)),
    );
  }

  /**
   * Follows a step, and gives what takes that back.
   * @param {Step} step
   * @returns {() => void}
   */
  apply({ kind, cells, removed }) {
    if (kind === "aftermath") {
      this.shuffles++;
      return () => this.shuffles--;
    }
    if (kind === "move") {
      const unset = this.variables.map((_, index) => index + 1).filter((x) => this.truthOf(x) === undefined);
      /** @param {number} literal */
      const isSet = (literal) => this.switches(literal).some((pair) => pair.every((cell) => cells.includes(cell)));
      const literal = unset.flatMap((x) => [x, -x]).find(isSet);
      if (literal === undefined) return () => {};
      this.played.add(literal);
      return () => this.played.delete(literal);
    }
    /** @type {Edge[]} */
    const sunk = [];
    // From the top down, so that the rows still to come have not moved.
    for (const index of removed.toReversed()) {
      for (const edge of this.edgesByColumn[this.board.column(index)]) {
        if (this.board.row(index) < edge.row) continue;
        edge.row++;
        sunk.push(edge);
      }
    }
    const taken = this.written.remove(removed);
    return () => {
      sunk.forEach((edge) => edge.row--);
      this.written.restore(removed, taken);
    };
  }
}
