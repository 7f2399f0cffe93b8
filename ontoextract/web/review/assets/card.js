// Draws one card. Text from pages only ever becomes text nodes.

const DAY = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

// "2027-03-19 12:00:00 AoE" becomes "Fri 19 Mar 2027 12:00 AoE", which is quicker to compare with a quote.
export function readable(value) {
  return value.replace(/^(\d{4}-\d\d-\d\d)(?:( \d\d:\d\d):00)?(?= |$)/, (all, day, time = "") =>
    Number.isNaN(Date.parse(day)) ? all : DAY.format(new Date(day)).replace(",", "") + time);
}

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
// "startDate" becomes "Start date".
const sentence = (name) => capitalised(name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

const concern = (card) => card.concern.replaceAll("-", " ").replace("javascript", "JavaScript");
export const heading = (card) => (card.field ? sentence(card.field) : capitalised(concern(card)));
export const shortName = (card) => (card.record ?? card.choices[0]?.source ?? "").split("/").findLast(Boolean);

export function button(key, label, onclick, className = "quiet") {
  return element("button", { type: "button", className, onclick }, element("kbd", {}, key), " ", label);
}

function source({ url, source: name }) {
  if (!/^https?:\/\//i.test(url ?? "")) return name;
  return element("a", { href: url, target: "_blank", rel: "noreferrer" }, url.replace(/^https?:\/\//i, ""));
}

// Few lines of context are shown, and fewer for a rival, so that all choices fit on the screen.
function quoteInContext({ before, quote, after }, lines) {
  return element("blockquote", {},
    before.split(/\n+/).slice(-lines - 1).join("\n"),
    element("mark", {}, quote),
    after.split(/\n+/).slice(0, lines + 1).join("\n"));
}

function choiceRow(choice, action, isCurrent) {
  const notes = [
    choice.confidence !== null && `confidence ${choice.confidence.toFixed(2)}`,
    choice.pages > 1 && `${choice.pages} pages`,
  ];
  return element("li", { className: isCurrent ? "choice current" : "choice" },
    choice.value && element("div", {},
      element("p", { className: "value" }, readable(choice.value)),
      element("p", { className: "note" }, notes.filter(Boolean).join(" · ")),
      action && button(action.key, action.label, action.run, isCurrent ? "" : "quiet")),
    element("div", {},
      choice.quote && quoteInContext(choice, isCurrent ? 2 : 1),
      choice.summary && element("p", {}, choice.summary),
      element("p", { className: "note source" }, source(choice))));
}

// What is typed goes into the card's `typed`, so that it outlasts a rejection and a move to another card.
function form(card, { submit, cancel }) {
  const inputs = card.inputs.map(({ key, label, value }) =>
    element("label", {}, sentence(label), element("input", {
      value: card.typed[key] ?? value,
      placeholder: value,
      autocomplete: "off",
      spellcheck: false,
      oninput: (event) => (card.typed[key] = event.target.value),
    })));
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element("form", { className: "filters", onsubmit }, inputs,
    element("button", {}, element("kbd", {}, "↵"), " Save"), button("Esc", "Cancel", cancel));
}

// An action with a `choice` stands beside that choice, and the others below.
export function drawCard(card, actions, formActions) {
  const row = (choice, index) => choiceRow(choice, actions.find((action) => action.choice === choice), index === 0);
  return [
    element("p", { className: "kind" }, shortName(card), card.title && element("span", {}, card.title)),
    element("h1", {}, heading(card), " ", card.field && element("span", { className: "badge" }, concern(card))),
    card.message && element("p", { className: "message" }, capitalised(card.message)),
    card.error && element("p", { className: "error", role: "alert" }, capitalised(card.error)),
    card.outcome && element("p", { className: "outcome" }, card.outcome.card === card ? `✓ ${card.outcome.text}` : `✓ Set with: ${heading(card.outcome.card)}`),
    card.isTyping && form(card, formActions),
    element("div", { className: "actions" },
      actions.filter((action) => !action.choice).map((action) => button(action.key, action.label, action.run))),
    element("ol", { className: "rows" }, card.choices.map(row)),
  ].filter(Boolean);
}
