// Keeps what was typed, for Back, a reload and a new sign-in. It may hold secrets, so it stays in this tab's storage, is given
// only to whoever typed it, and goes when they sign out or someone else signs in.

const DRAFT = "steppeDraft";
const FIELDS = "main form:not([role=search]) :is(textarea, input:not([type]), [type=text], [type=number], [data-kept])";
const key = steppeKey();
const viewer = document.body.dataset.viewer ?? "";
const here = () => location.pathname + location.search;
const fields = () => [...document.querySelectorAll(FIELDS)].filter((field) => !field.closest("[autocomplete=off]"));
// A field that only a form's answer brings, such as a variable's value, could not be filled in again, and so is not kept.
const names = [...new Set(fields().map((field) => field.name))];
const named = (name) => fields().filter((field) => field.name === name);
let typed = false;

/** Returns the fields that it kept. Signing out replaces the key. */
export function keepDraft() {
  if (key !== steppeKey()) {
    sessionStorage.removeItem(DRAFT);
    return [];
  }
  const kept = typed ? names.flatMap(named) : [];
  const values = names.map((name) => [name, named(name).map((field) => field.value)]);
  try {
    if (kept.length > 0) sessionStorage[DRAFT] = JSON.stringify({ key, viewer, url: here(), values });
  } catch {
    // It is too large, and an older one must not pass for it.
    sessionStorage.removeItem(DRAFT);
  }
  return kept;
}

function isReturn() {
  return performance.getEntriesByType("navigation")[0].type !== "navigate" || /\/ui\/(sign-in|settings\/tokens)/.test(document.referrer);
}

const draft = JSON.parse(sessionStorage[DRAFT] ?? "null");
if (draft && (draft.key !== key || (viewer && draft.viewer !== viewer))) {
  sessionStorage.removeItem(DRAFT);
} else if (draft?.viewer === viewer && draft.url === here() && isReturn()) {
  for (const [name, values] of draft.values) named(name).forEach((field, index) => (field.value = values[index] ?? ""));
  typed = true;
}

document.addEventListener("input", (event) => (typed ||= event.target.matches(FIELDS)));
addEventListener("pagehide", keepDraft);
