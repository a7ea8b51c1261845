// Browsers send a cookie to every port of a host, but keep storage apart by port. So a session counts only
// together with a key from storage, which this adds to every request that the page makes.

function steppeKey() {
  if (!localStorage.steppeKey) {
    localStorage.steppeKey = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }
  return localStorage.steppeKey;
}

function keyedFetch(url, options = {}) {
  return fetch(url, { ...options, headers: { ...options.headers, "Steppe-Key": steppeKey() } });
}

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["Steppe-Key"] = steppeKey();
});

document.addEventListener("formdata", (event) => {
  if (event.target.getAttribute("method") === "post") event.formData.set("_key", steppeKey());
});
