// The qualification and the preview: all items are in the page, and nothing is sent on the way.

import { Screen, settings } from "./screen.js";
import { keep, kept } from "./storage.js";

const { items, draft } = settings;
const field = document.querySelector("[name=answers]");
const given = (draft && kept(draft)[0]) ?? {};

const screen = new Screen({
  skippable: !draft,
  pause: () => "",
  save(item) {
    given[item.id] = item.answers;
    if (draft) keep(draft, given);
  },
});
field?.form.addEventListener("submit", () => {
  field.value = JSON.stringify(Object.fromEntries(items.map(({ id }) => [id, given[id]])));
});

for (const item of items) {
  item.answers = given[item.id];
  (item.answers ? screen.seen : screen.upcoming).push(item);
}
screen.size = items.length;
screen.go(screen.seen.length);
