// The pages in real browsers. MATCH3_BROWSERS may name fewer of them.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";

import { BROWSERS, Tab } from "./driver.js";
import { formulas } from "./formulas.js";
import { phones } from "./phones.js";
import { playing } from "./playing.js";
import { replays } from "./replays.js";
import { reports } from "./reports.js";
import { served } from "./served.js";

for (const name of process.env.MATCH3_BROWSERS?.split(",") ?? Object.keys(BROWSERS)) {
  describe(name, () => {
    let browser, tab;
    before(async () => {
      browser = await BROWSERS[name]();
      tab = await Tab.in(browser);
    });
    afterEach(() => assert.deepEqual(tab.errors.splice(0), []));
    after(async () => {
      await tab?.close();
      await browser?.close();
    });
    for (const [title, test] of Object.entries({ ...replays, ...playing, ...formulas, ...phones, ...served, ...reports })) {
      it(title, (context) => test(tab, context));
    }
  });
}
