// Following a link cannot carry the key, so the server answers with this, which asks again with it.
// It asks while the document is being parsed, so that the browser treats the answer as the page itself.

const again = new XMLHttpRequest();
again.open("GET", location.href, false);
again.setRequestHeader("Steppe-Key", steppeKey());
again.send();
history.replaceState(null, "", again.responseURL + location.hash);
if (again.getResponseHeader("Content-Type")?.startsWith("text/html")) {
  document.write(again.responseText);
} else {
  document.write("<pre></pre>");
  document.querySelector("pre").textContent = again.responseText;
}
