// From the cells that a person picks, drags over or steers to, to a move of the game.

import { cellName } from "./board.js";
import { clamp, counted } from "./data.js";
import { SMALLEST_SHAPE } from "./tiles.js";

/** @import { Cell, Play, Point } from "./data.js" */
/** @import { Player } from "./player.js" */

/** Candies of fewer pixels are too small to drag, so a drag pans. */
export const SMALLEST_DRAGGED = 12;
/** A path enters a cell this near its middle, which leaves room to pass between cells diagonally. */
const ENTRY_RADIUS = 0.48;
/** Two taps on one cell within so many milliseconds are a double click. */
const DOUBLE_CLICK = 350;

/** How to make a move of each form, and how to go on once a cell is held. */
export const INSTRUCTIONS = {
  swap: ["Pick a candy and then a neighbour, or drag it", "pick a neighbour"],
  cell: ["Pick a cell to play it", ""],
  shift: ["Pick a candy and then the place in its row for it, or drag it there", "pick its place in the row"],
  slide: ["Pick a piece and then the cell to slide it as far as, or drag it", "pick a cell in its row"],
  path: ["Drag a candy along a path, or pick each cell in turn", "pick the next cell"],
};

/** @type {(a: Cell, b: Cell) => boolean} */
const isSameCell = (a, b) => a.row === b.row && a.column === b.column;

export class Picker {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.screen = player.screen;
    /** The cell that is held, or the path so far. */
    this.held = /** @type {Cell[]} */ ([]);
    /** The keyboard's cell once an arrow key has been pressed, or that to which a drag has come. */
    this.cursor = /** @type {Cell | null} */ (null);
    /** The pixel at which a drag was last. */
    this.dragged = { x: 0, y: 0 };
    this.lastTap = { name: "", time: 0 };
  }

  get play() {
    return /** @type {Play} */ (this.screen.timeline.data.play);
  }

  /** @param {Cell} cell */
  lookAt({ row, column }) {
    const { board, data } = this.screen.timeline;
    return data.looks[board.contains(row, column) ? board.cells[board.index(row, column)] : 0];
  }

  /** @param {Cell} cell */
  isEmpty(cell) {
    return this.lookAt(cell) === this.screen.timeline.data.looks[0];
  }

  /**
   * The offset on the screen from one cell to another, in tiles.
   * @type {(from: Cell, to: Cell) => Point}
   */
  offset(from, to) {
    const { camera, timeline } = this.screen;
    const [a, b] = [from, to].map(({ row, column }) => camera.middleOf(row, column));
    return { x: (b.x - a.x) * timeline.data.tiling.pitch[0], y: (b.y - a.y) * timeline.data.tiling.pitch[1] };
  }

  /** @param {Cell} cell */
  neighbours(cell) {
    const around = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => ({ row: cell.row + down, column: cell.column + right })));
    return around.filter((other) => {
      const { x, y } = this.offset(cell, other);
      const isNear = Math.hypot(x, y) < 1.2 || this.play.hasDiagonals;
      return isNear && !isSameCell(cell, other) && this.screen.timeline.board.contains(other.row, other.column);
    });
  }

  /**
   * The move that takes what is at one cell to another, if the game has such a form of move.
   * @type {(from: Cell, to: Cell) => string | null}
   */
  moveBetween(from, to) {
    const { columns } = this.screen.timeline.board;
    if (this.play.form === "swap") {
      const cells = [from, to].sort((a, b) => a.row - b.row || a.column - b.column);
      return this.neighbours(from).some((cell) => isSameCell(cell, to)) ? cells.map(cellName).join(" ") : null;
    }
    const by = to.column - from.column;
    if (to.row !== from.row || by === 0) return null;
    if (this.play.form === "shift") return `${from.row},${(by + columns) % columns}`;
    const left = this.endOfPiece(from, -1);
    return `${cellName(left)} ${cellName({ ...left, column: clamp(left.column + by, 0, columns - 1) })}`;
  }

  /** @type {(cell: Cell, direction: number) => Cell} */
  endOfPiece(cell, direction) {
    const goesOn = this.lookAt(cell).joins[Number(direction > 0)];
    return goesOn ? this.endOfPiece({ ...cell, column: cell.column + Math.sign(direction) }, direction) : cell;
  }

  /** @param {Cell[]} cells */
  hold(cells) {
    const last = cells.at(-1);
    this.held = cells;
    this.screen.carried = this.play.form === "path" ? cells : [];
    if (cells.length > 1) this.player.tell(`${counted(cells.length - 1, "step")}: pick the last cell again to let go`);
    else this.player.tell(last ? `Holding ${cellName(last)}: ${INSTRUCTIONS[this.play.form][1]}` : "");
  }

  /** @param {string | null} move */
  make(move, isCarried = false) {
    this.hold([]);
    if (move) this.player.play(move, isCarried);
  }

  /**
   * Takes a path on to a cell, if it can go there.
   * @param {Cell} cell
   */
  extend(cell) {
    const { held, play } = this;
    const isNext = this.neighbours(held[held.length - 1]).some((other) => isSameCell(other, cell));
    if (isNext && held.length <= play.mostSteps && !this.isEmpty(cell)) this.hold([...held, cell]);
  }

  letGo() {
    this.make(this.held.length > 1 ? this.held.map(cellName).join(" ") : null, true);
  }

  /** @param {Cell | null} cell */
  pick(cell) {
    this.player.settle();
    const [last, { form }] = [this.held.at(-1), this.play];
    if (!cell) return this.hold([]);
    if (form === "cell") return this.make(cellName(cell));
    if (last && isSameCell(last, cell)) return this.letGo();
    if (last && form === "path") return this.extend(cell);
    // A piece slides until its leading end is in the cell. Picking another piece holds that instead.
    const from = last && form === "slide" ? this.isEmpty(cell) && this.endOfPiece(last, cell.column - last.column) : last;
    const move = from && this.moveBetween(from, cell);
    if (move) this.make(move);
    else this.hold(this.isEmpty(cell) ? [] : [cell]);
  }

  /** @param {Point} pixel */
  tap(pixel) {
    const { screen } = this;
    this.cursor = null;
    if (screen.camera.zoom < SMALLEST_SHAPE) return this.player.tell("Zoom in to pick a candy");
    const [cell, earlier] = [screen.cellAt(pixel), this.lastTap];
    this.lastTap = { name: cell ? cellName(cell) : "", time: performance.now() };
    // Where one tap is a move, a second would play on a board that has not been seen yet.
    const isDouble = this.lastTap.name === earlier.name && this.lastTap.time - earlier.time < DOUBLE_CLICK;
    if (!isDouble || this.play.form !== "cell") this.pick(cell);
  }

  /**
   * Takes hold of a dragged candy, and says whether the drag is a move's.
   * @type {(from: Point, to: Point) => boolean}
   */
  drag(from, to) {
    const { screen, player } = this;
    const cell = screen.cellAt(from);
    if (!cell || this.play.form === "cell" || screen.camera.zoom < SMALLEST_DRAGGED) return false;
    // On a board that is larger than the view, a drag that is no legal swap is wanted for panning.
    const mayPan = !screen.camera.showsAll;
    if (this.play.form === "swap") {
      /** @param {Cell} other */
      const agreement = (other) => {
        const { x, y } = this.offset(cell, other);
        return (x * (to.x - from.x) + y * (to.y - from.y)) / Math.hypot(to.x - from.x, to.y - from.y);
      };
      const [other] = this.neighbours(cell).filter((it) => agreement(it) > 0.7).sort((a, b) => agreement(b) - agreement(a));
      const move = other && this.moveBetween(cell, other);
      if (!move || (mayPan && !player.knownLegal?.includes(move))) return false;
      this.cursor = null;
      this.make(move);
      return true;
    }
    player.settle();
    if (mayPan || this.isEmpty(cell)) return false;
    [this.cursor, this.dragged] = [null, from];
    this.hold([cell]);
    return true;
  }

  /** @param {Point} pixel */
  dragOn(pixel) {
    const { screen, dragged, held } = this;
    if (held.length === 0) return;
    this.dragged = pixel;
    if (this.play.form !== "path") {
      const column = clamp(screen.camera.cellAt(pixel).column, 0, screen.timeline.board.columns - 1);
      this.cursor = { ...held[0], column };
      return screen.refresh();
    }
    // A quick hand passes cells between two events.
    const samples = Math.ceil((8 * Math.hypot(pixel.x - dragged.x, pixel.y - dragged.y)) / screen.camera.zoom);
    for (let sample = 1; sample <= samples; sample++) {
      const at = { x: dragged.x + ((pixel.x - dragged.x) * sample) / samples, y: dragged.y + ((pixel.y - dragged.y) * sample) / samples };
      const [cell, point] = [screen.cellAt(at), screen.camera.pointAt(at)];
      const isInside = Math.hypot((point.x % 1) - 0.5, (point.y % 1) - 0.5) < ENTRY_RADIUS;
      const last = this.held[this.held.length - 1];
      if (cell && !this.play.hasDiagonals && cell.row !== last.row) this.extend({ ...last, column: cell.column });
      if (cell && (isInside || !this.play.hasDiagonals)) this.extend(cell);
    }
  }

  drop() {
    const { held, cursor } = this;
    if (held.length === 0) return;
    this.cursor = null;
    if (this.play.form === "path") this.letGo();
    else this.make(cursor && this.moveBetween(held[0], cursor));
  }

  /** The keyboard's cell, which starts in the middle of the view and never lies outside it. */
  cursorInView() {
    const { cursor, screen } = this;
    const { centre, seen } = screen.camera;
    if (cursor) {
      const [row, column] = [cursor.row - seen.row, cursor.column - seen.column];
      if (row >= 0 && column >= 0 && row < seen.rows + screen.rowsBelow && column < seen.columns) return cursor;
    }
    return this.held.at(-1) ?? this.onBoard({ row: Math.floor(centre.y), column: Math.floor(centre.x) });
  }

  /** @param {Cell} cell */
  onBoard({ row, column }) {
    const { rows, columns } = this.screen.timeline.board;
    return { row: clamp(row, 0, rows + this.screen.rowsBelow - 1), column: clamp(column, 0, columns - 1) };
  }

  /**
   * Moves the cursor. Where the arrows reach every neighbour, a candy that is held goes with it.
   * @type {(down: number, right: number) => void}
   */
  steer(down, right) {
    const { screen, play } = this;
    const isSquare = screen.timeline.data.tiling.skin === "candies" && !play.hasDiagonals;
    const carried = isSquare && (play.form === "swap" || play.form === "path") ? this.held.at(-1) : undefined;
    const from = carried ?? this.cursorInView();
    const to = this.onBoard({ row: from.row + down, column: from.column + right });
    if (carried && !isSameCell(from, to)) this.pick(to);
    screen.pointed = this.cursor = (carried && this.held.at(-1)) ?? to;
    screen.unpin();
    screen.camera.approach([screen.camera.middleOf(to.row, to.column)], 1);
    screen.canvas.focus();
  }

  pickAtCursor() {
    this.screen.pointed = this.cursor = this.cursorInView();
    this.pick(this.cursor);
  }
}
