// Every page works without this script. It adds only what the reader's browser alone knows: the time and the zone.
"use strict";

const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

function timeLeft(due) {
  if (!due.includes("T")) {
    // A day with no zone is counted on the reader's calendar.
    const days = Math.round((new Date(`${due}T12:00`) - new Date().setHours(12, 0, 0, 0)) / DAY);
    return days < 0 ? "passed" : (["today", "tomorrow"][days] ?? `in ${days} days`);
  }
  const left = new Date(due) - Date.now();
  if (left < 0) return "passed";
  if (left >= 2 * DAY) return `in ${Math.floor(left / DAY)} days`;
  return `in ${Math.floor(left / HOUR)} h ${Math.floor((left % HOUR) / MINUTE)} min`;
}

function tick() {
  for (const countdown of document.querySelectorAll("[data-due]")) countdown.textContent = timeLeft(countdown.dataset.due);
}
tick();
setInterval(tick, MINUTE / 4);

const ownTime = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
for (const own of document.querySelectorAll("[data-instant]")) {
  own.textContent = `your time: ${ownTime.format(new Date(own.dataset.instant))}`;
}

document.querySelector("textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
});

document.querySelector("[data-submits]")?.addEventListener("change", (event) => event.target.form.requestSubmit());

// As static files, the site has no server to search for it.
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
for (const form of document.querySelectorAll("form[data-narrows]")) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const wanted = fold(form.elements.q.value).split(/\s+/);
    for (const item of document.getElementById(form.dataset.narrows).children) {
      const text = fold(`${item.textContent} ${item.dataset.also ?? ""}`);
      item.hidden = !wanted.every((word) => text.includes(word));
    }
  });
}
