// Asks the server for the view of the page as it is now. An older request is withdrawn, so the newest always wins.
import { element } from "./setup.js";

const RETRY_MS = 2000;
const FLASH_MS = 3000;

const status = element("status");
let latest = new AbortController();
let text = "";

/** What Copy and Save give. */
export const resultText = () => text;

/** Says something for a moment, unless there is other news by then. */
export function flash(message) {
  status.textContent = message;
  setTimeout(() => status.textContent === message && (status.textContent = ""), FLASH_MS);
}

/** `form` is null for an empty page. `pending` says what else is under way, if anything is. */
export async function showResult(form, { delay = 0, pending = "" } = {}) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  if (!form) return show({}, pending);
  setBusy(pending || "Working…");
  for (let wait = delay; ; wait = RETRY_MS) {
    if (wait) await new Promise((resolve) => setTimeout(resolve, wait));
    const reply = !signal.aborted && (await ask(form, signal));
    if (signal.aborted) return;
    if (reply) return show(reply, pending);
    setBusy("The server cannot be reached. Your work is kept. Trying again…");
  }
}

/** Gives nothing if no answer came. */
async function ask(form, signal) {
  const body = JSON.stringify(form, (key, value) => (typeof value === "string" ? value.toWellFormed() : value));
  try {
    const response = await fetch("page/show", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      signal,
    });
    if (response.ok || response.status === 400) return await response.json();
    if (response.status === 413) return { error: "That is far more text than the demo takes." };
    if (response.status <= 500) return { error: "The server could not summarize this." };
  } catch {
    // The network failed, or the request was withdrawn.
  }
}

export function showError(error) {
  show({ error }, "");
}

function show({ view = "", source = "", text: plain = "", error }, pending) {
  const output = element("output");
  output.innerHTML = view; // the server has escaped all of the visitor's text
  element("source").innerHTML = source;
  if (error)
    output.append(
      Object.assign(document.createElement("p"), { className: "notice", role: "alert", textContent: error }),
    );
  text = plain;
  element("welcome").hidden = Boolean(view || error);
  element("source-pane").hidden = !source;
  output.scrollTop = 0;
  setBusy(pending);
  element("result").dispatchEvent(new Event("shown"));
}

/** While anything is under way, the old result is dimmed and cannot be copied. */
function setBusy(doing) {
  status.textContent = doing;
  element("result").classList.toggle("busy", Boolean(doing));
  element("output").ariaBusy = Boolean(doing);
  element("working").hidden = !doing;
  element("copy").disabled = element("save").disabled = Boolean(doing) || !text;
}
