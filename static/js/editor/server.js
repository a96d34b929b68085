// Talking to the server.
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const editor = $("#editor");

// The panel is too short for everything, so it opens the part that suits what is being done.
export const attend = (mode) => ($("#panel").dataset.mode = mode);

const UNREACHABLE = "The server did not answer. Check your connection, then try again.";

async function request(url, options) {
  const answer = await fetch(url, options).catch(() => null);
  if (answer?.ok) return answer;
  if ([401, 403].includes(answer?.status)) throw new Error("Sign in again in another tab.");
  const refusal = await answer?.json().catch(() => null);
  throw new Error(refusal ? Object.values(refusal).flat().join(" ") : UNREACHABLE);
}

// The API, by a path relative to the draft's.
export async function api(path, method = "GET", body = undefined) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": editor.dataset.csrf };
  const options = { method, headers, body: JSON.stringify(body) };
  const answer = await request(editor.dataset.api + path, options);
  return answer.status === 204 ? null : answer.json();
}

// Rendered HTML, by a path relative to this page's.
export async function html(path) {
  const answer = await request(location.pathname + path);
  if (answer.redirected) location.assign(answer.url);
  return new DOMParser().parseFromString(await answer.text(), "text/html").body;
}

// One call at a time, and of those that wait only the newest: a fast typist builds no backlog.
// `show` is not called with an answer that is already out of date.
export function newest(ask, show, fail) {
  let waiting = null;
  let busy = false;
  return async (...question) => {
    waiting = question;
    if (busy) return;
    busy = true;
    while (waiting) {
      const asked = waiting;
      waiting = null;
      await ask(...asked).then((it) => waiting || show(it), (error) => waiting || fail(error));
    }
    busy = false;
  };
}

// A function that shows in `element` what an edit would do, or nothing for null.
export function previewIn(element) {
  const fill = (...nodes) => {
    element.replaceChildren(...nodes);
    element.ariaBusy = false;
  };
  const ask = async (edit) =>
    edit ? (await html(`effect/?${new URLSearchParams(edit)}`)).childNodes : [];
  const preview = newest(ask, (nodes) => fill(...nodes), (error) => fill(error.message));
  return (edit) => {
    element.ariaBusy = true;
    preview(edit);
  };
}
