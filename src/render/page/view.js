// Drawing the board on a canvas, through a camera that pans and zooms.

const SMALLEST_SHAPE = 7;
const LARGEST_CELL = 96;
/** The share of a round spent crushing. The rest is the fall. */
const CRUSH_SHARE = 0.45;
const MARGIN = 36;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

class View {
  constructor(canvas, data, replay) {
    Object.assign(this, { canvas, data, replay, context: canvas.getContext("2d") });
    /** The point of the board, in cells, at the centre of the canvas. */
    this.centre = { x: 0, y: 0 };
    /** The height of a cell in pixels. */
    this.zoom = 1;
    this.sprites = new Map();
    this.flatHues = new Uint32Array(Number(Object.keys(data.looks).at(-1)) + 1);
    const bytes = new Uint8Array(this.flatHues.buffer);
    for (const [colour, { flat }] of Object.entries(data.looks)) {
      bytes.set([...flat.match(/\w\w/g).map((pair) => parseInt(pair, 16)), 255], 4 * colour);
    }
  }

  get width() { return this.canvas.clientWidth; }
  get height() { return this.canvas.clientHeight; }

  /** A reduction board is far taller than wide, so zooming out squashes its cells. */
  get cellWidth() {
    const filling = Math.min(24, (this.width - 8 * MARGIN) / this.replay.columns);
    const squashed = Math.min(filling, 12 * this.zoom, 24 - 2 * this.zoom);
    return this.data.isReduction ? Math.max(this.zoom, squashed) : this.zoom;
  }

  /** The board's point at a pixel of the canvas. */
  pointAt(x, y) {
    return {
      x: this.centre.x + (x - this.width / 2) / this.cellWidth,
      y: this.centre.y + (y - this.height / 2) / this.zoom,
    };
  }

  zoomToFit({ rows, columns }) {
    const room = (pixels) => Math.max(MARGIN, pixels - 2 * MARGIN);
    return Math.min(64, room(this.width) / columns, room(this.height) / rows);
  }

  show(area, largest = LARGEST_CELL) {
    this.zoom = Math.min(largest, this.zoomToFit(area));
    this.centre = { x: area.column + area.columns / 2, y: area.row + area.rows / 2 };
  }

  pan(x, y) {
    this.centre.x = clamp(this.centre.x - x / this.cellWidth, 0, this.replay.columns);
    this.centre.y = clamp(this.centre.y - y / this.zoom, 0, this.replay.rows);
  }

  /** Zooms, keeping the point under the given pixel still. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.pointAt(x, y);
    this.zoom = clamp(this.zoom * factor, this.zoomToFit(this.replay) / 2, LARGEST_CELL);
    const after = this.pointAt(x, y);
    this.pan((after.x - before.x) * this.cellWidth, (after.y - before.y) * this.zoom);
  }

  /** Moves `share` of the way to where the nearest cell of the coming step is well in view. */
  follow(share) {
    const { replay, centre } = this;
    if (!replay.next?.cells.length) return;
    const offsets = replay.next.cells.map((index) => ({
      x: (replay.column(index) + 0.5 - centre.x) * this.cellWidth,
      y: (replay.row(index) + 0.5 - centre.y) * this.zoom,
    }));
    const { x, y } = offsets.reduce((a, b) => (Math.hypot(a.x, a.y) <= Math.hypot(b.x, b.y) ? a : b));
    const excess = (offset, side, extent) =>
      extent <= side ? 0 : share * (offset - clamp(offset, -side / 5, side / 5));
    this.pan(
      -excess(x, this.width, replay.columns * this.cellWidth),
      -excess(y, this.height, replay.rows * this.zoom),
    );
  }

  /** Draws the board `progress` (0 to 1) of the way through the coming step. */
  draw(progress) {
    const { canvas, context, replay, width, height, cellWidth, zoom } = this;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px ui-monospace, monospace";
    context.textBaseline = "middle";
    const [from, to] = [this.pointAt(0, 0), this.pointAt(width, height)];
    /** The pixels of a rectangle of cells, as the canvas wants them. */
    this.box = (row, column, rows = 1, columns = 1) =>
      [(column - from.x) * cellWidth, (row - from.y) * zoom, columns * cellWidth, rows * zoom];
    const [row, column] = [from.y, from.x].map((edge) => Math.max(0, Math.floor(edge)));
    const rows = Math.min(replay.rows, Math.ceil(to.y)) - row;
    const columns = Math.min(replay.columns, Math.ceil(to.x)) - column;
    if (rows <= 0 || columns <= 0) return;
    const seen = { row, column, rows, columns };
    if (zoom >= SMALLEST_SHAPE) this.drawShapes(seen, progress);
    else this.drawFlat(seen);
    this.drawComingStep(progress);
    this.drawLandmarks();
    this.drawAxes(seen);
  }

  sprite(colour) {
    const size = Math.ceil(this.zoom * devicePixelRatio);
    if (this.sprites.get(colour)?.width !== size) {
      const sprite = new OffscreenCanvas(size, size);
      const context = sprite.getContext("2d");
      for (const { points, fill } of this.data.looks[colour].sprite) {
        context.beginPath();
        for (const [x, y] of points) context.lineTo(x * size, y * size);
        context.fillStyle = fill;
        context.fill();
      }
      this.sprites.set(colour, sprite);
    }
    return this.sprites.get(colour);
  }

  drawJelly() {
    const { context, replay } = this;
    for (const [index, layers] of replay.jelly) {
      for (const { points, fill } of this.data.jellySprites[layers - 1] ?? []) {
        const [inset, side] = [points[0][0], points[2][0] - points[0][0]];
        context.fillStyle = fill;
        context.fillRect(...this.box(replay.row(index) + inset, replay.column(index) + inset, side, side));
      }
    }
  }

  drawShapes(seen, progress) {
    const { context, replay } = this;
    context.fillStyle = this.data.looks[0].flat;
    context.fillRect(...this.box(seen.row, seen.column, seen.rows, seen.columns));
    this.drawJelly();
    const step = replay.next ?? { cells: [] };
    const fallen = Math.max(0, (progress - CRUSH_SHARE) / (1 - CRUSH_SHARE)) ** 2;
    for (let column = seen.column; column < seen.column + seen.columns; column++) {
      const involved = step.cells.filter((index) => replay.column(index) === column);
      // Candies from above the view fall into it.
      for (let row = Math.max(0, seen.row - involved.length); row < seen.row + seen.rows; row++) {
        const index = replay.index(row, column);
        let [code, y, x, size] = [replay.cells[index], row, column, 1];
        if (step.changes && fallen > 0) {
          // The rules are unknown here, so draw the board to come, dropping into its place.
          code = step.changes.get(index) ?? code;
          if (!this.data.looks[code].isFixed) y -= this.drop(step, involved, index) * (1 - fallen);
        } else if (step.round === 0 && involved.includes(index)) {
          const other = step.cells.find((cell) => cell !== index) ?? index;
          y += (replay.row(other) - row) * progress;
          x += (replay.column(other) - column) * progress;
        } else if (involved.includes(index)) {
          size = Math.max(0, 1 - progress / CRUSH_SHARE);
        } else if (step.round > 0) {
          y += involved.filter((crushed) => crushed < index).length * fallen;
        }
        const inset = (1 - size) / 2;
        context.drawImage(this.sprite(code), ...this.box(y + inset, x + inset, size, size));
      }
    }
  }

  /** How far the tile that lands at `index` seems to fall: 0 if all from there up is unchanged. */
  drop(step, crushed, index) {
    const top = this.replay.index(0, this.replay.column(index));
    for (let above = index; above <= top; above++) {
      if (step.changes.has(above)) return crushed.filter((cell) => cell <= index).length;
      if (this.data.looks[this.replay.cells[above]].isFixed) break;
    }
    return 0;
  }

  drawFlat(seen) {
    const { replay, data } = this;
    const width = Math.min(seen.columns, Math.ceil(seen.columns * this.cellWidth));
    const height = Math.min(seen.rows, Math.ceil(seen.rows * this.zoom));
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const depth = data.isReduction ? Math.floor(seen.rows / height) : 1;
    for (let x = 0; x < width; x++) {
      const top = replay.index(seen.row, seen.column + Math.floor((x * seen.columns) / width));
      for (let y = 0; y < height; y++) {
        const first = top - Math.floor((y * seen.rows) / height);
        // Where a pixel covers many cells, a wire among them must not be lost.
        let index = first;
        while (replay.cells[index] <= data.lastBackground && index > first + 1 - depth) index--;
        pixels[y * width + x] = this.flatHues[replay.cells[index]];
      }
    }
    const bitmap = new OffscreenCanvas(width, height);
    bitmap.getContext("2d").putImageData(image, 0, 0);
    this.context.imageSmoothingEnabled = false;
    this.context.drawImage(bitmap, ...this.box(seen.row, seen.column, seen.rows, seen.columns));
  }

  /** Marks the cells that the coming step swaps or crushes. */
  drawComingStep(progress) {
    const { context, replay } = this;
    const isFlat = this.zoom < SMALLEST_SHAPE;
    if (!replay.next || (!isFlat && progress > CRUSH_SHARE)) return;
    context.strokeStyle = "white";
    context.lineWidth = isFlat ? 3 : 2;
    for (const index of replay.next.cells) {
      context.strokeRect(...this.box(replay.row(index), replay.column(index)));
    }
  }

  drawLandmarks() {
    const { context } = this;
    const seen = this.replay.landmarks
      .map((part) => ({ part, box: this.box(part.row, part.column, part.rows, part.columns) }))
      .filter(({ box: [x, y, w, h] }) => x + w > 0 && y + h > 0 && x < this.width && y < this.height);
    context.lineWidth = 1.5;
    for (const { part, box: [x, y, w, h] } of seen.filter(({ part }) => part.kind !== "wire")) {
      context.strokeStyle = part.hue;
      context.strokeRect(x - 1, y - 1, w + 2, h + 2);
    }
    const taken = [];
    const order = ["lemon", "variable", "clause", "wire", ...(seen.length < 80 ? ["tap"] : [])];
    for (const { part, box } of order.flatMap((kind) => seen.filter(({ part }) => part.kind === kind))) {
      const label = part.kind === "tap" && this.zoom < SMALLEST_SHAPE ? "tap" : part.label;
      const width = context.measureText(label).width + 6;
      const [x, y] = [box[0] + box[2] + 4, box[1] + box[3] / 2];
      if (taken.some((other) => Math.abs(other.y - y) < 16 && x < other.x + other.width && other.x < x + width)) continue;
      taken.push({ x, y, width });
      context.fillStyle = "#14161dd0";
      context.fillRect(x, y - 8, width, 16);
      context.fillStyle = part.hue;
      context.fillText(label, x + 3, y);
    }
  }

  drawAxes(seen) {
    const { context } = this;
    const ticks = (first, count, cellPixels, spacing) => {
      const power = 10 ** Math.max(0, Math.floor(Math.log10(spacing / cellPixels)));
      const step = power * [1, 2, 5, 10].find((digit) => digit * power * cellPixels >= spacing);
      const start = Math.ceil(first / step);
      return Array.from({ length: Math.ceil((first + count) / step) - start }, (_, i) => (start + i) * step);
    };
    const [left, top] = this.box(0, 0);
    const [x, y] = [Math.max(left, 44), Math.max(top, 20)];
    context.fillStyle = "#14161d";
    context.fillRect(0, 0, x - 2, this.height);
    context.fillRect(0, 0, this.width, y - 2);
    context.fillStyle = "#8a90a3";
    context.textAlign = "center";
    for (const column of ticks(seen.column, seen.columns, this.cellWidth, 36)) {
      context.fillText(column, this.box(0, column + 0.5)[0], y - 10);
    }
    context.textAlign = "right";
    for (const row of ticks(seen.row, seen.rows, this.zoom, 24)) {
      context.fillText(row, x - 6, this.box(row + 0.5, 0)[1]);
    }
  }
}

