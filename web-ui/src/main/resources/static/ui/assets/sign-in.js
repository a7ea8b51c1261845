// A provider sends people back with a link, which cannot carry the browser's key. The page's form does.

document.querySelector("form[data-automatic=true]")?.requestSubmit();
