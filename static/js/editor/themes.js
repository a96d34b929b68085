// The dialog that puts key points in a theme.
import * as rows from "./rows.js";
import { edit } from "./saving.js";
import { $, $$ } from "./server.js";

let ids = [];

export function open(chosen, name) {
  ids = chosen.map(rows.idOf);
  const known = new Set($$(".theme", rows.sideOf(chosen[0])).map((it) => it.textContent));
  $("#themes").replaceChildren(...[...known].map((it) => new Option(it)));
  $("#theming h2").textContent = `Put ${ids.length > 1 ? `${ids.length} key points` : "it"} in a theme`;
  $("#theme").value = name ?? chosen.map((row) => $(".theme", row)?.textContent).find(Boolean) ?? "";
  $("#theming").showModal();
  $("#theme").select();
}

$("#theming form").addEventListener("submit", ({ submitter }) => {
  $("#theming").close();
  if (!submitter.value) return;
  edit({ action: "theme", ids, text: submitter.value === "save" ? $("#theme").value : "" });
  rows.unselect();
  rows.go(rows.current);
});
