// What plays on a page from `match3 serve`: the engine itself, which is sent the whole game each time.

import { Refusal } from "./data.js";
import { gameSoFar, listMoves } from "./history.js";
import { Timeline } from "./timeline.js";

/** @import { Game } from "./history.js" */
/** @import { Engine, Hint } from "./player.js" */

/** The milliseconds between two looks at the level's file. */
const WATCH_INTERVAL = 400;

/**
 * @param {string} route
 * @param {Game} [game]
 */
async function ask(route, game) {
  const lost = () => Promise.reject(new Refusal("The server does not answer. Export still works"));
  const response = await fetch(route, game && { method: "POST", body: listMoves(game) }).catch(lost);
  const text = await response.text().catch(lost);
  if (!response.ok) throw new Refusal(text);
  return JSON.parse(text);
}

/** @implements {Engine} */
export class Served {
  /** @type {(timeline: Timeline, move: string) => Promise<Timeline>} */
  async play(timeline, move) {
    const { seed, moves } = gameSoFar(timeline);
    const { data, refusal } = await ask("game", { seed, moves: [...moves, move] });
    if (refusal) throw new Refusal(refusal);
    return Timeline.read(data);
  }

  /** @type {(timeline: Timeline, game: Game) => Promise<Timeline>} */
  async load(_, game) {
    return Timeline.read((await ask("game", game)).data);
  }

  /** @type {(timeline: Timeline) => Promise<string[]>} */
  legalMoves = (timeline) => ask("moves", gameSoFar(timeline));

  /** @type {(timeline: Timeline) => Promise<Hint | null>} */
  hint = (timeline) => ask("hint", gameSoFar(timeline));

  /**
   * Follows the level's file for as long as the page is open.
   * @param {() => void} onEdition
   * @param {(words: string) => void} onMistake Called with no words while there is none.
   */
  async watch(onEdition, onMistake) {
    let known = null;
    for (;;) {
      try {
        const { number, mistake } = await ask("edition");
        onMistake(mistake ? `${mistake}\nThe last level that had no mistake is still in play.` : "");
        if (number !== (known ?? number)) onEdition();
        known = number;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        onMistake(error.message);
      }
      await new Promise((go) => setTimeout(go, WATCH_INTERVAL));
    }
  }
}
