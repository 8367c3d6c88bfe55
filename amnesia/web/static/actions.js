// What `data-do` can name, besides the changes to beliefs. Each gets its button or form.

import { guardIn } from "./changes.js";
import { whileWorking } from "./progress.js";
import { refresh } from "./refresh.js";
import { element, filled, send, toast } from "./server.js";

export const actions = {
  async ask(form) {
    const answers = document.getElementById("answers");
    const { conversation } = answers.lastElementChild?.dataset ?? {};
    const asked = { ...Object.fromEntries(filled(form)), conversation };
    // The field is free for the next question while this one is answered.
    const field = form.elements.question;
    const waiting = element("p", field.value, { className: "turn you said" });
    form.before(waiting);
    field.value = "";
    let answer;
    try {
      answer = (await send("POST", "/ask", asked)).querySelector(".answer");
    } catch (error) {
      field.value = [waiting.textContent, field.value].filter(Boolean).join("\n");
      throw error;
    } finally {
      waiting.remove();
    }
    answers.append(answer);
    // With the conversation in the address, the server draws it again after Back.
    const kept = { project: asked.project ?? "", conversation: answer.dataset.conversation };
    history.replaceState(null, "", `?${new URLSearchParams(kept)}`);
    if (asked.consent) document.querySelectorAll(".consent").forEach((part) => part.remove());
    answers.lastElementChild.scrollIntoView();
  },

  async trial(form) {
    const outcome = document.getElementById("trial");
    outcome.textContent = "Trying it on your transcripts…";
    try {
      const tried = await send("POST", `/beliefs/${form.dataset.about}/trial`, guardIn(form));
      outcome.replaceChildren(...tried.body.children);
    } catch (error) {
      outcome.replaceChildren();
      throw error;
    }
  },

  async follow(form) {
    const { added } = await send("POST", "/api/team", Object.fromEntries(filled(form)));
    await refresh();
    toast(added ? "Your agents now get these rules." : "No rule was new to your memory.");
  },

  async withdraw() {
    await send("DELETE", "/api/consent");
    await refresh();
    toast("Nothing more will be sent to a model.");
  },

  run: () => whileWorking(send("POST", "/api/run")),

  learn: (form) => whileWorking(send("POST", "/api/distill", Object.fromEntries(filled(form)))),

  async stop() {
    await send("DELETE", "/api/distill");
    toast("It stops once this request is answered. What was learned stays.");
  },

  filter(form) {
    const chosen = new URLSearchParams(filled(form));
    // Where no project means the last one worked in, a blank one means all.
    const { keepsBlank } = form.dataset;
    if (keepsBlank && !chosen.has(keepsBlank)) chosen.set(keepsBlank, "");
    // Otherwise Back would restore this choice, above the list of the earlier one.
    form.autocomplete = "off";
    addEventListener("pagehide", () => form.reset(), { once: true });
    location.search = chosen;
  },

  range(form) {
    const { since, until } = form.elements;
    [since.value, until.value] = [since.value, until.value].sort();
    actions.filter(form);
  },

  async copy(button) {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    toast("Copied.");
  },

  theme() {
    const { dataset } = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (dataset.theme || system) === "dark" ? "light" : "dark";
    dataset.theme = wanted === system ? "" : wanted;
    localStorage.setItem("theme", dataset.theme);
  },
};
