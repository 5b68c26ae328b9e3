// Where each tile is while a step is under way.

import { clamp, readRoutes } from "./data.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point, Route, Step } from "./data.js" */
/** @import { Timeline } from "./timeline.js" */

/** @typedef {{code: number, at: Point, size: number, isMarked?: boolean, isWritten?: boolean}} Placed */

/** The share of a step in which the tiles that it takes away shrink. In the rest, others move. */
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
 * @param {number[]} carried The path of a candy that a person is carrying.
 * @returns {Placed[]}
 */
export function placeTiles(timeline, camera, progress, carried) {
  const { board, next, trail } = timeline;
  const isMove = next?.event === "move" || next?.event === "leg";
  const wait = !isMove && next?.cells.length ? CRUSH_SHARE : 0;
  const shots = placeShots(timeline, progress);
  if (next && !isMove && progress > wait) {
    const share = (progress - wait) / (1 - wait);
    return [...(next.routes ? routed(timeline, camera, next, share) : fallen(timeline, camera, next, share ** 2)), ...shots];
  }
  const marked = new Set(carried.length > 0 ? [] : next?.cells.slice(0, trail?.kind === "drag" ? 1 : Infinity));
  /** @type {Map<number, Placed>} */
  const placed = new Map();
  for (const index of camera.indicesSeen(board)) {
    const isMarked = marked.has(index);
    const size = isMarked && !isMove ? 1 - progress / CRUSH_SHARE : 1;
    const isWritten = timeline.circuit?.isWritten(index);
    placed.set(index, { code: board.cells[index], at: middleOfIndex(timeline, camera, index), size, isMarked, isWritten });
  }
  /** @param {number} index */
  const middleOf = (index) => middleOfIndex(timeline, camera, index);
  if (carried.length > 0) {
    carry(placed, carried, 1, middleOf);
  } else if (trail?.kind === "shift" || trail?.kind === "slide") {
    for (const index of marked) {
      const at = placed.get(index)?.at;
      if (at) at.x = (at.x + trail.by * progress) % board.columns;
    }
  } else if (isMove) {
    carry(placed, next.cells, progress, middleOf);
  }
  return [...placed.values(), ...shots];
}

/** @type {(timeline: Timeline, camera: Camera, index: number) => Point} */
const middleOfIndex = ({ board }, camera, index) => camera.middleOf(board.row(index), board.column(index));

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
function placeShots({ sideline, trail, isAtRest, next }, progress) {
  // The launcher stays where it is as the ceiling takes the board down.
  const lift = next?.event === "ceiling" ? progress : 0;
  const shots = (sideline?.waiting ?? []).map(({ colour, at, size }) => ({ code: colour, at: { x: at.x, y: at.y - lift }, size }));
  if (trail?.kind === "shot") shots[0].at = along(trail.points, progress);
  return shots.slice(isAtRest ? 0 : 1);
}

/**
 * The board after a round of the bare rule, on its way down.
 * @type {(timeline: Timeline, camera: Camera, step: Step, share: number) => Placed[]}
 */
function fallen({ board, circuit }, camera, step, share) {
  const { seen } = camera;
  const placed = [];
  for (let column = seen.column; column < seen.column + seen.columns; column++) {
    const removed = step.removed.filter((index) => board.column(index) === column);
    // Candies from above the view fall into it.
    for (let row = Math.max(0, seen.row - removed.length); row < seen.row + seen.rows; row++) {
      const index = board.index(row, column);
      if (removed.includes(index)) continue;
      const { x, y } = camera.middleOf(row, column);
      const drop = removed.filter((gone) => gone < index).length;
      placed.push({ code: board.cells[index], at: { x, y: y + drop * share }, size: 1, isWritten: circuit?.isWritten(index) });
    }
  }
  return placed;
}

/** @typedef {{from: Point, to: Point, length: number, kind: "plain" | "jump" | "in" | "out"}} Stretch */

/**
 * A route as the stretches that are early, and those that are late.
 * @type {(timeline: Timeline, camera: Camera, route: Route, step: Step) => Stretch[][]}
 */
function stretchesOf(timeline, camera, { start, outside, legs, leaves }, { event }) {
  /** @type {Stretch[][]} */
  const phases = [[], []];
  let from = middleOfIndex(timeline, camera, start);
  // Nothing comes in or leaves until the belts have moved.
  const fall = phases[Number(event === "belts")];
  if (outside > 0) {
    fall.push({ from: { x: from.x, y: from.y + (event === "rise" ? outside : -outside) }, to: from, length: outside, kind: "in" });
  }
  for (const leg of legs) {
    const to = middleOfIndex(timeline, camera, leg.to);
    const length = leg.isJump ? 1 : Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    phases[Number(leg.isLate)].push({ from, to, length, kind: leg.isJump ? "jump" : "plain" });
    from = to;
  }
  if (leaves) fall.push({ from, to: { x: from.x, y: from.y + 0.5 }, length: 1, kind: "out" });
  return phases;
}

/**
 * Where a tile is once it has gone so far along a stretch.
 * @type {(stretch: Stretch, gone: number) => {at: Point, size: number}}
 */
function onStretch({ from, to, length, kind }, gone) {
  const share = clamp(gone / length, 0, 1);
  if (kind === "jump") return { at: share < 0.5 ? from : to, size: Math.abs(1 - 2 * share) };
  const size = { plain: 1, in: clamp(1 - (length - gone), 0, 1), out: 1 - share }[kind];
  return { at: between(from, to, share), size };
}

/**
 * The board after a step, with each tile on its route. All go at one speed, so none overtakes.
 * @type {(timeline: Timeline, camera: Camera, step: Step, share: number) => Placed[]}
 */
function routed(timeline, camera, step, share) {
  const { board, circuit } = timeline;
  /** @param {number} index */
  const after = (index) => step.changes?.get(index) ?? board.cells[index];
  const routes = readRoutes(step.routes ?? new Uint8Array()).map((route) => ({
    ...route,
    end: route.leaves ? null : (route.legs.at(-1)?.to ?? route.start),
    phases: stretchesOf(timeline, camera, route, step),
  }));
  /** @param {Stretch[]} stretches */
  const lengthOf = (stretches) => stretches.reduce((sum, { length }) => sum + length, 0);
  const [early, late] = [0, 1].map((phase) => routes.reduce((most, { phases }) => Math.max(most, lengthOf(phases[phase])), 0));
  const gone = share ** 2 * (early + late);

  const [ends, starts] = [new Set(routes.map(({ end }) => end)), new Set(routes.map(({ start }) => start))];
  const taken = new Set(step.cells);
  // A tile that has no route stays where it is, or appears there.
  const standing = camera.indicesSeen(board).filter((index) => !ends.has(index)).map((index) => {
    const size = taken.has(index) || starts.has(index) || board.cells[index] === 0 ? share : 1;
    return { code: after(index), at: middleOfIndex(timeline, camera, index), size, isWritten: circuit?.isWritten(index) };
  });
  const moving = routes.map(({ start, outside, end, phases }) => {
    const isLate = phases[0].length === 0 || (gone > early && phases[1].length > 0);
    const stretches = phases[Number(isLate)];
    let [place, left] = [0, isLate ? gone - early : gone];
    while (place + 1 < stretches.length && left > stretches[place].length) left -= stretches[place++].length;
    const code = end === null ? board.cells[start] : after(end);
    return { code, ...onStretch(stretches[place], left), isWritten: outside === 0 && circuit?.isWritten(start) };
  });
  return [...standing, ...moving];
}
