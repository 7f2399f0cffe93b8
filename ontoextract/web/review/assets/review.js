// The queue's state and its keys. A decision shows at once, and is saved in the background.

import { button, drawCard, element, heading, readable, shortName } from "./card.js";
import { Outbox, request } from "./outbox.js";

const KEY_NAMES = { Enter: "↵", ArrowRight: "→", ArrowDown: "→", j: "→", ArrowLeft: "←", ArrowUp: "←", k: "←" };
const MAX_RIVAL_KEY = 9;
const byId = (id) => document.getElementById(id);

let cards = [];
let current; // Undefined at the end of the queue.
const decided = []; // In the order of the decisions.
const countDecided = () => cards.filter((card) => card.outcome).length;
const outbox = new Outbox(drawStatus);

function show(card) {
  current = card;
  byId("card").replaceChildren(...(card ? drawCard(card, actions(), formActions(card)) : drawEnd()));
  drawStatus();
  card?.row.scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
  const input = byId("card").querySelector("input");
  input?.focus();
  input?.select();
}

function decide(card, decision, text) {
  const outcome = { text, card };
  // Setting both ends of a range also settles the card of the other end.
  const keys = decision.action === "set" ? decision.values.map(([key]) => key) : [];
  const settled = cards.filter((other) => !other.outcome && other.record === card.record && keys.includes(other.field));
  for (const other of [card, ...settled]) Object.assign(other, { outcome, error: null, isTyping: false });
  decided.push(card);
  outbox.send(() => decision, ({ number, changes, warnings, error }) => {
    outcome.number = number;
    if (error && card.outcome === outcome) return reject(card, error);
    // The store may hold more than was given, such as the zone that a day had before.
    const change = changes?.find(({ field }) => field === card.field);
    if (change?.new) outcome.text = `Set to ${readable(change.new)}`;
    if (warnings?.length) outcome.text += `. ${warnings.join(" ")}`;
  });
  const later = cards.slice(cards.indexOf(card) + 1);
  show(cards.find((other) => other.error && !other.outcome) ?? later.find((other) => !other.outcome));
}

// A rejected card comes next. It does not replace another card, for which a key may be on its way.
function reject(card, error) {
  reopen(card);
  Object.assign(card, { error, isTyping: card.wasTyped });
  if (!current || current === card) show(card);
}

function reopen(card) {
  const { outcome } = card;
  for (const other of cards) if (other.outcome === outcome) other.outcome = null;
  decided.splice(decided.indexOf(card), 1);
}

function undo(card) {
  const { outcome } = card;
  reopen(card);
  outbox.send(() => outcome.number && { action: "undo", number: outcome.number }, ({ error }) => {
    if (!error) return;
    card.error = error;
    if (!card.outcome) {
      card.outcome = outcome;
      decided.push(card);
    }
    if (current === card) show(card);
  });
  show(card);
}

function setTyping(card, isTyping) {
  card.isTyping = isTyping;
  show(card);
}

function formActions(card) {
  const typed = ({ key, value }) => (card.typed[key] ?? value).trim();
  const submit = () => {
    const inputs = card.inputs.filter((input, index) => index === 0 || typed(input) !== input.value);
    const decision = card.form.action === "merge"
      ? { ...card.form, record: typed(inputs[0]) }
      : { ...card.form, values: [...card.form.values, ...inputs.map((input) => [input.key, typed(input)])] };
    card.wasTyped = true;
    decide(card, decision, `${decision.action === "merge" ? "Merged into" : "Set to"} ${readable(inputs.map(typed).join(" "))}`);
  };
  return { submit, cancel: () => setTyping(card, false) };
}

function decisionActions(card) {
  const action = (key, label, decision, text, choice) => decision && {
    key, label, choice,
    run() {
      card.wasTyped = false;
      decide(card, decision, text);
    },
  };
  const choose = (choice, index) => index === 0
    ? action("↵", "Confirm", choice.decision, "Confirmed", choice)
    : action(String(index), "Use this", choice.decision, `Set to ${readable(choice.value ?? "")}`, choice);
  const typeLabel = card.form?.action === "merge" ? "Name its record" : "Type a value";
  return [
    ...card.choices.slice(0, MAX_RIVAL_KEY + 1).map(choose),
    action("m", `Merge with ${card.merge?.other.split("/").pop()}`, card.merge, "Merged"),
    card.form && { key: "e", label: typeLabel, run: () => setTyping(card, true) },
    action("x", "Remove", card.remove, "Removed"),
  ];
}

// What the keys do now. The buttons are drawn from the same list.
function actions() {
  if (current?.isTyping) return [];
  const position = current ? cards.indexOf(current) : cards.length;
  const undoable = () => current?.outcome?.card ?? decided.at(-1);
  return [
    ...(current && !current.outcome ? decisionActions(current) : []),
    current && { key: "→", label: current.outcome ? "Next" : "Skip", run: () => show(cards[position + 1]) },
    position > 0 && { key: "←", label: "Back", run: () => show(cards[position - 1]) },
    undoable() && { key: "u", label: "Undo", run: () => undoable() && undo(undoable()) },
  ].filter(Boolean);
}

function drawEnd() {
  const skipped = cards.length - countDecided();
  return [
    element("h1", {}, cards.length ? "That was the last one" : "Nothing to review"),
    skipped ? element("p", { className: "lead" }, `${skipped} skipped. They stay in the queue.`) : "",
    element("div", { className: "actions" }, actions().map(({ key, label, run }) => button(key, label, run))),
  ];
}

function drawStatus() {
  Object.assign(byId("progress"), { max: cards.length || 1, value: countDecided() });
  byId("count").textContent = `${countDecided()} of ${cards.length} ·`;
  const waiting = outbox.waitingBecause && `${outbox.size} waiting: ${outbox.waitingBecause}`;
  const rejected = cards.filter((card) => card.error).length;
  byId("saving").textContent = waiting || (outbox.size ? "saving…" : rejected ? `${rejected} not saved` : "all saved");
  byId("saving").classList.toggle("error", Boolean(waiting || rejected));
  const last = decided.at(-1);
  byId("last").textContent = last ? `Last: ${shortName(last)} · ${heading(last)} · ${last.outcome.text}` : "";
  for (const card of cards) {
    card.row.className = card.error ? "rejected" : card.outcome ? "decided" : "";
    card.row.ariaCurrent = card === current ? "true" : null;
  }
}

function queueRow(card) {
  return element("li", {}, element("button", { type: "button", onclick: () => show(card) },
    element("span", {}, heading(card)), element("span", { className: "note" }, shortName(card))));
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && current?.isTyping) return setTyping(current, false);
  if (event.key === "Enter" && event.target.matches("a:focus-visible, button:focus-visible")) return;
  const key = KEY_NAMES[event.key] ?? event.key.toLowerCase();
  const action = actions().find((candidate) => candidate.key === key);
  if (!action) return;
  event.preventDefault();
  // A key that is held down may move through the queue, but must not decide on values unseen.
  if (!event.repeat || key === "→" || key === "←") action.run();
});
// A clicked button must not keep the focus, or Enter would press it again.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
addEventListener("beforeunload", (event) => outbox.size && event.preventDefault());
addEventListener("hashchange", () => cards.length || location.reload());

const { data } = await request("queue");
if (data.error) {
  byId("card").replaceChildren(element("p", { className: "error", role: "alert" }, data.error));
} else {
  cards = data;
  for (const card of cards) Object.assign(card, { typed: {}, row: queueRow(card) });
  byId("queue").replaceChildren(...cards.map((card) => card.row));
  show(cards[0]);
}
