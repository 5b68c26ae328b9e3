// Where the page starts: it joins the buttons, the keys and the pointer to the game.

import { Board } from "./board.js";
import { readRecord } from "./data.js";
import { listen } from "./gestures.js";
import { Player } from "./player.js";
import { element } from "./report.js";
import { Screen } from "./screen.js";
import { Timeline } from "./timeline.js";

/** @import { Data } from "./data.js" */

/** @typedef {{button?: string, keys?: string[], act: () => void}} Action */

/** The pixels by which a key pans. */
const PAN_STEP = 80;

/**
 * @param {Screen} screen
 * @returns {Action[]}
 */
function viewingActions(screen) {
  const { timeline, camera } = screen;
  /** @param {number} factor */
  const zoom = (factor) => () => camera.zoomBy(factor);
  /** @type {(x: number, y: number) => () => void} */
  const pan = (x, y) => () => screen.pan({ x: x * PAN_STEP, y: y * PAN_STEP });
  const fit = () => {
    screen.unpin();
    camera.fit(camera.whole);
  };
  return [
    { button: "to-start", keys: ["Home"], act: () => screen.goTo(0) },
    { button: "previous-move", keys: ["Shift+ArrowLeft", "<"], act: () => screen.goTo(timeline.restingPosition(-1)) },
    { button: "previous", keys: ["ArrowLeft", ","], act: () => screen.goTo(timeline.at - 1) },
    { button: "play", keys: [" ", "p"], act: () => screen.setPlaying(!screen.isPlaying) },
    { button: "next", keys: ["ArrowRight", "."], act: () => screen.goTo(timeline.at + 1) },
    { button: "next-move", keys: ["Shift+ArrowRight", ">"], act: () => screen.goTo(timeline.restingPosition(1)) },
    { button: "to-end", keys: ["End"], act: () => screen.goTo(Infinity) },
    { button: "zoom-out", keys: ["-"], act: zoom(1 / 1.5) },
    { button: "zoom-in", keys: ["+", "="], act: zoom(1.5) },
    { button: "fit", keys: ["0"], act: fit },
    { keys: ["w", "ArrowUp"], act: pan(0, 1) },
    { keys: ["a"], act: pan(1, 0) },
    { keys: ["s", "ArrowDown"], act: pan(0, -1) },
    { keys: ["d"], act: pan(-1, 0) },
    { button: "follow-lemon", act: () => timeline.circuit?.drop && screen.visit(timeline.circuit.drop) },
  ];
}

/**
 * @param {Player} player
 * @returns {Action[]}
 */
function playingActions(player) {
  return [
    { keys: ["ArrowUp"], act: () => player.steer(-1, 0) },
    { keys: ["ArrowLeft"], act: () => player.steer(0, -1) },
    { keys: ["ArrowDown"], act: () => player.steer(1, 0) },
    { keys: ["ArrowRight"], act: () => player.steer(0, 1) },
    { keys: ["Enter", " "], act: () => player.pickAtCursor() },
    { keys: ["Escape"], act: () => player.pick(null) },
    { button: "undo", keys: ["u"], act: () => player.undo() },
    { button: "restart", act: () => player.takeBackTo(0) },
    { button: "show-legal", keys: ["l"], act: () => player.toggleLegal() },
    { button: "export", keys: ["e"], act: () => player.export() },
  ];
}

/**
 * Whether a key is the focused control's own. All others are the page's, wherever the focus is.
 * @param {KeyboardEvent} event
 */
function isForControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog[open]")) return true;
  if (key === "ArrowUp" || key === "ArrowDown") return target.matches("select");
  return (key === " " || key === "Enter") && target.matches("button, select, summary, [type=checkbox]");
}

/**
 * @param {Screen} screen
 * @param {Action[]} actions Of two with one key, the first has it.
 */
function bind(screen, actions) {
  /** @param {Action} action */
  const perform = ({ act }) => {
    act();
    screen.refresh();
  };
  for (const action of actions) {
    if (action.button) element(action.button).onclick = () => perform(action);
  }
  addEventListener("keydown", (event) => {
    const { key, shiftKey } = event;
    const pressed = key.length === 1 ? key.toLowerCase() : shiftKey ? `Shift+${key}` : key;
    const action = actions.find(({ keys }) => keys?.includes(pressed));
    if (!action || isForControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    perform(action);
  });
}

/** @param {Screen} screen */
function offerParts(screen) {
  const { circuit } = screen.timeline;
  const parts = circuit?.parts.filter((part) => part.kind !== "tap") ?? [];
  screen.partList.hidden = parts.length === 0;
  element("follow-lemon").hidden = !circuit?.drop;
  for (const kind of ["lemon", "variable", "clause", "wire"]) {
    for (const part of parts) if (part.kind === kind) screen.partList.add(new Option(part.name));
  }
  screen.partList.onchange = () => {
    const part = parts.find(({ name }) => name === screen.partList.value);
    if (part) screen.visit(part);
    else screen.unpin();
  };
}

/** @param {Data} data */
async function open(data) {
  const { cells, steps, written } = await readRecord(data);
  const timeline = new Timeline(data, new Board(data.rows, cells), steps, written && new Board(data.rows, written));
  document.body.classList.add(data.play ? "playable" : "replay");
  for (const noun of document.querySelectorAll(".noun")) noun.textContent = data.noun;
  const screen = new Screen(timeline);
  const { camera, canvas } = screen;
  const player = data.play && new Player(screen, data.play);
  bind(screen, [...(player ? playingActions(player) : []), ...viewingActions(screen)]);
  offerParts(screen);
  listen(canvas, {
    point: (pixel) => {
      screen.pointed = pixel;
      screen.refresh();
    },
    tap: (pixel) => player?.tap(pixel),
    drag: (from, to) => player?.drag(from, to) ?? false,
    pan: (pixels) => screen.pan(pixels),
    zoom: (factor, pixel) => {
      camera.zoomBy(factor, pixel);
      screen.refresh();
    },
  });
  screen.slider.oninput = () => screen.goTo(screen.slider.valueAsNumber);
  screen.follow.onchange = () => {
    screen.unpin();
    screen.followCascade(1);
    screen.refresh();
  };
  screen.speed.value = data.formula ? (data.columns > 100 ? "100" : "20") : player ? "5" : "2";
  if (player) canvas.role = "application";

  camera.fit(data.window);
  screen.follow.checked = data.window.rows === data.rows && data.window.columns === data.columns;
  if (data.focus !== null && timeline.circuit?.isIntact) screen.visit(timeline.circuit.parts[data.focus]);
  new ResizeObserver(() => {
    camera.resize();
    screen.refresh();
  }).observe(canvas);
  addEventListener("hashchange", () => screen.goTo(screen.addressedStep()));
  screen.goTo(player ? (data.firstStep ?? Infinity) : screen.addressedStep());
}

await open(JSON.parse(element("data").textContent));
