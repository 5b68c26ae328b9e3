// Where the page starts: it joins the buttons, the keys and the pointer to the game.

import { Alone } from "./alone.js";
import { element, say } from "./elements.js";
import { listen } from "./gestures.js";
import { listMoves, wholeGame } from "./history.js";
import { Player } from "./player.js";
import { Screen } from "./screen.js";
import { Served } from "./served.js";
import { Timeline } from "./timeline.js";

/** @import { Data, Rules } from "./data.js" */

/** @typedef {{button?: string, keys?: string[], act: () => void}} Action */

/** The pixels by which a key pans. */
const PAN_STEP = 80;

/**
 * @param {Screen} screen
 * @returns {Action[]}
 */
function viewingActions(screen) {
  const { camera } = screen;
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
    { button: "previous-move", keys: ["Shift+ArrowLeft", "<"], act: () => screen.goTo(screen.timeline.restingPosition(-1)) },
    { button: "previous", keys: ["ArrowLeft", ","], act: () => screen.goTo(screen.timeline.at - 1) },
    { button: "play", keys: [" ", "p"], act: () => screen.setPlaying(!screen.isPlaying) },
    { button: "next", keys: ["ArrowRight", "."], act: () => screen.goTo(screen.timeline.at + 1) },
    { button: "next-move", keys: ["Shift+ArrowRight", ">"], act: () => screen.goTo(screen.timeline.restingPosition(1)) },
    { button: "to-end", keys: ["End"], act: () => screen.goTo(Infinity) },
    { button: "zoom-out", keys: ["-"], act: zoom(1 / 1.5) },
    { button: "zoom-in", keys: ["+", "="], act: zoom(1.5) },
    { button: "fit", keys: ["0"], act: fit },
    { keys: ["w", "ArrowUp"], act: pan(0, 1) },
    { keys: ["a"], act: pan(1, 0) },
    { keys: ["s", "ArrowDown"], act: pan(0, -1) },
    { keys: ["d"], act: pan(-1, 0) },
    { button: "follow-lemon", act: () => visitNamed(screen, "lemon drop") },
  ];
}

/**
 * @param {Player} player
 * @returns {Action[]}
 */
function playingActions(player) {
  const { picker } = player;
  return [
    { keys: ["ArrowUp"], act: () => picker.steer(-1, 0) },
    { keys: ["ArrowLeft"], act: () => picker.steer(0, -1) },
    { keys: ["ArrowDown"], act: () => picker.steer(1, 0) },
    { keys: ["ArrowRight"], act: () => picker.steer(0, 1) },
    { keys: ["Enter", " "], act: () => picker.pickAtCursor() },
    { keys: ["Escape"], act: () => picker.pick(null) },
    { button: "undo", keys: ["u"], act: () => player.undo() },
    { button: "redo", keys: ["r"], act: () => player.redo() },
    { button: "restart", act: () => player.restart() },
    { button: "deal", act: () => player.deal() },
    ...(player.engine.hint ? [{ button: "hint", keys: ["h"], act: () => player.askHint() }] : []),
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
  // The list of parts is searched by typing.
  if (/^[a-z\d]$/i.test(key)) return target.matches("#parts");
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

/** @type {(screen: Screen, name: string) => void} */
function visitNamed(screen, name) {
  const place = screen.timeline.circuit?.parts.findIndex((part) => part.name === name) ?? -1;
  if (place >= 0) screen.visit(place);
  else screen.unpin();
}

/**
 * Lets a person play, from where they were if the page has been reloaded.
 * @param {Screen} screen
 */
function startPlaying(screen) {
  const rules = screen.timeline.data.play?.rules;
  const served = rules ? null : new Served();
  const player = new Player(screen, served ?? new Alone(/** @type {Rules} */ (rules)));
  if (listMoves(player.history.present) !== listMoves(wholeGame(screen.timeline))) player.resume("The game goes on");
  served?.watch(() => player.resume("The level was read again"), (words) => say("mistake", words));
  screen.canvas.role = "application";
  return player;
}

/** @param {Data} data */
async function open(data) {
  document.body.classList.add(data.play ? "playable" : "replay");
  const screen = new Screen(await Timeline.read(data));
  const { camera, canvas } = screen;
  const player = data.play && startPlaying(screen);
  bind(screen, [...(player ? playingActions(player) : []), ...viewingActions(screen)]);
  screen.partList.onchange = () => visitNamed(screen, screen.partList.value);
  listen(canvas, {
    point: (pixel) => {
      screen.pointed = pixel;
      screen.refresh();
    },
    tap: (pixel) => player?.picker.tap(pixel),
    drag: (from, to) => player?.picker.drag(from, to) ?? false,
    dragOn: (pixel) => player?.picker.dragOn(pixel),
    drop: (isMeant) => (isMeant ? player?.picker.drop() : player?.picker.hold([])),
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

  camera.fit(data.window);
  screen.follow.checked = data.window.rows === data.rows && data.window.columns === data.columns;
  if (data.focus !== null) screen.visit(data.focus);
  new ResizeObserver(() => {
    camera.resize();
    screen.refresh();
  }).observe(canvas);
  addEventListener("hashchange", () => screen.goTo(screen.addressedStep()));
  screen.goTo(player ? (data.firstStep ?? Infinity) : screen.addressedStep());
}

await open(JSON.parse(element("data").textContent));
