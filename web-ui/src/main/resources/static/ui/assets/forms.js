// Sends every form of the dashboard. The page stays until the server has accepted it, so a refusal loses nothing that was
// typed, and the browser's history holds only pages that can be asked for again.

import { checkSession } from "./session.js";

const DONE = "steppeDone";
const said = document.getElementById("said");
const parse = async (answer) => new DOMParser().parseFromString(await answer.text(), "text/html");

/** Says whether the browser is leaving the page. */
async function send(form, button) {
  // As attributes, since a field named "action" or "method" hides the form's property.
  const url = new URL(button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location);
  const session = await checkSession();
  if (!session) return false;
  if (!session.ok) return refuse(form, session, await parse(session));
  // The page's own is worthless once the browser has lost its cookie.
  if (form.elements._csrf) form.elements._csrf.value = session.headers.get("Steppe-Csrf");

  if (url.pathname.startsWith("/ui/sign-")) {
    if (url.pathname === "/ui/sign-out") localStorage.removeItem("steppeKey");
    // These may lead to another site, and password managers look out for them.
    form.submit();
    return true;
  }
  if ("download" in form.dataset) {
    // The browser saves the answer as it comes, and the page stays.
    form.submit();
    return false;
  }
  const fields = new URLSearchParams(new FormData(form, button));
  const posts = form.getAttribute("method") === "post";
  if (!posts) url.search = fields;
  const answer = await keyedFetch(url, posts ? { method: "POST", body: fields, headers: { "Steppe-Form": "true" } } : {});
  const page = await parse(answer);
  const next = answer.headers.get("Location");
  if (page.getElementById("problem") || (!next && !page.querySelector("main"))) return refuse(form, answer, page);
  if (posts && !next) return show(page);
  if (next && button && !next.startsWith("/ui/sign-in")) sessionStorage[DONE] = button.textContent.trim();
  location.assign(next ?? url);
  return true;
}

function show(page) {
  const main = page.querySelector("main");
  document.querySelector("main").replaceWith(main);
  document.title = page.title;
  htmx.process(main);
  main.focus();
  scrollTo(0, 0);
  document.dispatchEvent(new Event("steppe:shown"));
  return false;
}

/** A refusal that names one of the form's fields, as "The deadline is not…" does, is shown at that field. */
function refuse(form, answer, page) {
  const message = page.querySelector("#problem .value")?.textContent ?? `The answer had status ${answer.status}. Try again.`;
  const fields = [...form.querySelectorAll("textarea, select, input:not([type=hidden])")];
  const field = message.toLowerCase().match(/\w+/g)?.map((word) => fields.find((each) => each.name === word)).find(Boolean);
  if (!field?.isConnected || ![400, 409].includes(answer.status)) return say("bad", message);
  form.append(Object.assign(document.createElement("p"), { id: "field-error", role: "alert", textContent: message }));
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", "field-error");
  field.focus();
  return false;
}

function say(tone, message) {
  said.replaceChildren(Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: message }));
  said.scrollIntoView({ block: "nearest" });
  return false;
}

function clearMessages() {
  said.replaceChildren();
  document.getElementById("field-error")?.remove();
  const field = document.querySelector("[aria-invalid]");
  field?.removeAttribute("aria-invalid");
  field?.removeAttribute("aria-describedby");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.role === "search") return;
  event.preventDefault();
  if (document.body.classList.contains("sending") || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  document.body.classList.add("sending");
  clearMessages();
  const leaving = await send(form, event.submitter).catch(() =>
    say("bad", "The server did not answer. If this was a change, see whether it was made before you try again."));
  document.body.classList.toggle("sending", leaving);
});

// The second half of a double click can land on the next page, where Resume has taken the place of Pause.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});

if (sessionStorage[DONE]) say("good", `Done: ${sessionStorage[DONE]}.`);
sessionStorage.removeItem(DONE);
