// Clicks and forms, each handed to an action.

import { act, leave, report } from "./acting.js";
import { onKey } from "./keys.js";
import { whileWorking } from "./progress.js";
import { download, fetchSlowParts } from "./server.js";
import { newWords } from "./wording.js";

// An address with the token opens the front page at once. The token need not stay on the screen.
const address = new URL(location);
if (address.pathname === "/" && address.searchParams.has("token")) {
  localStorage.setItem("token", address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

fetchSlowParts();
if (document.querySelector("#progress:not([hidden])")) whileWorking().catch(report);

// By the second click of a double one, something else may lie under the pointer. It must neither
// be pressed, nor take the focus from a field that the first click opened.
let beganOnABelief = false;
for (const name of ["mousedown", "click"]) {
  const dropSecond = (event) => {
    if (event.detail <= 1) beganOnABelief = event.target.closest("[data-belief] button, #guards button");
    else if (beganOnABelief) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener(name, dropSecond, { capture: true });
}

addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-do]");
  if (button) act(button);
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  download(link).catch(report);
});

addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.matches(".overruled") && !newWords(form.elements.text)) leave(form);
  else act(form);
});

addEventListener("change", ({ target }) => {
  if (target.matches("[data-do=filter] :is(select, [type=checkbox])")) act(target.form);
});

addEventListener("keydown", onKey);
