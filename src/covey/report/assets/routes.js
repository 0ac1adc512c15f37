// The part of the address after # holds the whole view, so links, Back and reloading all work.
// With `section` or nothing it is the overview. Anything else is a filter on the texts.
const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const isOverview = (view) => "section" in view || !Object.keys(view).length;
const addressOf = (view) => `#${new URLSearchParams(view)}`;

function go(view, { replace = false } = {}) {
  if (addressOf(view) === location.hash) show();
  else if (replace) location.replace(location.href.split("#")[0] + addressOf(view));
  else location.hash = addressOf(view);
}

function link(view, ...children) {
  // In a notebook's frame, the browser would look the address up in the notebook's page.
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(view);
  };
  return h("a", { href: addressOf(view), onclick }, children);
}

const subjectLink = (place, ...children) =>
  link({ subject: clusters[place].id }, children.length ? children : words(clusters[place].name));
const sentence = (parts) => parts.map((part) => (part.filters ? ["“", link(part.filters, words(part.words)), "”"] : part));
