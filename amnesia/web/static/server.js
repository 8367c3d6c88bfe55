// Talking to the server, and showing what came of it. Only the server makes markup.

export async function send(method, address, body) {
  const reply = await fetch(address, {
    method,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("Amnesia does not answer. Is `amnesia serve` still running?");
  });
  const isJson = reply.headers.get("content-type")?.includes("json");
  const content = await (isJson ? reply.json() : reply.text());
  if (!reply.ok) throw new Error(content.error ?? `The server failed (${reply.status}).`);
  return isJson ? content : new DOMParser().parseFromString(content, "text/html");
}

/** Draws the page afresh, and keeps the focus where it was among the beliefs. */
export async function refresh(address = location.href) {
  const rows = () => [...document.querySelectorAll("[data-belief]")];
  const place = rows().indexOf(document.activeElement.closest("[data-belief]"));
  const page = await send("GET", address);
  for (const id of ["nav", "main"]) document.getElementById(id).replaceWith(page.getElementById(id));
  history.replaceState(null, "", address);
  if (place >= 0) (rows()[place] ?? rows().at(-1))?.focus({ preventScroll: true });
}

export function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

/** With `belief`, it offers to take back the last change to it. */
export function toast(text, belief) {
  const box = document.getElementById("toast");
  box.replaceChildren(element("span", text));
  if (belief) {
    const undo = element("button", "Undo");
    Object.assign(undo.dataset, { do: "undo", about: belief });
    box.append(undo);
  }
  const close = element("button", "×", { ariaLabel: "Close" });
  close.onclick = () => box.replaceChildren();
  box.append(close);
}
