// Completes the ontology's terms in the query box: as a prefixed name is typed, or for any word on Ctrl+Space.

const { keywords, prefixes, terms } = JSON.parse(document.getElementById("completion-data").textContent);
const box = document.querySelector("#query-form textarea");
const list = document.getElementById("completions");
const announcement = document.getElementById("announcement");
const STRING_IRI_OR_COMMENT = /"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|<[^<>\s]*>?|#.*/g;
let choices = [], active = 0;

const lineBeforeCaret = () => box.value.slice(0, box.selectionStart).split("\n").at(-1);

/** Returns the word that ends at the caret, or null within a string, an IRI or a comment. */
function wordBeforeCaret() {
  const line = lineBeforeCaret();
  const code = `${line}\0`.replace(STRING_IRI_OR_COMMENT, " ");
  return code.endsWith("\0") ? code.slice(0, -1).slice(-200).match(/[?$]?[\p{L}\p{N}_:-]*$/u)[0] : null;
}

/** Returns each term as a prefixed name. The query's own prefixes go before the domain's. */
function prefixedTerms() {
  const declared = [...box.value.matchAll(/\bPREFIX\s+([\w.-]*):\s*<([^>]*)>/gi)].map((found) => found.slice(1));
  return Object.entries({ ...prefixes, ...Object.fromEntries(declared) }).flatMap(([prefix, namespace]) =>
    Object.entries(terms)
      .map(([iri, help]) => ({ prefix, name: iri.startsWith(namespace) ? iri.slice(namespace.length) : "", help }))
      .filter(({ name }) => /^[\p{L}\p{N}_-]+$/u.test(name))
      .map((term) => ({ ...term, text: `${prefix}:${term.name}` })));
}

/** Returns what a word may become. Names that start with it come before those that only contain it. */
function choicesFor(word) {
  const plain = (texts) => [...new Set(texts)].map((text) => ({ text, name: text, help: "" }));
  const colon = word.indexOf(":"), typed = word.slice(colon + 1).toLowerCase();
  let candidates;
  if (/^[?$]/.test(word)) candidates = plain(box.value.match(/[?$][\p{L}\p{N}_]+/gu)).filter(({ text }) => text !== word);
  else if (colon >= 0) candidates = prefixedTerms().filter(({ prefix }) => prefix === word.slice(0, colon));
  else candidates = [...plain(keywords), ...plain(Object.keys(prefixes).map((name) => `${name}:`)), ...prefixedTerms()];
  const isLater = ({ name }) => !name.toLowerCase().startsWith(typed);
  return candidates
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .sort((one, other) => isLater(one) - isLater(other) || one.name.localeCompare(other.name));
}

function open(found) {
  choices = found;
  if (!choices.length) return close();
  list.replaceChildren(...choices.map(({ text, help }, index) => {
    const option = Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option" });
    option.append(text, " ", Object.assign(document.createElement("span"), { textContent: help }));
    option.addEventListener("click", () => accept(index));
    return option;
  }));
  list.hidden = false;
  placeBelowCaret();
  activate(0);
  announcement.textContent = `${choices.length} to choose from. Use the arrow keys, then Enter or Tab.`;
}

function placeBelowCaret() {
  const style = getComputedStyle(box);
  const line = box.value.slice(0, box.selectionStart).split("\n").length;
  const column = lineBeforeCaret().length - wordBeforeCaret().length;
  const room = list.parentElement.clientWidth - list.offsetWidth;
  list.style.top = `${parseFloat(style.paddingTop) + line * parseFloat(style.lineHeight) - box.scrollTop}px`;
  list.style.left = `clamp(0px, ${column}ch + ${box.offsetLeft - box.scrollLeft}px, ${room}px)`;
}

function close() {
  list.hidden = true;
  box.removeAttribute("aria-activedescendant");
  announcement.textContent = "";
}

function activate(index) {
  active = (index + choices.length) % choices.length;
  for (const [place, option] of [...list.children].entries()) option.ariaSelected = String(place === active);
  box.setAttribute("aria-activedescendant", list.children[active].id);
  list.children[active].scrollIntoView({ block: "nearest" });
}

function accept(index) {
  const caret = box.selectionStart, rest = box.value.slice(caret).match(/^[\p{L}\p{N}_]*/u)[0];
  box.setSelectionRange(caret - wordBeforeCaret().length, caret + rest.length);
  // Unlike setRangeText, this keeps the box's undo history.
  document.execCommand("insertText", false, choices[index].text);
}

const KEYS = {
  ArrowDown: () => activate(active + 1),
  ArrowUp: () => activate(active - 1),
  Enter: () => accept(active),
  Tab: () => accept(active),
  Escape: close,
};

box.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.ctrlKey && event.key === " ") {
    event.preventDefault();
    const word = wordBeforeCaret();
    open(word === null ? [] : choicesFor(word));
  } else if (!list.hidden && event.key in KEYS && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    KEYS[event.key]();
  } else if (/^(Arrow|Page|Home|End|Tab)/.test(event.key)) {
    close();
  }
});

box.addEventListener("input", () => {
  const word = wordBeforeCaret();
  const isWanted = word && (word.includes(":") || !list.hidden) && !/\bPREFIX\s+\S*$/i.test(lineBeforeCaret());
  const found = isWanted ? choicesFor(word) : [];
  // A finished term offers nothing, so that Enter starts a new line.
  open(found.some(({ text }) => text === word) ? [] : found);
});

for (const name of ["blur", "pointerdown"]) box.addEventListener(name, close);
list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
box.setAttribute("aria-autocomplete", "list");
box.setAttribute("aria-controls", list.id);
