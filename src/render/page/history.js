// The games that a person has had on the page. A move, a restart and a new deal can each be undone.

/** @import { Timeline } from "./timeline.js" */

/** @typedef {{seed: string | null, moves: string[]}} Game */

/** Further back than this, undoing only takes back moves. */
const MOST_KEPT = 200;

/** @type {(timeline: Timeline) => Game} */
export const wholeGame = ({ data, moves }) => ({ seed: data.seed, moves: [...moves] });

/** @type {(timeline: Timeline) => Game} */
export const gameSoFar = ({ data, moves, played }) => ({ seed: data.seed, moves: moves.slice(0, played) });

/**
 * A game as `match3 replay` reads it.
 * @param {Game} game
 */
export const listMoves = ({ seed, moves }) =>
  [...(seed === null ? [] : [`# seed: ${seed}`]), ...moves].map((line) => `${line}\n`).join("");

export class UndoStack {
  /**
   * @param {string} key Where the tab keeps it over a reload.
   * @param {Game} first
   */
  constructor(key, first) {
    this.key = key;
    /** @type {Game[]} */
    this.past = [];
    /** It may have more moves than an edited level allows. They return if the edit is undone. */
    this.present = first;
    /** @type {Game[]} */
    this.future = [];
    try {
      Object.assign(this, JSON.parse(sessionStorage.getItem(key) ?? "{}"));
    } catch {
      // A browser may refuse a page its storage.
    }
  }

  save() {
    const { past, present, future } = this;
    try {
      // If there is too little room for a long history, the game itself is still kept.
      for (const kept of [{ present }, { past, present, future }]) sessionStorage.setItem(this.key, JSON.stringify(kept));
    } catch {
      // The game then lasts as long as the page.
    }
  }

  /** @param {Game} game */
  push(game) {
    this.past = [...this.past.slice(1 - MOST_KEPT), this.present];
    [this.present, this.future] = [game, []];
    this.save();
  }

  /**
   * The game that undoing leads to, if any.
   * @param {Game} shown As much of the present one as is legal.
   */
  earlier(shown) {
    const whole = listMoves(this.present);
    /** @param {Game} game */
    const looksOther = (game) => game.moves.length < shown.moves.length || !whole.startsWith(listMoves(game));
    const shorter = shown.moves.length > 0 ? { ...shown, moves: shown.moves.slice(0, -1) } : undefined;
    return this.past.findLast(looksOther) ?? shorter;
  }

  /** @param {Game} game What `earlier` gave. */
  undo(game) {
    this.past.length = Math.max(0, this.past.indexOf(game));
    this.future.push(this.present);
    this.present = game;
    this.save();
  }

  redo() {
    this.past.push(this.present);
    this.present = this.future.pop() ?? this.present;
    this.save();
  }
}
