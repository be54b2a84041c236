// Starts the page, and hides from it whether its files are on a server or inside one HTML file.

{
  /** @param {string} name */
  const embedded = (name) => document.querySelector(`script[data-file="${name}"]`)?.textContent ?? undefined;
  const isSingleFile = embedded("page_bg.wasm") !== undefined;

  /** @param {string} base64 */
  const decode = (base64) => {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return bytes;
  };

  /** @param {string} name */
  const file = async (name) => {
    if (isSingleFile) return new Blob([decode(embedded(name) ?? "")]);
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name} is missing`);
    return response.blob();
  };

  const startWorker = () => {
    const scripts = () =>
      new Blob(
        ["engine.js", "worker.js"].flatMap((name) => [decode(embedded(name) ?? ""), "\n"]),
        { type: "text/javascript" },
      );
    const worker = new Worker(isSingleFile ? URL.createObjectURL(scripts()) : "worker.js");
    worker.postMessage(embedded("engine_bg.wasm") ?? null);
    return worker;
  };

  /** @param {string} text */
  const copy = async (text) => {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Over plain HTTP there is no clipboard API, but a copy event can still be filled in.
      /** @param {ClipboardEvent} event */
      const fill = (event) => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", fill, { once: true });
      return document.execCommand("copy");
    }
  };

  /** @type {(event: ClipboardEvent, most: number) => Blob | undefined} */
  const hugePaste = (event, most) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    return text.length > most ? new Blob([text]) : undefined;
  };

  /** @param {string} message */
  const fail = (message) => {
    const alert = Object.assign(document.createElement("div"), {
      className: "toast error",
      role: "alert",
      textContent: message,
    });
    alert.append(
      Object.assign(document.createElement("button"), { textContent: "Reload", onclick: () => location.reload() }),
    );
    document.body.append(alert);
  };

  /** A new build waits until a page opens with nothing in it to lose, and no other tab is using the old one. */
  const keepOffline = async () => {
    const { serviceWorker } = navigator;
    if (isSingleFile || serviceWorker === undefined) return;
    const registration = await serviceWorker.register("service-worker.js");
    const isAlone = ((await navigator.locks.query()).held ?? []).every((lock) => lock.name !== registration.scope);
    void navigator.locks.request(registration.scope, { mode: "shared" }, () => new Promise(() => undefined));
    if (
      registration.waiting &&
      registration.active &&
      isAlone &&
      performance.getEntriesByName("planscope:ready").length === 0
    ) {
      serviceWorker.addEventListener("controllerchange", () => location.reload());
      registration.waiting.postMessage("take over");
    }
  };

  Object.assign(globalThis, { planscope: { embedded, file, startWorker, copy, hugePaste } });
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError)
      fail("The page has failed. Copy anything that you typed, and reload it.");
  });
  file("page_bg.wasm")
    .then(async (wasm) => wasm_bindgen({ module_or_path: await wasm.arrayBuffer() }))
    .then(
      // Without a service worker the page still works, only not offline.
      () => keepOffline().catch(() => undefined),
      () => fail("The page could not start. It needs WebAssembly, and all of its files."),
    );
}
