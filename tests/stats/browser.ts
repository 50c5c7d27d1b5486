// A headless Chromium with a profile in the sandbox, driven over its DevTools socket on loopback.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readTextIfExists } from "../../lib/system/files.ts";
import { findProgram } from "../../lib/system/program.ts";
import { eventually } from "../support/processes.ts";

export const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => findProgram(name, { PATH: Deno.env.get("PATH") ?? "" })).find(Boolean);

const FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update " +
  "disable-sync disable-breakpad remote-debugging-port=0";

/** Use as `await using browser = await startBrowser(box)`. */
export async function startBrowser(box) {
  const profile = join(box.root, "profile");
  const flags = [...FLAGS.split(" "), `user-data-dir=${profile}`, "host-resolver-rules=MAP * ~NOTFOUND"];
  if (Deno.uid() === 0) flags.push("no-sandbox");
  const child = box.spawn([...CHROMIUM, ...flags.map((flag) => `--${flag}`), "about:blank"]);
  const ended = child.output();
  const address = () => readTextIfExists(join(profile, "DevToolsActivePort"))?.split("\n") ?? [];
  await eventually(() => address().length > 1).catch(async () => {
    child.kill();
    throw new Error(`Chromium did not start: ${new TextDecoder().decode((await ended).stderr)}`);
  });
  const socket = new WebSocket(`ws://127.0.0.1:${address().join("")}`);
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
  const closed = new Promise((resolve) => socket.onclose = resolve);
  const [waiting, events] = [[], []];
  socket.onmessage = ({ data }) => {
    const { id, result, error, ...event } = JSON.parse(data);
    if (id === undefined) events.push(event);
    else if (error) waiting[id].reject(new Error(error.message));
    else waiting[id].resolve(result);
  };
  const page = {};
  const send = (method, params = {}) =>
    new Promise((resolve, reject) =>
      socket.send(JSON.stringify({ id: waiting.push({ resolve, reject }) - 1, method, params, ...page }))
    );
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  Object.assign(page, await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Network", "Log"]) await send(`${domain}.enable`);
  const seen = (name) => events.filter(({ method }) => method === name).map(({ params }) => params);
  return {
    send,
    /** The parameters of each event of this name since the page was opened. */
    seen,
    async open(path, { width = 1200, scheme = "light" } = {}) {
      await send("Emulation.setDeviceMetricsOverride", {
        width,
        height: 800,
        deviceScaleFactor: 1,
        mobile: width < 500,
      });
      await send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
      events.length = 0;
      await send("Page.navigate", { url: pathToFileURL(path).href });
      await eventually(() => seen("Page.loadEventFired").length > 0);
    },
    /** What a function gives when it is run in the page. */
    async ask(question) {
      const { result, exceptionDetails } = await send("Runtime.evaluate", {
        expression: `(${question})()`,
        returnByValue: true,
      });
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    },
    async press(key) {
      const windowsVirtualKeyCode = { Tab: 9, Enter: 13, ArrowRight: 39 }[key];
      await send("Input.dispatchKeyEvent", {
        type: "keyDown",
        key,
        windowsVirtualKeyCode,
        text: key === "Enter" ? "\r" : "",
      });
      await send("Input.dispatchKeyEvent", { type: "keyUp", key, windowsVirtualKeyCode });
    },
    async [Symbol.asyncDispose]() {
      socket.send(JSON.stringify({ id: waiting.push({ resolve() {}, reject() {} }) - 1, method: "Browser.close" }));
      await Promise.all([ended, closed]);
    },
  };
}
