// Fills in the control of subscription.html. Only the browser knows the address under which it has reached the site.
"use strict";

function showCalendarAddresses(control) {
  const address = control.querySelector("[data-file]").href;
  if (!/^https?:/.test(address)) return; // No calendar can subscribe to an export that was opened from the disk.
  const webcal = address.replace(/^https?:/, "webcal:");
  const google = control.querySelector("[data-google]");
  google.href = google.dataset.google + encodeURIComponent(webcal);
  control.querySelector("[data-webcal]").href = webcal;
  control.querySelector("input").value = address;
  control.querySelector("[data-addresses]").hidden = false;
  // Browsers offer the clipboard only over HTTPS and on localhost.
  Object.assign(control.querySelector("button"), { hidden: !navigator.clipboard, textContent: "Copy" });
}

// The listeners are the document's, so that they also serve a control that has replaced the first one.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".subscription")) showCalendarAddresses(target);
}, { capture: true });

document.addEventListener("click", async ({ target }) => {
  const input = target.closest(".subscription .address")?.querySelector("input");
  input?.select();
  if (input && target.matches("button")) {
    await navigator.clipboard.writeText(input.value);
    target.textContent = "Copied";
  }
});

document.querySelectorAll(".subscription").forEach(showCalendarAddresses);
