// Answers wait here, in the browser's storage, until the server has them. Resending is harmless.

import { keep, kept } from "./storage.js";

const TIMEOUT_MS = 20000;
const RETRY_MS = 2000;

// Resolves to the server's reply or refusal; anything else is tried again, for ever.
export async function post(url, body, onTrouble) {
  for (;;) {
    let status = 0;
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      status = response.status;
      const reply = await response.json();
      if (response.ok) return reply;
      if (status === 400) return { refusal: reply.detail ?? "That answer could not be stored." };
    } catch {}
    onTrouble(status);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export class Outbox {
  sending = false;

  constructor(api, onReply = () => {}, onTrouble = () => {}) {
    Object.assign(this, { api, onReply, onTrouble });
    this.waiting = new Map(kept(api).sort((a, b) => a.id - b.id).map((answer) => [answer.id, answer]));
    addEventListener("beforeunload", (event) => this.waiting.size && event.preventDefault());
  }

  add({ id, answers, seconds }) {
    this.waiting.set(id, { id, answers, seconds });
    keep(this.api + id, this.waiting.get(id));
    this.send();
  }

  async send() {
    if (this.sending) return;
    this.sending = true;
    while (this.waiting.size) {
      const [answer] = this.waiting.values();
      const reply = await post(`${this.api}answers/`, answer, this.onTrouble);
      // It may have been changed again while on its way.
      if (this.waiting.get(answer.id) === answer) {
        this.waiting.delete(answer.id);
        keep(this.api + answer.id, undefined);
      }
      this.onReply(reply);
    }
    this.sending = false;
  }
}
