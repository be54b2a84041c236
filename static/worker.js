// Runs the engine's wasm. It is a classic worker, the only kind that a page opened from disk may start.

// The single file puts engine.js in front of this script.
if (typeof wasm_bindgen === "undefined") importScripts("engine.js");

/** Requests run one at a time and in order, though reading their files is asynchronous. */
let queue = Promise.resolve();

/** @param {Blob} file Null if it has changed on disk or has gone, which a browser reports as a DOMException. */
async function read(file) {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (error) {
    if (error instanceof DOMException) return null;
    throw error;
  }
}

/** @param {ArrayBuffer | null | [Uint8Array, Blob[]]} message The first is the wasm, or null to fetch it. */
async function handle(message) {
  if (Array.isArray(message)) {
    planscopeHandle(message[0], await Promise.all(message[1].map(read)));
    return;
  }
  await wasm_bindgen({ module_or_path: message ?? fetch("engine_bg.wasm") });
}

// Anything but bytes tells the page that the worker has failed. If a message comes with a port, the port is told when
// the message has been handled: that is how boot.js learns that the wasm has been fetched.
addEventListener("message", (event) => {
  queue = queue
    .then(() => handle(event.data))
    .catch(() => postMessage(null))
    .then(() => event.ports[0]?.postMessage(null));
});
