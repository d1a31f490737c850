// Sends each file to be read by itself, and lists the files.
import { element, limits } from "./setup.js";
import { work } from "./work.js";

const rows = new WeakMap();
const uploads = new WeakMap();

export const isBeingRead = (file) => !file.document && !file.error;

/** `changed` is called now, and again as each file is read. */
export function addFiles(picked, changed) {
  const files = (work.files = work.files.filter((file) => !file.error));
  for (const given of picked) {
    const file = { name: given.name };
    if (given.size > limits.bytes) file.error = limits.tooLarge;
    else if (files.filter((other) => !other.error).length >= limits.files)
      file.error = `The limit is ${limits.files} files.`;
    else read(given, file).then((reply) => (settle(file, reply), changed()));
    files.push(file);
  }
  changed();
}

function read(given, file) {
  return new Promise((resolve) => {
    const upload = new XMLHttpRequest(); // fetch cannot tell how much has been sent
    uploads.set(file, upload);
    upload.open("POST", "page/read");
    upload.setRequestHeader("File-Name", encodeURIComponent(given.name.toWellFormed()));
    upload.responseType = "json";
    upload.upload.onprogress = ({ loaded, total }) => {
      file.sent = loaded / total;
      listFiles();
    };
    upload.onloadend = () => {
      const fault = upload.status ? "It could not be read." : "It did not reach the server. Add it again.";
      resolve(upload.status === 200 ? upload.response : { error: upload.response?.error ?? fault });
    };
    upload.send(given);
  });
}

/** The same file twice is kept once. Another of the same name is numbered, so that citations tell them apart. */
function settle(file, reply) {
  const others = work.files.filter((other) => other.document);
  Object.assign(file, reply);
  if (!file.document) return;
  if (others.some((other) => other.document.file === reply.name && other.document.text === file.document.text)) {
    return remove(file);
  }
  for (let number = 2; others.some((other) => other.name === file.name); number++) {
    file.name = reply.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
  }
}

function remove(file) {
  uploads.get(file)?.abort();
  work.files = work.files.filter((other) => other !== file);
}

/** A row stays in the page as long as its file does, so that it keeps the keyboard's focus. */
export function listFiles() {
  const list = element("files");
  const failures = list.querySelectorAll(".failed").length;
  const wanted = work.files.map((file) => describe(file, rows.get(file) ?? newRow(file)));
  for (const row of [...list.children]) if (!wanted.includes(row)) row.remove();
  element("file-count").textContent = wanted.length > 3 ? ` (${wanted.length} listed)` : "";
  list.append(...wanted.filter((row) => !row.isConnected));
  if (list.querySelectorAll(".failed").length > failures)
    list.querySelector(".failed").scrollIntoView({ block: "nearest" });
}

function newRow(file) {
  const row = element("file").content.firstElementChild.cloneNode(true);
  row.querySelector("button").onclick = () => {
    remove(file);
    element("add").focus();
    element("form").dispatchEvent(new Event("input", { bubbles: true }));
  };
  rows.set(file, row);
  return row;
}

function describe(file, row) {
  const progress = row.querySelector("progress");
  const isSending = file.sent < 1;
  const state = file.document ? [file.about, ...file.notes].join(". ") : isSending ? "Sending…" : "Reading…";
  row.classList.toggle("failed", Boolean(file.error));
  row.querySelector("bdi").textContent = file.name;
  row.querySelector("span").textContent = file.error ?? state;
  row.querySelector("button").ariaLabel = `Remove ${file.name}`;
  progress.hidden = !isBeingRead(file);
  if (isSending) progress.value = file.sent;
  else progress.removeAttribute("value");
  return row;
}
