// Where each tile is while a step is under way.

/** @import { Camera } from "./camera.js" */
/** @import { Area, Point, Step } from "./data.js" */
/** @import { Timeline } from "./timeline.js" */

/** @typedef {{code: number, at: Point, size: number, isMarked: boolean}} Placed */

/** The share of a round spent crushing. The rest is the fall. */
const CRUSH_SHARE = 0.45;

/** @type {(from: Point, to: Point, share: number) => Point} */
const between = (from, to, share) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/**
 * The tiles in view, from the back to the front.
 * @param {Timeline} timeline
 * @param {Camera} camera
 * @param {number} progress How far the coming step has gone, from 0 to 1.
 */
export function placeTiles(timeline, camera, progress) {
  const { board, next } = timeline;
  const { seen } = camera;
  const isFalling = next !== undefined && next.kind !== "move" && progress > CRUSH_SHARE;
  if (isFalling) return falling(timeline, camera, next, ((progress - CRUSH_SHARE) / (1 - CRUSH_SHARE)) ** 2);
  const marked = new Set(next?.cells);
  /** @type {Map<number, Placed>} */
  const placed = new Map();
  for (let column = seen.column; column < seen.column + seen.columns; column++) {
    for (let row = seen.row; row < seen.row + seen.rows; row++) {
      const index = board.index(row, column);
      const isMarked = marked.has(index);
      const size = isMarked && next?.kind === "round" ? 1 - progress / CRUSH_SHARE : 1;
      placed.set(index, { code: board.cells[index], at: camera.middleOf(row, column), size, isMarked });
    }
  }
  if (next?.kind === "move") {
    next.cells.forEach((index, place) => {
      const [tile, other] = [placed.get(index), next.cells[next.cells.length - 1 - place]];
      if (tile) tile.at = between(tile.at, camera.middleOf(board.row(other), board.column(other)), progress);
    });
  }
  return [...placed.values()];
}

/**
 * The board after a step, on its way down.
 * @param {Timeline} timeline
 * @param {Camera} camera
 * @param {Step} step
 * @param {number} fallen From 0 to 1.
 */
function falling(timeline, camera, step, fallen) {
  const { seen } = camera;
  /** @type {Placed[]} */
  const placed = [];
  for (let column = seen.column; column < seen.column + seen.columns; column++) {
    const falls = step.changes ? recordedFalls(timeline, step, column) : bareFalls(timeline, step, column, seen);
    for (const { code, row, drop } of falls) {
      const { x, y } = camera.middleOf(row, column);
      if (y - drop > seen.row + seen.rows || y < seen.row) continue;
      placed.push({ code, at: { x, y: y - drop * (1 - fallen) }, size: 1, isMarked: false });
    }
  }
  return placed;
}

/** @typedef {{code: number, row: number, drop: number}} Fall A tile, where it lands, and how far it falls. */

/** @type {(timeline: Timeline, step: Step, column: number, seen: Area) => Fall[]} */
function bareFalls({ board }, step, column, seen) {
  const removed = step.removed.filter((index) => board.column(index) === column);
  const falls = [];
  // Candies from above the view fall into it.
  for (let row = Math.max(0, seen.row - removed.length); row < seen.row + seen.rows; row++) {
    const index = board.index(row, column);
    const drop = removed.filter((gone) => gone < index).length;
    if (!removed.includes(index)) falls.push({ code: board.cells[index], row: row + drop, drop });
  }
  return falls;
}

/**
 * The rules are unknown here, but tiles keep their order in a column. One that does not fit that
 * order came from elsewhere, and drops by a cell.
 * @type {(timeline: Timeline, step: Step, column: number) => Fall[]}
 */
function recordedFalls({ board, data }, step, column) {
  /** @param {number} code */
  const isLoose = (code) => code !== 0 && !data.looks[code].isFixed;
  const upward = Array.from({ length: board.rows }, (_, height) => column * board.rows + height);
  const removed = new Set(step.removed);
  const survivors = upward.filter((index) => isLoose(board.cells[index]) && !removed.has(index));
  let [taken, spawned] = [0, 0];
  return upward.map((index) => {
    const [code, row] = [step.changes?.get(index) ?? board.cells[index], board.row(index)];
    if (!isLoose(code)) return { code, row, drop: 0 };
    const source = survivors[taken];
    if (source === undefined) return { code, row, drop: step.kind === "round" ? row + ++spawned : 0 };
    if (board.cells[source] !== code && !step.cells.includes(source)) {
      return { code, row, drop: Number(code !== board.cells[index] && step.kind === "round") };
    }
    taken++;
    return { code, row, drop: source - index };
  });
}
