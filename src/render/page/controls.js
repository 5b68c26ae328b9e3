// The buttons, keys and pointer, and the clock that plays the game.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const replay = new Replay(data, await inflate(data.record));
const view = new View(element("board"), data, replay);
const YELLOW = 6;

let playing = false;
/** How far the coming step has been played, from 0 to 1. */
let progress = 0;
let lastFrame = 0;
let isFrameRequested = false;

function redraw() {
  if (!isFrameRequested) requestAnimationFrame(frame);
  isFrameRequested = true;
}

function frame(now) {
  isFrameRequested = false;
  if (playing) {
    const seconds = clamp((now - lastFrame) / 1000, 0, 0.1);
    const steps = seconds * Number(element("speed").value);
    progress += steps;
    replay.seek(replay.at + Math.floor(progress));
    progress %= 1;
    if (element("follow").checked) view.follow(Math.min(1, 4 * seconds + steps));
    if (replay.next) redraw();
    else setPlaying(false);
  }
  lastFrame = now;
  view.draw(progress);
  report();
}

function report() {
  const { last, swaps, at } = replay;
  const round = !last?.round ? "" : last.cells.length ? `, round ${last.round}` : ", at rest";
  element("score").textContent = last?.score ?? 0;
  element("status").textContent = `${data.noun} ${last?.swap ?? 0} of ${swaps}${round}`;
  element("position").value = at;
  // Until every variable is set, a yellow candy on the square may be part of a wire.
  const variables = replay.landmarks.filter((part) => part.kind === "variable").length;
  const square = replay.landmarks.find((part) => part.kind === "lemon");
  const hasLanded = square && replay.cells[replay.index(square.row, square.column)] === YELLOW;
  const verdict = hasLanded ? "The lemon drop has landed" : "The lemon drop has not landed";
  element("news").textContent = square && swaps === variables && !replay.next ? verdict : "";
}

function setPlaying(wanted) {
  playing = wanted && replay.steps.length > 0;
  if (playing && !replay.next) replay.seek(0);
  progress = 0;
  element("play").textContent = playing ? "Pause" : "Play";
  redraw();
}

function goTo(position) {
  setPlaying(false);
  replay.seek(position);
  if (element("follow").checked) view.follow(1);
  report();
}

/** Each button's action, after the key that does the same. */
const actions = {
  "start": ["Home", () => goTo(0)],
  "previous-swap": ["Shift+ArrowLeft", () => goTo(replay.restingPosition(-1))],
  "previous": ["ArrowLeft", () => goTo(replay.at - 1)],
  "play": [" ", () => setPlaying(!playing)],
  "next": ["ArrowRight", () => goTo(replay.at + 1)],
  "next-swap": ["Shift+ArrowRight", () => goTo(replay.restingPosition(1))],
  "end": ["End", () => goTo(Infinity)],
  "zoom-out": ["-", () => view.zoomBy(1 / 1.5)],
  "zoom-in": ["+", () => view.zoomBy(1.5)],
  "fit": ["0", () => view.show({ row: 0, column: 0, rows: data.rows, columns: data.columns })],
};
for (const [id, [, action]] of Object.entries(actions)) {
  element(id).onclick = () => {
    action();
    redraw();
  };
}
onkeydown = (event) => {
  const pressed = (event.shiftKey && event.key.startsWith("Arrow") ? "Shift+" : "") + event.key;
  const id = Object.keys(actions).find((id) => actions[id][0] === pressed);
  const isForControl = event.target.matches("select, summary, #follow");
  if (!id || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  element(id).click();
};

element("position").max = replay.steps.length;
element("position").oninput = (event) => goTo(Number(event.target.value));

const parts = replay.landmarks.filter((part) => part.kind !== "tap");
element("parts").hidden = parts.length === 0;
for (const part of parts) element("parts").add(new Option(part.label));
element("parts").onchange = ({ target }) => {
  view.show(parts[target.selectedIndex - 1], 16);
  target.selectedIndex = 0;
  element("follow").checked = false;
  redraw();
};

view.canvas.onpointerdown = (event) => view.canvas.setPointerCapture(event.pointerId);
view.canvas.onpointermove = (event) => {
  if (event.buttons) {
    view.pan(event.movementX, event.movementY);
    redraw();
  }
  const { x, y } = view.pointAt(event.offsetX, event.offsetY);
  const [row, column] = [Math.floor(y), Math.floor(x)];
  const isOnBoard = row >= 0 && column >= 0 && row < data.rows && column < data.columns;
  const look = data.looks[replay.cells[replay.index(row, column)]];
  element("pointed").textContent = isOnBoard ? `${row},${column} holds ${look.name}` : "";
};
view.canvas.onwheel = (event) => {
  event.preventDefault();
  view.zoomBy(2 ** clamp(-event.deltaY / 300, -1, 1), event.offsetX, event.offsetY);
  redraw();
};
new ResizeObserver(redraw).observe(view.canvas);

if (data.isReduction) element("speed").value = 5;
view.show(data.window);
// A link such as replay.html#40 opens at that step, and replay.html#end at the last.
onhashchange = () => goTo(location.hash === "#end" ? Infinity : parseInt(location.hash.slice(1)) || 0);
if (location.hash) onhashchange();
report();
