const { clusters, facts } = data;
const subjects = clusters.filter((cluster) => !cluster.aside);
const total = sum(subjects.map((cluster) => cluster.size));
const share = ({ size, aside }) => (aside ? "set aside" : percent(size / total));
const map = new TextMap(find("canvas"), openCluster);
const listed = map.bySize.filter((place) => clusters[place].size).sort((a, b) => clusters[a].aside - clusters[b].aside);
const dot = (place) => h("span", { class: "dot", style: `background: ${map.colours[place]}` });
const link = (place) => h("button", { class: "chip", onclick: () => openCluster(place) }, clusters[place].name);
const texts = (items) => h("ul", { class: "texts" }, items.map((text) => h("li", { dir: "auto" }, text)));
const widthIn = (section) => Math.max(280, section.clientWidth - 40);

function openCluster(place) {
  const cluster = clusters[place], dialog = find("dialog");
  const part = (title, items, draw) => items?.length > 0 && [h("h3", {}, title), draw(items)];
  const showOnMap = () => {
    dialog.close();
    map.light(map.members[place]);
    map.canvas.focus();
  };
  dialog.replaceChildren(h("div", {},
    h("button", { class: "close", onclick: () => dialog.close() }, "Close"),
    h("h2", { id: "cluster-name" }, dot(place), cluster.name),
    hint(`Cluster ${cluster.id} · ${number(cluster.size)} texts (${share(cluster)}) · separation ${percent(cluster.separation)}`),
    cluster.theme && cluster.theme !== cluster.name && hint(`Theme: ${cluster.theme}`),
    cluster.mentions > cluster.size && hint(`Texts in other clusters that raise it too: ${number(cluster.mentions - cluster.size)}`),
    cluster.summary && h("p", {}, cluster.summary),
    !find("#map").hidden && h("button", { class: "chip", onclick: showOnMap }, "Show on the map"),
    part("Keywords", cluster.keywords, (words) => words.map((word) => h("span", { class: "chip" }, word))),
    part("Central examples", cluster.central, texts),
    part("Borderline examples", cluster.borderline, texts),
    part(`Texts per ${data.timeline?.unit}`, data.timeline?.counts[place], (counts) => volumeChart(counts, Math.min(670, innerWidth - 60), 130)),
    part("Nearest clusters", cluster.nearest, (places) => places.map(link)),
  ));
  if (!dialog.open) dialog.showModal();
  find(".close").focus();
}

function clusterRow(place) {
  const { name, keywords, size, separation, aside } = clusters[place];
  return h("button", { class: "row", onclick: () => openCluster(place) },
    h("span", {}, dot(place), name, h("small", { class: "words" }, keywords.join(", "))),
    h("span", {}, number(size), h("small", { class: "share" }, ` ${share(clusters[place])}`)),
    h("span", {}, h("span", { class: "bar", style: `width: ${aside ? 0 : 100 * size / clusters[listed[0]].size}%` })),
    h("span", {}, percent(separation)),
  );
}

// Return the size and the elements of everything under one group, the largest first.
function branches(parent) {
  const groups = data.groups.filter((group) => group.parent === parent).map((group) => {
    const inside = branches(group.group), size = sum(inside.map(([own]) => own));
    const title = h("summary", {}, group.name, h("small", {}, ` · ${number(size)} texts · ${percent(size / total)}`));
    return inside.length === 1 ? inside[0] : [size, h("details", { open: "" }, title, inside.map(([, element]) => element))];
  });
  const leaves = listed.filter((place) => clusters[place].parent === parent).map((place) => [clusters[place].aside ? Number.MIN_VALUE : clusters[place].size, clusterRow(place)]);
  return [...groups, ...leaves].filter(([size]) => size).sort((a, b) => b[0] - a[0]);
}

function showList() {
  find("#list").replaceChildren(h("div", {}, find("#nested").checked ? branches("").map(([, element]) => element) : listed.map(clusterRow)));
}

const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let searchable;
function search() {
  const words = plain(find("#search").value).split(/\s+/).filter(Boolean);
  const matches = (text) => words.length > 0 && words.every((word) => text.includes(word));
  searchable ??= data.map.text.map(plain);
  const points = searchable.flatMap((text, point) => (matches(text) ? [point] : []));
  const named = listed.filter((place) => matches(plain(`${clusters[place].name} ${clusters[place].keywords}`)));
  map.light(words.length ? points : null);
  find("#found").textContent = words.length ? `Matching texts: ${number(points.length)}. Matching clusters: ${named.length}.` : "";
  find("#matches").replaceChildren(
    ...(named.length ? [h("li", {}, named.slice(0, 12).map(link))] : []),
    ...points.slice(0, 10).map((point) => h("li", {}, link(data.map.cluster[point]), data.map.text[point])),
  );
}

// Each fills its section, or returns false if it has nothing to show.
const sections = {
  changes(section) {
    const placeOf = (id) => clusters.findIndex((cluster) => String(cluster.id) === id);
    section.append(h("ul", { class: "texts" }, data.changes.map(({ cluster, name, change, detail }) =>
      h("li", {}, h("span", { class: "chip" }, change), placeOf(cluster) < 0 ? `${name} ` : link(placeOf(cluster)), detail))));
    return data.changes.length > 0;
  },
  map() {
    const shown = data.map.text.length;
    const sample = shown < facts.distinct ? `The map and its search cover a random sample of ${number(shown)} of the ${number(facts.distinct)} distinct texts. ` : "";
    find("#map-hint").textContent = `Each dot is a text, and similar texts lie together. ${sample}Click the map, then scroll or pinch to zoom. Click a name to open its cluster.`;
    find("#search").addEventListener("input", search);
    find("#zoom-in").addEventListener("click", () => map.zoomBy(1.6));
    find("#zoom-out").addEventListener("click", () => map.zoomBy(1 / 1.6));
    find("#zoom-reset").addEventListener("click", () => { find("#search").value = ""; search(); map.reset(); });
  },
  clusters() {
    const hasThemes = new Set(subjects.map((cluster) => cluster.parent)).size > 1;
    find(".choice").hidden = !hasThemes;
    find("#nested").checked = hasThemes;
    find("#nested").addEventListener("change", showList);
    showList();
  },
  time(section) {
    if (!data.timeline) return false;
    const { counts, periods, unit, undated } = data.timeline, holder = h("div");
    const all = periods.map((_, period) => sum(counts.map((own) => own[period])));
    const choice = h("select", { "aria-label": "Cluster to chart" },
      h("option", { value: -1 }, "All clusters"), listed.map((place) => h("option", { value: place }, clusters[place].name)));
    const draw = () => holder.replaceChildren(volumeChart(counts[choice.value] ?? all, widthIn(section), 230));
    choice.addEventListener("change", draw);
    section.append(hint(`Texts per ${unit}.`, undated > 0 && ` Texts with no readable date, left out: ${number(undated)}.`), choice, holder);
    draw();
  },
  breakdown(section) {
    for (const table of data.by) section.append(h("h3", {}, `By ${table.name}`), heatTable(table, listed));
    return data.by.length > 0;
  },
  labels(section) {
    if (!data.labels) return false;
    const { counts, values, scores } = data.labels;
    const columns = new Set([...listed.map((place) => counts[place].indexOf(largest(counts[place]))), ...values.keys()]);
    section.append(
      hint("The labels only score the result. Rows are clusters and columns are labels; a darker cell is a larger share of its row."),
      h("dl", {}, figures(Object.entries(scores).map(([name, value]) => [name.toUpperCase(), value.toFixed(3)]))),
      heatTable(data.labels, listed, [...columns]),
    );
  },
  about(section) {
    section.append(texts([
      `Rows read: ${number(facts.rows)}. Distinct texts: ${number(facts.distinct)}.`,
      facts.empty && `Rows skipped because they have no text: ${number(facts.empty)}.`,
      ...data.notes,
      `Method: ${facts.method}. Language: ${facts.language}.`,
      facts.masked && "E-mail addresses, phone and card numbers, keys and passwords are masked on this page. People's names are not.",
    ].filter(Boolean)));
    if (data.kWasGiven || data.kScores.k.length < 2) return;
    section.append(
      h("h3", {}, "Why this number of clusters"),
      hint("Each cut of the hierarchy is scored without labels, by how compact its clusters are and how few neighbours it parts. Covey takes the middle of the numbers that score near the best."),
      scoreChart(widthIn(section)),
    );
  },
};

document.title = `${data.title} · Covey report`;
find("h1").textContent = data.title;
find("#figures").append(...figures([
  ["Texts", number(sum(clusters.map((cluster) => cluster.size)))],
  ["Clusters", number(subjects.filter((cluster) => cluster.size).length)],
  ["Largest cluster", share(clusters[listed[0]])],
  ["Separation", percent(sum(subjects.map((cluster) => cluster.size * cluster.separation)) / (total || 1))],
  facts.novel ? ["Novel texts", number(facts.novel)] : ["Rows skipped", number(facts.empty)],
]));
for (const [id, fill] of Object.entries(sections)) {
  const section = find(`#${id}`), title = section.querySelector("h2").textContent;
  section.hidden = (data.only && data.only !== id) || fill(section) === false;
  // A framed page has no address of its own to link within.
  const go = (event) => { event.preventDefault(); section.tabIndex = -1; section.focus(); section.scrollIntoView(); };
  if (!section.hidden) find("nav").append(h("a", { href: `#${id}`, onclick: go }, title));
}
find("header").hidden = Boolean(data.only);
document.body.classList.toggle("part", Boolean(data.only));
find("dialog").addEventListener("click", ({ target, currentTarget }) => target === currentTarget && target.close());
