// What the buttons and keys do. Each shows its result at once, and the server's copy follows.
import * as evidence from "./evidence.js";
import * as rows from "./rows.js";
import { change, edit, say, settled } from "./saving.js";
import { $, attend, editor } from "./server.js";
import * as themes from "./themes.js";
import * as todo from "./todo.js";
import * as writing from "./writing.js";

const live = (row) => !row.dataset.dropped;

function act(action, chosen, more = {}) {
  if (!chosen.length) return say(`Choose a ${action === "restore" ? "dropped " : "kept "}key point first.`);
  edit({ action, ids: chosen.map(rows.idOf), ...more });
  rows.unselect();
  rows.go(rows.current);
}

export function drop(reason) {
  const chosen = rows.chosen().filter(live);
  act("drop", chosen, { reason });
  for (const row of chosen) row.dataset.dropped = reason;
  const side = rows.visible(rows.sideOf(rows.current));
  rows.go(side.slice(side.indexOf(rows.current)).find(live));
}

function merge() {
  const keeper = rows.current;
  if (!keeper || !live(keeper)) return say("Go to the key point to keep first.");
  const others = rows.selected().filter((row) => row !== keeper && live(row));
  if (!others.length) {
    rows.select(keeper, true);
    return say("Now go to the key point to keep, and merge again.");
  }
  act("merge", [keeper, ...others]);
  for (const row of others) row.dataset.dropped = "redundant";
  rows.filter("");
  rows.go(keeper);
}

function replay(path) {
  if (evidence.sentence()) return say("A mark is no edit: go to its sentence and press u.");
  editor.dispatchEvent(new Event("replaying"));
  change(path);
}

$("#reasons form").addEventListener("submit", ({ submitter }) => {
  $("#reasons").close();
  if (submitter.value) drop(submitter.value);
});

export const actions = {
  rephrase: () => rows.current && writing.rephrase(rows.current, todo.wordingsOf(rows.current)),
  add: (button) => writing.add(rows.sideOf(button ?? rows.current).dataset.polarity),
  merge,
  drop: () => rows.chosen().some(live) && $("#reasons").showModal(),
  restore: () => act("restore", rows.chosen().filter((row) => !live(row))),
  polarity: () => act("polarity", rows.chosen().filter(live)),
  theme: () => rows.chosen().some(live) && themes.open(rows.chosen().filter(live)),
  undo: () => replay("undo/"),
  redo: () => replay("redo/"),
  accept: todo.accept,
  skip: todo.skip,
  adapt: todo.adapt,
  recall: todo.recall,
  right: (button) => evidence.mark(true, button?.closest("li")),
  wrong: (button) => evidence.mark(false, button?.closest("li")),
  unmark: (button) => evidence.mark(null, button?.closest("li")),
  compact() {
    $("[data-do=compact]").ariaPressed = editor.classList.toggle("compact");
    rows.go(rows.current);
  },
  close: () => attend("proposing"),
  help: () => $("#help").showModal(),
  submit: () => settled().then(() => $("#review").click()),
};
