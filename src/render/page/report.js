// The words around the board: the score, the goals, the formula, the ending and the key.

import { literalName } from "./circuit.js";
import { paintSprite } from "./tiles.js";

/** @import { Circuit, Part } from "./circuit.js" */
/** @import { Timeline } from "./timeline.js" */

/**
 * The element with an id, which the template is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_type]
 */
export const element = (id, _type) => /** @type {T} */ (document.getElementById(id));

/**
 * A new element. Its text stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Changes a text only if it differs, so that a screen reader does not say it again.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @type {(count: number | bigint, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${Number(count) === 1 ? "" : "s"}`;

export class Report {
  /**
   * @param {Timeline} timeline
   * @param {(part: Part) => void} visit
   */
  constructor(timeline, visit) {
    this.timeline = timeline;
    const { data, circuit } = timeline;
    /** Sets a variable, on a page that can be played. */
    this.onLiteral = /** @type {(literal: number) => void} */ (() => {});
    /** What brings each line of the formula up to date. */
    this.refreshers = /** @type {(() => void)[]} */ ([]);
    this.shownLiterals = "none yet";
    for (const { sprite, words } of data.key) {
      const icon = paintSprite(sprite, make("canvas", { ariaHidden: "true" }), 64);
      element("key").append(make("li", {}, icon, words));
    }
    this.goals = data.goals.map(({ words }) => {
      const [bar, count] = [make("progress", { ariaLabel: words }), make("span", {})];
      element("goals").append(make("li", {}, make("span", {}, words), bar, count));
      return { bar, count };
    });
    if (circuit?.isIntact) {
      element("variables").hidden = element("clauses").hidden = false;
      // Where the variables can be set, they are the first thing to reach for.
      if (data.play) element("legal").after(element("variables"));
      this.listVariables(circuit, visit);
      this.listClauses(circuit, visit);
    }
  }

  /** @type {(circuit: Circuit, visit: (part: Part) => void) => void} */
  listVariables(circuit, visit) {
    circuit.variables.forEach((part, index) => {
      const variable = index + 1;
      const name = make("button", { ariaLabel: `Go to ${part.name}`, onclick: () => visit(part) }, part.name);
      const value = make("span", { className: "value" });
      const setters = (this.timeline.data.play ? [-variable, variable] : []).map((literal) => {
        const ariaLabel = `Set ${part.name} to ${literal > 0}`;
        return make("button", { ariaLabel, onclick: () => this.onLiteral(literal) }, `${literal > 0}`);
      });
      element("variables").lastElementChild?.append(make("li", {}, name, value, ...setters));
      this.refreshers.push(() => {
        const truth = circuit.truthOf(variable);
        value.textContent = truth === undefined ? "unset" : `= ${truth}`;
        value.dataset.truth = `${truth}`;
        // A disabled button would drop the keyboard's focus.
        for (const setter of setters) setter.ariaDisabled = `${truth !== undefined}`;
      });
    });
  }

  /** @type {(circuit: Circuit, visit: (part: Part) => void) => void} */
  listClauses(circuit, visit) {
    circuit.clauses.forEach((part) => {
      const literals = circuit.literals.get(part.clause) ?? [];
      const name = make("button", { ariaLabel: `Go to ${part.name}`, onclick: () => visit(part) }, part.name.replace("clause ", ""));
      const names = literals.map((literal) => make("span", {}, literalName(literal)));
      const joined = names.flatMap((each, place) => (place ? [" ∨ ", each] : [each]));
      const value = make("span", {});
      const text = make("span", { className: "value" }, ...(names.length ? joined : ["no literal"]));
      element("clauses").lastElementChild?.append(make("li", {}, name, text, value));
      this.refreshers.push(() => {
        const truth = circuit.truthOfClause(literals);
        value.textContent = truth === undefined ? "open" : truth ? "satisfied" : "false";
        value.dataset.truth = `${truth}`;
        names.forEach((each, place) => (each.dataset.truth = `${circuit.truthOf(literals[place])}`));
      });
    });
  }

  update() {
    const { timeline } = this;
    const { data, circuit, last, tally, movesLeft } = timeline;
    say("score", `${tally.score}`);
    say("target", data.formula?.target ? ` of ${data.formula.target}` : "");
    const round = last?.kind === "round" ? `, round ${last.round}` : last?.round ? ", at rest" : "";
    say("status", `Step ${timeline.at} of ${timeline.steps.length}: ${data.noun} ${timeline.played} of ${timeline.moves}${round}`);
    if (movesLeft !== null) {
      say("left", movesLeft < 0n ? `${counted(-movesLeft, data.noun)} past the limit` : `${counted(movesLeft, data.noun)} left`);
    }
    this.goals.forEach(({ bar, count }, place) => {
      const [asked, needed] = [timeline.tallies[0].needed[place], tally.needed[place]];
      // Chocolate spreads, so a goal may need more than it did at first.
      bar.value = needed >= asked ? Number(needed === 0n) : Number(asked - needed) / Number(asked);
      count.textContent = needed === 0n ? "done" : `${needed} to go`;
    });
    const literals = [...(circuit?.played ?? [])].join();
    if (circuit && literals !== this.shownLiterals) {
      this.shownLiterals = literals;
      this.refreshers.forEach((refresh) => refresh());
      say("satisfied", satisfiedWords(circuit));
    }
    const { words, outcome } = this.news();
    say("news", words);
    element("news").dataset.outcome = outcome;
  }

  /** How the game has come out, if it has. */
  news() {
    const { data, circuit, isAtRest, next, played } = this.timeline;
    if (circuit?.isIntact && isAtRest && !next && played > 0) {
      const isComplete = circuit.played.size === circuit.variables.length;
      if (circuit.formula.isMaxSat && (isComplete || !data.play)) {
        return { words: `${satisfiedWords(circuit)}, ${costWords(circuit)}`, outcome: "over" };
      }
      if (isComplete && data.goals.length === 0) {
        const words = `The lemon drop has ${circuit.hasLanded ? "" : "not "}landed: ${satisfiedWords(circuit)}`;
        return { words, outcome: circuit.hasLanded ? "won" : "lost" };
      }
    }
    const { ending } = this.timeline;
    if (!ending) return { words: "", outcome: "" };
    const outcome = ending.name === "won" ? "won" : data.goals.length > 0 ? "lost" : "over";
    return { words: `${{ won: "Won", lost: "Lost", over: "Game over" }[outcome]}: ${ending.words}`, outcome };
  }
}

/** @param {Circuit} circuit */
function falseClauses(circuit) {
  return circuit.formula.clauses.filter(({ literals }) => !circuit.truthOfClause(literals));
}

/** @param {Circuit} circuit */
function satisfiedWords(circuit) {
  const { length } = circuit.formula.clauses;
  return `${length - falseClauses(circuit).length} of ${counted(length, "clause")} satisfied`;
}

/** @param {Circuit} circuit */
function costWords(circuit) {
  const weights = falseClauses(circuit).map(({ weight }) => weight);
  const hard = weights.filter((weight) => weight === null).length;
  if (hard > 0) return `with ${counted(hard, "hard clause")} false`;
  return `at a cost of ${weights.map(Number).reduce((sum, weight) => sum + weight, 0)}`;
}
