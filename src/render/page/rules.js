// The bare rule: which swaps are legal, and what follows one.

/** @import { Board } from "./board.js" */
/** @import { Rules } from "./data.js" */

/** @typedef {{first: number, stride: number, length: number}} Chain From its lowest or leftmost cell. */

/**
 * The longest line of one colour through a candy.
 * @param {Board} board
 * @param {number} index
 * @param {boolean} isVertical
 * @returns {Chain | null} None if it is shorter than three.
 */
function chainThrough({ cells, rows }, index, isVertical) {
  const stride = isVertical ? 1 : rows;
  const start = isVertical ? index - (index % rows) : 0;
  const end = isVertical ? start + rows : cells.length;
  let [first, last] = [index, index];
  while (first - stride >= start && cells[first - stride] === cells[index]) first -= stride;
  while (last + stride < end && cells[last + stride] === cells[index]) last += stride;
  const length = (last - first) / stride + 1;
  return length < 3 ? null : { first, stride, length };
}

/** @type {(board: Board, index: number) => boolean} */
const isInChain = (board, index) =>
  (chainThrough(board, index, false) ?? chainThrough(board, index, true)) !== null;

/**
 * Whether two neighbours on a board at rest may be swapped.
 * @param {Board} board
 * @param {number} a
 * @param {number} b
 */
export function isLegal(board, a, b) {
  const { cells } = board;
  const first = cells[a];
  const second = cells[b];
  if (first === 0 || second === 0 || first === second) return false;
  cells[a] = second;
  cells[b] = first;
  const makesRun = isInChain(board, a) || isInChain(board, b);
  cells[a] = first;
  cells[b] = second;
  return makesRun;
}

/**
 * The legal swaps of a board at rest, each with its cells in reading order.
 * @param {Board} board
 * @param {number} most
 */
export function legalSwaps(board, most = Infinity) {
  const { cells, rows } = board;
  const swaps = [];
  for (let index = 0; index < cells.length && swaps.length < most; index++) {
    const [right, below] = [index + rows, index - 1];
    if (right < cells.length && isLegal(board, index, right)) swaps.push([index, right]);
    if (index % rows > 0 && isLegal(board, index, below)) swaps.push([index, below]);
  }
  return swaps;
}

/**
 * The chains that pass through some cells or any above them. A board may have millions of cells,
 * but a new chain can only be where something fell.
 * @param {Board} board
 * @param {number[]} stirred
 */
function chainsFrom(board, stirred) {
  /** @type {Map<number, number>} */
  const lowest = new Map();
  for (const index of stirred) {
    const column = board.column(index);
    lowest.set(column, Math.min(index, lowest.get(column) ?? index));
  }
  /** @type {Map<number, Chain>} */
  const chains = new Map();
  for (const [column, from] of lowest) {
    const top = board.index(0, column);
    for (let index = from; index <= top && board.cells[index] !== 0; index++) {
      const across = chainThrough(board, index, false);
      const up = chainThrough(board, index, true);
      if (across) chains.set(2 * across.first, across);
      if (up) chains.set(2 * up.first + 1, up);
    }
  }
  return [...chains.values()];
}

/** @param {Chain} chain */
const cellsOf = ({ first, stride, length }) => Array.from({ length }, (_, i) => first + i * stride);

/**
 * The rounds that follow a swap, once its candies have changed places. The caller removes each
 * round's cells before it asks for the next.
 * @param {Board} board
 * @param {number[]} swap
 * @param {Rules} rules
 */
export function* cascade(board, swap, { crush, scoring, base }) {
  /** @type {(a: Chain, b: Chain) => number} */
  const lowestFirst = (a, b) =>
    (a.first % board.rows) - (b.first % board.rows) || a.first - b.first || b.stride - a.stride;
  let standing = chainsFrom(board, swap);
  for (let doublings = 0n; standing.length > 0; doublings++) {
    const chains = crush === "together" ? standing : standing.sort(lowestFirst).slice(0, 1);
    const cells = [...new Set(chains.flatMap(cellsOf))].sort((a, b) => a - b);
    const points = {
      "chains": () => BigInt(chains.length),
      "candies": () => BigInt(cells.length),
      "run-length": () => BigInt(chains.reduce((sum, { length }) => sum + length - 2, 0)),
      "combo": () => (BigInt(cells.length) * BigInt(base)) << doublings,
    }[scoring]();
    yield { cells, points };
    standing = chainsFrom(board, standing.flatMap(cellsOf));
  }
}
