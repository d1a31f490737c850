// Ties each sentence of the summary to its place in the source.
import { element } from "./setup.js";

const [output, pane, source] = ["output", "source-pane", "source"].map(element);

const markOf = (number) => source.querySelector(`mark[data-number="${number}"]`);
const itemOf = (number) => output.querySelector(`li[data-number="${number}"]`);

function point(number) {
  for (const old of element("result").querySelectorAll(".current")) old.classList.remove("current");
  markOf(number).classList.add("current");
  itemOf(number).classList.add("current");
}

/** Scrolls the source alone, and never the page. */
function scrollSourceTo(mark) {
  const room = Math.max(source.clientHeight - mark.offsetHeight, 0);
  source.scrollTop += mark.getBoundingClientRect().top - source.getBoundingClientRect().top - room / 2;
}

function reveal(number) {
  point(number);
  pane.classList.add("raised"); // in a narrow window it now covers the lower part, and the sentence stays above it
  itemOf(number).scrollIntoView({ block: "nearest" });
  scrollSourceTo(markOf(number));
}

const lower = () => pane.classList.remove("raised");

output.addEventListener("click", ({ target }) => {
  const number = target.closest("[data-number]")?.dataset.number;
  if (number && (target.matches("button") || getSelection().isCollapsed)) reveal(number);
});
output.addEventListener("keydown", (event) => {
  if (!event.target.matches(".sentence") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  reveal(event.target.closest("li").dataset.number);
});
source.addEventListener("click", ({ target }) => {
  const number = target.closest("mark")?.dataset.number;
  if (!number || !getSelection().isCollapsed) return;
  point(number);
  if (getComputedStyle(output).overflowY === "auto") itemOf(number).scrollIntoView({ block: "nearest" });
});
element("close").addEventListener("click", () => {
  lower();
  output.querySelector(".current .sentence")?.focus();
});
element("form").addEventListener("focusin", lower);
addEventListener("keydown", ({ key }) => key === "Escape" && lower());
element("result").addEventListener("shown", () => {
  const first = markOf(1);
  const isFound = !output.querySelector("details");
  lower();
  source.classList.toggle("unmarked", !isFound);
  source.scrollTop = 0;
  if (first && isFound && first.getBoundingClientRect().bottom > source.getBoundingClientRect().bottom)
    scrollSourceTo(first);
});
output.addEventListener("toggle", ({ target }) => source.classList.toggle("unmarked", !target.open), true);
