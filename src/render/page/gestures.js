// Mouse, pen and fingers on the canvas, as taps, drags and pinches.

import { clamp } from "./data.js";

/** @import { Point } from "./data.js" */

/**
 * @typedef {object} Gestures
 * @property {(pixel: Point | null) => void} point The pointer is over this pixel, or has left.
 * @property {(pixel: Point) => void} tap
 * @property {(from: Point, to: Point) => boolean} drag Whether it takes the drag, which otherwise pans.
 * @property {(pixel: Point) => void} dragOn A drag that was taken goes on to this pixel.
 * @property {(isMeant: boolean) => void} drop It is let go, or else broken off.
 * @property {(pixels: Point) => void} pan
 * @property {(factor: number, pixel: Point) => void} zoom
 */

/** A pointer that moves fewer pixels than this is tapping. */
const TAP_SLACK = 8;

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Gestures} gestures
 */
export function listen(canvas, gestures) {
  /** Where each pointer that is down was last. */
  const down = /** @type {Map<number, Point>} */ (new Map());
  let start = { x: 0, y: 0 };
  /** @type {"tap" | "pan" | "taken"} */
  let gesture = "tap";
  /** @param {MouseEvent} event */
  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (down.size > 0 && gesture === "taken") gestures.drop(false);
    start = pixelOf(event);
    down.set(event.pointerId, start);
    gesture = down.size === 1 && event.button === 0 ? "tap" : "pan";
    gestures.point(start);
  };
  canvas.onpointermove = (event) => {
    const [from, to] = [down.get(event.pointerId), pixelOf(event)];
    if (!from) return gestures.point(to);
    if (gesture === "tap") {
      if (distance(start, to) < TAP_SLACK) return;
      gesture = gestures.drag(start, to) ? "taken" : "pan";
    }
    down.set(event.pointerId, to);
    if (gesture === "taken") return gestures.dragOn(to);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    gestures.pan({ x: (to.x - from.x) / down.size, y: (to.y - from.y) / down.size });
    if (other && distance(from, other) > 0) {
      gestures.zoom(distance(to, other) / distance(from, other), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    }
  };
  canvas.onpointerup = (event) => {
    if (!down.delete(event.pointerId)) return;
    if (gesture === "tap") gestures.tap(start);
    else if (gesture === "taken") gestures.drop(true);
  };
  canvas.onpointercancel = (event) => {
    if (down.delete(event.pointerId) && gesture === "taken") gestures.drop(false);
  };
  // A finger that lifts has also left, but the cell that it tapped is to stay named.
  canvas.onpointerleave = (event) => {
    if (event.pointerType === "mouse") gestures.point(null);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    gestures.zoom(2 ** clamp(-event.deltaY / 300, -1, 1), pixelOf(event));
  };
}
