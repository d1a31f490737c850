// The visitor's work: the form's fields and files, which of them an example filled, and what was put aside.
import { element, examples } from "./setup.js";

const WRITTEN = ["title", "text", "query", "reference"];
const CHOSEN = ["unit", "amount", "model", "language", "view"];
const TICKED = ["scored", "cite"];
const KEY = "hf_extsum";

export const fields = element("form").elements;
export const work = { files: [], example: null, aside: [] };

function snapshot() {
  const values = [...WRITTEN, ...CHOSEN].map((name) => [name, fields[name].value]);
  const ticks = TICKED.map((name) => [name, fields[name].checked]);
  return { ...Object.fromEntries([...values, ...ticks]), files: work.files, example: work.example };
}

function fill(state) {
  for (const name of [...WRITTEN, ...CHOSEN]) if (name in state) fields[name].value = state[name];
  for (const name of TICKED) if (name in state) fields[name].checked = state[name];
  if (!fields.model.value) fields.model.selectedIndex = 0; // the server was restarted with other models
  work.files = state.files;
  work.example = state.example;
}

/** The request for what the page shows now. A field that is hidden is not sent. */
export function request() {
  const { files, example, scored, reference, amount, ...shown } = snapshot();
  return {
    ...shown,
    amount: amount === "" ? null : Number(amount),
    reference: scored ? reference : "",
    files: files.filter((file) => file.document).map((file) => ({ ...file.document, file: file.name })),
  };
}

const isOwn = (name) => fields[name].value !== (examples[work.example]?.[name] ?? "");
const hasOwnWork = () =>
  WRITTEN.some((name) => fields[name].value.trim() && isOwn(name)) ||
  work.files.some((file) => !file.isExample && !file.error);

/** Shows that example, or an empty page for null. */
export function start(number) {
  if (hasOwnWork()) work.aside.push(snapshot());
  const example = examples[number] ?? { files: [] };
  fill({
    ...Object.fromEntries(WRITTEN.map((name) => [name, example[name] ?? ""])),
    scored: Boolean(example.reference),
    files: example.files.map((file) => ({ ...file, isExample: true })),
    example: number,
  });
}

export function bringBack() {
  const last = work.aside.pop();
  if (hasOwnWork()) work.aside.unshift(snapshot());
  fill(last);
}

/** Takes away whatever is still as the example left it. An edited text is the visitor's, and keeps its title. */
export function giveWay({ keepsTitle = isOwn("text") } = {}) {
  if (work.example === null) return;
  if (fields.reference.value && !isOwn("reference")) fields.scored.checked = false;
  for (const name of WRITTEN) if (!isOwn(name) && !(name === "title" && keepsTitle)) fields[name].value = "";
  work.files = work.files.filter((file) => !file.isExample);
  work.example = null;
}

/** After a change to the text: an example lasts while the text holds at least half of its paragraphs. */
export function textChanged() {
  if (work.example === null) return;
  const text = fields.text.value;
  const paragraphs = examples[work.example].text.split("\n").filter(Boolean);
  const kept = paragraphs.filter((paragraph) => text.includes(paragraph));
  if (paragraphs.length ? 2 * kept.length < paragraphs.length : text.trim()) giveWay({ keepsTitle: false });
}

/** Keeps the work for a reload of this tab. Where the browser has no room for the files, they alone are lost. */
export function remember() {
  const all = { now: snapshot(), aside: work.aside };
  for (const replacer of [null, (key, value) => (key === "document" ? undefined : value)]) {
    try {
      return sessionStorage.setItem(KEY, JSON.stringify(all, replacer));
    } catch {
      // Storage is full, or switched off.
    }
  }
}

export function recall() {
  try {
    const { now, aside } = JSON.parse(sessionStorage.getItem(KEY));
    for (const file of [now, ...aside].flatMap((state) => state.files)) {
      if (!file.document) file.error ??= "It was not kept when the page was reloaded. Add it again.";
    }
    fill(now);
    work.aside = aside;
  } catch {
    // This is a new tab, or storage is switched off.
  }
}
