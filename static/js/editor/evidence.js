// The numbers, which arrive after an edit and never hold it up, and marking their sentences.
import { current, go, idOf, rowOf } from "./rows.js";
import { send } from "./saving.js";
import { $, $$, api, attend, editor, html, newest } from "./server.js";

const RETRY_MS = 5000;
let supports = new Map();
let refusal = "Matching the reviews…";

const sentences = () => $$("#evidence [data-sentence]");
export const sentence = () => document.activeElement.closest("[data-sentence]");
export const step = (by) => sentences()[sentences().indexOf(sentence()) + by]?.focus();

export function enter() {
  attend("reading");
  if (sentence()) go(current);
  else sentences()[0]?.focus();
}

export async function mark(correct, item = sentence()) {
  if (!item || (correct === null && !item.dataset.override)) return;
  const judged = { key_point: idOf(current), key_point_text: $("#evidence h2").textContent, correct };
  item.focus();
  item.dataset.marked = correct;
  step(1);
  await send(() =>
    correct === null
      ? api(`../../overrides/${item.dataset.override}/`, "DELETE")
      : api("../../overrides/", "POST", { ...judged, sentence: Number(item.dataset.sentence) }),
  );
}

function show() {
  const was = sentence();
  const place = sentences().indexOf(was);
  const absent = current?.dataset.dropped ? "It is dropped, so it matches nothing." : refusal;
  const support = current && !current.dataset.dropped && supports.get(idOf(current));
  $("#evidence").replaceChildren(support || (current ? absent : "Add a key point to see its sentences."));
  if (was) {
    const same = sentences().find((it) => it.dataset.sentence === was.dataset.sentence);
    (same ?? sentences()[place] ?? current).focus();
  }
}

function take(numbers) {
  refusal = $("#refusal", numbers)?.textContent ?? "Matching the reviews…";
  supports = new Map();
  for (const part of $$(":scope > [data-id]", numbers)) {
    supports.set(idOf(part), $(".support", part));
    const row = rowOf(idOf(part));
    if (row) $(".figures", row).replaceWith($(".figures", part));
  }
  for (const part of $$("#coverage, #last", numbers)) $(`#${part.id}`).replaceWith(part);
  editor.classList.remove("stale");
  show();
  editor.dispatchEvent(new Event("measured"));
}

export const measure = newest(() => html("numbers/"), take, (error) => {
  [refusal, supports] = [error.message, new Map()];
  show();
  setTimeout(measure, RETRY_MS);
});

editor.addEventListener("moved", show);
editor.addEventListener("changed", () => {
  editor.classList.add("stale");
  show();
  measure();
});
