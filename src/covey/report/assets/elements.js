"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const { clusters, facts, timeline, rows } = data;
const find = (selector) => document.querySelector(selector);
const spelling = new Intl.NumberFormat("en");
const number = (value) => spelling.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

// The clusters' places, the largest first and what is set aside last.
const listed = [...clusters.keys()].filter((place) => clusters[place].size)
  .sort((a, b) => clusters[a].aside - clusters[b].aside || clusters[b].size - clusters[a].size);
const subjects = listed.filter((place) => !clusters[place].aside);
const placeOf = (id) => clusters.findIndex((cluster) => String(cluster.id) === String(id));

// Strings become text nodes, so nothing that a user wrote is ever read as markup.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}
const h = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const add = (element, ...children) => filled(element, {}, children);
const hint = (...children) => h("p", { class: "hint" }, children);
// Isolated, so that right-to-left words cannot reorder what stands around them.
const words = (text) => h("bdi", {}, text);
const quotes = (items) => h("ul", { class: "lines" }, items.map((text) => h("li", { dir: "auto" }, text)));
const scrolling = (label, table) => h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, table);
