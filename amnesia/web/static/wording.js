// The field in which a belief is given other words.

const OPEN = ".overruled:not([hidden])";

export const wordingIn = (part) => part?.querySelector(`${OPEN} textarea`);

/** The open field that keys belong to: the one in the belief that has the focus, else any. */
export const openField = () =>
  wordingIn(document.activeElement.closest("[data-belief]")) ?? wordingIn(document);

/** What was typed, unless that is only the words that the field started from. */
export function newWords(field) {
  const typed = field?.value.trim() ?? "";
  return typed === field?.defaultValue.trim() ? "" : typed;
}

export function openWording(row, start = "") {
  const form = row.querySelector(".overruled");
  const field = form.elements.text;
  if (!newWords(field)) field.value = field.defaultValue = start;
  form.hidden = false;
  field.focus();
  field.selectionStart = field.value.length;
  return field;
}

export function closeWording(row) {
  const form = row?.querySelector(".overruled");
  if (!form) return;
  if (form.contains(document.activeElement)) row.focus();
  form.reset();
  form.hidden = true;
}
