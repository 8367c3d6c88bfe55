// Carrying out what a button or form names in `data-do`.

import { actions } from "./actions.js";
import { changes } from "./changes.js";
import { refresh, rowOf } from "./refresh.js";
import { toast } from "./server.js";
import { closeWording, newWords, openWording, wordingIn } from "./wording.js";

const CONFLICT = 409;

export const report = (error) => toast(error.message);

// Changes and keys take turns, so that a key meets the page as the one before it left it.
let queue = Promise.resolve();
export const inTurn = (task) => (queue = queue.then(task).catch(report));

/** Closes a wording unsaved. A belief that was overruled then leaves the list. */
export function leave(part) {
  const row = part.closest("[data-belief]");
  closeWording(row);
  inTurn(() => refresh());
}

/** `schedule` is given a change to make. A key is in its turn already, so it makes it at once. */
export async function act(source, schedule = inTurn) {
  if (source.ariaBusy) return;
  const name = source.dataset.do;
  const row = source.closest("[data-belief]");
  if (name === "leave") return leave(source);
  if (name === "word") return openWording(row, source.dataset.start);
  if (name === "overrule") openWording(row);
  source.ariaBusy = "true";
  try {
    await (name in changes ? schedule(() => change(source)) : actions[name](source));
  } catch (error) {
    report(error);
  } finally {
    source.ariaBusy = null;
  }
}

async function change(source) {
  const belief = source.dataset.about ?? source.closest("[data-belief]")?.dataset.belief;
  try {
    await changes[source.dataset.do](source, belief);
  } catch (error) {
    const mayBeOutdated = source.matches("button") ? error.status : error.status === CONFLICT;
    if (mayBeOutdated) await showAfresh(belief).catch(() => {});
    throw error;
  }
}

/** Shows a belief as it stands now. An open wording stays, since the next keys are meant for it. */
async function showAfresh(id) {
  const old = rowOf(id);
  const field = wordingIn(old);
  await refresh({ outdated: id });
  const row = rowOf(id);
  if (!field || row === old) return;
  openWording(row).value = newWords(field);
}
