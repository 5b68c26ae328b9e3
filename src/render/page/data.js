// What `data.rs` writes into a page, and the reading of its record, which `recording.rs` describes.

/** @typedef {{row: number, column: number, rows: number, columns: number}} Area */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{row: number, column: number}} Cell */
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
 * @property {[boolean, boolean]} joins Whether a wide piece goes on to the left, and to the right.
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
 * @property {number | null} gadget Which clause of the board it is or taps, from 0.
 * @property {number | null} clause The formula's clause that this gadget is a copy or a piece of.
 * @property {[number, number] | null} switch The row and column of the candy that sets a variable.
 * @property {[number, number, number][]} spans Each a column, its first row and the row after its last.
 */

/**
 * @typedef {object} Formula
 * @property {PartData[]} parts
 * @property {string} written Deflated, a byte a cell: whether a gadget has a background colour there.
 * @property {{literals: number[], weight: string}[]} clauses As given. A hard one weighs "h".
 * @property {number} variables Those of the formula. The board may add helpers.
 * @property {boolean} hasWeights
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
 * @typedef {object} Play
 * @property {"cell" | "swap" | "shift" | "slide" | "path"} form What a move is.
 * @property {number} mostSteps Of a path.
 * @property {boolean} hasDiagonals
 * @property {Rules | null} rules There are none if the server plays.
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
/** @typedef {{gauges: string | null, waiting: Waiting[]}} Sideline What is shown beside a board at rest. */
/** @typedef {{name: string, words: string}} Ending */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string} caption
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
 * @property {number} inset The size of a fixed tile on jelly.
 * @property {{cell: [number, number], sprite: Sprite}[]} overlays What lies over tiles, such as walls.
 * @property {boolean} isBare
 * @property {string} noun What the game calls a move.
 * @property {{words: string, colour: number | null, needed: string}[]} goals
 * @property {string | null} limit The most moves.
 * @property {string | null} seed There is none if it makes no difference.
 * @property {string[]} moves Each as a list of moves writes it.
 * @property {Sideline[]} sidelines At the start, and after each move.
 * @property {Trail[]} trails One for each move, in a game whose moves have them.
 * @property {Ending | null} ending
 * @property {Play | null} play
 * @property {Formula | null} formula
 * @property {string} record
 */

/** In the order of the record's numbers. */
const EVENTS = /** @type {const} */ (["move", "leg", "round", "belts", "fall", "rise", "ceiling", "spread", "shuffle", "bonus", "penalty"]);

/**
 * @typedef {object} Step
 * @property {(typeof EVENTS)[number]} event
 * @property {bigint} points A penalty's are below 0.
 * @property {bigint[]} needed What each goal needs afterwards.
 * @property {number[]} cells Those that it moves or changes, or in rising order those that it clears.
 * @property {number[]} removed The cleared cells that others fall into.
 * @property {Map<number, number> | null} changes New codes by index, past the bare rule.
 * @property {Uint8Array | null} routes Likewise, for `readRoutes`.
 */

/**
 * The way that a tile goes in a step.
 * @typedef {object} Route
 * @property {number} start
 * @property {number} outside For a new tile, how many cells outside the start it begins.
 * @property {{to: number, isJump: boolean, isLate: boolean}[]} legs A late one waits for all others.
 * @property {boolean} leaves
 */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(count: number | bigint, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${Math.abs(Number(count)) === 1 ? "" : "s"}`;

/** Why something that a person asked for cannot be done, in words for them. */
export class Refusal extends Error {}

/** @param {string} base64 */
async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** A stream of LEB128 numbers. */
class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.offset = 0;
  }

  get isAtEnd() {
    return this.offset >= this.bytes.length;
  }

  number() {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.offset++];
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  /** @returns {bigint} */
  bigNumber() {
    const byte = this.bytes[this.offset++];
    return BigInt(byte & 127) + (byte < 128 ? 0n : this.bigNumber() << 7n);
  }

  /**
   * @template T
   * @param {() => T} read
   */
  list(read) {
    const items = [];
    for (let left = this.number(); left > 0; left--) items.push(read());
    return items;
  }
}

/**
 * The first board's codes, the steps, and on a formula's board the gadgets' background candies.
 * @param {Data} data
 */
export async function readRecord(data) {
  const reader = new Reader(await inflate(data.record));
  const codes = new (data.isBare ? Uint16Array : Uint32Array)(data.rows * data.columns);
  for (let index = 0; index < codes.length; index++) codes[index] = reader.number();
  /** @type {Step[]} */
  const steps = [];
  while (!reader.isAtEnd) {
    const event = EVENTS[reader.number()];
    const points = reader.bigNumber() * (event === "penalty" ? -1n : 1n);
    let index = 0;
    const cells = reader.list(() => (index = reader.number() + (event === "round" ? index : 0)));
    const made = reader.list(() => reader.number());
    const removed = event !== "round" ? [] : made.length ? cells.filter((cell) => !made.includes(cell)) : cells;
    const needed = reader.list(() => reader.bigNumber());
    const changes = reader.list(() => /** @type {[number, number]} */ ([reader.number(), reader.number()]));
    const length = reader.number();
    const routes = data.isBare ? null : reader.bytes.subarray(reader.offset, (reader.offset += length));
    steps.push({ event, points, needed, cells, removed, changes: routes && new Map(changes), routes });
  }
  return { codes, steps, written: data.formula && (await inflate(data.formula.written)) };
}

/**
 * A long game has millions of routes, so they are read only while their step is under way.
 * @param {Uint8Array} bytes
 */
export function readRoutes(bytes) {
  const reader = new Reader(bytes);
  /** @param {number} leg */
  const legOf = (leg) => ({ to: Math.floor(leg / 4), isLate: (leg & 2) > 0, isJump: (leg & 1) > 0 });
  /** @type {Route[]} */
  const routes = [];
  while (!reader.isAtEnd) {
    const [head, start] = [reader.number(), reader.number()];
    routes.push({ start, outside: head >> 1, leaves: (head & 1) > 0, legs: reader.list(() => legOf(reader.number())) });
  }
  return routes;
}
