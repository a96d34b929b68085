// Sending edits in order, and keeping up with other people's.
import { patch } from "./rows.js";
import { $, api, attend, editor, html } from "./server.js";

const POLL_MS = 4000;
const READING_MS = 5000;
const own = new Set();
let queue = Promise.resolve();
let unsent = 0;
let behind = false;
let complained = 0;

export const revision = () => Number(editor.dataset.revision);
export const saving = () => unsent > 0;
export const settled = () => queue;
export const say = (text) => ($("#saved").textContent = text);

export function complain(text) {
  complained = Date.now();
  Object.assign($("#problem"), { textContent: text, hidden: !text });
}

// Resolves to what `work` gives, or to undefined once its error is shown.
export function send(work) {
  unsent += 1;
  say("Saving…");
  // The next key of a fast typist must not wipe a refusal that they have not read.
  const last = complained;
  setTimeout(() => complained === last && complain(""), last + READING_MS - Date.now());
  queue = queue.then(async () => {
    const result = await work().catch((error) => void complain(error.message));
    // The copy would lack the edits that still wait, and so would seem to take them back.
    if (unsent === 1) await refresh().catch(() => {});
    unsent -= 1;
    if (!unsent) say(result === undefined ? "Not saved." : "Saved.");
    return result;
  });
  return queue;
}

// `seen` is the revision that was on the screen when the analyst began this edit.
export function edit(command, seen = revision()) {
  editor.dispatchEvent(new CustomEvent("editing", { detail: command }));
  return change("edits/", () => {
    while (own.has(seen + 1)) seen += 1;
    return { ...command, revision: seen };
  });
}

export function change(path, body = () => undefined) {
  attend("editing");
  return send(async () => {
    const draft = await api(path, "POST", body());
    own.add(draft.revision);
    return draft;
  });
}

async function refresh() {
  behind = true;
  const fresh = await html("");
  if (unsent > 1) return;
  behind = false;
  patch(fresh);
  editor.dispatchEvent(new Event("changed"));
}

setInterval(async () => {
  if (document.hidden || unsent) return;
  const draft = await api("").catch(() => null);
  const changed = draft && (draft.revision > revision() || draft.status !== editor.dataset.status);
  if (unsent || !(changed || (draft && behind))) return;
  queue = queue.then(refresh).then(() => say("Updated with the latest changes."), () => {});
}, POLL_MS);

addEventListener("beforeunload", (event) => unsent && event.preventDefault());
