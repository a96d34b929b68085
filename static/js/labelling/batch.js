// Real work: the next items are already here, and answers leave through the outbox.

import { Outbox, post } from "./outbox.js";
import { Screen, byId, settings } from "./screen.js";

const POLL_MS = 10000;
const OFFLINE = "There is no connection. Your answers are safe in this browser, and will be sent when it is back.";
const GONE = "This batch is no longer open to you. Please tell whoever invited you.";

let standing = { stage: "working" };
let poll;

const outbox = new Outbox(settings.api, update, (status) => warn(status === 404 ? GONE : OFFLINE));
const screen = new Screen({
  skippable: true,
  save(item) {
    outbox.add(item);
    showSaved();
  },
  pause() {
    if (outbox.waiting.size || standing.stage === "working") return "Saving your answers…";
    if (standing.stage === "ended") return "";
    return `${settings.reasons[standing.reason]} This page will carry on by itself when it can.`;
  },
});

function warn(message) {
  if (byId("problem").textContent !== message) byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

function showSaved() {
  byId("saved").textContent = outbox.waiting.size > 1 ? `${outbox.waiting.size} to send` : "";
}

function update(reply) {
  warn(reply.refusal ?? "");
  if (!reply.refusal) standing = reply;
  // While they wait, nobody knows how many items will be left for them.
  if (standing.stage !== "waiting" || !screen.size) screen.size = standing.size;
  byId("earned").textContent = standing.earned;
  byId("reason").textContent = settings.reasons[standing.reason] ?? "";
  showSaved();

  const last = screen.seen.at(-1);
  if (standing.stage !== "working" && last?.answers === undefined && !last?.chosen) screen.seen.pop();
  screen.upcoming = standing.items.filter(({ id }) => !screen.seen.some((item) => item.id === id));
  if (!screen.item) screen.go(screen.seen.length);

  clearTimeout(poll);
  if (standing.stage === "waiting") poll = setTimeout(async () => update(await resume()), POLL_MS);
}

function resume() {
  return post(settings.api, {}, outbox.onTrouble);
}

// What an earlier visit left unsent goes first, so that the history includes it.
outbox.onReply = showSaved;
await outbox.send();
const resumed = await resume();
// With nothing to go back to, the last page is all that is left to show.
if (resumed.stage === "ended" && !resumed.history.length) location.reload();
outbox.onReply = update;
screen.seen = resumed.history;
screen.place = screen.seen.length;
update(resumed);
