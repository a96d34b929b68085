// Typing a key point, new or rephrased, with a preview of what it would match.
import { current, filter, go, idOf, rowOf, textOf } from "./rows.js";
import { complain, edit, revision } from "./saving.js";
import { $, $$, attend, editor, previewIn } from "./server.js";

const PAUSE_MS = 250;
const form = $("#writing");
const input = $("input", form);
const preview = previewIn($("#preview"));
let open = null;
let pause;

// The edit that the box holds, or null while there is nothing to save.
function typed() {
  const text = input.value.trim().replace(/\s+/g, " ");
  return text && !(open.row && text === textOf(open.row)) ? { ...open.command, text } : null;
}

function begin(command, row, text, wordings) {
  open = { command, row, wordings, seen: revision() };
  if (row) $(".wording", row).after(form);
  else $(`.side.${command.polarity} .rows`).before(form);
  const button = (it) => Object.assign(document.createElement("button"), { type: "button", textContent: it });
  $("#wordings").replaceChildren(...wordings.map(button));
  $("#wordings-hint").hidden = !wordings.length;
  form.hidden = false;
  attend("writing");
  fill(text);
  input.select();
  form.scrollIntoView({ block: "nearest" });
}

export function rephrase(row, wordings = [], text = textOf(row)) {
  if (!row.dataset.dropped) begin({ action: "rephrase", ids: [idOf(row)] }, row, text, wordings);
}

export const add = (polarity, text = "") => begin({ action: "add", polarity }, null, text, []);

function fill(text) {
  input.value = text;
  input.focus();
  input.dispatchEvent(new Event("input"));
}

function close(refocus) {
  if (open.refused) complain("");
  open = null;
  clearTimeout(pause);
  preview(null);
  form.hidden = $("#previewing").hidden = true;
  if (refocus) go(current);
  editor.append(form);
}

async function save(refocus) {
  const [command, { row, wordings, seen }] = [typed(), open];
  close(refocus);
  if (!command) return;
  const [from, label, was] = [current, row && $(".text", row), row && textOf(row)];
  if (row) label.textContent = command.text;
  const draft = await edit(command, seen);
  if (row && !draft) label.textContent = was;
  if (open) return;
  // What was refused comes back into the box, so that no typing is lost.
  if (!draft) {
    if (row) rephrase(row, wordings, command.text);
    else add(command.polarity, command.text);
    if (open) open.refused = true;
  } else if (!row && current === from) {
    filter("");
    go(rowOf(draft.entries.findLast((it) => it.text === command.text)?.id));
  }
}

input.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(() => {
    $("#previewing").hidden = !typed();
    preview(typed());
  }, PAUSE_MS);
});
input.addEventListener("keydown", (event) => {
  if (event.key === "Escape") close(true);
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || !open.wordings.length) return;
  event.preventDefault();
  const all = [textOf(open.row), ...open.wordings];
  fill(all.at((Math.max(0, all.indexOf(input.value)) + by) % all.length));
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(true);
});
form.addEventListener("reset", () => close(true));
// Safari gives a pressed button no focus, which would look like leaving the form.
form.addEventListener("mousedown", (event) => event.target !== input && event.preventDefault());
$("#wordings").addEventListener("click", ({ target }) => {
  if ($$("#wordings button").includes(target)) fill(target.textContent);
});
// Going on to something else saves. Reading the preview, or another window, does not; and
// what was once refused takes an Enter, since it may replace a colleague's words.
document.addEventListener("focusin", ({ target }) => {
  if (open && !open.refused && !target.closest("#writing, #effects")) save(false);
});
addEventListener("beforeunload", (event) => open && typed() && event.preventDefault());
