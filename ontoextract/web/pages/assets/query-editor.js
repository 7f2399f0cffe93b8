// The query form works without this script. It adds line numbers, Ctrl+Enter, and a link to share.

const form = document.getElementById("query-form");
const box = form.querySelector("textarea");
const lineNumbers = form.querySelector(".line-numbers");
const shared = document.getElementById("shared");
let errorLine = Number(box.dataset.errorLine ?? 0);

function showLineNumbers() {
  const count = box.value.split("\n").length;
  const numbers = Array.from({ length: count }, (_, index) => `${index + 1}\n`);
  lineNumbers.replaceChildren(numbers.slice(errorLine).join(""));
  if (errorLine) {
    const mark = Object.assign(document.createElement("mark"), { textContent: numbers[errorLine - 1] });
    lineNumbers.prepend(numbers.slice(0, errorLine - 1).join(""), mark);
  }
  lineNumbers.style.setProperty("--digits", Math.max(String(count).length, 2));
  lineNumbers.scrollTop = box.scrollTop;
}

/** Marks the line of the error, scrolls the box to it, and leaves the caret there. */
function showErrorLine() {
  const start = box.value.split("\n", errorLine - 1).reduce((length, line) => length + line.length + 1, 0);
  box.setSelectionRange(start, start);
  box.style.setProperty("--error-line", errorLine);
  box.scrollTop = errorLine * parseFloat(getComputedStyle(box).lineHeight) - box.clientHeight + 60;
}

/** Hides the formats that cannot hold the result of the query in the box. */
function offerSuitableDownloads() {
  const words = box.value.replace(/<[^<>\s]*>|#.*|\S*:/g, " ");
  const keyword = words.match(/\b(?:SELECT|ASK|CONSTRUCT|DESCRIBE)\b/i)?.[0].toUpperCase();
  const result = ["CONSTRUCT", "DESCRIBE"].includes(keyword) ? "graph" : "rows";
  for (const button of form.querySelectorAll("[data-suits]")) {
    button.hidden = !["any", result].includes(button.dataset.suits);
  }
}

function linkToForm() {
  const parameters = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  parameters.delete(parameters.has("example") && box.value === box.defaultValue ? "query" : "example");
  return new URL(`?${parameters}`, location.href).href;
}

async function share() {
  const field = shared.querySelector("input"), message = shared.querySelector("span");
  const link = field.value = linkToForm();
  shared.hidden = false;
  field.hidden = link.length > Number(form.dataset.maxLinkLength);
  if (field.hidden) {
    message.textContent = "This query is too long for a link. Share its text instead.";
    return;
  }
  field.focus();
  field.select();
  message.textContent = "Copy this link.";
  try {
    await navigator.clipboard.writeText(link);
    message.textContent = "The link is copied.";
  } catch {
    // A page without HTTPS has no clipboard. The link is selected, for the reader to copy.
  }
}

box.addEventListener("input", () => {
  errorLine = 0;
  box.removeAttribute("aria-invalid");
  showLineNumbers();
  offerSuitableDownloads();
});
box.addEventListener("scroll", () => { lineNumbers.scrollTop = box.scrollTop; });
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
form.addEventListener("input", () => { shared.hidden = true; });
document.getElementById("share").addEventListener("click", share);
// After Back, the browser puts the edited text into the box without an input event.
addEventListener("pageshow", () => box.value !== box.defaultValue && box.dispatchEvent(new Event("input")));

for (const element of form.querySelectorAll(".line-numbers, #keys, #share")) element.hidden = false;
if (errorLine) showErrorLine();
showLineNumbers();
offerSuitableDownloads();
