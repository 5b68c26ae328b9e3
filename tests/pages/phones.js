import assert from "node:assert/strict";

import { PHONE, json, write } from "./driver.js";
import { SMALL_REPLAY } from "./formulas.js";

const TURNED = { ...PHONE, width: PHONE.height, height: PHONE.width };
const GREEN = 0x35cf6b;

export const phones = {
  async "a formula's board fills a phone, either way up, and a pinch zooms"(tab) {
    await tab.open(SMALL_REPLAY, { size: PHONE });
    const upright = await tab.pixels(GREEN);
    assert.ok(upright.right - upright.left > 0.6 * PHONE.width, "the circuit is wide");
    await tab.resize(TURNED);
    const whole = await tab.view();
    assert.ok(whole.top < 30 && whole.bottom > 410 && whole.left < 3 && whole.right > 36, JSON.stringify(whole));
    const turned = await tab.pixels(GREEN);
    assert.ok(turned.bottom - turned.top < 0.95 * (upright.bottom - upright.top), "it is fitted anew");
    const at = (x) => ({ x, y: 180 });
    await tab.swipe([at(220), at(120)], [at(260), at(360)]);
    const { top, bottom } = await tab.view();
    assert.ok(bottom - top < (whole.bottom - whole.top) / 3);
  },

  async "taps name a cell and swap, and so does a swipe"(tab) {
    const [swap] = json("moves data/boards/8x8.txt").moves;
    await tab.open("data/boards/8x8.txt --play", { size: PHONE });
    const cells = await tab.cells();
    const [from, to] = swap.map((cell) => cells.get(cell.join()));
    await tab.page.touchscreen.tap(from.x, from.y);
    await tab.until("pointed", new RegExp(`^${swap[0]} holds ${from.name}:`));
    await tab.page.touchscreen.tap(to.x, to.y);
    await tab.until("status", /swap 1 of 1/);
    await tab.press("u");
    await tab.until("status", /swap 0 of 0/);
    await tab.swipe([to, from]);
    assert.equal(await tab.exported(), `${swap.join(" ")}\n`);
  },

  async "after Go to, a variable can be set by tapping"(tab) {
    await tab.open("small --play", { size: PHONE });
    await tab.page.select("#parts", "x2");
    const cells = await tab.cells(78, 60);
    const swaps = json("moves small").moves.map((swap) => swap.map((cell) => cells.get(cell.join())));
    const [from, to] = swaps.find(([from, to]) => from && to);
    assert.ok(to.x - from.x >= 40, `cells are ${to.x - from.x} pixels wide`);
    await tab.tap([from, to], PHONE);
    await tab.idle();
    await tab.press("End");
    assert.deepEqual(await tab.lines("variables"), ["unset", "= false", "unset"]);
  },

  async "controls are large enough and have names, and a long title does not widen the page"(tab) {
    const name = "a".repeat(200);
    write(name, "1 2\n2 1");
    for (const line of [name, "small --play"]) {
      await tab.open(line, { size: PHONE });
      const faults = await tab.page.$$eval("button, select, summary, input, canvas#board", (controls) =>
        controls.filter((control) => control.checkVisibility()).flatMap((control) => {
          const target = control.closest("label") ?? control;
          const { width, height, right } = target.getBoundingClientRect();
          const words = control.ariaLabel ?? (control.matches("select") ? "" : target.textContent);
          const isFine = Math.min(width, height) >= 44 && right <= innerWidth && /[a-z]{2}/i.test(words);
          return isFine ? [] : [`${control.outerHTML.slice(0, 80)} is ${width} by ${height}`];
        }),
      );
      assert.deepEqual(faults, []);
      assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    }
  },
};
