// The numbers, which arrive after an edit and never hold it up, and marking their sentences.
import { current, go, idOf, rowOf, textOf } from "./rows.js";
import { send } from "./saving.js";
import { $, $$, api, editor, html, newest } from "./server.js";

const narrow = matchMedia("(max-width: 64rem)");
let supports = new Map();
let refusal = "Matching the reviews…";

const sentences = () => $$("#evidence [data-sentence]");
export const sentence = () => document.activeElement.closest("[data-sentence]");
export const enter = () => (sentence() ? go(current) : sentences()[0]?.focus());
export const step = (by) => sentences()[sentences().indexOf(sentence()) + by]?.focus();

export async function mark(correct, item = sentence()) {
  if (!item || (correct === null && !item.dataset.override)) return;
  const judged = { key_point: idOf(current), key_point_text: textOf(current), correct };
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
});

// On a small screen the evidence opens under the row that was tapped.
const inspector = $("#inspector");
const seat = () => (narrow.matches && current ? current : $("#panel")).append(inspector);
narrow.addEventListener("change", seat);
editor.addEventListener("moved", () => {
  seat();
  show();
});
editor.addEventListener("changed", () => {
  if (!inspector.isConnected) seat();
  editor.classList.add("stale");
  show();
  measure();
});
