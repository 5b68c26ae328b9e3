// A formula in words: its variables, its own clauses, and how they came out.

import { literalName } from "./circuit.js";
import { counted } from "./data.js";
import { element, make, say } from "./elements.js";

/** @import { Circuit } from "./circuit.js" */

/** The most false clauses that are named. */
const MOST_NAMED = 8;

export class Clauses {
  /** @param {(part: number) => void} visit Goes to one of the circuit's parts. */
  constructor(visit) {
    this.visit = visit;
    /** Sets a variable, on a page that can be played. */
    this.onLiteral = /** @type {((literal: number) => void) | null} */ (null);
    /** What brings each line up to date. */
    this.refreshers = /** @type {((circuit: Circuit) => void)[]} */ ([]);
    /** The formula that is listed, and how it stood. The lines last while it does, and keep the focus. */
    this.listed = "";
    this.shown = "";
  }

  /** @type {(circuit: Circuit | null, isPlayable: boolean) => void} */
  show(circuit, isPlayable) {
    const listed = circuit?.parts.length ? JSON.stringify([circuit.formula.clauses, circuit.parts.length]) : "";
    this.shown = "";
    if (listed === this.listed) return;
    [this.listed, this.refreshers] = [listed, []];
    element("variables").hidden = element("clauses").hidden = !listed;
    if (!circuit || !listed) return;
    // Where the variables can be set, they are the first thing to reach for.
    if (isPlayable) element("notice").after(element("variables"));
    element("variables").lastElementChild?.replaceChildren(...circuit.variables.map((_, at) => this.variableLine(circuit, at + 1, isPlayable)));
    element("clauses").lastElementChild?.replaceChildren(...circuit.formula.clauses.map((_, at) => this.clauseLine(circuit, at)));
    element("about-weights").hidden = !circuit.formula.hasWeights;
    element("about-helpers").hidden = circuit.variables.length <= Math.max(1, circuit.formula.variables);
  }

  /** @type {(circuit: Circuit, variable: number, isPlayable: boolean) => HTMLElement} */
  variableLine(circuit, variable, isPlayable) {
    const part = circuit.variables[variable - 1];
    const place = circuit.parts.indexOf(part);
    const name = make("button", { ariaLabel: `Go to ${part.name}`, onclick: () => this.visit(place) }, part.name);
    const value = make("span", { className: "value" });
    const setters = (isPlayable ? [-variable, variable] : []).map((literal) => {
      const ariaLabel = `Set ${part.name} to ${literal > 0}`;
      return make("button", { ariaLabel, onclick: () => this.onLiteral?.(literal) }, `${literal > 0}`);
    });
    this.refreshers.push((circuit) => {
      const truth = circuit.truthOf(variable);
      value.textContent = truth === undefined ? "unset" : `= ${truth}`;
      value.dataset.truth = `${truth}`;
      // A disabled button would drop the keyboard's focus.
      for (const setter of setters) setter.ariaDisabled = `${truth !== undefined}`;
    });
    const note = variable > circuit.formula.variables ? [make("small", {}, helperWords(circuit, variable))] : [];
    return make("li", {}, name, value, ...setters, ...note);
  }

  /** @type {(circuit: Circuit, clause: number) => HTMLElement} */
  clauseLine(circuit, clause) {
    const { literals, weight } = circuit.formula.clauses[clause];
    const place = circuit.parts.findIndex((part) => part.kind === "clause" && part.clause === clause);
    const onclick = () => place >= 0 && this.visit(place);
    const name = make("button", { ariaLabel: `Go to clause ${clause + 1}`, ariaDisabled: `${place < 0}`, onclick }, `${clause + 1}`);
    const names = literals.map((literal) => make("span", {}, literalName(literal)));
    const joined = names.flatMap((each, at) => (at ? [" ∨ ", each] : [each]));
    const text = make("span", { className: "value" }, ...(names.length ? joined : ["no literal"]));
    const weighed = circuit.formula.hasWeights ? [make("small", {}, weight === "h" ? "hard" : `weight ${weight}`)] : [];
    const value = make("span", { className: "verdict" });
    this.refreshers.push((circuit) => {
      const truth = circuit.truthOfClause(clause);
      value.textContent = truth === undefined ? "open" : truth ? "satisfied" : "false";
      value.dataset.truth = `${truth}`;
      names.forEach((each, at) => (each.dataset.truth = `${circuit.truthAt(literals[at], circuit.tapsByClause[clause])}`));
    });
    return make("li", {}, name, text, ...weighed, value);
  }

  /** @param {Circuit} circuit */
  update(circuit) {
    const shown = `${[...circuit.played]} ${circuit.fired.size} ${circuit.isCascading}`;
    if (shown === this.shown) return;
    this.shown = shown;
    this.refreshers.forEach((refresh) => refresh(circuit));
    say("satisfied", satisfiedWords(circuit));
  }
}

/**
 * The clause that a helper variable belongs to, and that clause's literals before it. Every piece
 * of a true clause holds if each helper is true just when none of those is.
 * @type {(circuit: Circuit, helper: number) => {clause: number, earlier: number[]} | null}
 */
function roleOfHelper(circuit, helper) {
  const { gadgets, formula } = circuit;
  const place = gadgets.findIndex((gadget) => circuit.literalsOf(gadget).includes(helper));
  if (place < 0 || formula.variables === 0) return null;
  const clause = gadgets[place].clause ?? 0;
  const pieces = gadgets.slice(0, place + 1).filter((gadget) => gadget.clause === clause);
  return { clause, earlier: pieces.flatMap((piece) => circuit.literalsOf(piece)).filter((it) => Math.abs(it) <= formula.variables) };
}

/** @type {(circuit: Circuit, helper: number) => string} */
function helperWords(circuit, helper) {
  const role = roleOfHelper(circuit, helper);
  if (!role) return "Not in the formula: set it either way";
  return `Helper of clause ${role.clause + 1}: set it true just if ${role.earlier.map(literalName).join(" ∨ ")} is false`;
}

/**
 * The helpers that are set against their rule, in true clauses of which a piece is false.
 * @param {Circuit} circuit
 */
function wrongHelpers(circuit) {
  const broken = new Set(circuit.gadgets.filter((gadget) => !circuit.truthOfGadget(gadget)).map(({ clause }) => clause));
  return circuit.variables.map((_, place) => place + 1).slice(circuit.formula.variables).filter((helper) => {
    const role = roleOfHelper(circuit, helper);
    if (!role || !broken.has(role.clause) || !circuit.truthOfClause(role.clause)) return false;
    return circuit.truthOf(helper) === role.earlier.some((literal) => circuit.truthOf(literal));
  });
}

/**
 * The clauses, from 0, that have a truth value.
 * @type {(circuit: Circuit, truth: boolean | undefined) => number[]}
 */
const clausesThatAre = (circuit, truth) => [...circuit.formula.clauses.keys()].filter((clause) => circuit.truthOfClause(clause) === truth);

/** @param {Circuit} circuit */
function satisfiedWords(circuit) {
  return `${clausesThatAre(circuit, true).length} of ${counted(circuit.formula.clauses.length, "clause")} satisfied`;
}

/** @type {(names: (string | number)[]) => string} */
const shortList = (names) =>
  names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");

/**
 * How a play of a formula's board has come out.
 * @param {Circuit} circuit
 */
export function verdictOf(circuit) {
  const [falsified, open] = [false, undefined].map((truth) => clausesThatAre(circuit, truth));
  /** @type {(heading: string, clauses: number[]) => string} */
  const named = (heading, clauses) =>
    clauses.length > 0 ? `. ${heading}: clause${clauses.length > 1 ? "s" : ""} ${shortList(clauses.map((it) => it + 1))}` : "";
  const unsatisfied = named("False", falsified) + named("Open", open);
  if (circuit.formula.isMaxSat) {
    const weights = [...falsified, ...open].map((clause) => circuit.formula.clauses[clause].weight);
    const hard = weights.filter((weight) => weight === "h").length;
    const cost = hard > 0 ? `with ${counted(hard, "hard clause")} unsatisfied` : `at a cost of ${weights.map(Number).reduce((a, b) => a + b, 0)}`;
    return { words: `${satisfiedWords(circuit)}, ${cost}${unsatisfied}`, outcome: "over" };
  }
  const helpers = wrongHelpers(circuit).map(literalName);
  const blame = helpers.length > 0 ? `. Set wrongly: helper${helpers.length > 1 ? "s" : ""} ${shortList(helpers)}` : "";
  const words = `The lemon drop has ${circuit.hasLanded ? "" : "not "}landed: ${satisfiedWords(circuit)}${unsatisfied}${blame}`;
  return { words, outcome: circuit.hasLanded ? "won" : "lost" };
}
