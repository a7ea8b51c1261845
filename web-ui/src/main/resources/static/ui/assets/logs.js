// Follows the chosen task's log on an allocation's page.

const MOST_CHARACTERS = 200_000;
const RETRY_MILLISECONDS = 2000;
const COLOUR_CODES = /\u001b\[[0-9;]*m/g;
const hasEnded = () => document.querySelector("h1 .badge")?.matches(".complete, .failed, .lost");
const choiceIn = (panel) => new URLSearchParams([...panel.querySelectorAll("select")].map((select) => [select.name, select.value]));
let following;

async function follow(panel) {
  following?.abort();
  const { signal } = (following = new AbortController());
  const log = panel.querySelector("pre");
  const status = panel.querySelector("[role=status]");
  // While the allocation runs its log has no end, so a stream that stops was cut off.
  const whole = hasEnded();
  try {
    const response = await keyedFetch(`${panel.dataset.url}?${choiceIn(panel)}`, { signal });
    if (!response.ok || response.redirected) throw new Error("refused");
    log.textContent = "";
    status.textContent = "Following.";
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) append(log, piece.value);
    if (!whole) throw new Error("cut off");
    status.textContent = "The log has ended.";
  } catch {
    if (signal.aborted) return;
    status.textContent = "The log cannot be read now. Retrying.";
    setTimeout(() => signal.aborted || follow(panel), RETRY_MILLISECONDS);
  }
}

function append(log, text) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 20;
  log.append(text.replace(COLOUR_CODES, ""));
  if (log.textContent.length > 2 * MOST_CHARACTERS) log.textContent = log.textContent.slice(-MOST_CHARACTERS);
  if (atEnd) log.scrollTop = log.scrollHeight;
}

// The panel appears with a refresh if the page was opened before the task started.
function start() {
  const panel = document.getElementById("logs");
  if (!panel || panel.dataset.started) return;
  panel.dataset.started = "true";
  // The choice is in the address, so that it outlasts a reload and a new sign-in, and can be sent to someone.
  for (const option of panel.querySelectorAll("option")) {
    if (new URLSearchParams(location.search).get(option.parentElement.name) === option.value) option.selected = true;
  }
  panel.addEventListener("change", () => {
    history.replaceState(null, "", `?${choiceIn(panel)}`);
    follow(panel);
  });
  follow(panel);
}

start();
document.addEventListener("htmx:afterSwap", start);
