// The clock that plays the game, and all that is redrawn as it does.

import { Camera } from "./camera.js";
import { areaOf } from "./circuit.js";
import { clamp } from "./data.js";
import { drawAxes, drawParts } from "./overlay.js";
import { Report, element, say } from "./report.js";
import { Tiles } from "./tiles.js";

/** @import { Part } from "./circuit.js" */
/** @import { Point } from "./data.js" */
/** @import { Timeline } from "./timeline.js" */

/** The cells shown on each side of a part. */
const SURROUNDINGS = 10;
/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY = 350;

export class Screen {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.canvas = element("board", HTMLCanvasElement);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.report = new Report(timeline, (part) => this.visit(part));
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
    /** The part that the view stays on as it falls. */
    this.pinned = /** @type {Part | null} */ (null);
    /** The pixel under the pointer, or else the cell under the keyboard's cursor. */
    this.pointed = /** @type {Point | number | null} */ (null);
    /** Draws what a player adds to the board. */
    this.decorate = () => {};
  }

  /** Brings the words up to date at once, and the picture at the next frame. */
  refresh() {
    const { timeline, camera, pinned } = this;
    if (pinned) camera.centreOn(areaOf(pinned.spans));
    this.report.update();
    this.slider.max = `${timeline.steps.length}`;
    this.slider.value = `${timeline.at}`;
    say("play", this.isPlaying ? "Pause" : "Play");
    const index = typeof this.pointed === "number" ? this.pointed : this.pointed && this.indexAt(this.pointed);
    const look = index === null ? null : timeline.data.looks[timeline.board.cells[index]];
    const jelly = ["", ", on jelly", ", on two layers of jelly"][timeline.jelly?.[index ?? 0] ?? 0] ?? "";
    say("pointed", look ? `${timeline.board.name(index ?? 0)} holds ${look.name}: ${look.words}${jelly}` : "");
    this.updateAddress();
    if (!this.isFrameRequested) requestAnimationFrame((now) => this.frame(now));
    this.isFrameRequested = true;
  }

  /** @param {Point} pixel */
  indexAt(pixel) {
    const { board } = this.timeline;
    const { row, column } = this.camera.cellAt(pixel);
    return board.contains(row, column) ? board.index(row, column) : null;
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
      this.progress += steps;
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
    const { circuit } = this.timeline;
    canvas.width = camera.width * devicePixelRatio;
    canvas.height = camera.height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px ui-monospace, monospace";
    context.textBaseline = "middle";
    if (camera.seen.rows <= 0 || camera.seen.columns <= 0) return;
    this.tiles.draw(this.progress);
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
   * Shows a part, and stays on it.
   * @param {Part} part
   */
  visit(part) {
    const { row, column, rows, columns } = areaOf(part.spans);
    const margin = 2 * SURROUNDINGS;
    this.camera.fit({ row: row - SURROUNDINGS, column: column - SURROUNDINGS, rows: rows + margin, columns: columns + margin });
    this.pinned = part;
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
