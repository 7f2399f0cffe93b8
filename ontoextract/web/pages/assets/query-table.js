// Sorts the rows of a query's result by a column: ascending, descending, and then as the query gave them.

const headers = [...document.querySelectorAll("#result th")];
const body = document.querySelector("#result tbody");
const rows = [...(body?.rows ?? [])];
const collator = new Intl.Collator(undefined, { numeric: true });
const NEXT_ORDER = { none: "ascending", ascending: "descending", descending: "none" };

/** Compares two cells. In either direction numbers come first, then texts, and empty cells last. */
function compare(one, other, direction) {
  const rank = (cell) => ("number" in cell.dataset ? 0 : 1 + !cell.textContent);
  if (rank(one) !== rank(other)) return rank(one) - rank(other);
  if (rank(one) === 0) return direction * (one.dataset.number - other.dataset.number);
  return direction * collator.compare(one.textContent, other.textContent);
}

function sortBy(header) {
  const order = NEXT_ORDER[header.ariaSort ?? "none"], column = header.cellIndex;
  for (const other of headers) other.removeAttribute("aria-sort");
  if (order === "none") return body.replaceChildren(...rows);
  header.ariaSort = order;
  const direction = order === "ascending" ? 1 : -1;
  body.replaceChildren(...rows.toSorted((one, other) => compare(one.cells[column], other.cells[column], direction)));
}

for (const header of headers) {
  const button = Object.assign(document.createElement("button"), { textContent: header.textContent });
  button.addEventListener("click", () => sortBy(header));
  header.replaceChildren(button);
}
