// Drawing the page afresh, without losing what is typed, open or in focus.

import { fetchSlowParts, send } from "./server.js";
import { wordingIn } from "./wording.js";

export const rows = () => [...document.querySelectorAll("[data-belief]")];
export const rowOf = (id) => document.querySelector(`[data-belief="${id}"]`);

const TYPED_IN = "main :is(input:not([type]), textarea, [type=search], .add select, #guards select)";
const fields = () => [...document.querySelectorAll(TYPED_IN)].filter((f) => !f.form?.hidden);
const panels = () => [...document.querySelectorAll("main details")];
const nameOf = (field) =>
  `${field.closest("[data-belief]")?.dataset.belief} ${field.form?.dataset.do} ${field.name}`;

/**
 * If the focus is on the belief that is `settled`, it moves on to the one that came after. The one
 * that is `outdated` is drawn afresh even while it is being worded, if it can still take a wording.
 */
export async function refresh({ address = location.href, settled, outdated } = {}) {
  const page = await send("GET", address);
  const before = rows();
  const focused = document.activeElement;
  const { selectionStart, selectionEnd } = focused;
  const typed = new Map(fields().map((field) => [nameOf(field), field]));
  const opened = panels().map((panel) => panel.open);
  for (const id of ["nav", "main"]) document.getElementById(id).replaceWith(page.getElementById(id));
  history.replaceState(null, "", address);
  fetchSlowParts();

  panels().forEach((panel, place) => (panel.open ||= opened[place]));
  const redrawn = rowOf(outdated)?.querySelector(".overruled") && outdated;
  before.forEach((row, place) => {
    if (wordingIn(row) && row.dataset.belief !== redrawn) putBack(row, before.slice(place + 1));
  });
  for (const field of fields()) {
    const old = typed.get(nameOf(field));
    if (old && old !== field) field.value = old.value;
    if (old !== focused) continue;
    field.focus({ preventScroll: true });
    field.setSelectionRange?.(selectionStart, selectionEnd);
  }
  const place = before.indexOf(focused.closest("[data-belief]"));
  if (place < 0 || document.activeElement !== document.body) return;
  const start = place + (before[place].dataset.belief === settled ? 1 : 0);
  const next = survivor([...before.slice(start), ...before.slice(0, start).reverse()]);
  (next ?? rows()[0])?.focus();
}

const survivor = (old) => old.map((row) => rowOf(row.dataset.belief)).find(Boolean);

/** A belief that was just overruled has left the list, but stays until its field is closed. */
function putBack(row, following) {
  const twin = rowOf(row.dataset.belief);
  const next = survivor(following);
  if (twin) twin.replaceWith(row);
  else if (next) next.before(row);
  else (document.querySelector("#beliefs, .review") ?? document.getElementById("main")).append(row);
}
