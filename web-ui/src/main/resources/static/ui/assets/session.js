// A page that does not refresh itself must not outlive its token either.

const EVERY_MILLISECONDS = 2000;

function end() {
  const main = document.querySelector("main");
  const title = Object.assign(document.createElement("h1"), { textContent: "Your session ended" });
  const link = Object.assign(document.createElement("a"), { href: "/ui/sign-in", textContent: "Sign in" });
  // What someone has typed is theirs, and they may want to copy it.
  const typed = [...main.querySelectorAll("textarea")].filter((field) => field.value);
  typed.forEach((field) => field.setAttribute("aria-label", field.labels[0]?.textContent ?? "Your text"));
  main.replaceChildren(title, link, ...typed);
  document.querySelector("header .session")?.remove();
}

async function check() {
  // A server that does not answer says nothing about the token.
  const answer = await keyedFetch("/ui/session").catch(() => undefined);
  if (answer?.headers.get("Steppe-Signed-In") === "false") end();
  else setTimeout(check, EVERY_MILLISECONDS);
}

if (document.body.dataset.signedIn === "true" && !document.querySelector("main").dataset.seen) {
  setTimeout(check, EVERY_MILLISECONDS);
}
