// Pages refresh themselves through htmx. This keeps a refresh from getting in the reader's way.

const FOCUSABLE = "main a[href], main button, main [tabindex]";
const identity = (element) => `${element.tagName} ${element.getAttribute("href") ?? element.textContent.slice(0, 40)}`;
const scrollers = () => [...document.querySelectorAll("main .scroll, main .log")];
// A refresh would take the selection from someone who is copying text.
const isPaused = () => !getSelection().isCollapsed && "seen" in document.querySelector("main").dataset;
let place;

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["Steppe-Seen"] = event.detail.elt.dataset.seen;
  if (document.hidden) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (isPaused()) event.detail.shouldSwap = false;
  // The page that a problem stood in for needs its own frame and title.
  if (event.detail.shouldSwap && document.getElementById("problem")) {
    event.detail.shouldSwap = false;
    location.reload();
  }
  const focused = document.activeElement;
  place = {
    focus: focused?.matches(FOCUSABLE) ? identity(focused) : null,
    scrolls: scrollers().map((element) => [element.scrollLeft, element.scrollTop]),
  };
});

document.addEventListener("htmx:afterSwap", () => {
  scrollers().forEach((element, index) => element.scrollTo(...(place.scrolls[index] ?? [0, 0])));
  if (place.focus && document.activeElement === document.body) {
    [...document.querySelectorAll(FOCUSABLE)].find((element) => identity(element) === place.focus)?.focus({ preventScroll: true });
  }
});

// A page that has stopped refreshing must not look current.
document.addEventListener("htmx:afterRequest", (event) => {
  const status = event.detail.xhr.status;
  document.getElementById("offline").hidden = status >= 200 && status < 300;
});

document.addEventListener("selectionchange", () => (document.getElementById("paused").hidden = !isPaused()));
