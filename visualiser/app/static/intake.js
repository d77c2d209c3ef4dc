// Takes a file from the picker, a drop or a paste, and sends it to Python in pieces.

const PIECE = 4 * 1024 * 1024; // Jupyter refuses a message over 10 MiB

function render({ model, el }) {
  el.innerHTML = `
    <button type="button" title="CSV, text or Excel, or a lesson. You can also drop it here.">
      Your own file…</button>
    <textarea rows="1" placeholder="or paste" aria-label="Paste cells from a spreadsheet">
</textarea>
    <input type="file" hidden>
    <progress aria-label="Upload" hidden></progress>`;
  const [button, pasteArea, picker, progress] = el.children;
  let answer = () => {};
  model.on("msg:custom", ({ accepted }) => answer(accepted));

  // A newer file stops the one before it, as soon as the piece in flight has been answered.
  let newest;
  let sending = Promise.resolve();
  function send(file) {
    if (!file) return;
    newest = file;
    return (sending = sending.then(() => sendPieces(file)).catch(console.error));
  }

  async function sendPieces(file) {
    Object.assign(progress, { hidden: false, max: file.size || 1, value: 0 });
    try {
      for (let offset = 0; file === newest && offset < (file.size || 1); offset += PIECE) {
        const bytes = await file.slice(offset, offset + PIECE).arrayBuffer();
        const accepted = new Promise((resolve) => (answer = resolve));
        model.send({ name: file.name, size: file.size, offset }, undefined, [bytes]);
        if (!(await accepted)) break;
        progress.value = offset + PIECE;
      }
    } finally {
      progress.hidden = true;
    }
  }

  button.onclick = () => picker.click();
  picker.onchange = async () => {
    await send(picker.files[0]);
    picker.value = ""; // so that the same file can be chosen again
  };

  // A drop or a paste anywhere on this widget is ours. On the stand-alone page, anywhere at all.
  const isOurs = ({ target }) => {
    const app = el.closest(".gd-app");
    return app && (app.contains(target) || app.classList.contains("gd-page"));
  };
  const listeners = {
    dragover(event) {
      if (isOurs(event) && event.dataTransfer.types.includes("Files")) event.preventDefault();
    },
    drop(event) {
      if (!isOurs(event) || !event.dataTransfer.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      send(event.dataTransfer.files[0]);
    },
    paste(event) {
      const inAField = event.target !== pasteArea && event.target.matches?.("input, textarea");
      const text = event.clipboardData.getData("text/plain");
      if (!isOurs(event) || inAField) return;
      if (event.target !== pasteArea && text && !text.trim().includes("\n")) return;
      event.preventDefault();
      event.stopPropagation();
      send(text ? new File([text], "pasted cells") : event.clipboardData.files[0]);
    },
  };
  const stop = new AbortController();
  for (const [name, listener] of Object.entries(listeners)) {
    document.addEventListener(name, listener, { capture: true, signal: stop.signal });
  }
  return () => stop.abort();
}

export default { render };
