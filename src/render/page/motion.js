// Where each tile is while a step is under way.

/** @import { Camera } from "./camera.js" */
/** @import { Area, Point, Step } from "./data.js" */
/** @import { Timeline } from "./timeline.js" */

/** @typedef {{code: number, at: Point, size: number, isMarked: boolean, isWritten?: boolean}} Placed */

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
  const { board, next, trail } = timeline;
  const { seen } = camera;
  const wait = next?.kind === "round" ? CRUSH_SHARE : 0;
  const isFalling = next !== undefined && next.kind !== "move" && progress > wait;
  const shots = placeShots(timeline, progress);
  if (isFalling) return [...falling(timeline, camera, next, ((progress - wait) / (1 - wait)) ** 2), ...shots];
  const marked = new Set(trail?.kind === "drag" ? next?.cells.slice(0, 1) : next?.cells);
  /** @type {Map<number, Placed>} */
  const placed = new Map();
  for (let column = seen.column; column < seen.column + seen.columns; column++) {
    for (let row = seen.row; row < seen.row + seen.rows; row++) {
      const index = board.index(row, column);
      const isMarked = marked.has(index);
      const size = isMarked && next?.kind === "round" ? 1 - progress / CRUSH_SHARE : 1;
      const isWritten = timeline.circuit?.isWritten(index);
      placed.set(index, { code: board.cells[index], at: camera.middleOf(row, column), size, isMarked, isWritten });
    }
  }
  if (trail?.kind === "shift" || trail?.kind === "slide") {
    for (const index of marked) {
      const at = placed.get(index)?.at;
      if (at) at.x = (at.x + trail.by * progress) % board.columns;
    }
  } else if (next?.kind === "move") {
    carry(placed, next.cells, progress, (index) => camera.middleOf(board.row(index), board.column(index)));
  }
  return [...placed.values(), ...shots];
}

/**
 * Moves the first tile of a path along it. It changes places with each tile that it meets.
 * @param {Map<number, Placed>} placed
 * @param {number[]} path
 * @param {number} progress
 * @param {(index: number) => Point} middleOf
 */
function carry(placed, path, progress, middleOf) {
  const tileAt = new Map(path.map((index) => [index, placed.get(index)]));
  const legs = progress * (path.length - 1);
  for (let leg = 0; leg < legs; leg++) {
    const [from, to, share] = [path[leg], path[leg + 1], Math.min(1, legs - leg)];
    const [held, met] = [tileAt.get(from), tileAt.get(to)];
    if (held) held.at = between(middleOf(from), middleOf(to), share);
    if (met) met.at = between(middleOf(to), middleOf(from), share);
    tileAt.set(from, met).set(to, held);
  }
}

/**
 * The point at a share of the way along a line.
 * @type {(points: Point[], share: number) => Point}
 */
function along(points, share) {
  const lengths = points.slice(1).map(({ x, y }, leg) => Math.hypot(x - points[leg].x, y - points[leg].y));
  let [leg, left] = [0, share * lengths.reduce((sum, length) => sum + length)];
  while (leg + 1 < lengths.length && left > lengths[leg]) left -= lengths[leg++];
  return between(points[leg], points[leg + 1], left / lengths[leg]);
}

/**
 * The bubbles that wait to be shot, of which the first may be in flight or gone.
 * @type {(timeline: Timeline, progress: number) => Placed[]}
 */
function placeShots({ standing, trail, isAtRest }, progress) {
  const shots = (standing?.waiting ?? []).map(({ colour, at, size }) => ({ code: colour, at, size, isMarked: false }));
  if (trail?.kind === "shot") shots[0].at = along(trail.points, progress);
  return shots.slice(isAtRest ? 0 : 1);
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
      const isWritten = row >= drop && timeline.circuit?.isWritten(timeline.board.index(row - drop, column));
      placed.push({ code, at: { x, y: y - drop * (1 - fallen) }, size: 1, isMarked: false, isWritten });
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
  // Blocks come in from below, so they are matched from the top.
  const isRising = data.tiling.skin === "blocks";
  const cells = isRising ? upward.toReversed() : upward;
  const survivors = cells.filter((index) => isLoose(board.cells[index]) && !removed.has(index));
  let [taken, spawned] = [0, 0];
  return cells.map((index) => {
    const [code, row] = [step.changes?.get(index) ?? board.cells[index], board.row(index)];
    if (!isLoose(code)) return { code, row, drop: 0 };
    const source = survivors[taken];
    if (source === undefined && isRising) return { code, row, drop: -1 };
    if (source === undefined) return { code, row, drop: step.kind === "round" ? row + ++spawned : 0 };
    if (board.cells[source] !== code && !step.cells.includes(source)) {
      return { code, row, drop: Number(code !== board.cells[index] && step.kind === "round") };
    }
    taken++;
    return { code, row, drop: source - index };
  });
}
