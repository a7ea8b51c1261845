// No page outlives the session that it was shown to.

import { keepDraft } from "./drafts.js";

const EVERY_MILLISECONDS = 2000;
const viewer = document.body.dataset.viewer;
let ended = false;

function end() {
  ended = true;
  // What someone has typed stays in sight, unless they have signed out.
  const typed = keepDraft().filter((field) => field.matches("textarea") && field.value);
  const main = document.querySelector("main");
  if (main.dataset.seen) return location.reload();
  const title = Object.assign(document.createElement("h1"), { textContent: "Your session ended" });
  const next = encodeURIComponent(location.pathname + location.search);
  const link = Object.assign(document.createElement("a"), { href: `/ui/sign-in?next=${next}`, textContent: "Sign in" });
  typed.forEach((field) => field.setAttribute("aria-label", field.labels[0]?.textContent ?? "Your text"));
  main.replaceChildren(title, link, ...typed);
  document.querySelector("header .session")?.remove();
}

/** The server's answer, or nothing if the session has ended. A server that fails says nothing about that. */
export async function checkSession() {
  const answer = await keyedFetch("/ui/session");
  if (!viewer || !answer.ok || answer.headers.get("Steppe-Viewer") === viewer) return answer;
  if (!ended) end();
}

async function watch() {
  await checkSession().catch(() => {});
  if (!ended) setTimeout(watch, EVERY_MILLISECONDS);
}

if (viewer) {
  setTimeout(watch, EVERY_MILLISECONDS);
  // Another tab has signed out. Timers are slow in a hidden tab, but this is not.
  addEventListener("storage", (event) => event.key === "steppeKey" && event.oldValue && end());
}

// A browser may keep a page whole for Back, with its secrets and its plan.
addEventListener("pageshow", (event) => event.persisted && location.reload());
