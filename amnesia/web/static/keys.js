// Keys. A letter is a shortcut only while nobody is writing.

import { act, inTurn, leave } from "./acting.js";
import { rows } from "./refresh.js";
import { openField } from "./wording.js";

const MILLISECONDS_OF_PAUSE = 1500;

const focusedRow = () => document.activeElement.closest("[data-belief]");

function move(step) {
  const shown = rows().filter((row) => row.checkVisibility());
  shown[Math.max(shown.indexOf(focusedRow()) + step, 0)]?.focus();
}

function press(target) {
  if (!target?.checkVisibility()) return;
  return target.dataset.do ? act(target, (change) => change()) : target.click();
}

/** A page that is about one belief needs no key to choose it. */
function pressInRow(key) {
  const row = focusedRow() ?? document.querySelector(".review .belief, .subject");
  row?.focus();
  return press(row?.querySelector(`[data-key=${key}]`));
}

// The keys that follow `n` or `e` before its turn has come, and so before it has opened a field.
let typedAhead = null;

function pressAndGoOn(key) {
  const pressed = pressInRow(key);
  const waiting = typedAhead;
  typedAhead = null;
  waiting.forEach(take);
  return pressed;
}

const shortcuts = {
  j: () => move(1),
  k: () => move(-1),
  y: pressInRow,
  s: pressInRow,
  o: pressInRow,
  n: pressAndGoOn,
  e: pressAndGoOn,
  u: () => press(document.querySelector("#toast [data-do=undo]")),
};

function write(field, key) {
  if (field.form.ariaBusy) return;
  field.focus();
  if (key === "Escape") leave(field);
  else if (key === "Enter") field.form.requestSubmit();
  else if (key === "Backspace") field.value = field.value.slice(0, -1);
  else field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
}

// A letter that is no shortcut shows that a sentence is being typed, with no field to take it.
let writingUntil = 0;

function take(key) {
  const field = openField();
  const now = performance.now();
  if (typedAhead) typedAhead.push(key);
  else if (field) write(field, key);
  else if (key === "Escape") writingUntil = 0;
  else if (now < writingUntil || (/^\p{L}$/u.test(key) && !(key in shortcuts))) {
    writingUntil = now + MILLISECONDS_OF_PAUSE;
  } else if (key === "/") document.querySelector("[type=search]")?.focus();
  else if (key in shortcuts) {
    if ("ne".includes(key)) typedAhead = [];
    inTurn(() => shortcuts[key](key));
  }
}

export function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("input, select, textarea")) return inField(event);
  if (key.length > 1 && !["Enter", "Backspace", "Escape"].includes(key)) return;
  if (target.matches("a, button, summary") && ["Enter", " "].includes(key) && !typedAhead) return;
  if (key === "/" || key in shortcuts || typedAhead || openField()) event.preventDefault();
  // A key held down must not dismiss one belief after another.
  if (!event.repeat || "jk".includes(key)) take(key);
}

function inField(event) {
  const { key, target } = event;
  const isWording = target.matches(".overruled textarea");
  // Neither the key that opened it, if that is held down, nor one pressed while it is saved is text.
  const isStray = target.form?.ariaBusy || (event.repeat && "ne".includes(key));
  if (isWording && isStray) event.preventDefault();
  else if (isWording && key === "Escape") leave(target);
  else if (key === "Enter" && !event.shiftKey && target.matches("textarea")) {
    event.preventDefault();
    target.form.requestSubmit();
  }
}
