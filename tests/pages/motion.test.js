// Where a page's script puts each tile while a step is under way. This needs no browser.

import assert from "node:assert/strict";
import { it } from "node:test";

import { Camera } from "../../src/render/page/camera.js";
import { placeTiles } from "../../src/render/page/motion.js";
import { Timeline } from "../../src/render/page/timeline.js";
import { match3 } from "./driver.js";

const MOMENTS = Array.from({ length: 21 }, (_, place) => 0.46 + (0.54 * place) / 20);

/** Each step of a game that is no move, with the tiles at each moment after any have been crushed. */
async function* stepsOf(level, player = "greedy") {
  match3(`play --level ${level} --player ${player} --swaps 25 --games 1 -o games.csv --per-swap moves.csv`);
  const page = match3(`render --level ${level} --game-number 0 --moves moves.csv --format html`);
  const timeline = await Timeline.read(JSON.parse(page.match(/application\/json">(.*)<\/script>/)[1]));
  const camera = new Camera(timeline.data, { clientWidth: 900, clientHeight: 900 });
  camera.fit(camera.whole);
  while (timeline.next) {
    const { event } = timeline.next;
    const frames = MOMENTS.map((progress) => placeTiles(timeline, camera, progress, []));
    timeline.seek(timeline.at + 1);
    if (event === "move" || event === "leg") continue;
    const tracks = frames[0].map((_, tile) => frames.map((frame) => frame[tile])).filter(([{ code }]) => code !== 0);
    yield { event, tracks, atRest: placeTiles(timeline, camera, 0, []) };
  }
}

const shown = (tiles) => tiles.filter(({ code, size }) => code !== 0 && size > 0.01).map(({ code, at }) => `${at.x.toFixed(3)} ${at.y.toFixed(3)} ${code}`).sort();
const travel = (track, axis) => track.at(-1).at[axis] - track[0].at[axis];

it("every tile ends where the next board has it, and only a rising row lifts one", async () => {
  const seen = new Set();
  for (const level of ["every-part.toml", "data/levels/06-chocolate.toml", ...["collapse", "hex", "shift", "slide", "drag"].map((game) => `games/${game}.toml`)]) {
    for await (const { event, tracks, atRest } of stepsOf(level)) {
      seen.add(event);
      assert.deepEqual(shown(tracks.map((track) => track.at(-1))), shown(atRest), `${level}: ${event}`);
      if (event !== "rise") assert.ok(tracks.every((track) => travel(track, "y") >= 0), `${level}: ${event}`);
    }
  }
  for (const event of ["round", "belts", "spread", "fall", "rise"]) assert.ok(seen.has(event), event);
});

it("nothing moves as chocolate spreads", async () => {
  let spreads = 0;
  for await (const { event, tracks } of stepsOf("data/levels/06-chocolate.toml", "random")) {
    if (event !== "spread") continue;
    spreads++;
    assert.ok(tracks.every((track) => travel(track, "x") === 0 && travel(track, "y") === 0));
    assert.equal(tracks.filter(([{ size }]) => size < 1).length, 1);
  }
  assert.ok(spreads > 0);
});

it("in collapse, columns close sideways once all has fallen, and nothing comes from above", async () => {
  let closings = 0;
  for await (const { tracks } of stepsOf("games/collapse.toml")) {
    assert.ok(tracks.every(([{ at, size }]) => at.y >= 0.5 && size === 1));
    const hasClosed = (moment) => tracks.some((track) => track[moment].at.x < track[0].at.x - 0.05);
    const hasLanded = (moment) => tracks.every((track) => track[moment].at.y === track.at(-1).at.y);
    assert.ok([...MOMENTS.keys()].every((moment) => hasLanded(moment) || !hasClosed(moment)));
    closings += hasClosed(MOMENTS.length - 1);
  }
  assert.ok(closings > 0);
});
