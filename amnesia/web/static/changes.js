// The actions that change a belief. Each is one request, and gets its source and the belief's id.

import { refresh, rowOf } from "./refresh.js";
import { filled, send, toast } from "./server.js";
import { closeWording, newWords } from "./wording.js";

/** It names the version on the screen, so that a belief that has changed since is left alone. */
const change = (id, verb, body) =>
  send("POST", `/api/beliefs/${id}/${verb}`, { version: rowOf(id)?.dataset.version, ...body });

const isTyping = () => document.activeElement.matches("input, textarea");

/** On a belief's own page, the address of the one to show instead. */
const following = (id, other) =>
  other && location.pathname === `/beliefs/${id}` ? `/beliefs/${other.id}` : undefined;

/** The guard that a form names, as the API takes it. */
export const guardIn = ({ elements: { kind, pattern } }) => ({ [`${kind.value}s`]: [pattern.value] });

export const changes = {
  async overrule(_button, id) {
    const overruled = await change(id, "correct");
    const row = rowOf(id);
    if (row) {
      row.classList.add("struck");
      row.dataset.version = overruled.version;
      row.querySelector(".overruled [data-do=undo]").dataset.change = overruled.change;
    }
    const guard = row?.matches("[data-guarded]") ? " Its guard is off, unless you reword it now." : "";
    toast(`Overruled. No later pass brings it back.${guard}`, overruled);
  },

  async reword(form, id) {
    const text = newWords(form.elements.text);
    const amends = form.querySelector("[data-do=undo]").dataset.change;
    const better = await change(id, "correct", { text, amends });
    const hadFocus = rowOf(id)?.contains(document.activeElement);
    closeWording(rowOf(id));
    await refresh({ address: following(id, better) });
    // Unless another field has been taken up meanwhile.
    if (hadFocus && !isTyping()) rowOf(better.id)?.focus();
    const guard = better.guards.length ? ", and its guard stays" : "";
    toast([`Corrected. Your agents get the new wording${guard}.`, ...better.remarks].join(" "), better);
  },

  async dismiss(_button, id) {
    const dismissed = await change(id, "correct");
    closeWording(rowOf(id));
    await refresh({ settled: id });
    toast("Dismissed.", dismissed);
  },

  async confirm(_button, id) {
    const confirmed = await change(id, "confirm");
    closeWording(rowOf(id));
    await refresh({ settled: id });
    const said = confirmed.change ? "Confirmed. It now counts" : "It already counted";
    toast([`${said} as your own word.`, ...confirmed.remarks].join(" "), confirmed);
  },

  async skip(button) {
    await refresh({ address: button.dataset.to });
  },

  async guard(form, id) {
    const guarded = await change(id, "guard", guardIn(form));
    document.querySelector("#guards .filters").reset();
    await refresh();
    toast("The guard is set.", guarded);
  },

  async lift(form, id) {
    const lifted = await change(id, "guard", { ...guardIn(form), remove: true });
    await refresh();
    toast("The guard is lifted.", lifted);
  },

  async undo(button, id) {
    const { beliefs } = await change(id, "undo", { change: button.dataset.change });
    const back = beliefs.find((belief) => belief.overruled || belief.status !== "retracted");
    for (const belief of beliefs) closeWording(rowOf(belief.id));
    await refresh({ address: following(id, back) });
    if (!isTyping()) rowOf(back?.id ?? id)?.focus();
    toast("Undone.");
  },

  async remember(form) {
    const saved = await send("POST", "/api/beliefs", Object.fromEntries(filled(form)));
    document.querySelector("[data-do=remember]").elements.text.value = "";
    await refresh();
    rowOf(saved.id)?.focus();
    toast(["Remembered.", ...saved.remarks].join(" "), saved);
  },
};
