// A page's view is a function of its address, after the "#". Controls only change
// the address, so a link, a reload, Back and Forward all show the same.
"use strict";

/** @typedef {Record<string, string>} Changes Parameters to set. An empty one is removed. */

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => document.getElementById(id);

const parameters = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} key @returns {string} */
const parameter = (key) => parameters().get(key) ?? "";

/** @param {Changes} changes @returns {string} the present fragment with some changes */
function linkTo(changes) {
  const next = parameters();
  for (const [key, value] of Object.entries(changes)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  return `#${next}`;
}

/** @param {string} fragment @param {boolean} [replace] whether Back passes over the present view */
function visit(fragment, replace = false) {
  const url = new URL(location.href);
  url.hash = fragment;
  if (replace || url.href === location.href) history.replaceState(null, "", url);
  else history.pushState(null, "", url);
  dispatchEvent(new Event("visit"));
}

/** @param {Changes} changes @param {boolean} [replace] */
const choose = (changes, replace) => visit(linkTo({ section: "", ...changes }), replace);

/** Shows the option that has a value, or else the first. @param {HTMLSelectElement} select @param {string} value */
function selectOption(select, value) {
  select.value = value;
  select.selectedIndex = Math.max(select.selectedIndex, 0);
}

/** Opens the section that the address names, and moves the focus there. */
function revealSection() {
  const section = byId(parameter("section"));
  if (!section?.matches("section") || document.querySelector("dialog[open]")) return;
  section.querySelector(":scope > details")?.setAttribute("open", "");
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

/** In a frame, the browser would take "#…" to mean the page around it. @param {MouseEvent} event */
function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(link.getAttribute("href"));
}

/** @param {() => void} draw brings the controls and the data into line with the address */
function followAddress(draw) {
  const update = () => {
    draw();
    for (const link of document.querySelectorAll("a[data-section]")) {
      link.setAttribute("href", linkTo({ section: link.dataset.section }));
    }
    revealSection();
  };
  for (const type of ["visit", "popstate", "pageshow"]) addEventListener(type, update);
  addEventListener("click", followLink);
  update();
}
