// The parts of a formula's board: where they are as the candies fall, and the variables' values.

/** @import { Board } from "./board.js" */
/** @import { Area, Formula, PartData, Step } from "./data.js" */

/** @typedef {{row: number}} Edge The line above a row, which sinks with the candies. */
/** @typedef {{column: number, top: Edge, bottom: Edge}} Span */
/** @typedef {Omit<PartData, "spans" | "switch"> & {spans: Span[], switch: Span | null}} Part */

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
    /** @type {(span: number[]) => Span} */
    const spanOf = ([column, top, end]) => ({ column, top: { row: top }, bottom: { row: end } });
    /** @type {Part[]} */
    this.parts = formula.parts.map((part) => ({
      ...part,
      spans: part.spans.map(spanOf),
      switch: part.switch && spanOf([part.switch[1], part.switch[0], part.switch[0] + 1]),
    }));
    this.variables = this.parts.filter((part) => part.kind === "variable");
    this.gadgets = this.parts.filter((part) => part.kind === "clause");
    this.drop = this.parts.find((part) => part.name === "lemon drop");
    this.square = this.parts.find((part) => part.name === "lemon square");
    /** The taps of each clause of the board. */
    this.taps = new Map(this.gadgets.map(({ gadget }) => [gadget, /** @type {Part[]} */ ([])]));
    /** The taps of each clause of the formula. */
    this.tapsByClause = formula.clauses.map(() => /** @type {Part[]} */ ([]));
    /** The taps that end in each column. */
    this.tapsByColumn = Array.from({ length: board.columns }, () => /** @type {Part[]} */ ([]));
    for (const tap of this.parts.filter((part) => part.kind === "tap")) {
      this.taps.get(tap.gadget)?.push(tap);
      this.tapsByClause[tap.clause ?? 0]?.push(tap);
      this.tapsByColumn[tap.spans[tap.spans.length - 1].column].push(tap);
    }
    /** The literals that have been played. */
    this.played = /** @type {Set<number>} */ (new Set());
    /** The literal that the last move played, if any. */
    this.latest = /** @type {number | undefined} */ (undefined);
    /** Whether its cascade is still under way. */
    this.isCascading = false;
    /** The taps that a cascade has run through. */
    this.fired = /** @type {Set<Part>} */ (new Set());
    this.shuffles = 0;
    this.edgesByColumn = Array.from({ length: board.columns }, () => /** @type {Edge[]} */ ([]));
    // The lemon square is a place, and stays.
    for (const part of this.parts.filter((part) => part !== this.square)) {
      for (const { column, top, bottom } of part.spans.concat(part.switch ?? [])) this.edgesByColumn[column].push(top, bottom);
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
   * A literal's value as some taps have it. While its cascade runs, it counts only once it has
   * reached one of them.
   * @type {(literal: number, taps: Part[]) => boolean | undefined}
   */
  truthAt(literal, taps) {
    if (!this.isCascading || Math.abs(literal) !== Math.abs(this.latest ?? 0)) return this.truthOf(literal);
    return taps.some((tap) => tap.literal === literal && this.fired.has(tap)) || undefined;
  }

  /**
   * Whether a clause is satisfied, or nothing while that is open.
   * @type {(literals: number[], taps: Part[]) => boolean | undefined}
   */
  truthOfAny(literals, taps) {
    const values = literals.map((literal) => this.truthAt(literal, taps));
    return values.includes(true) || (values.includes(undefined) ? undefined : false);
  }

  /** @param {number} clause Of the formula, from 0. */
  truthOfClause(clause) {
    return this.truthOfAny(this.formula.clauses[clause].literals, this.tapsByClause[clause]);
  }

  /** @param {Part} part A clause of the board. */
  literalsOf({ gadget }) {
    return (this.taps.get(gadget) ?? []).map((tap) => tap.literal ?? 0);
  }

  /** @param {Part} part A clause of the board. */
  truthOfGadget(part) {
    return this.truthOfAny(this.literalsOf(part), this.taps.get(part.gadget) ?? []);
  }

  /**
   * The cells of the swap that sets a literal: its variable's switch goes left for false, and
   * right for true.
   * @param {number} literal
   */
  swapFor(literal) {
    const { column, top } = /** @type {Span} */ (this.variables[Math.abs(literal) - 1].switch);
    const left = literal < 0 ? column - 1 : column;
    return [left, left + 1].map((side) => this.board.index(top.row, side));
  }

  /**
   * Follows a step, and gives what takes that back.
   * @param {Step} step
   * @returns {() => void}
   */
  apply({ event, cells, removed }) {
    if (event === "move") {
      const unset = this.variables.map((_, index) => index + 1).filter((x) => this.truthOf(x) === undefined);
      const literal = unset.flatMap((x) => [x, -x]).find((it) => this.swapFor(it).every((cell) => cells.includes(cell)));
      const { latest } = this;
      this.latest = literal;
      if (literal) this.played.add(literal);
      return () => {
        this.latest = latest;
        if (literal) this.played.delete(literal);
      };
    }
    if (event !== "round") {
      this.shuffles++;
      return () => this.shuffles--;
    }
    const fired = removed.flatMap((index) =>
      this.tapsByColumn[this.board.column(index)].filter((tap) => {
        const [{ top, bottom }, row] = [tap.spans[tap.spans.length - 1], this.board.row(index)];
        return tap.literal === this.latest && !this.fired.has(tap) && top.row <= row && row < bottom.row;
      }),
    );
    fired.forEach((tap) => this.fired.add(tap));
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
      fired.forEach((tap) => this.fired.delete(tap));
      this.written.restore(removed, taken);
    };
  }
}
