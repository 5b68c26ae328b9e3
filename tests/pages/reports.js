import assert from "node:assert/strict";

import { PHONE, addressOf, match3, read, write } from "./driver.js";

export const reports = {
  async "a playtest's page draws every picture, fits a phone, and keeps a name as text"(tab) {
    const name = "</a><script>document.title = 1</script>";
    write("tested.toml", read("every-part.toml").replace("Every part", name));
    match3("tested.toml games/bubble.toml --swaps 6 --player greedy --trials 8 -o playtest --overwrite", "-levels");
    await tab.resize(PHONE);
    await tab.page.goto(addressOf("playtest/levels.html"));
    const found = await tab.page.evaluate(() => ({
      headings: [...document.querySelectorAll("h2")].map((heading) => heading.textContent),
      pictures: [...document.images].filter((image) => image.naturalWidth > 100).map((image) => image.alt),
      width: document.documentElement.scrollWidth <= innerWidth,
    }));
    const charts = ["Wins by limit", "Swaps needed", "Wins by skill"];
    assert.deepEqual(found, {
      headings: ["bubble.toml", `${name} (tested.toml)`],
      pictures: [...charts, "A candy was left", ...charts, "Jelly was left", "A part was left", "The cell was never cleared"],
      width: true,
    });
  },
};
