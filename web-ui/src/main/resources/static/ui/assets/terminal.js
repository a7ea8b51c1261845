// Joins xterm.js to a command in a task. Frames are those of the API's exec route.

const FRAME_BYTES = 16_384;
const panel = document.getElementById("terminal");
const form = panel.querySelector("form");
const button = form.querySelector("button");
const status = panel.querySelector("[role=status]");
const screen = panel.querySelector(".screen > div");
const terminal = new Terminal({ screenReaderMode: true, fontSize: 14, fontFamily: "ui-monospace, Menlo, Consolas, monospace", theme: { background: "#121614" } });
let socket;

function send(frame) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
}

function type(text) {
  const bytes = new TextEncoder().encode(text);
  for (let start = 0; start < bytes.length; start += FRAME_BYTES) {
    send({ stdin: { data: btoa(String.fromCharCode(...bytes.subarray(start, start + FRAME_BYTES))) } });
  }
}

function fit() {
  const drawn = screen.querySelector(".xterm-screen");
  const scrollbar = 16;
  terminal.resize(Math.max(20, Math.floor(((screen.clientWidth - scrollbar) * terminal.cols) / drawn.offsetWidth)), terminal.rows);
  send({ tty_size: { height: terminal.rows, width: terminal.cols } });
}

function connect() {
  const address = new URL(`${panel.dataset.url}?${new URLSearchParams(new FormData(form))}`, location.href.replace(/^http/, "ws"));
  let ending = "The connection was refused or lost.";
  button.disabled = true;
  status.textContent = "Connecting.";
  terminal.reset();
  // A page can set no other header of a WebSocket, and an address would leave the key in logs.
  socket = new WebSocket(address, ["steppe-exec", steppeKey()]);
  socket.onopen = () => {
    status.textContent = "Connected. Shift+Tab leaves the terminal.";
    fit();
    terminal.focus();
  };
  socket.onmessage = (message) => {
    const frame = JSON.parse(message.data);
    const data = (frame.stdout ?? frame.stderr)?.data;
    if (data) terminal.write(Uint8Array.from(atob(data), (character) => character.charCodeAt(0)));
    if (frame.exited) ending = `The command exited with code ${frame.result.exit_code}.`;
  };
  socket.onclose = (event) => {
    status.textContent = event.reason || ending;
    button.disabled = false;
  };
}

terminal.open(screen);
// This version of xterm.js calls its rows list items, but puts them in no list.
screen.querySelector(".xterm-accessibility-tree").role = "list";
terminal.attachCustomKeyEventHandler((event) => !(event.key === "Tab" && event.shiftKey));
terminal.onData(type);
fit();
addEventListener("resize", fit);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  connect();
});
button.disabled = false;
