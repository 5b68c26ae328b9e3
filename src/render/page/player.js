// A person at play: making moves, taking them back, and asking for help.

import { cellName, cellsOfMove } from "./board.js";
import { literalName } from "./circuit.js";
import { Refusal, counted } from "./data.js";
import { element, say } from "./elements.js";
import { UndoStack, listMoves, wholeGame } from "./history.js";
import { drawFrame, drawTrail } from "./overlay.js";
import { INSTRUCTIONS, Picker, SMALLEST_DRAGGED } from "./picker.js";

/** @import { Trail } from "./data.js" */
/** @import { Game } from "./history.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Timeline } from "./timeline.js" */

/** @typedef {{move: string, trail: Trail | null}} Hint */

/**
 * What knows the rules. Each call but `load` is about the position on view, which is at rest.
 * @typedef {object} Engine
 * @property {(timeline: Timeline, move: string) => Promise<Timeline>} play Replaces any later moves, or changes nothing and throws a `Refusal`.
 * @property {(timeline: Timeline, game: Game) => Promise<Timeline>} load Plays a game as far as its moves are legal.
 * @property {(timeline: Timeline) => Promise<string[]>} legalMoves
 * @property {(timeline: Timeline) => Promise<Hint | null>} [hint]
 */

/** The legal moves that are spelled out, besides being drawn. */
const MOST_LISTED = 12;

export class Player {
  /**
   * @param {Screen} screen
   * @param {Engine} engine
   */
  constructor(screen, engine) {
    const { data } = screen.timeline;
    this.screen = screen;
    this.engine = engine;
    this.picker = new Picker(this);
    // A file may be written again with another game. A deflated record ends with its checksum.
    const key = `match3 ${location.pathname} ${data.play?.rules ? [data.record.slice(-12), data.limit] : ""}`;
    this.history = new UndoStack(key, wholeGame(screen.timeline));
    /** What has been asked for is done in order, though the engine may take its time. */
    this.queue = Promise.resolve();
    this.showsLegal = false;
    /** Answers, each with the position that it is about. */
    this.legal = /** @type {{at: unknown, moves: string[] | null} | null} */ (null);
    this.hint = /** @type {Hint & {at: unknown} | null} */ (null);
    screen.decorate = () => this.draw();
    screen.report.clauses.onLiteral = (literal) => this.set(literal);
    this.tell(INSTRUCTIONS[this.picker.play.form][0]);
  }

  get timeline() {
    return this.screen.timeline;
  }

  /** What tells the position on view from every other. */
  get position() {
    return this.timeline.last ?? this.timeline;
  }

  get knownLegal() {
    return this.legal?.at === this.position ? this.legal.moves : null;
  }

  get knownHint() {
    return this.hint?.at === this.position && !this.screen.isPlaying ? this.hint : null;
  }

  /** @param {() => Promise<void> | void} action */
  perform(action) {
    const main = element("stage");
    main.ariaBusy = "true";
    const done = this.queue.then(action).catch((error) => (error instanceof Refusal ? this.tell(error.message) : reportError(error)));
    this.queue = done;
    done.then(() => {
      main.ariaBusy = `${this.queue !== done}`;
      this.screen.refresh();
    });
  }

  /** Brings the board to rest, since no move can be made in a cascade. */
  settle() {
    const { timeline, screen } = this;
    // A move that is still being shown counts as made.
    if (screen.isPlaying || !timeline.isAtRest) timeline.seek(timeline.restingPosition(1));
    screen.setPlaying(false);
  }

  /** @param {string} notice */
  tell(notice) {
    say("notice", notice);
    this.screen.refresh();
  }

  /**
   * @param {string} move
   * @param {boolean} isCarried Whether its path has been seen already.
   */
  play(move, isCarried = false) {
    this.perform(() => this.playNow(move, isCarried));
  }

  /** @type {(move: string, isCarried: boolean) => Promise<void>} */
  async playNow(move, isCarried) {
    const { screen } = this;
    this.settle();
    const { played, ending, movesLeft, data } = this.timeline;
    if (ending || (movesLeft ?? 1n) <= 0n) throw new Refusal(`The game is over: undo a ${data.noun}, or restart`);
    const timeline = await this.engine.play(this.timeline, move);
    this.history.push(wholeGame(timeline));
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    timeline.seek(isStill ? Infinity : timeline.positionAfter(played) + (isCarried ? cellsOfMove(move).length - 1 : 0));
    screen.show(timeline);
    screen.setPlaying(timeline.next !== undefined);
    this.tell(`Played ${move}`);
  }

  /** @param {number} literal */
  set(literal) {
    this.perform(() => {
      this.settle();
      const { circuit, board } = this.timeline;
      if (!circuit?.isIntact) return;
      if (circuit.truthOf(literal) !== undefined) {
        throw new Refusal(`${literalName(Math.abs(literal))} is set already: undo its swap to change it`);
      }
      return this.playNow(circuit.swapFor(literal).map((index) => cellName(board.cell(index))).join(" "), false);
    });
  }

  /**
   * Shows the end of a game.
   * @type {(game: Game, notice: string) => Promise<void>}
   */
  async show(game, notice) {
    const { engine } = this;
    // A level that has become another game cannot even read the moves.
    const timeline = await engine.load(this.timeline, game).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return engine.load(this.timeline, { ...game, moves: [] });
    });
    const lost = game.moves.length - timeline.moves.length;
    this.picker.hold([]);
    this.screen.show(timeline);
    this.screen.goTo(Infinity);
    this.tell(lost > 0 ? `${notice}. The last ${counted(lost, "move")} cannot be played on it` : notice);
  }

  /**
   * Shows the game that the tab was left with, on the level as it now is.
   * @param {string} notice
   */
  resume(notice) {
    this.perform(() => this.show(this.history.present, notice));
  }

  /** @type {(seed: (now: string | null) => string | null, notice: string) => void} */
  begin(seed, notice) {
    this.perform(async () => {
      const game = { seed: seed(this.timeline.data.seed), moves: [] };
      await this.show(game, notice);
      if (listMoves(game) !== listMoves(this.history.present)) this.history.push(game);
    });
  }

  restart() {
    this.begin((seed) => seed, "Restarted. Undo brings the game back");
  }

  deal() {
    this.begin((seed) => `${BigInt.asUintN(64, BigInt(seed ?? 0) + 1n)}`, "A new deal. Undo brings the last game back");
  }

  undo() {
    this.perform(async () => {
      const game = this.history.earlier(wholeGame(this.timeline));
      if (!game) throw new Refusal("There is nothing to undo");
      await this.show(game, "Undone");
      this.history.undo(game);
    });
  }

  redo() {
    this.perform(async () => {
      const game = this.history.future.at(-1);
      if (!game) throw new Refusal("There is nothing to redo");
      await this.show(game, "Redone");
      this.history.redo();
    });
  }

  /** Points out a good move, or plays the one that is pointed out. */
  askHint() {
    this.perform(async () => {
      this.settle();
      this.picker.hold([]);
      if (this.knownHint) return this.playNow(this.knownHint.move, false);
      const at = this.position;
      this.tell("Looking for a good move");
      const hint = await this.engine.hint?.(this.timeline);
      if (!hint) throw new Refusal(`No ${this.timeline.data.noun} is legal`);
      this.hint = { ...hint, at };
      this.tell(`Hint: ${hint.move}`);
    });
  }

  toggleLegal() {
    this.showsLegal = !this.showsLegal;
    element("show-legal").ariaPressed = `${this.showsLegal}`;
  }

  /** Shows the whole game as text, whichever step is on view, and offers it as a file. */
  export() {
    this.perform(() => {
      this.settle();
      const { data, moves } = this.timeline;
      const text = listMoves(wholeGame(this.timeline));
      say("exported-count", counted(moves.length, data.noun));
      element("moves", HTMLTextAreaElement).value = text;
      element("save", HTMLAnchorElement).href = `data:text/plain,${encodeURIComponent(text)}`;
      element("exported", HTMLDialogElement).showModal();
    });
  }

  /** Asks for the legal moves of the position on view, if they are to be shown or a drag may need them. */
  seekLegal() {
    const { screen, timeline, position } = this;
    const isWanted = this.showsLegal || (!screen.camera.showsAll && screen.camera.zoom >= SMALLEST_DRAGGED);
    if (!isWanted || !timeline.isAtRest || screen.isPlaying || this.legal?.at === position) return;
    const legal = (this.legal = { at: position, moves: /** @type {string[] | null} */ (null) });
    this.perform(async () => {
      if (this.position === position) legal.moves = await this.engine.legalMoves(timeline);
      else this.legal = null;
    });
  }

  draw() {
    const { screen, picker, timeline, knownHint, history } = this;
    const { context, camera } = screen;
    const { noun, seed } = timeline.data;
    const { form } = picker.play;
    this.seekLegal();
    const legal = this.showsLegal && !screen.isPlaying ? this.knownLegal : null;
    // Other moves would hide each other.
    for (const move of form === "swap" || form === "cell" ? (legal ?? []) : []) {
      drawFrame(context, camera, cellsOfMove(move), "#ffffffb0", 0.1);
    }
    const list = legal?.length ? `: ${legal.slice(0, MOST_LISTED).join("; ")}${legal.length > MOST_LISTED ? "; ..." : ""}` : "";
    say("legal", legal ? counted(legal.length, `legal ${form === "path" ? "first step" : noun}`) + list : "");
    if (knownHint?.trail) drawTrail(context, camera, knownHint.trail);
    else if (knownHint) drawFrame(context, camera, cellsOfMove(knownHint.move), "#ffe234", 0);
    if (picker.cursor) drawFrame(context, camera, [picker.cursor], "#6cc8ff", 0);
    if (picker.held.length > 0) drawFrame(context, camera, picker.held.slice(-1), "white", 0.03);
    say("hint", knownHint ? "Play it" : "Hint");
    element("hint").hidden = !this.engine.hint;
    element("deal").hidden = !this.engine.hint || seed === null;
    element("undo").ariaDisabled = `${!history.earlier(wholeGame(timeline))}`;
    element("redo").ariaDisabled = `${history.future.length === 0}`;
  }
}
