// The page's events. Each one changes the work and then calls `update`, which alone decides what is shown.
import { addFiles, isBeingRead, listFiles } from "./files.js";
import { showError, showResult } from "./result.js";
import { element } from "./setup.js";
import "./source.js";
import "./takeaway.js";
import { bringBack, fields, giveWay, recall, remember, request, start, textChanged, work } from "./work.js";

const TYPING_PAUSE_MS = 250;
const NEXT_FILE_MS = 1000; // a batch is summarized once, unless one of its files is slow
const amounts = { automatic: "", sentences: 3, words: 100, percent: 20 }; // each unit keeps its own

const isEmpty = (form) => !form.text.trim() && !form.files.length;

function update(delay = 0) {
  amounts[fields.unit.value] = fields.amount.value;
  element("how-many").hidden = fields.unit.value === "automatic";
  element("reference").hidden = !fields.scored.checked;
  element("purpose").textContent = fields.model.selectedOptions[0].dataset.purpose;
  element("aside").hidden = !work.aside.length;
  listFiles();
  const form = request();
  const unread = work.files.find(isBeingRead);
  const waiting = unread ? { delay: NEXT_FILE_MS, pending: `Reading ${unread.name}…` } : { delay };
  showResult(isEmpty(form) ? null : form, waiting);
}

/** On a phone the result is below the form. */
function scrollToResult() {
  if (element("result").offsetTop > element("form").offsetTop) element("result").scrollIntoView();
}

function take(picked) {
  if (!picked.length) return;
  giveWay();
  addFiles(picked, update);
}

function onClick(id, change) {
  element(id).addEventListener("click", () => {
    change();
    update();
    if (!element(id).checkVisibility()) element("add").focus();
  });
}

element("desk").addEventListener("input", ({ target, inputType }) => {
  if (target.id === "shades" || target.id === "picker") return;
  if (target === fields.text) textChanged();
  if (target === fields.unit) fields.amount.value = amounts[fields.unit.value];
  update(inputType && inputType !== "insertFromPaste" ? TYPING_PAUSE_MS : 0);
});
element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  update();
  if (isEmpty(request()) && !work.files.some(isBeingRead)) {
    showError("There is nothing to summarize yet. Paste a text, add files, or try an example.");
  }
  scrollToResult();
});
element("form").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) element("form").requestSubmit();
});
for (const button of element("examples").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    start(Number(button.value));
    update();
    scrollToResult();
  });
}
onClick("clear", () => start(null));
onClick("restore", bringBack);
onClick("discard", () => work.aside.pop());

element("add").addEventListener("click", () => element("picker").click());
element("picker").addEventListener("change", ({ target }) => {
  take([...target.files]);
  target.value = ""; // or picking the same file again would be no change
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length) event.preventDefault();
  take([...event.dataTransfer.files]);
});

// A phone may discard a tab that is out of sight without another word.
document.addEventListener("visibilitychange", remember);
addEventListener("pagehide", remember);
recall();
update();
