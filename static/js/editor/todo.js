// The proposals. The one on show never changes by itself, so a key accepts only what was read.
import { filter, go, idOf, rowOf } from "./rows.js";
import { edit, revision, saving, send } from "./saving.js";
import { $, $$, api, attend, editor, newest, previewIn } from "./server.js";
import * as themes from "./themes.js";
import * as writing from "./writing.js";

const preview = previewIn($("#proposal-effect"));
const skipped = new Set();
let proposals = [];
let wordings = {};
let shown = null;

export const wordingsOf = (row) => wordings[idOf(row)] ?? [];

export function accept() {
  if (!shown) return;
  const { edit: command, seen } = shown;
  edit(command, seen);
  visit();
}

export function skip() {
  if (!shown) return;
  const { key } = shown;
  skipped.add(key);
  send(() => api("dismissals/", "POST", { key }));
  list(proposals);
  visit();
}

export function adapt() {
  if (!shown) return;
  attend("proposing");
  if (shown.opposite) {
    const turned = { ...shown.opposite, opposite: shown, seen: shown.seen };
    return list(proposals.map((it) => (it === shown ? turned : it)));
  }
  const { action, ids, polarity, text } = shown.edit;
  visit();
  if (action === "add") writing.add(polarity, text);
  else if (action === "theme") themes.open(ids.map(rowOf), text);
  else writing.rephrase(rowOf(ids[0]), wordings[ids[0]], text || undefined);
}

export function recall() {
  skipped.clear();
  send(() => api("dismissals/", "DELETE"));
}

// On a small screen the list is far from the proposal, which must stay in view.
function visit() {
  attend("proposing");
  filter("");
  go(rowOf(shown?.edit.ids.at(-1)), getComputedStyle($("#panel")).position === "sticky");
}

function list(all, first = shown) {
  proposals = all.filter((it) => !skipped.has(it.key));
  const next = proposals.find((it) => it.key === first?.key) ?? proposals[0] ?? null;
  if (next?.key !== shown?.key) $("#proposal-effect").replaceChildren();
  shown = next;
  $("#proposal").hidden = !shown;
  $("#todo-note").hidden = Boolean(shown);
  $("#todo-note").textContent = "Nothing more to propose. Read down both lists, then submit.";
  $("#todo-count").textContent = shown ? `${proposals.length} left` : "";
  $("#proposal strong").textContent = shown?.title ?? "";
  $("#proposal .muted").textContent = shown?.why ?? "";
  $("#adapt").textContent = shown?.opposite ? "Other way" : "Reword";
  $("#todo ol").replaceChildren(...proposals.map(item));
  for (const row of $$(".row")) row.classList.toggle("proposed", Boolean(shown?.edit.ids.includes(idOf(row))));
  preview(shown?.edit);
}

function item(proposal) {
  const button = Object.assign(document.createElement("button"), { textContent: proposal.title });
  button.addEventListener("click", () => {
    list(proposals, proposal);
    visit();
  });
  const li = document.createElement("li");
  li.append(button);
  return li;
}

function take(todo) {
  if (saving() || todo.revision !== revision()) return;
  wordings = todo.wordings;
  const fresh = todo.proposals.map((it) => ({ ...it, seen: todo.revision }));
  const possible = shown?.edit.ids.every((id) => rowOf(id)?.dataset.dropped === "");
  list(possible ? [shown, ...fresh.filter((it) => it.key !== shown.key)] : fresh);
}

const load = newest(() => api("proposals/"), take, (error) => ($("#todo-note").textContent = error.message));
editor.addEventListener("measured", () => load());
// An edit settles every proposal about its key points, without waiting for a new list.
editor.addEventListener("editing", ({ detail: { action, ids = [], polarity } }) => {
  const answered = (it) => it === shown && action === "add" && it.edit.action === "add" && it.edit.polarity === polarity;
  list(proposals.filter((it) => !answered(it) && !it.edit.ids.some((id) => ids.includes(id))));
});
// After an undo the proposal on show may be about a state that is gone.
editor.addEventListener("replaying", () => list([]));
