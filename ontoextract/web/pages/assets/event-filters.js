// The front page's filters. A server filters the list itself. On a static site this script does, by the keys that
// event_keys.py puts on each row and the rules of event_filter.py.
"use strict";

{
  const form = document.getElementById("filters");
  const controls = [...form.elements].filter((control) => control.name);

  /** Sends the form when the box is ticked, and gives the focus back on the page that answers. */
  function workWithServer() {
    form.elements.open.addEventListener("change", () => form.requestSubmit());
    form.addEventListener("submit", () => {
      // The search box is left out: on a phone, its focus would cover the results with the keyboard.
      const { id, name } = document.activeElement;
      if (name !== "q") sessionStorage.setItem("focused-filter", name || id);
    });
    addEventListener("pageshow", () => {
      form.reset(); // After Back, a browser shows the controls as they were left, not as the list was filtered.
      form.elements.namedItem(sessionStorage.getItem("focused-filter"))?.focus({ preventScroll: true });
      sessionStorage.removeItem("focused-filter");
    });
  }

  const fold = (text) => [...text].map((character) => [...character.toLowerCase().normalize("NFD")][0]).join("");
  const casefold = (text) => text.toUpperCase().toLowerCase();
  const writtenTerms = (text) => text.normalize("NFC").match(/[\p{L}\p{Nl}\p{No}]+(?:\+\+|#)?|\p{Nd}+/gu) ?? [];
  const nameKey = (text) => writtenTerms(text).map(fold).join("");
  const wholeWords = new Set(form.dataset.wholeWords?.split(" "));

  function hasTerm(text, written) {
    const term = fold(written);
    if (text.includes(` ${term} `)) return true;
    if (wholeWords.has(term)) return false;
    return text.includes(/^\p{Lu}{1,3}$/u.test(written) ? ` ${term.toUpperCase()}` : ` ${term}`);
  }

  function hasText(keys, value) {
    const terms = writtenTerms(value), phrase = ` ${terms.map(fold).join(" ")} `;
    const named = keys.names.filter((name) => phrase.includes(` ${name} `)).flatMap((name) => name.split(" "));
    const text = keys.text + keys.topics.join("");
    return terms.every((term) => named.includes(fold(term)) || hasTerm(text, term));
  }

  const hasName = (keys, value, name) => keys[name].includes(nameKey(value));
  const hasAny = (keys, value, name) =>
    [value, ...value.split(",")].some((text) => keys[name].includes(casefold(text).trim().replace(/\s+/g, " ")));
  const isOpen = (keys) => keys.closes !== null && new Date(keys.closes) >= Date.now();
  const CONDITIONS = {
    q: hasText,
    topic: (keys, value) =>
      hasName(keys, value, "area") ||
      keys.topics.some((topic) => writtenTerms(value).every((term) => hasTerm(topic, term))),
    from: (keys, value) => keys.days[1] >= value,
    until: (keys, value) => keys.days[0] <= value,
    open: isOpen,
    area: hasName, country: hasName, type: hasName,
    rank: hasAny, tag: hasAny, dblp: hasAny,
  };

  /** Returns the name and value of each control that is set. */
  const chosenFilters = () => [...new FormData(form)].filter(([, value]) => value.trim());

  /** Selects the option that a value means, and adds one if the menu has none. */
  function choose(menu, value) {
    menu.querySelector(".added")?.remove();
    const isMeant = (option) =>
      casefold(option.value) === casefold(value) || option.dataset.keys?.split(" ").includes(nameKey(value) || null);
    const option = [...menu.options].find(isMeant) ??
      menu.appendChild(Object.assign(new Option(value, value), { className: "added" }));
    option.selected = true;
    menu.parentElement.hidden = menu.length === 1;
  }

  function showAddressInControls() {
    const parameters = new URLSearchParams(location.search), errors = [];
    for (const control of controls) {
      const value = parameters.getAll(control.name).at(-1)?.trim() ?? "";
      if (control.type === "checkbox") control.checked = !["", "0", "false", "no"].includes(value);
      else if (control.options) choose(control, value);
      else if (control.type !== "date") control.value = value;
      else {
        control.value = value.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
        if (value && !control.value) errors.push(`'${control.name}' must be a date such as 2027-03-19, not '${value}'.`);
      }
      if (control.value && control.closest("details")) control.closest("details").open = true;
    }
    return errors.join(" ");
  }

  function showList(rows, error = "") {
    const filters = chosenFilters();
    const shown = new Set(rows.filter(({ keys }) => filters.every(([name, value]) => CONDITIONS[name](keys, value, name))));
    for (const row of rows) row.element.hidden = !shown.has(row);
    const paths = new Set([...shown].map((row) => row.element.dataset.event));
    for (const part of document.querySelectorAll(".timeline [data-event]")) {
      part.toggleAttribute("hidden", !paths.has(part.dataset.event));
    }
    const timeline = document.getElementById("closing-next");
    timeline?.toggleAttribute("hidden", !timeline.querySelector("[data-event]:not([hidden])"));
    document.getElementById("events")?.toggleAttribute("hidden", !shown.size);

    const openCount = [...shown].filter(({ keys }) => isOpen(keys)).length;
    const note = Object.assign(document.createElement("span"), { className: "note" });
    note.textContent = `${openCount || "none"} still open`;
    const total = `${shown.size || "No"} event${shown.size === 1 ? "" : "s"}`;
    document.getElementById("event-count").replaceChildren(total, ...(shown.size ? [" ", note] : []));
    document.getElementById("show-all").hidden = document.getElementById("unfiltered-files").hidden = !filters.length;
    Object.assign(document.getElementById("filter-error"), { textContent: error, hidden: !error });
  }

  /** Filters the list as the controls change, and keeps the filters in the address. */
  function workAlone() {
    const rows = [...document.querySelectorAll("#events > li")]
      .map((element) => ({ element, keys: JSON.parse(element.dataset.keys) }));
    let typingIn = null;
    const followAddress = () => {
      typingIn = null;
      showList(rows, showAddressInControls());
    };
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => {
      const address = new URL(location);
      address.search = new URLSearchParams(chosenFilters());
      // All that is typed into one box is one step for Back.
      history[target === typingIn ? "replaceState" : "pushState"](null, "", address);
      typingIn = target.matches("select, [type=checkbox]") ? null : target;
      showList(rows);
    });
    addEventListener("popstate", followAddress);
    addEventListener("pageshow", followAddress);
    followAddress();
  }

  if ("wholeWords" in form.dataset) workAlone();
  else workWithServer();
}
