// The words around the board: the score, the goals, the step, the ending and the key.

import { Clauses, verdictOf } from "./clauses.js";
import { counted } from "./data.js";
import { element, make, say } from "./elements.js";
import { paintSprite } from "./tiles.js";

/** @import { Timeline } from "./timeline.js" */

export class Report {
  /** @param {(part: number) => void} visit Goes to a part of a formula's board. */
  constructor(visit) {
    this.clauses = new Clauses(visit);
    this.goals = /** @type {{bar: HTMLProgressElement, count: HTMLElement}[]} */ ([]);
  }

  /**
   * Writes what stays the same through a game.
   * @param {Timeline} timeline
   */
  show({ data, circuit }) {
    document.title = data.title;
    say("title", data.title);
    say("caption", data.caption);
    say("seed", data.seed === null ? "" : `Seed ${data.seed}`);
    for (const noun of document.querySelectorAll(".noun")) noun.textContent = data.noun;
    const entries = data.key.map(({ sprite, words }) => make("li", {}, paintSprite(sprite, make("canvas", { ariaHidden: "true" }), 64), words));
    element("key").replaceChildren(...entries);
    element("goals").replaceChildren();
    this.goals = data.goals.map(({ words }) => {
      const [bar, count] = [make("progress", { ariaLabel: words }), make("span", {})];
      element("goals").append(make("li", {}, make("span", {}, words), bar, count));
      return { bar, count };
    });
    this.clauses.show(circuit, data.play !== null);
  }

  /** @type {(timeline: Timeline, isPlaying: boolean) => void} */
  update(timeline, isPlaying) {
    const { data, circuit, tally, movesLeft } = timeline;
    say("score", `${tally.score}`);
    say("target", data.formula?.target ? ` of ${data.formula.target}` : "");
    say("gauges", timeline.sideline?.gauges ?? "");
    say("status", `Step ${timeline.at} of ${timeline.steps.length}: ${data.noun} ${timeline.played} of ${timeline.moves.length}`);
    const position = timeline.at - Number(!isPlaying);
    say("event", timeline.steps[position] ? stepWords(timeline, position) : "");
    const past = movesLeft !== null && movesLeft < 0n;
    say("left", movesLeft === null ? "" : `${counted(past ? -movesLeft : movesLeft, data.noun)} ${past ? "past the limit" : "left"}`);
    this.goals.forEach(({ bar, count }, place) => {
      const [asked, needed] = [timeline.start.needed[place], tally.needed[place]];
      // Chocolate spreads, so a goal may need more than it did at first.
      bar.value = needed >= asked ? Number(needed === 0n) : Number(asked - needed) / Number(asked);
      count.textContent = needed === 0n ? "done" : `${needed} to go`;
    });
    if (circuit) this.clauses.update(circuit);
    const { words, outcome } = newsOf(timeline);
    say("news", words);
    element("news").dataset.outcome = outcome;
  }
}

/**
 * What the step at a position does.
 * @type {(timeline: Timeline, position: number) => string}
 */
function stepWords(timeline, position) {
  const { steps, moves, data, board } = timeline;
  const { event, move, place, points, cells, changes, score } = steps[position];
  const cellsOfPath = moves[move - 1].split(" ");
  const legs = cellsOfPath.length - 1;
  switch (event) {
    case "move":
    case "leg": {
      const total = steps[timeline.restingPosition(1, position) - 1].score - score;
      const name = data.trails[0]?.kind === "drag" ? `from ${cellsOfPath[0]}, leg ${place + 1} of ${legs},` : moves[move - 1];
      return `${data.noun} ${name} scores ${total}`;
    }
    case "round": {
      const round = steps.slice(position - place, position + 1).filter((step) => step.event === "round").length;
      return `round ${round} clears ${counted(cells.length, "cell")}, for ${counted(points, "point")}`;
    }
    case "spread": {
      // Once a step is applied, its changes hold the codes that it replaced.
      const code = (/** @type {number} */ index) => (position < timeline.at ? board.cells[index] : (changes?.get(index) ?? 0));
      return `${[...new Set(cells.map((index) => data.looks[code(index)].words))].join(" and ")} spread${cells.length > 1 ? "" : "s"}`;
    }
    case "bonus":
      return `a bonus of ${counted(points, "point")} for clearing the board`;
    case "penalty":
      return `a penalty of ${counted(-points, "point")} for the candies left`;
    default:
      return {
        belts: "the belts move",
        fall: "pieces fall",
        rise: "a new row rises",
        ceiling: "the ceiling comes down",
        shuffle: "the watchdog shuffles the board",
      }[event];
  }
}

/**
 * How the game has come out, if it has.
 * @param {Timeline} timeline
 */
function newsOf({ data, circuit, next, played, ending }) {
  if (circuit?.isIntact && !next && played > 0) {
    const isComplete = circuit.played.size === circuit.variables.length;
    if (circuit.formula.isMaxSat ? isComplete || !data.play : isComplete && data.goals.length === 0) return verdictOf(circuit);
  }
  if (!ending) return { words: "", outcome: "" };
  const isLost = ending.name === "lost" || (data.goals.length > 0 && ending.name !== "past-limit");
  const outcome = ending.name === "won" ? "won" : isLost ? "lost" : "over";
  return { words: `${{ won: "Won", lost: "Lost", over: "Game over" }[outcome]}: ${ending.words}`, outcome };
}
