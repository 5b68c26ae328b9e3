// The code of each cell's tile, indexed column by column, each from the bottom up.

/** @import { Cell } from "./data.js" */

/**
 * A cell as a list of moves writes it.
 * @param {Cell} cell
 */
export const cellName = ({ row, column }) => `${row},${column}`;

/**
 * The pairs of numbers in a move.
 * @param {string} move
 * @returns {Cell[]}
 */
export const cellsOfMove = (move) =>
  move.split(" ").map((pair) => pair.split(",").map(Number)).map(([row, column]) => ({ row, column }));

export class Board {
  /**
   * @param {number} rows
   * @param {Uint8Array | Uint16Array | Uint32Array} cells
   */
  constructor(rows, cells) {
    this.rows = rows;
    this.columns = cells.length / rows;
    this.cells = cells;
  }

  /** @type {(row: number, column: number) => number} */
  index = (row, column) => column * this.rows + this.rows - 1 - row;

  /** @type {(row: number, column: number) => boolean} */
  contains = (row, column) => row >= 0 && column >= 0 && row < this.rows && column < this.columns;

  /** @param {number} index */
  row(index) {
    return this.rows - 1 - (index % this.rows);
  }

  /** @param {number} index */
  column(index) {
    return Math.floor(index / this.rows);
  }

  /** @type {(index: number) => Cell} */
  cell = (index) => ({ row: this.row(index), column: this.column(index) });

  /** @param {number[]} pair */
  exchange([a, b]) {
    [this.cells[a], this.cells[b]] = [this.cells[b], this.cells[a]];
  }

  /**
   * Takes candies out, lets those above fall, and gives the codes taken.
   * @param {number[]} indices In rising order.
   */
  remove(indices) {
    const codes = indices.map((index) => this.cells[index]);
    // From the top down, so that the indices still to come have not moved.
    for (const index of indices.toReversed()) {
      const top = this.index(0, this.column(index));
      this.cells.copyWithin(index, index + 1, top + 1);
      this.cells[top] = 0;
    }
    return codes;
  }

  /**
   * The inverse of `remove`.
   * @param {number[]} indices
   * @param {number[]} codes
   */
  restore(indices, codes) {
    indices.forEach((index, place) => {
      this.cells.copyWithin(index + 1, index, this.index(0, this.column(index)));
      this.cells[index] = codes[place];
    });
  }

  /**
   * Trades codes with the board, so that doing it again takes it back.
   * @param {Map<number, number>} changes
   */
  trade(changes) {
    for (const [index, code] of changes) {
      changes.set(index, this.cells[index]);
      this.cells[index] = code;
    }
  }
}
