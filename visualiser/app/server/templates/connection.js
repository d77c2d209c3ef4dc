// Says so when the kernel is out of reach. Voila alone leaves a page that looks alive.

const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").text);
const notice = document.getElementById("gd-lost");
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

// A websocket can take minutes to notice that the network has gone, so we ask as well.
async function serverAnswers() {
  const xsrf = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "";
  const request = fetch(`${baseUrl}api/kernels/${kernelId}?no_track_activity=1`, {
    headers: { "X-XSRFToken": xsrf },
    cache: "no-store",
    signal: AbortSignal.timeout(10_000),
  });
  return request.then((response) => response.ok, () => false);
}

do await pause(1);
while (!window.jupyterapp);

const kernel = window.jupyterapp.widgetManager?.kernel;
// A hub restarts a kernel that dies, but the new one has no widget in it.
kernel?.statusChanged.connect((_, status) => status.endsWith("restarting") && kernel.dispose());

const isConnected = () => kernel.connectionStatus === "connected";
let wasConnected = false; // a first connection may just be slow
while (kernel && !kernel.isDisposed) {
  wasConnected ||= isConnected();
  await pause(2);
  const answers = await serverAnswers();
  // Left to itself, Jupyter may wait half a minute before it tries again.
  if (answers && wasConnected && !isConnected()) {
    await Promise.race([kernel.reconnect().catch(() => {}), pause(10)]);
  }
  notice.hidden = answers && isConnected();
}
notice.hidden = false;
