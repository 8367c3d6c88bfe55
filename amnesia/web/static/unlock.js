// Opening the page that the browser asked for, which it does without the token.
//
// A cookie would go to every server on this host, whatever its port, so the token is kept in this
// origin's storage. The request blocks, so that anchors and Back work as for any other page.
{
  const address = new URL(location);
  const given = new URLSearchParams(address.hash.slice(1)).get("token");
  if (given) address.hash = "";
  address.searchParams.delete("token");
  history.replaceState(null, "", address);

  const ask = (token) => {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.setRequestHeader("accept", "text/html");
    request.setRequestHeader("authorization", `Bearer ${token}`);
    request.send();
    return request;
  };

  let reply = given && /^[!-~]+$/.test(given) && ask(given);
  if (reply && reply.status !== 401) {
    localStorage.setItem("token", reply.getResponseHeader("amnesia-token") ?? given);
  } else {
    reply = ask(localStorage.getItem("token"));
  }
  if (reply.getResponseHeader("content-type")?.startsWith("text/html")) {
    document.write(reply.responseText);
  } else {
    document.write("<pre></pre>");
    document.querySelector("pre").textContent = reply.responseText;
  }
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
}
