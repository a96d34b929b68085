// One item at a time: its questions, the keys, and the way back. It knows nothing of the server.

export const byId = (id) => document.getElementById(id);
export const settings = JSON.parse(byId("screen").textContent);

const questions = [...document.querySelectorAll("#item fieldset")];
const optionsOf = (question) => [...question.querySelectorAll("button")];
const DAY = 86400;
const DOUBLE_TAP_MS = 300;

export class Screen {
  // An item's `answers` is undefined until it is dealt with, and null if it was skipped.
  seen = [];
  upcoming = [];
  place = 0;
  size = 0;
  active = 0;
  shown = 0;
  since = performance.now();

  // `source.save(item)` stores one, and `source.pause()` says why there is none, or "" at the end.
  constructor(source) {
    this.source = source;
    questions.forEach((question, number) => {
      for (const option of optionsOf(question)) {
        option.onclick = (event) => this.doubleTap(event) || this.choose(number, option);
      }
    });
    byId("back").onclick = () => this.go(this.place - 1);
    byId("next").onclick = () => this.go(this.place + 1);
    byId("skip").onclick = (event) => this.doubleTap(event) || this.skip();
    byId("help").onclick = () => byId("guidelines").showModal();
    document.addEventListener("keydown", (event) => this.press(event));
    document.addEventListener("visibilitychange", () => this.clock(document.hidden));
  }

  get item() {
    return this.seen[this.place];
  }

  get done() {
    return this.seen.filter((item) => item.answers).length;
  }

  // Its second half would land on the next item, unread.
  doubleTap(event) {
    return event.detail > 0 && performance.now() - this.shown < DOUBLE_TAP_MS;
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || byId("guidelines").open) return;
    // By position as well, since some layouts need Shift for digits.
    const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
    const button = { arrowleft: "back", backspace: "back", arrowright: "next", s: "skip", "?": "help" }[key];
    const step = { arrowup: -1, arrowdown: 1 }[key];
    const target = button
      ? byId(button)
      : this.item && optionsOf(questions[this.active]).find((o) => o.getAttribute("aria-keyshortcuts") === key);
    if (step && this.item && questions.length > 1) this.activate(this.active + step);
    else if (!target || target.hidden) return;
    else if (!event.repeat) target.click(); // A held key must not answer unread items.
    event.preventDefault();
  }

  choose(number, option) {
    const item = this.item;
    const revising = Boolean(item.answers);
    item.chosen = { ...item.answers, ...item.chosen, [questions[number].name]: option.value };
    const open = questions.findIndex((question) => !item.chosen[question.name]);
    if (open < 0) this.save(item.chosen);
    if (open < 0 && (!revising || number === questions.length - 1)) return this.go(this.place + 1);
    this.draw();
    this.activate(open < 0 ? number + 1 : open);
  }

  skip() {
    this.save(null);
    this.go(this.place + 1);
  }

  save(answers) {
    this.clock(true);
    this.item.answers = answers;
    this.source.save(this.item);
  }

  clock(counts) {
    const now = performance.now();
    if (this.item && counts) {
      this.item.seconds = Math.min(DAY, (this.item.seconds ?? 0) + (now - this.since) / 1000);
    }
    this.since = now;
  }

  go(place) {
    this.clock(true);
    this.place = place;
    this.shown = performance.now();
    if (!this.item && this.upcoming.length && this.done < this.size) this.seen.push(this.upcoming.shift());
    this.draw();
    if (!this.item) return byId("end").querySelector(".primary").focus();
    const chosen = { ...this.item.answers, ...this.item.chosen };
    this.activate(questions.findIndex((question) => !chosen[question.name]));
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
      document.querySelector(".subject").animate({ color: ["transparent", "inherit"] }, 120);
    }
  }

  activate(number) {
    this.active = Math.max(0, Math.min(questions.length - 1, number));
    questions.forEach((question, n) => question.classList.toggle("active", n === this.active));
    questions[this.active].focus();
  }

  draw() {
    const item = this.item;
    const pause = item ? "" : this.source.pause();
    const before = this.seen.slice(0, this.place).filter((earlier) => earlier.answers).length;
    byId("count").textContent = `${Math.min(this.size, before + (item ? 1 : 0))} of ${this.size}`;
    Object.assign(byId("progress"), { max: this.size || 1, value: this.done });
    byId("item").hidden = !item;
    byId("pause").hidden = !pause;
    if (byId("pause").textContent !== pause) byId("pause").textContent = pause;
    byId("end").hidden = Boolean(item || pause);
    byId("back").disabled = this.place === 0;
    byId("next").hidden = item?.answers === undefined;
    byId("skip").hidden = !item || !byId("next").hidden || !this.source.skippable;
    if (!item) return;
    for (const name of ["category", "text", "key_point"]) {
      if (byId(name) && byId(name).textContent !== item[name]) byId(name).textContent = item[name];
    }
    const chosen = { ...item.answers, ...item.chosen };
    for (const question of questions) {
      for (const option of optionsOf(question)) {
        option.setAttribute("aria-pressed", chosen[question.name] === option.value);
      }
    }
  }
}
