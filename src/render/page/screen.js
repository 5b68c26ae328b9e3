// The clock that plays the game, and all that is redrawn as it does.

import { cellName } from "./board.js";
import { Camera } from "./camera.js";
import { areaOf } from "./circuit.js";
import { clamp } from "./data.js";
import { element, say } from "./elements.js";
import { drawAxes, drawParts, drawTrail } from "./overlay.js";
import { Report } from "./report.js";
import { Tiles } from "./tiles.js";

/** @import { Cell, Point } from "./data.js" */
/** @import { Timeline } from "./timeline.js" */

/** The cells shown on each side of a part. */
const SURROUNDINGS = 10;
/** The pixels that a cell needs for a finger to pick it, and where fingers are likely. */
const FINGER = 44;
const TOUCH_SCREEN = "(pointer: coarse), (max-width: 560px), (max-height: 560px)";
/** A long path is given the time of a step for this many of its legs. */
const LEGS_PER_STEP = 3;
/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY = 350;

export class Screen {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.canvas = element("board", HTMLCanvasElement);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.report = new Report((part) => this.visit(part));
    this.camera = new Camera(timeline.data, this.canvas);
    this.tiles = new Tiles(this.context, timeline, this.camera);
    this.slider = element("position", HTMLInputElement);
    this.follow = element("follow", HTMLInputElement);
    this.speed = element("speed", HTMLSelectElement);
    this.partList = element("parts", HTMLSelectElement);
    this.isPlaying = false;
    /** How far the coming step has gone, from 0 to 1. */
    this.progress = 0;
    this.lastFrame = 0;
    this.isFrameRequested = false;
    this.isAddressDue = false;
    /** Which of the circuit's parts the view stays on as it falls. */
    this.pinned = /** @type {number | null} */ (null);
    /** The pixel under the pointer, or else the cell under the keyboard's cursor. */
    this.pointed = /** @type {Point | Cell | null} */ (null);
    /** Draws what a player adds to the board. */
    this.decorate = () => {};
    /** The path of a candy that a player is carrying. */
    this.carried = /** @type {Cell[]} */ ([]);
    this.describe();
  }

  /**
   * Shows another game. The view stays as it is, unless the board has another size.
   * @param {Timeline} timeline
   */
  show(timeline) {
    if (timeline === this.timeline) return;
    const { camera } = this;
    const [before, { data }] = [camera.data, timeline];
    [this.timeline, camera.data] = [timeline, data];
    this.tiles = new Tiles(this.context, timeline, camera);
    if (data.rows !== before.rows || data.columns !== before.columns || data.tiling.skin !== before.tiling.skin) {
      this.unpin();
      camera.fit(camera.whole);
    }
    this.describe();
  }

  describe() {
    const { circuit } = this.timeline;
    const parts = circuit?.parts ?? [];
    this.report.show(this.timeline);
    this.partList.hidden = parts.length === 0;
    element("follow-lemon").hidden = !circuit?.drop;
    const options = ["lemon", "variable", "clause", "wire"].flatMap((kind) => parts.filter((part) => part.kind === kind));
    const { value } = this.partList;
    this.partList.replaceChildren(new Option("Go to", ""), ...options.map(({ name }) => new Option(name)));
    this.partList.value = value;
  }

  /** The rows under the board in which a cell can be picked: a shot may stick there. */
  get rowsBelow() {
    return Number(this.timeline.data.tiling.skin === "bubbles");
  }

  /** Brings the words up to date at once, and the picture at the next frame. */
  refresh() {
    const { timeline, camera } = this;
    const pinned = timeline.circuit?.parts[this.pinned ?? -1];
    // Where all of a variable does not fit, its switch is what matters.
    const isCropped = pinned && areaOf(pinned.spans).rows * camera.cellHeight > camera.room.y;
    if (pinned) camera.centreOn(areaOf(isCropped && pinned.switch ? [pinned.switch] : pinned.spans));
    camera.ceiling = timeline.ceiling + (timeline.next?.event === "ceiling" ? this.progress : 0);
    this.report.update(timeline, this.isPlaying);
    this.slider.max = `${timeline.steps.length}`;
    this.slider.value = `${timeline.at}`;
    say("play", this.isPlaying ? "Pause" : "Play");
    say("pointed", this.pointedWords());
    this.updateAddress();
    if (!this.isFrameRequested) requestAnimationFrame((now) => this.frame(now));
    this.isFrameRequested = true;
  }

  pointedWords() {
    const { board, data, jelly } = this.timeline;
    const cell = this.pointed && "x" in this.pointed ? this.cellAt(this.pointed) : this.pointed;
    if (!cell || !board.contains(cell.row, cell.column)) return "";
    const index = board.index(cell.row, cell.column);
    const { name, words } = data.looks[board.cells[index]];
    return `${cellName(cell)} holds ${name}: ${words}${["", ", on jelly", ", on two layers of jelly"][jelly?.[index] ?? 0] ?? ""}`;
  }

  /** @param {Point} pixel */
  cellAt(pixel) {
    const { rows, columns, tiling } = this.timeline.data;
    const { row, column } = this.camera.cellAt(pixel);
    const isShort = tiling.skin === "bubbles" && row % 2 === 1;
    return row >= 0 && column >= 0 && row < rows + this.rowsBelow && column < columns - Number(isShort) ? { row, column } : null;
  }

  /** A step of a game that is still being made up would lead nowhere, so only a replay has one. */
  updateAddress() {
    if (this.isAddressDue || this.timeline.data.play) return;
    this.isAddressDue = true;
    setTimeout(() => {
      this.isAddressDue = false;
      if (this.addressedStep() !== this.timeline.at) history.replaceState(null, "", `#${this.timeline.at}`);
    }, ADDRESS_DELAY);
  }

  /** The step that the address names: replay.html#40, or replay.html#end for the last. */
  addressedStep() {
    const { data, steps } = this.timeline;
    if (location.hash === "#end") return steps.length;
    return /^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : (data.firstStep ?? 0);
  }

  /** @param {number} now */
  frame(now) {
    const { timeline } = this;
    this.isFrameRequested = false;
    if (this.isPlaying) {
      const seconds = clamp((now - this.lastFrame) / 1000, 0, 0.1);
      const steps = seconds * Number(this.speed.value);
      this.lastFrame = now;
      const legs = (timeline.trail?.points.length ?? 0) / LEGS_PER_STEP;
      this.progress += timeline.trail?.kind === "drag" ? steps * LEGS_PER_STEP : steps / Math.max(1, legs);
      timeline.seek(timeline.at + Math.floor(this.progress));
      this.isPlaying = timeline.next !== undefined;
      this.progress = this.isPlaying ? this.progress % 1 : 0;
      this.followCascade(Math.min(1, 4 * seconds + steps));
      this.refresh();
    }
    this.draw();
  }

  draw() {
    const { canvas, context, camera } = this;
    const { circuit, board, trail } = this.timeline;
    canvas.width = camera.width * devicePixelRatio;
    canvas.height = camera.height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px ui-monospace, monospace";
    context.textBaseline = "middle";
    if (camera.seen.rows <= 0 || camera.seen.columns <= 0) return;
    this.tiles.draw(this.progress, this.carried.map(({ row, column }) => board.index(row, column)));
    if (trail && this.carried.length === 0) drawTrail(context, camera, trail);
    this.decorate();
    drawAxes(context, camera);
    if (circuit?.isIntact) drawParts(context, camera, circuit);
  }

  /** @param {number} share How much of the way to go. */
  followCascade(share) {
    const { board, next } = this.timeline;
    if (!this.follow.checked || !next) return;
    this.camera.approach(next.cells.map((index) => this.camera.middleOf(board.row(index), board.column(index))), share);
  }

  /** @param {boolean} wanted */
  setPlaying(wanted) {
    const { timeline } = this;
    this.isPlaying = wanted && timeline.steps.length > 0;
    if (this.isPlaying && !timeline.next) timeline.seek(0);
    this.progress = 0;
    this.lastFrame = performance.now();
    this.refresh();
  }

  /** @param {number} position */
  goTo(position) {
    this.timeline.seek(position);
    this.followCascade(1);
    this.setPlaying(false);
  }

  /**
   * Shows one of the circuit's parts, and stays on it.
   * @param {number} place
   */
  visit(place) {
    const { camera, timeline } = this;
    const part = timeline.circuit?.parts[place];
    if (!part) return;
    const { row, column, rows, columns } = areaOf(part.spans);
    const margin = 2 * SURROUNDINGS;
    camera.fit({ row: row - SURROUNDINGS, column: column - SURROUNDINGS, rows: rows + margin, columns: columns + margin });
    if (timeline.data.play && part.kind !== "wire" && matchMedia(TOUCH_SCREEN).matches) {
      camera.zoomBy(Math.max(1, FINGER / camera.zoom));
    }
    this.pinned = place;
    this.follow.checked = false;
    this.partList.value = part.kind === "tap" ? "" : part.name;
    this.refresh();
  }

  unpin() {
    this.pinned = null;
    this.partList.value = "";
  }

  /** @param {Point} pixels */
  pan(pixels) {
    this.unpin();
    this.camera.pan(pixels);
    this.refresh();
  }
}
