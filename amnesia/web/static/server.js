// Talking to the server, and showing what came of it. Only the server makes markup.

async function request(method, address, body) {
  const reply = await fetch(address, {
    method,
    headers: {
      authorization: `Bearer ${localStorage.getItem("token")}`,
      "content-type": "application/json",
    },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("Amnesia does not answer. Is it still running in its terminal?");
  });
  if (!reply.ok) {
    const said = isJson(reply) ? (await reply.json()).error : null;
    const message = said ?? `The server failed (${reply.status}).`;
    throw Object.assign(new Error(message), { status: reply.status });
  }
  return reply;
}

const isJson = (reply) => reply.headers.get("content-type")?.includes("json");

export async function send(method, address, body) {
  const reply = await request(method, address, body);
  if (isJson(reply)) return reply.json();
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

/** A browser fetches an image or a download without the token, so it is given a copy. */
const copyOf = async (address) => URL.createObjectURL(await (await request("GET", address)).blob());

export async function download(link) {
  element("a", "", { download: link.download, href: await copyOf(link.href) }).click();
}

/** Swaps each part of the page that is slow to make for what the server makes of it. */
export function fetchSlowParts() {
  for (const slow of document.querySelectorAll("[data-fetch]")) {
    send("GET", slow.dataset.fetch).then(
      (part) => slow.replaceWith(...part.body.children),
      (error) => (slow.textContent = error.message),
    );
  }
  for (const image of document.querySelectorAll("img[data-src]")) {
    copyOf(image.dataset.src).then(
      (copy) => (image.src = copy),
      (error) => toast(error.message),
    );
  }
}

export const filled = (form) => [...new FormData(form)].filter(([, value]) => value);

export function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

/** With a belief that was just `changed`, it offers to take back that very change. */
export function toast(text, changed) {
  const box = document.getElementById("toast");
  box.replaceChildren(element("span", text));
  if (changed?.change) {
    const undo = element("button", "Undo");
    Object.assign(undo.dataset, { do: "undo", about: changed.id, change: changed.change });
    box.append(undo);
  }
  const close = element("button", "×", { ariaLabel: "Close" });
  close.onclick = () => box.replaceChildren();
  box.append(close);
}
