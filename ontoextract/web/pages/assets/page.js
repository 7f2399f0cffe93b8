// Every page works without this script. It adds live countdowns, the reader's local time, and a few conveniences.
"use strict";

const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

/** Returns the time until an ISO date or date-time, in words. The server says at which moment it `closes`. */
function formatTimeLeft({ due, closes }) {
  const left = new Date(closes) - Date.now();
  if (left < 0) return "passed";
  if (!due.includes("T")) {
    // A date with no time zone is counted in days of the reader's calendar.
    const days = Math.round((new Date(`${due}T12:00`) - new Date().setHours(12, 0, 0, 0)) / DAY);
    if (days < 0) return "may have closed";
    if (days === 0) return "today";
    return days === 1 ? "tomorrow" : `in ${days} days`;
  }
  if (left >= 2 * DAY) return `in ${Math.floor(left / DAY)} days`;
  return `in ${Math.floor(left / HOUR)} h ${Math.floor((left % HOUR) / MINUTE)} min`;
}

function updateCountdowns() {
  for (const countdown of document.querySelectorAll("[data-due]")) {
    countdown.textContent = formatTimeLeft(countdown.dataset);
  }
}
updateCountdowns();
setInterval(updateCountdowns, MINUTE / 4);

const localTimeFormat = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
for (const element of document.querySelectorAll("[data-instant]")) {
  element.textContent = `your time: ${localTimeFormat.format(new Date(element.dataset.instant))}`;
}

// A static site has no server to search it, so its search form hides the items of a list that do not match.
const foldAccentsAndCase = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
for (const form of document.querySelectorAll("form[data-list-id]")) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const words = foldAccentsAndCase(form.elements.q.value).split(/\s+/);
    for (const item of document.getElementById(form.dataset.listId).children) {
      const text = foldAccentsAndCase(item.textContent);
      item.hidden = !words.every((word) => text.includes(word));
    }
  });
}
