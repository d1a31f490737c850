// Copy and Save.
import { flash, resultText } from "./result.js";
import { element } from "./setup.js";

/** The newer clipboard API is missing where the demo is reached over plain HTTP, as on a local network. */
element("copy").addEventListener("click", ({ target }) => {
  const holder = Object.assign(document.createElement("textarea"), {
    value: resultText(),
    readOnly: true,
    className: "unseen",
  });
  document.body.append(holder);
  holder.select();
  flash(document.execCommand("copy") ? "Copied." : "The browser did not allow copying. Use Save instead.");
  holder.remove();
  target.focus();
});

element("save").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([resultText()], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: "summary.txt" }).click();
  URL.revokeObjectURL(href);
});
