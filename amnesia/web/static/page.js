// Clicks, forms and keys, each handed to an action.

import { actions } from "./actions.js";
import { send, toast } from "./server.js";

// The cookie has taken the token's place, so it need not stay on the screen.
const address = new URL(location);
address.searchParams.delete("token");
history.replaceState(null, "", address);

for (const slow of document.querySelectorAll("[data-fetch]")) {
  send("GET", slow.dataset.fetch).then(
    (part) => slow.replaceWith(...part.body.children),
    (error) => (slow.textContent = error.message),
  );
}

async function act(source) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  try {
    const belief = source.dataset.about ?? source.closest("[data-belief]")?.dataset.belief;
    await actions[source.dataset.do](source, belief);
  } catch (error) {
    toast(error.message);
  } finally {
    source.ariaBusy = null;
  }
}

addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-do]");
  if (button) act(button);
});

addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.target);
});

addEventListener("change", ({ target }) => {
  if (target.matches("[data-do=filter] :is(select, [type=checkbox])")) act(target.form);
});

function move(step) {
  const rows = [...document.querySelectorAll("[data-belief]")];
  const place = rows.indexOf(document.activeElement.closest("[data-belief]"));
  rows[Math.max(place + step, 0)]?.focus();
}

function pressInRow(key) {
  const row = document.activeElement.closest("[data-belief]:not(.struck)");
  row?.querySelector(`[data-key=${key}]`)?.click();
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  y: pressInRow,
  n: pressInRow,
  o: pressInRow,
  u: () => document.querySelector("#toast [data-do=undo]")?.click(),
  "/": () => document.querySelector("[type=search]")?.focus(),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "Escape") {
    target.closest("[data-belief]")?.focus();
  } else if (key === "Enter" && !event.shiftKey && target.matches("textarea")) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (key in keys && !target.matches("input, select, textarea")) {
    event.preventDefault();
    // A key held down must not overrule one belief after another.
    if (!event.repeat || "jk".includes(key)) keys[key](key);
  }
});
