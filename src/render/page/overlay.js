// What is drawn over and beside the board: the parts' frames and labels, a move's trail, and the axes.

import { GUTTER } from "./camera.js";
import { areaOf, literalName } from "./circuit.js";
import { clamp } from "./data.js";
import { SMALLEST_SHAPE } from "./tiles.js";

/** @import { Camera } from "./camera.js" */
/** @import { Circuit, Part } from "./circuit.js" */
/** @import { Cell, Point } from "./data.js" */

const PAGE_HUE = "#14161d";
const LABEL_HEIGHT = 16;
/** The kinds of part, in the order in which labels claim their places. */
const LABEL_ORDER = ["lemon", "variable", "wire", "clause", "tap"];

/**
 * What is written beside a part.
 * @param {Circuit} circuit
 * @param {Part} part
 * @param {boolean} isClose
 */
function labelOf(circuit, part, isClose) {
  const { kind, label, literal } = part;
  if (kind === "variable" && literal !== null) {
    const value = circuit.truthOf(literal);
    return value === undefined ? label : `${label} = ${value}`;
  }
  if (kind === "clause") {
    const [literals, truth] = [circuit.literalsOf(part), circuit.truthOfGadget(part)];
    const mark = truth === undefined ? "" : truth ? " ✓" : " ✗";
    return `${label}${isClose ? `: ${literals.map(literalName).join(" ∨ ")}` : ""}${mark}`;
  }
  return kind === "wire" && literal !== null && circuit.truthOf(literal) ? `${label} ✓` : label;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Circuit} circuit
 */
export function drawParts(context, camera, circuit) {
  const isClose = camera.zoom >= SMALLEST_SHAPE;
  // A wire's rectangle is mostly other things, so it is labelled at its ends.
  const places = circuit.parts.flatMap((part) => {
    const anchors = part.kind === "wire" ? part.spans.slice(isClose ? 0 : 1).map((end) => [end]) : [part.spans];
    return anchors.map((spans) => ({ part, box: camera.box(areaOf(spans)) }));
  });
  const seen = places.filter(({ box: [x, y, w, h] }) => x + w > 0 && y + h > 0 && x < camera.width && y < camera.height);
  context.lineWidth = 1.5;
  for (const { part, box: [x, y, w, h] } of seen.filter(({ part }) => part.kind !== "wire")) {
    context.strokeStyle = part.hue;
    context.beginPath();
    if (part === circuit.drop) context.arc(x + w / 2, y + h / 2, Math.max(7, 0.8 * h), 0, 2 * Math.PI);
    else context.rect(x - 1, y - 1, w + 2, h + 2);
    context.stroke();
  }

  /** @type {{x: number, y: number, width: number}[]} */
  const taken = [];
  // From afar there is room to name only one of a variable's wires, and that is the one that has fired.
  /** @param {Part} part */
  const isMinor = ({ kind, literal }) => kind === "tap" || (kind === "wire" && circuit.truthOf(literal ?? 0) === false);
  const labelled = seen.filter(({ part }) => isClose || !isMinor(part));
  labelled.sort((a, b) => LABEL_ORDER.indexOf(a.part.kind) - LABEL_ORDER.indexOf(b.part.kind));
  context.textAlign = "left";
  for (const { part, box: [left, top, w, h] } of labelled) {
    const label = labelOf(circuit, part, isClose);
    const width = context.measureText(label).width + 6;
    const y = clamp(top + h / 2, GUTTER.y + LABEL_HEIGHT / 2, camera.height - LABEL_HEIGHT / 2);
    const gap = part.kind === "lemon" ? 10 : 4;
    /** @param {number} x */
    const isFree = (x) =>
      x >= GUTTER.x &&
      x + width <= camera.width &&
      !taken.some((other) => Math.abs(other.y - y) < LABEL_HEIGHT && x < other.x + other.width && other.x < x + width);
    const sides = [left + w + gap, left - gap - width];
    // From afar, a label on the left of a wire or a clause would lie over other wires.
    const keepsRight = !isClose && (part.kind === "wire" || part.kind === "clause");
    const x = sides.slice(0, keepsRight ? 1 : 2).find(isFree);
    if (x === undefined) continue;
    taken.push({ x, y, width });
    context.fillStyle = `${PAGE_HUE}d0`;
    context.fillRect(x, y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT);
    context.fillStyle = part.hue;
    context.fillText(label, x + 3, y);
  }
}

/**
 * A rounded frame around one cell or two neighbours.
 * @type {(context: CanvasRenderingContext2D, camera: Camera, cells: Cell[], hue: string, inset: number) => void}
 */
export function drawFrame(context, camera, cells, hue, inset) {
  const [from, to = from] = cells.map(({ row, column }) => camera.pixelOf(camera.middleOf(row, column)));
  const reach = camera.zoom / 2 - (camera.zoom < SMALLEST_SHAPE ? -3 : inset * camera.zoom);
  context.save();
  context.translate(from.x, from.y);
  context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
  context.strokeStyle = hue;
  context.lineWidth = clamp(camera.zoom / 16, 2, 4);
  context.beginPath();
  context.roundRect(-reach, -reach, Math.hypot(to.x - from.x, to.y - from.y) + 2 * reach, 2 * reach, camera.zoom / 4);
  context.stroke();
  context.restore();
}

/**
 * An arrow for each leg, and a dot where the first begins.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {{points: Point[]}} trail
 */
export function drawTrail(context, camera, { points }) {
  const [pixels, size] = [points.map((point) => camera.pixelOf(point)), camera.zoom];
  context.lineJoin = "round";
  pixels.slice(1).forEach((to, leg) => {
    const from = pixels[leg];
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const [right, down] = [(to.x - from.x) / length, (to.y - from.y) / length];
    /** @type {(back: number, aside: number) => [number, number]} */
    const fromTip = (back, aside) => [to.x - (back * right + aside * down) * size, to.y - (back * down - aside * right) * size];
    const side = [[0.26, 0.13], [0.26, 0.035], [length / size, 0.035]];
    context.beginPath();
    for (const [back, aside] of [[0, 0], ...side]) context.lineTo(...fromTip(back, aside));
    for (const [back, aside] of side.toReversed()) context.lineTo(...fromTip(back, -aside));
    context.closePath();
    if (leg === 0) context.roundRect(from.x - size / 8, from.y - size / 8, size / 4, size / 4, size / 8);
    [context.strokeStyle, context.fillStyle, context.lineWidth] = [PAGE_HUE, "white", 0.06 * size];
    context.stroke();
    context.fill();
  });
}

/**
 * The rows or columns to number, at round intervals of at least so many pixels.
 * @type {(first: number, count: number, cellPixels: number, spacing: number) => number[]}
 */
function ticks(first, count, cellPixels, spacing) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(spacing / cellPixels)));
  const step = power * ([1, 2, 5].find((digit) => digit * power * cellPixels >= spacing) ?? 10);
  const start = Math.ceil(first / step);
  return Array.from({ length: Math.ceil((first + count) / step) - start }, (_, i) => (start + i) * step);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 */
export function drawAxes(context, camera) {
  const { seen, zoom, cellWidth, cellHeight } = camera;
  const corner = camera.pixelOf({ x: 0, y: 0 });
  const overhang = cellWidth < zoom ? zoom - cellWidth + 1 : 0;
  const x = Math.max(corner.x - overhang, GUTTER.x);
  const y = Math.max(corner.y - camera.ceiling * cellHeight - Math.max(0, zoom - cellHeight) / 2, GUTTER.y);
  context.fillStyle = PAGE_HUE;
  context.fillRect(0, 0, x - 2, camera.height);
  context.fillRect(0, 0, camera.width, y - 2);
  context.fillStyle = "#8a90a3";
  context.textAlign = "center";
  for (const column of ticks(seen.column, seen.columns, cellWidth, camera.data.columns > 99 ? 36 : 22)) {
    const middle = corner.x + (column + 0.5) * cellWidth;
    if (middle > GUTTER.x - 2) context.fillText(`${column}`, middle, y - 10);
  }
  context.textAlign = "right";
  for (const row of ticks(seen.row, seen.rows - Math.ceil(camera.ceiling), cellHeight, 22)) {
    const middle = corner.y + (row + 0.5) * cellHeight;
    if (middle > GUTTER.y - 2) context.fillText(`${row}`, x - 5, middle);
  }
}
