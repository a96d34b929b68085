// The two lists: the current row, the selection, the filter, and taking in a fresh copy.
import { $, $$, attend, editor } from "./server.js";

export let current = null;
export const rowOf = (id) => $(`#key-point-${id}`);
export const idOf = (row) => Number(row.dataset.id);
export const textOf = (row) => $(".text", row).textContent;
export const sideOf = (row) => row?.closest(".side") ?? $(".side");
export const selected = () => $$(".row:has(> :checked)");
export const chosen = () => (selected().length ? selected() : [current].filter(Boolean));
export const visible = (within = editor) => $$(".row:not([hidden])", within);

export function go(row, focus = true) {
  if (!row) return;
  if (row !== current) {
    current?.removeAttribute("aria-current");
    if (current) current.tabIndex = -1;
    Object.assign(row, { tabIndex: 0, ariaCurrent: "true" });
    current = row;
    editor.dispatchEvent(new Event("moved"));
  }
  if (focus) {
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
}

export function step(by, selecting = false) {
  const rows = visible(sideOf(current));
  const next = rows[rows.indexOf(current) + by] ?? current;
  if (selecting) [current, next].forEach((row) => select(row, true));
  attend("reading");
  go(next);
}

export function cross(polarity) {
  const top = current?.getBoundingClientRect().top ?? 0;
  const distance = (row) => Math.abs(row.getBoundingClientRect().top - top);
  attend("reading");
  go(visible($(`.side.${polarity}`)).sort((a, b) => distance(a) - distance(b))[0]);
}

export function select(row, on = !$("input", row).checked) {
  $("input", row).checked = on;
  count();
}

// The filter, or the scroll, may hide what the next edit will act on.
const count = () => ($("#selection").textContent = selected().length ? `${selected().length} selected` : "");

export const unselect = () => selected().forEach((row) => select(row, false));

export function filter(words = $("#filter").value) {
  $("#filter").value = words;
  const wanted = words.toLowerCase().split(/\s+/);
  for (const row of $$(".row")) {
    const text = `${textOf(row)} ${$(".theme", row)?.textContent ?? ""}`.toLowerCase();
    row.hidden = !wanted.every((word) => text.includes(word));
  }
}

// Rows are changed in place, so that they keep their focus, selection, numbers and typing.
export function patch(fresh) {
  const focused = document.activeElement;
  for (const part of $$("[data-part]", fresh)) {
    if (!$(`#${part.id}`).isEqualNode(part)) $(`#${part.id}`).replaceWith(part);
  }
  for (const row of $$(".row")) if (!$(`#${row.id}`, fresh)) row.remove();
  for (const side of $$(".side", fresh)) {
    const list = $(`.side.${side.dataset.polarity} .rows`);
    $$(".row", side).forEach((row, place) => {
      const old = rowOf(idOf(row)) ?? row;
      old.dataset.dropped = row.dataset.dropped;
      const wording = $(".wording", row);
      if (!$(".wording", old).isEqualNode(wording)) $(".wording", old).replaceWith(wording);
      if (list.children[place] !== old) list.insertBefore(old, list.children[place] ?? null);
    });
  }
  Object.assign(editor.dataset, $("#editor", fresh).dataset);
  if (!current?.isConnected) go(visible()[0], false);
  if (focused !== document.activeElement) go(current);
}

editor.addEventListener("focusin", (event) => go(event.target.closest(".row"), false));
editor.addEventListener("click", ({ target }) => {
  if (!target.closest(".rows") || target.closest("input, #writing")) return;
  attend("reading");
  go(current);
});
editor.addEventListener("change", count);
$("#filter").addEventListener("input", () => {
  attend("reading");
  filter();
});
