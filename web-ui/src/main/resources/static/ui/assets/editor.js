// The job editor: line numbers, errors at their lines, and upload. Planning works without any of it.

const MOST_BYTES = 4 * 1024 * 1024;
let source;
let gutter;

function numberLines() {
  const lines = source.value.split("\n").length;
  while (gutter.children.length > lines) gutter.lastChild.remove();
  while (gutter.children.length < lines) {
    const number = gutter.appendChild(document.createElement("div"));
    number.textContent = gutter.children.length;
  }
}

function goTo(line) {
  const lines = source.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((offset, text) => offset + text.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  scrollTo(line);
}

function scrollTo(line) {
  source.scrollTop = Math.max(0, line - 5) * gutter.firstChild.offsetHeight;
}

async function upload(file) {
  source.setCustomValidity("");
  try {
    if (file.size > MOST_BYTES) throw new Error("larger than 4 MiB");
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(bytes[0] << 8) | bytes[1]] ?? "utf-8";
    source.value = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    source.dispatchEvent(new Event("input", { bubbles: true }));
  } catch (error) {
    source.setCustomValidity(`${file.name} is ${error instanceof TypeError ? "not UTF-8 or UTF-16 text" : error.message}.`);
    source.reportValidity();
  }
}

// The plan on show is of the text as it was, so an edit must not seem to be applied with it.
document.addEventListener("input", (event) => {
  const apply = document.querySelector("[data-applies]");
  if (!apply || !event.target.closest("#editor")) return;
  apply.disabled = true;
  document.querySelector("[data-applies-note]").textContent = "You have edited it since. Plan again.";
});

function start() {
  source = document.getElementById("source");
  gutter = document.getElementById("gutter");
  if (!source) return;
  const jumps = [...document.querySelectorAll("[data-line]")];
  numberLines();
  for (const jump of jumps) {
    gutter.children[jump.dataset.line - 1]?.classList.add("wrong");
    jump.addEventListener("click", () => goTo(Number(jump.dataset.line)));
  }
  if (jumps.length > 0) scrollTo(Number(jumps[0].dataset.line));
  source.addEventListener("input", () => {
    source.setCustomValidity("");
    numberLines();
  });
  source.addEventListener("scroll", () => (gutter.scrollTop = source.scrollTop));
  document.getElementById("upload").addEventListener("change", (event) => event.target.files[0] && upload(event.target.files[0]));
}

start();
document.addEventListener("steppe:shown", start);
