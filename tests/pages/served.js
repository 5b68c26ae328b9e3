import assert from "node:assert/strict";
import { readdirSync } from "node:fs";

import { DESKTOP, PHONE, json, names, spelled, write } from "./driver.js";
import { losesNoGame, playSome } from "./playing.js";

const GAMES = readdirSync(new URL("../data/games", import.meta.url)).filter((name) => name.endsWith(".toml"));
const MOVES = 4;
const SMALL = "rows = 6\ncolumns = 6\ncolours = 4\nrefill = 'uniform'\n";

/** The cells that a hand picks to make a move, or passes in a drag. */
function handling(game, move, board, isDragged) {
  const cells = move.split(" ");
  const [[row, from], [, to] = []] = cells.map((cell) => cell.split(",").map(Number));
  if (game === "games/shift.toml") return [`${row},0`, `${row},${from}`];
  if (game === "games/slide.toml" && to > from && !isDragged) return [cells[0], `${row},${to + Number(board[row][from]) - 1}`];
  return game === "games/drag.toml" && !isDragged ? [...cells, cells.at(-1)] : cells;
}

async function playsAsReplayDoes(tab, size) {
  assert.equal(GAMES.length, 7);
  for (const game of ["every-part.toml", ...GAMES.map((name) => `games/${name}`)]) {
    await tab.serve(`--level ${game} --seed 2`, size);
    await tab.click("show-legal");
    const [cells, played] = [await tab.cells(48, 48), []];
    while (played.length < MOVES) {
      const legal = await tab.listed();
      const move = game === "games/drag.toml" ? ["0,0 1,0 1,1", "2,3 2,2 1,2"][played.length >> 1] : legal.find((move, place) => 2 * place + 1 >= legal.length && move !== played.at(-1)) ?? legal[0];
      const isDragged = played.length % 2 === 1;
      const board = game === "games/slide.toml" && (await tab.board());
      const points = handling(game, move, board, isDragged).map((cell) => cells.get(cell));
      await (isDragged && points.length > 1 ? tab.drag(points, size) : tab.tap(points, size));
      played.push(move);
      await tab.until("status", new RegExp(`of ${played.length}$`));
    }
    const exported = await tab.exported();
    assert.equal(exported.replace("# seed: 2\n", ""), `${played.join("\n")}\n`, game);
    write("exported", exported);
    const { score, board, goals = [] } = json(`replay --level ${game} exported`);
    assert.deepEqual([await tab.text("score"), await tab.board()], [`${score}`, names(board)], game);
    const needed = (await tab.lines("goals")).map((goal) => Number(goal.match(/(\d+) to go/)?.[1] ?? 0));
    assert.deepEqual(needed, goals.map((goal) => goal.needed), game);
  }
}

export const served = {
  "a level with every part, and each game, is played by mouse as replay plays it": (tab) => playsAsReplayDoes(tab, DESKTOP),

  "the same by touch on a phone": (tab) => playsAsReplayDoes(tab, PHONE),

  async "the server's page loses no game either, not even to a new deal"(tab) {
    await tab.serve("--level data/levels/10-everything.toml --seed 7");
    await losesNoGame(tab);
    const [whole, board] = [await tab.exported(), await tab.board()];
    await tab.click("deal");
    assert.deepEqual([await tab.text("seed"), await tab.exported()], ["Seed 8", "# seed: 8\n"]);
    write("dealt", await tab.exported());
    assert.deepEqual(await tab.board(), names(json("replay --level data/levels/10-everything.toml dealt").board));
    await tab.click("undo");
    assert.deepEqual([await tab.exported(), await tab.board()], [whole, board]);
  },

  async "the hint is the command's, and hints play a level to its end"(tab) {
    const rules = "--level data/levels/02-jelly-patch.toml --seed 1 --nodes 2000";
    await tab.serve(rules);
    await tab.click("hint");
    assert.equal(await tab.text("notice"), `Hint: ${spelled(json(`hint ${rules}`).best.swap)}`);
    while (!(await tab.text("news"))) {
      await tab.click("hint");
      await tab.press("End");
    }
    assert.equal(await tab.text("news"), "Won: the goal was reached");
    await tab.click("hint");
    assert.equal(await tab.text("notice"), "No swap is legal");
  },

  async "an illegal move is refused in the engine's words, and the keyboard plays hexagons and paths"(tab) {
    await tab.serve("--level games/hex.toml");
    const corner = Array(7).fill(["ArrowUp", "ArrowLeft"]).flat();
    const pick = ([row, column]) => tab.press(...corner, ...Array(row).fill("ArrowDown"), ...Array(column).fill("ArrowRight"), "Enter");
    for (const cell of [[0, 0], [0, 1]]) await pick(cell);
    await tab.until("notice", /0,0 0,1 .*no run/);
    const slanted = json("moves --level games/hex.toml").moves.find(([a, b]) => a[0] !== b[0] && a[1] !== b[1]);
    for (const cell of slanted) await pick(cell);
    assert.equal(await tab.exported(), `${spelled(slanted)}\n`);

    await tab.serve("--level games/drag.toml");
    await pick([0, 0]);
    await tab.press("ArrowRight", "ArrowDown", "ArrowDown", "Enter");
    assert.equal(await tab.exported(), "# seed: 0\n0,0 0,1 1,1\n");
  },

  async "a level that is saved again is read again, and a mistake in it stops nothing"(tab) {
    const hostile = "</script><img src=x onerror=alert(1)>";
    write("edited.toml", `${SMALL}swaps = 9`);
    await tab.serve("--level edited.toml");
    await playSome(tab, 2);
    write("edited.toml", `${SMALL}swaps = 9\n"${hostile}" = 1`);
    await tab.until("mistake", /edited.toml: line 6: unknown key `<.script><img/);
    await playSome(tab, 1);
    const whole = await tab.exported();

    write("edited.toml", `${SMALL}swaps = 2\nname = "${hostile}"\ngoal = "500 points"`);
    await tab.until("notice", /read again.*last 1 move/);
    assert.deepEqual([await tab.text("title"), await tab.page.title(), await tab.text("mistake")], [hostile, hostile, ""]);
    assert.equal(await tab.text("news"), "Lost: the limit on swaps was reached");
    await tab.reload();
    assert.deepEqual([await tab.text("title"), await tab.page.$("img")], [hostile, null]);

    write("edited.toml", `${SMALL}swaps = 30`);
    await tab.until("left", /^27 swaps/);
    assert.equal(await tab.exported(), whole);
    write("edited.toml", "game = 'collapse'\nrows = 3\ncolumns = 9");
    await tab.until("status", /move 0 of 0/);
    assert.deepEqual((await tab.board()).map((row) => row.length), [9, 9, 9]);

    await tab.click("deal");
    await tab.click("undo");
    await tab.until("notice", /^Undone. The last 3 moves cannot be played/);

    tab.server.kill();
    await tab.until("mistake", /^The server does not answer/);
    assert.equal(await tab.exported(), "# seed: 0\n");
  },

  async "a double click is one tap, and a game with no board or level replays"(tab) {
    const rules = "--game collapse --rows 8 --columns 8 --colours 2";
    await tab.serve(`${rules} --seed 1`);
    await tab.click("show-legal");
    const [move] = await tab.listed();
    const { x, y } = (await tab.cells()).get(move);
    await tab.page.$eval("#board", (canvas, clientX, clientY) => {
      canvas.setPointerCapture = () => {};
      for (const type of ["down", "up", "down", "up"]) canvas.dispatchEvent(new PointerEvent(`pointer${type}`, { clientX, clientY }));
    }, x, y);
    write("exported", await tab.exported());
    assert.deepEqual([await tab.text("notice"), await tab.exported()], [`Played ${move}`, `# seed: 1\n${move}\n`]);
    const board = await tab.board();
    assert.deepEqual(board, names(json(`replay ${rules} exported`).board));
    await tab.open(`${rules} --moves exported`, { hash: "#end" });
    assert.deepEqual(await tab.board(), board);
  },

  async "a formula's board is played by its variables"(tab) {
    await tab.serve("small");
    for (const [variable, value] of [[2, true], [3, false], [1, false]]) await tab.page.click(`[aria-label="Set x${variable} to ${value}"]`);
    await tab.idle();
    await tab.press("End");
    assert.equal(await tab.text("news"), "The lemon drop has landed: 4 of 4 clauses satisfied");
  },
};
