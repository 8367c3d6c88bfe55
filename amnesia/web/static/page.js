// Clicks, forms and keys, each handed to an action.

import { actions } from "./actions.js";
import { changes, closeWording, openWording } from "./changes.js";
import { whileWorking } from "./progress.js";
import { refresh, rows } from "./refresh.js";
import { download, fetchSlowParts, toast } from "./server.js";

// An address with the token opens the front page at once. The token need not stay on the screen.
const address = new URL(location);
if (address.pathname === "/" && address.searchParams.has("token")) {
  localStorage.setItem("token", address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

const report = (error) => toast(error.message);

fetchSlowParts();
if (document.querySelector("#progress:not([hidden])")) whileWorking().catch(report);

// Changes and keys take turns, so that a key meets the page as the one before it left it.
let queue = Promise.resolve();
const inTurn = (task) => (queue = queue.then(task).catch(report));

async function change(source) {
  const belief = source.dataset.about ?? source.closest("[data-belief]")?.dataset.belief;
  try {
    await changes[source.dataset.do](source, belief);
  } catch (error) {
    // A refusal often means that the page is out of date. Wording that was typed stays.
    if (source.matches("button") && error.status) {
      const row = source.closest("[data-belief]");
      if (!row?.querySelector(".overruled input")?.value) closeWording(row);
      await refresh().catch(() => {});
    }
    throw error;
  }
}

async function act(source) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  const name = source.dataset.do;
  try {
    await (name in changes ? inTurn(() => change(source)) : actions[name](source));
  } catch (error) {
    report(error);
  } finally {
    source.ariaBusy = null;
  }
}

addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button[data-do]");
  // By the second click of a double one, another belief's button may lie under the pointer.
  if (!button || (clicks > 1 && button.dataset.do in changes)) return;
  if (button.dataset.do === "overrule") openWording(button.closest("[data-belief]"));
  act(button);
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (!link) return;
  event.preventDefault();
  download(link).catch(report);
});

addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.target);
});

addEventListener("change", ({ target }) => {
  if (target.matches("[data-do=filter] :is(select, [type=checkbox])")) act(target.form);
});

const focusedRow = () => document.activeElement.closest("[data-belief]");

function move(step) {
  const shown = rows().filter((row) => row.checkVisibility());
  shown[Math.max(shown.indexOf(focusedRow()) + step, 0)]?.focus();
}

function press(target) {
  if (!target?.checkVisibility()) return;
  return target.dataset.do in changes ? change(target) : target.click();
}

const pressInRow = (key) => press(focusedRow()?.querySelector(`[data-key=${key}]`));

// What is typed after `e` is text, even while the field waits its turn.
let typedAhead = null;

function openField() {
  const field = focusedRow()?.querySelector(".overruled input");
  if (field) {
    openWording(focusedRow());
    field.value += typedAhead;
  }
  typedAhead = null;
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  y: pressInRow,
  n: pressInRow,
  o: pressInRow,
  e: openField,
  u: () => press(document.querySelector("#toast [data-do=undo]")),
  "/": () => document.querySelector("[type=search]")?.focus(),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "Escape") {
    const row = focusedRow();
    row?.focus();
    if (row?.matches(":not(.struck)")) closeWording(row);
  } else if (key === "Enter" && !event.shiftKey && target.matches("textarea")) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (typedAhead !== null) {
    event.preventDefault();
    if (key.length === 1) typedAhead += key;
  } else if (key in keys && !target.matches("input, select, textarea")) {
    event.preventDefault();
    // A key held down must not overrule one belief after another.
    if (event.repeat && !"jk".includes(key)) return;
    if (key === "e") typedAhead = "";
    if (key === "/") keys[key]();
    else inTurn(() => keys[key](key));
  }
});
