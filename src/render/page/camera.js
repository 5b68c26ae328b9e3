// Which part of the board is in view. A point of the board is measured in columns and rows.

import { clamp } from "./data.js";

/** @import { Board } from "./board.js" */
/** @import { Area, Data, Point } from "./data.js" */

/** The pixels that the numbers of the rows and of the columns take. */
export const GUTTER = { x: 40, y: 22 };
/** On a formula's board, the pixels kept free on the right for labels. */
const LABEL_ROOM = 60;
const LAUNCHER_ROWS = 1.5;
const LARGEST_TILE = 96;
const LARGEST_FITTED_TILE = 72;

export class Camera {
  /**
   * @param {Data} data
   * @param {HTMLCanvasElement} canvas
   */
  constructor(data, canvas) {
    this.data = data;
    this.canvas = canvas;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    /** The point of the board in the middle of the view. */
    this.centre = { x: 0, y: 0 };
    /** The height of a tile in pixels. */
    this.zoom = 1;
    /** The area that was last fitted to the view, until the user zooms. */
    this.fitted = /** @type {Area | null} */ (null);
    /** The rows by which a ceiling has pushed the board down. */
    this.ceiling = 0;
  }

  /** @returns {Area} */
  get whole() {
    return { row: 0, column: 0, rows: this.data.rows, columns: this.data.columns };
  }

  get showsAll() {
    const { seen, data } = this;
    return seen.rows === data.rows && seen.columns === data.columns;
  }

  /** The pixels in which the board can lie. */
  get room() {
    const width = this.width - GUTTER.x - (this.data.formula ? LABEL_ROOM : 0) - 8;
    return { x: Math.max(40, width), y: Math.max(40, this.height - GUTTER.y - 8) };
  }

  get cellHeight() {
    return this.zoom * this.data.tiling.pitch[1];
  }

  /** A formula's board is far taller than wide, so zooming out squashes its cells. */
  get cellWidth() {
    const natural = this.zoom * this.data.tiling.pitch[0];
    const squashed = Math.min(this.room.x / this.data.columns, 12 * this.zoom, 21 - 2 * this.zoom);
    return this.data.formula ? Math.max(natural, squashed) : natural;
  }

  /**
   * The middle of a cell.
   * @param {number} row
   * @param {number} column
   */
  middleOf(row, column) {
    const [right, down] = this.data.tiling.stagger;
    return { x: column + 0.5 + right * (row & 1), y: row + 0.5 + down * (column & 1) };
  }

  /** @param {Point} point */
  pixelOf({ x, y }) {
    const { room, centre } = this;
    return {
      x: GUTTER.x + room.x / 2 + (x - centre.x) * this.cellWidth,
      y: GUTTER.y + room.y / 2 + (y + this.ceiling - centre.y) * this.cellHeight,
    };
  }

  /** @param {Point} pixel */
  pointAt({ x, y }) {
    const origin = this.pixelOf({ x: 0, y: 0 });
    return { x: (x - origin.x) / this.cellWidth, y: (y - origin.y) / this.cellHeight };
  }

  /**
   * The cell at a pixel, which may be off the board.
   * @param {Point} pixel
   */
  cellAt(pixel) {
    const { x, y } = this.pointAt(pixel);
    const [right, down] = this.data.tiling.stagger;
    const row = Math.floor(y - down * (Math.floor(x) & 1));
    return { row, column: Math.floor(x - right * (row & 1)) };
  }

  /**
   * The pixels of an area, as a canvas wants them.
   * @param {Area} area
   * @returns {[number, number, number, number]}
   */
  box({ row, column, rows, columns }) {
    const { x, y } = this.pixelOf({ x: column, y: row });
    return [x, y, columns * this.cellWidth, rows * this.cellHeight];
  }

  /** The cells in view. */
  get seen() {
    const from = this.pointAt({ x: 0, y: 0 });
    const to = this.pointAt({ x: this.width, y: this.height });
    const [row, column] = [from.y, from.x].map((edge) => Math.max(0, Math.floor(edge) - 1));
    const rows = Math.min(this.data.rows, Math.ceil(to.y + this.ceiling)) - row;
    return { row, column, rows, columns: Math.min(this.data.columns, Math.ceil(to.x)) - column };
  }

  /** @param {Board} board */
  indicesSeen(board) {
    const { seen } = this;
    const indices = [];
    for (let column = seen.column; column < seen.column + seen.columns; column++) {
      for (let row = seen.row; row < seen.row + seen.rows; row++) indices.push(board.index(row, column));
    }
    return indices;
  }

  /** How far below the last row the picture reaches, in rows: by lowered columns, or the launcher. */
  get skirt() {
    return this.data.tiling.skin === "bubbles" ? LAUNCHER_ROWS : this.data.tiling.stagger[1];
  }

  /** @param {Area} area */
  zoomToFit({ rows, columns }) {
    const { pitch } = this.data.tiling;
    // A tile may be larger than its cell.
    const width = (columns - 1) * pitch[0] + 1 / pitch[0];
    const height = (rows - 1 + this.skirt) * pitch[1] + 1;
    return Math.min(LARGEST_FITTED_TILE, this.room.x / width, this.room.y / height);
  }

  /** @param {Area} area */
  centreOn({ row, column, rows, columns }) {
    this.centre = { x: column + columns / 2, y: row + (rows + this.skirt) / 2 };
  }

  /** @param {Area} area */
  fit(area) {
    this.fitted = area;
    this.zoom = this.zoomToFit(area);
    this.centreOn(area);
  }

  /** Takes up a new size of the canvas, and shows as much of the board as before. */
  resize() {
    const before = Math.sqrt(this.room.x * this.room.y);
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const scaled = (this.zoom * Math.sqrt(this.room.x * this.room.y)) / before;
    this.zoom = this.fitted ? this.zoomToFit(this.fitted) : Math.min(LARGEST_TILE, scaled);
  }

  /** @param {Point} pixels How far the board moves. */
  pan({ x, y }) {
    this.centre.x = clamp(this.centre.x - x / this.cellWidth, 0, this.data.columns);
    this.centre.y = clamp(this.centre.y - y / this.cellHeight, 0, this.data.rows);
  }

  /**
   * @param {number} factor
   * @param {Point} pixel The board stays still under it.
   */
  zoomBy(factor, pixel = this.pixelOf(this.centre)) {
    const point = this.pointAt(pixel);
    this.fitted = null;
    this.zoom = clamp(this.zoom * factor, this.zoomToFit(this.whole) / 2, LARGEST_TILE);
    const moved = this.pixelOf(point);
    this.pan({ x: pixel.x - moved.x, y: pixel.y - moved.y });
  }

  /**
   * Moves part of the way to where the nearest of some points is well in view.
   * @param {Point[]} points
   * @param {number} share
   */
  approach(points, share) {
    if (points.length === 0) return;
    const { centre, room, cellWidth, cellHeight, data } = this;
    const offsets = points.map(({ x, y }) => ({ x: (x - centre.x) * cellWidth, y: (y - centre.y) * cellHeight }));
    const { x, y } = offsets.reduce((a, b) => (Math.hypot(a.x, a.y) <= Math.hypot(b.x, b.y) ? a : b));
    /** @type {(offset: number, side: number, extent: number) => number} */
    const excess = (offset, side, extent) => {
      const slack = extent <= side + 1 ? side / 2 : side / 5;
      return share * (clamp(offset, -slack, slack) - offset);
    };
    this.pan({ x: excess(x, room.x, data.columns * cellWidth), y: excess(y, room.y, data.rows * cellHeight) });
  }
}
