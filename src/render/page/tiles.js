// Drawing the board itself.

import { placeTiles } from "./motion.js";

/** @import { Camera } from "./camera.js" */
/** @import { Sprite } from "./data.js" */
/** @import { Timeline } from "./timeline.js" */

/** Tiles of fewer pixels are flat, as a shape would be a blur. */
export const SMALLEST_SHAPE = 7;
/** How far past its cell a sprite may reach, in tiles. */
const OVERHANG = 0.1;
const CEILING_HUE = "#59617a";

/**
 * Draws a sprite so that it and its overhang fill a square canvas.
 * @param {Sprite} sprite
 * @param {HTMLCanvasElement} canvas
 * @param {number} side
 */
export function paintSprite(sprite, canvas, side) {
  canvas.width = canvas.height = side;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const scale = side / (1 + 2 * OVERHANG);
  for (const { points, fill } of sprite) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo((x + OVERHANG) * scale, (y + OVERHANG) * scale);
    context.fillStyle = fill;
    context.fill();
  }
  return canvas;
}

export class Tiles {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Timeline} timeline
   * @param {Camera} camera
   */
  constructor(context, timeline, camera) {
    this.context = context;
    this.timeline = timeline;
    this.camera = camera;
    this.painted = /** @type {Map<Sprite, HTMLCanvasElement>} */ (new Map());
    const looks = Object.entries(timeline.data.looks);
    /** For each code, its hue as filler and then as part of a gadget. */
    this.flatHues = new Uint32Array(2 * (Number(looks[looks.length - 1][0]) + 1));
    const bytes = new Uint8Array(this.flatHues.buffer);
    /** @param {string} hue */
    const channels = (hue) => [...[1, 3, 5].map((at) => parseInt(hue.slice(at, at + 2), 16)), 255];
    for (const [code, { flat, flatWritten }] of looks) {
      bytes.set([flat, flatWritten].flatMap(channels), 8 * Number(code));
    }
  }

  /**
   * @param {number} progress How far the coming step has gone, from 0 to 1.
   * @param {number[]} carried The path of a candy that a person is carrying.
   */
  draw(progress, carried) {
    if (this.camera.zoom >= SMALLEST_SHAPE) this.drawShapes(progress, carried);
    else this.drawFlat();
  }

  /**
   * @param {Sprite} sprite
   * @param {import("./data.js").Point} at
   * @param {number} size
   */
  stamp(sprite, at, size = 1) {
    if (sprite.length === 0 || size <= 0) return;
    const full = this.camera.zoom * (1 + 2 * OVERHANG);
    const side = Math.ceil(full * devicePixelRatio);
    let image = this.painted.get(sprite);
    if (image?.width !== side) {
      image = paintSprite(sprite, image ?? document.createElement("canvas"), side);
      this.painted.set(sprite, image);
    }
    const { x, y } = this.camera.pixelOf(at);
    this.context.drawImage(image, x - (full * size) / 2, y - (full * size) / 2, full * size, full * size);
  }

  /** @type {(progress: number, carried: number[]) => void} */
  drawShapes(progress, carried) {
    const { context, camera, timeline } = this;
    const { data, board, jelly, next } = timeline;
    if (data.backdrops[0].length === 0) {
      context.fillStyle = data.looks[0].flat;
      context.fillRect(...camera.box(camera.seen));
    }
    context.fillStyle = CEILING_HUE;
    context.fillRect(...camera.box({ row: -camera.ceiling, column: 0, rows: camera.ceiling, columns: board.columns }));
    for (const index of camera.indicesSeen(board)) {
      const code = (progress > 0 ? next?.changes?.get(index) : undefined) ?? board.cells[index];
      if (data.looks[code].isHole) continue;
      this.stamp(data.backdrops[Math.max(0, jelly?.[index] ?? 0)], camera.middleOf(board.row(index), board.column(index)));
    }
    const placed = placeTiles(timeline, camera, progress, carried);
    // Tiles fall behind what is fixed.
    for (const isFixed of [false, true]) {
      for (const { code, at, size, isMarked, isWritten } of placed) {
        const look = data.looks[code];
        if (look.isFixed !== isFixed) continue;
        const isOnJelly = isFixed && (jelly?.[board.index(Math.ceil(at.y) - 1, Math.floor(at.x))] ?? 0) > 0;
        this.stamp(look[isMarked ? "marked" : isWritten ? "written" : "sprite"], at, isOnJelly ? size * data.inset : size);
      }
    }
    for (const { cell, sprite } of data.overlays) this.stamp(sprite, camera.middleOf(...cell));
  }

  drawFlat() {
    const { context, camera, timeline } = this;
    const { data, board, next } = timeline;
    const { seen } = camera;
    const width = Math.min(seen.columns, Math.ceil(seen.columns * camera.cellWidth * devicePixelRatio));
    const height = Math.min(seen.rows, Math.ceil(seen.rows * camera.cellHeight * devicePixelRatio));
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const depth = data.formula ? Math.ceil(seen.rows / height) : 1;
    const lastBackground = data.formula?.lastBackground ?? 0;
    for (let x = 0; x < width; x++) {
      const column = seen.column + Math.floor((x * seen.columns) / width);
      const [top, bottom] = [board.index(seen.row, column), column * board.rows];
      for (let y = 0; y < height; y++) {
        let index = top - Math.floor((y * seen.rows) / height);
        // Where a pixel covers many cells, a wire among them must not be lost.
        const deepest = Math.max(bottom, index + 1 - depth);
        while (board.cells[index] <= lastBackground && index > deepest) index--;
        pixels[y * width + x] = this.flatHues[2 * board.cells[index] + Number(timeline.circuit?.isWritten(index) ?? 0)];
      }
    }
    const bitmap = new OffscreenCanvas(width, height);
    bitmap.getContext("2d")?.putImageData(image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(bitmap, ...camera.box(seen));
    context.strokeStyle = "white";
    context.lineWidth = 3;
    for (const index of next?.cells ?? []) {
      context.strokeRect(...camera.box({ row: board.row(index), column: board.column(index), rows: 1, columns: 1 }));
    }
  }
}
