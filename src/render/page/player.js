// A person at play: picking candies, swapping them, and taking swaps back.

import { literalName } from "./circuit.js";
import { clamp } from "./data.js";
import { counted, element, say } from "./report.js";
import { areNeighbours, isLegal, legalSwaps } from "./rules.js";
import { SMALLEST_SHAPE } from "./tiles.js";

/** @import { Point, Rules } from "./data.js" */
/** @import { Screen } from "./screen.js" */

/** The legal swaps that are spelled out, besides being drawn. */
const MOST_LISTED = 12;
/** Candies of fewer pixels are too small to drag, so a drag pans. */
const SMALLEST_DRAGGED = 12;

export class Player {
  /**
   * @param {Screen} screen
   * @param {Rules} rules
   */
  constructor(screen, rules) {
    this.screen = screen;
    this.rules = rules;
    this.timeline = screen.timeline;
    this.board = screen.timeline.board;
    /** The candy that the next one picked is swapped with. */
    this.held = /** @type {number | null} */ (null);
    /** The keyboard's cell, once an arrow key has been pressed. */
    this.cursor = /** @type {number | null} */ (null);
    this.showsLegal = false;
    /** The legal swaps, and the step after which they were found. */
    this.legal = /** @type {{after: unknown, swaps: number[][]} | null} */ (null);
    screen.decorate = () => this.draw();
    screen.report.onLiteral = (literal) => this.set(literal);
  }

  /** Brings the board to rest, since no swap can be made in a cascade. */
  settle() {
    const { timeline, screen } = this;
    // A swap that is still being shown counts as made.
    if (screen.isPlaying || !timeline.isAtRest) timeline.seek(timeline.restingPosition(1));
    screen.setPlaying(false);
  }

  /** @param {string} notice */
  tell(notice) {
    say("notice", notice);
    this.screen.refresh();
  }

  /** @type {(a: number, b: number) => void} */
  swap(a, b) {
    const { timeline, board, screen } = this;
    this.settle();
    this.held = null;
    const cells = [a, b].sort((p, q) => board.row(p) - board.row(q) || p - q);
    const name = cells.map((index) => board.name(index)).join(" ");
    if (timeline.ending) return this.tell("The game is over: undo a swap, or restart");
    if (board.cells[a] === 0 || board.cells[b] === 0) return this.tell(`${name} is illegal: a cell is empty`);
    if (!isLegal(board, a, b)) return this.tell(`${name} is illegal: it makes no run`);
    const start = timeline.at;
    timeline.play(cells, this.rules);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!isStill) timeline.seek(start);
    screen.setPlaying(!isStill);
    this.tell(`Swapped ${name}`);
  }

  /** @param {number} literal */
  set(literal) {
    const { circuit } = this.timeline;
    this.settle();
    if (circuit?.truthOf(literal) !== undefined) {
      return this.tell(`${literalName(Math.abs(literal))} is set already: undo its swap to change it`);
    }
    const pair = circuit?.switches(literal).find(([a, b]) => isLegal(this.board, a, b));
    if (pair) this.swap(pair[0], pair[1]);
    else this.tell(`No legal swap sets ${literalName(literal)} here`);
  }

  /** @param {number | null} index */
  pick(index) {
    this.settle();
    if (index !== null && this.held !== null && areNeighbours(this.board, this.held, index)) {
      return this.swap(this.held, index);
    }
    this.held = index === null || index === this.held || this.board.cells[index] === 0 ? null : index;
    this.tell(this.held === null ? "" : `Holding ${this.board.name(this.held)}: pick a neighbour`);
  }

  /** @param {Point} pixel */
  tap(pixel) {
    const { screen } = this;
    this.cursor = null;
    if (screen.camera.zoom >= SMALLEST_SHAPE) return this.pick(screen.indexAt(pixel));
    this.tell("Zoom in to pick a candy");
  }

  /**
   * Swaps a dragged candy, and says whether the drag was one.
   * @type {(from: Point, to: Point) => boolean}
   */
  drag(from, to) {
    const { screen, board } = this;
    const index = screen.indexAt(from);
    if (index === null || screen.camera.zoom < SMALLEST_DRAGGED) return false;
    const [right, down] = [to.x - from.x, to.y - from.y];
    const other = Math.abs(right) > Math.abs(down) ? this.beside(index, 0, Math.sign(right)) : this.beside(index, Math.sign(down), 0);
    // On a board that is larger than the view, a drag that could be no swap is wanted for panning.
    const { seen } = screen.camera;
    const mayPan = seen.rows < board.rows || seen.columns < board.columns;
    if (other === index || (mayPan && !(this.timeline.isAtRest && isLegal(board, index, other)))) return false;
    this.cursor = null;
    this.swap(index, other);
    return true;
  }

  /**
   * The next cell in a direction, or the same at an edge.
   * @type {(index: number, down: number, right: number) => number}
   */
  beside(index, down, right) {
    const { board } = this;
    const row = clamp(board.row(index) + down, 0, board.rows - 1);
    return board.index(row, clamp(board.column(index) + right, 0, board.columns - 1));
  }

  /** The keyboard's cell, which starts in the middle of the view and never lies outside it. */
  cursorInView() {
    const { board, cursor } = this;
    const { centre, seen } = this.screen.camera;
    if (cursor !== null) {
      const [row, column] = [board.row(cursor) - seen.row, board.column(cursor) - seen.column];
      if (row >= 0 && column >= 0 && row < seen.rows && column < seen.columns) return cursor;
    }
    const row = clamp(Math.floor(centre.y), 0, board.rows - 1);
    return this.held ?? board.index(row, clamp(Math.floor(centre.x), 0, board.columns - 1));
  }

  /**
   * Moves the cursor, and with it the candy that is held.
   * @type {(down: number, right: number) => void}
   */
  steer(down, right) {
    const { screen, board, held } = this;
    const from = held ?? this.cursorInView();
    const to = this.beside(from, down, right);
    screen.pointed = this.cursor = to;
    screen.unpin();
    screen.camera.approach([screen.camera.middleOf(board.row(to), board.column(to))], 1);
    screen.canvas.focus();
    if (held !== null && to !== from) this.swap(from, to);
    screen.refresh();
  }

  pickAtCursor() {
    this.screen.pointed = this.cursor = this.cursorInView();
    this.pick(this.cursor);
  }

  /** @param {number} position */
  takeBackTo(position) {
    this.held = null;
    this.screen.goTo(position);
    this.timeline.truncate();
    this.tell("");
  }

  undo() {
    // A swap that has only just been made is still waiting for its first frame.
    const { timeline, screen } = this;
    this.takeBackTo(screen.isPlaying && timeline.isAtRest ? timeline.at : timeline.restingPosition(-1));
  }

  toggleLegal() {
    this.showsLegal = !this.showsLegal;
    element("show-legal").ariaPressed = `${this.showsLegal}`;
    this.screen.refresh();
  }

  /** Shows the swaps as text, and offers them as a file. */
  export() {
    this.settle();
    const text = this.timeline.listMoves();
    element("moves", HTMLTextAreaElement).value = text;
    element("save", HTMLAnchorElement).href = `data:text/plain,${encodeURIComponent(text)}`;
    element("exported", HTMLDialogElement).showModal();
  }

  /** The swaps to point out. */
  hints() {
    const { timeline, board } = this;
    if (!this.showsLegal || !timeline.isAtRest || this.screen.isPlaying) return null;
    if (!this.legal || this.legal.after !== timeline.last) {
      const swaps = timeline.ending ? [] : legalSwaps(board);
      swaps.sort(([a, b], [c, d]) => board.row(a) - board.row(c) || a - c || d - b);
      this.legal = { after: timeline.last, swaps };
    }
    return this.legal.swaps;
  }

  draw() {
    const { board, screen } = this;
    const { context, camera } = screen;
    /** @type {(cells: number[], hue: string, inset: number) => void} */
    const frame = ([first, last = first], hue, inset) => {
      const [row, column] = [board.row(first), board.column(first)];
      const area = { row, column, rows: board.row(last) + 1 - row, columns: board.column(last) + 1 - column };
      const [x, y, width, height] = camera.box(area);
      const by = camera.zoom < SMALLEST_SHAPE ? -3 : inset * camera.zoom;
      context.strokeStyle = hue;
      context.lineWidth = clamp(camera.zoom / 16, 2, 4);
      context.beginPath();
      context.roundRect(x + by, y + by, width - 2 * by, height - 2 * by, camera.zoom / 4);
      context.stroke();
    };
    const hints = this.hints();
    hints?.forEach((swap) => frame(swap, "#ffffffb0", 0.1));
    const names = hints?.slice(0, MOST_LISTED).map((swap) => swap.map((index) => board.name(index)).join(" "));
    const list = names?.length ? `: ${names.join("; ")}${names.length === hints?.length ? "" : "; ..."}` : "";
    say("legal", hints ? counted(hints.length, "legal swap") + list : "");
    if (this.cursor !== null) frame([this.cursor], "#6cc8ff", 0);
    if (this.held !== null) frame([this.held], "white", 0.03);
  }
}
