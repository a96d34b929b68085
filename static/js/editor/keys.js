// The page's entry point: it binds keys and clicks to actions.
import { actions, drop } from "./actions.js";
import * as evidence from "./evidence.js";
import * as rows from "./rows.js";
import { complain } from "./saving.js";
import { $, $$, editor } from "./server.js";

const step = (by, selecting) => (evidence.sentence() ? evidence.step(by) : rows.step(by, selecting));
const select = () => rows.current && rows.select(rows.current);

function escape() {
  if (!evidence.sentence()) {
    if ($("#filter").value) rows.filter("");
    else rows.unselect();
    complain("");
  }
  rows.go(rows.current);
}

const KEYS = {
  j: () => step(1), k: () => step(-1), J: () => step(1, true), K: () => step(-1, true),
  h: () => rows.cross("positive"), l: () => rows.cross("negative"),
  x: select, "/": () => $("#filter").select(), Escape: escape, "?": actions.help,
  v: actions.compact,
  r: actions.rephrase, a: actions.add, m: actions.merge, d: actions.drop, b: actions.restore,
  p: actions.polarity, g: actions.theme, z: actions.undo, Z: actions.redo, s: actions.submit,
  y: actions.accept, n: actions.skip, t: actions.adapt,
  e: evidence.enter, c: actions.right, w: actions.wrong, u: actions.unmark,
};
$$("#reasons button:has(kbd)").forEach((button, place) => {
  KEYS[place + 1] = () => drop(button.value);
});
const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowLeft: "h", ArrowRight: "l" };

function actionOf({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
  if (target.closest("#reasons")) {
    const reason = $$("#reasons button:has(kbd)")[key - 1];
    return reason && (() => reason.click());
  }
  if (target.id === "filter") {
    if (key === "Escape") return escape;
    return ["Enter", "ArrowDown"].includes(key) && (() => rows.go(rows.visible()[0]));
  }
  if (altKey || target.closest("dialog, #writing")) return null;
  if (ctrlKey || metaKey) return key.toLowerCase() === "z" && KEYS[shiftKey ? "Z" : "z"];
  if (target.matches(".row") && key === "Enter") return actions.rephrase;
  if (target.matches(".row") && key === " ") return select;
  const arrow = ARROWS[key];
  return KEYS[arrow && shiftKey ? arrow.toUpperCase() : (arrow ?? key)];
}

document.addEventListener("keydown", (event) => {
  const action = !event.isComposing && actionOf(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down may move, but must not edit row after row.
  if (!event.repeat || /^([jk]|Arrow.*)$/i.test(event.key)) action();
});
editor.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (button) actions[button.dataset.do](button);
});
editor.addEventListener("dblclick", ({ target }) => target.closest(".text") && actions.rephrase());

rows.go(rows.visible()[0], false);
evidence.measure();
