// A panel is a picture that its page asks for by itself, so that the page never waits for it.

const EVERY_MILLISECONDS = 3000;
const PATIENCE_MILLISECONDS = 10_000;
const SILENCE = '<p class="quiet">No answer has come. Retrying.</p>';

async function ask(panel) {
  const address = new URL(panel.dataset.panel, location.href);
  panel.querySelectorAll("select").forEach((select) => address.searchParams.set(select.name, select.value));
  // Asked as a refresh, a refusal is a whole page and no error: the page's own refresh will show it.
  const answer = await keyedFetch(address, { headers: { "Steppe-Seen": "nothing" }, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
  const drawing = await answer.text();
  return answer.ok && drawing && !drawing.includes("<main") ? drawing : SILENCE;
}

async function keepDrawing(panel) {
  let shown;
  while (panel.isConnected) {
    const drawing = document.hidden ? shown : await ask(panel).catch(() => SILENCE);
    if (drawing !== shown) panel.querySelector(".drawing").innerHTML = shown = drawing;
    await new Promise((resume) => {
      panel.onchange = resume;
      setTimeout(resume, EVERY_MILLISECONDS);
    });
  }
}

function start() {
  for (const panel of document.querySelectorAll("[data-panel]:not([data-started])")) {
    panel.dataset.started = "true";
    keepDrawing(panel);
  }
}

start();
document.addEventListener("htmx:afterSwap", start);
