// What `page.rs` writes into a page, and the reading of its record, which `recording.rs` describes.

/** @typedef {{row: number, column: number, rows: number, columns: number}} Area */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{points: [number, number][], fill: string}[]} Sprite Polygons, from the back. */

/**
 * @typedef {object} Look
 * @property {string} name As the board's file spells it.
 * @property {string} words
 * @property {Sprite} sprite
 * @property {Sprite} marked Its sprite when the coming step moves or clears it.
 * @property {Sprite} written Its sprite when it is part of a gadget.
 * @property {string} flat Its colour when it is too small for a shape.
 * @property {string} flatWritten
 * @property {boolean} isFixed
 * @property {boolean} isHole
 */

/**
 * @typedef {object} PartData
 * @property {"lemon" | "variable" | "wire" | "clause" | "tap"} kind
 * @property {string} name No other part has it.
 * @property {string} label
 * @property {string} hue
 * @property {number | null} literal As in DIMACS.
 * @property {number | null} clause From 0.
 * @property {[number, number, number][]} spans Each a column, its first row and the row after its last.
 */

/**
 * @typedef {object} Formula
 * @property {PartData[]} parts
 * @property {string} written Deflated, a byte a cell: whether a gadget has a background colour there.
 * @property {{literals: number[], weight: number | null}[]} clauses As given: a hard one has no weight.
 * @property {boolean} isMaxSat
 * @property {number | null} target
 * @property {number} lastBackground
 * @property {number} lemon The colour of the lemon drop.
 */

/**
 * @typedef {object} Rules
 * @property {"together" | "lowest-first"} crush
 * @property {"chains" | "candies" | "run-length" | "combo"} scoring
 * @property {string} base
 */

/**
 * @typedef {object} Tiling
 * @property {"candies" | "hexagons" | "bubbles" | "blocks"} skin
 * @property {[number, number]} pitch The distance between columns and between rows, in tiles.
 * @property {[number, number]} stagger How far odd rows lie to the right, and odd columns lower, in cells.
 */

/**
 * The line that a move follows.
 * @typedef {{points: Point[]} & ({kind: "drag"} | {kind: "shift" | "slide", by: number} | {kind: "shot", colour: number})} Trail
 */

/** @typedef {{colour: number, at: Point, size: number}} Waiting A bubble that is still to be shot. */
/** @typedef {{score: string, needed: string[], gauges: string | null, waiting: Waiting[]}} Standing */

/**
 * @typedef {object} Data
 * @property {number} rows
 * @property {number} columns
 * @property {Tiling} tiling
 * @property {Area} window
 * @property {number | null} focus The part to keep in view.
 * @property {number | null} firstStep
 * @property {Record<number, Look>} looks By code.
 * @property {{sprite: Sprite, words: string}[]} key
 * @property {number[][] | null} jelly
 * @property {Sprite[]} backdrops What lies behind a tile, by its layers of jelly.
 * @property {{cell: [number, number], sprite: Sprite}[]} overlays What lies over tiles, such as walls.
 * @property {boolean} isBare
 * @property {string} noun What the game calls a move.
 * @property {{words: string, colour: number | null}[]} goals
 * @property {string | null} limit The most moves.
 * @property {Standing[]} tallies At the start, and after each move.
 * @property {Trail[]} trails One for each move, in a game whose moves have them.
 * @property {{name: string, words: string} | null} ending
 * @property {Rules | null} play
 * @property {Formula | null} formula
 * @property {string} record
 */

/**
 * @typedef {object} Step
 * @property {"move" | "round" | "aftermath"} kind
 * @property {number} move Counted from 1.
 * @property {number} round Counted from 1, and 0 for the move itself.
 * @property {bigint} points
 * @property {number[]} cells Those that it moves, or in rising order those that it clears.
 * @property {number[]} removed The cleared cells that others fall into.
 * @property {Map<number, number> | null} changes New codes by index, past the bare rule.
 */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {string} base64 */
async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * The first board's codes, the steps, and on a formula's board the gadgets' background candies.
 * @param {Data} data
 */
export async function readRecord(data) {
  const record = await inflate(data.record);
  let offset = 0;
  const number = () => {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = record[offset++];
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  };
  /** @returns {bigint} */
  const bigNumber = () => {
    const byte = record[offset++];
    return BigInt(byte & 127) + (byte < 128 ? 0n : bigNumber() << 7n);
  };
  /** @type {<T>(read: () => T) => T[]} */
  const list = (read) => {
    const items = [];
    for (let left = number(); left > 0; left--) items.push(read());
    return items;
  };

  const cells = new (data.isBare ? Uint16Array : Uint32Array)(data.rows * data.columns);
  for (let index = 0; index < cells.length; index++) cells[index] = number();
  /** @type {Step[]} */
  const steps = [];
  let [move, round] = [0, 0];
  while (offset < record.length) {
    const kind = /** @type {const} */ (["move", "round", "aftermath"])[number()];
    [move, round] = kind === "move" ? [move + 1, 0] : [move, round + 1];
    /** @type {Step} */
    const step = { kind, move, round, points: 0n, cells: [], removed: [], changes: null };
    if (kind === "move") {
      step.cells = list(number);
    } else if (kind === "round") {
      let index = 0;
      step.points = bigNumber();
      step.cells = list(() => (index += number()));
      const kept = list(number);
      step.removed = kept.length ? step.cells.filter((cell) => !kept.includes(cell)) : step.cells;
    }
    const changes = list(() => /** @type {[number, number]} */ ([number(), number()]));
    if (!data.isBare) step.changes = new Map(changes);
    steps.push(step);
  }
  return { cells, steps, written: data.formula && (await inflate(data.formula.written)) };
}
