// The game: a board, and steps that can be applied to it and taken back.
// Cells are indexed column by column, each from the bottom up.

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

class Replay {
  constructor(data, record) {
    this.rows = data.rows;
    this.columns = data.columns;
    this.landmarks = data.landmarks;
    this.isBare = data.isBare;
    this.steps = [];
    this.swaps = 0;
    /** How many steps have been applied. */
    this.at = 0;
    this.decode(record);
    this.jelly = new Map();
    data.jelly?.forEach((layers, row) => layers.forEach((count, column) => this.jelly.set(this.index(row, column), count)));
    if (this.steps.length) this.steps.at(-1).score += BigInt(data.closing);
    // A part sinks with its last column. The lemon square is a place, and stays.
    const riding = this.landmarks.filter((landmark) => landmark.kind !== "lemon");
    this.riders = new Map(riding.map((part) => [part.column + part.columns - 1, []]));
    for (const part of riding) this.riders.get(part.column + part.columns - 1).push(part);
  }

  decode(record) {
    let offset = 0;
    const number = () => {
      let value = 0;
      for (let weight = 1; ; weight *= 128) {
        const byte = record[offset++];
        value += (byte & 127) * weight;
        if (byte < 128) return value;
      }
    };
    // Scores can pass 2^53.
    const bigNumber = () => {
      const byte = record[offset++];
      return BigInt(byte & 127) + (byte < 128 ? 0n : bigNumber() << 7n);
    };
    this.cells = new (this.isBare ? Uint16Array : Uint32Array)(this.rows * this.columns).map(number);
    let [score, round] = [0n, 0];
    while (offset < record.length) {
      const count = number() - 1;
      if (count < 0) {
        round = 0;
        this.steps.push({ swap: ++this.swaps, round, score, cells: [number(), number()] });
      } else {
        score += bigNumber();
        let index = 0;
        const cells = Array.from({ length: count }, () => (index += number()));
        const changed = Array.from({ length: number() }, () => [number(), number()]);
        const changes = this.isBare ? null : new Map(changed);
        this.steps.push({ swap: this.swaps, round: ++round, score, cells, changes });
      }
    }
  }

  get last() { return this.steps[this.at - 1]; }
  get next() { return this.steps[this.at]; }

  index(row, column) { return column * this.rows + this.rows - 1 - row; }
  row(index) { return this.rows - 1 - (index % this.rows); }
  column(index) { return Math.floor(index / this.rows); }

  seek(position) {
    const target = Math.max(0, Math.min(this.steps.length, position));
    while (this.at < target) this.apply(this.steps[this.at++]);
    while (this.at > target) this.undo(this.steps[--this.at]);
  }

  /** The nearest position in `direction` (1 or -1) at which the board is at rest. */
  restingPosition(direction) {
    let position = this.at + direction;
    while (this.steps[position]?.round > 0) position += direction;
    return position;
  }

  exchange([a, b]) {
    [this.cells[a], this.cells[b]] = [this.cells[b], this.cells[a]];
  }

  /** Trades the step's codes for the board's, so that doing it again takes it back. */
  trade(changes) {
    for (const [index, code] of changes) {
      changes.set(index, this.cells[index]);
      this.cells[index] = code;
    }
  }

  /** Changes the jelly of the cells that a round clears. A count below 0 remembers bare clearings. */
  peel(step, by) {
    if (this.jelly.size) for (const index of step.cells) this.jelly.set(index, this.jelly.get(index) - by);
  }

  apply(step) {
    if (step.round === 0) return this.exchange(step.cells);
    this.peel(step, 1);
    if (step.changes) return this.trade(step.changes);
    step.colours = step.cells.map((index) => this.cells[index]);
    step.sunk = [];
    // From the top down, so that the indices still to come have not moved.
    for (const index of step.cells.toReversed()) {
      const top = this.index(0, this.column(index));
      this.cells.copyWithin(index, index + 1, top + 1);
      this.cells[top] = 0;
      for (const part of this.riders.get(this.column(index)) ?? []) {
        if (part.row + part.rows > this.row(index)) continue;
        part.row++;
        step.sunk.push(part);
      }
    }
  }

  undo(step) {
    if (step.round === 0) return this.exchange(step.cells);
    this.peel(step, -1);
    if (step.changes) return this.trade(step.changes);
    step.cells.forEach((index, place) => {
      this.cells.copyWithin(index + 1, index, this.index(0, this.column(index)));
      this.cells[index] = step.colours[place];
    });
    for (const part of step.sunk) part.row--;
  }
}

