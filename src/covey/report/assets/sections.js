// The overview. Each function in `sections` fills its section, or returns false if it has nothing to show.
const OPEN_UP_TO = 24; // subjects; of more, the themes start closed
const SHOWN_AT_FIRST = 12;
const badge = (change) => h("span", { class: `badge ${change}` }, change);
const quote = (place) => clusters[place].quote && h("q", { dir: "auto" }, clusters[place].quote);

function ranked(view, title, { size, share }, places, longest) {
  return [
    h("div", { class: "title" }, title),
    h("div", { class: "track" }, h("span", { class: "bar", style: `width: ${100 * share / longest}%` })),
    h("div", { class: "amount" }, link(view, h("b", {}, share !== null && percent(share)), " ", h("small", {}, number(size)))),
    h("div", { class: "line" }, share !== null && sparkline(places)),
  ];
}

function subjectRow(place, longest) {
  const cluster = clusters[place], trend = data.trends.find(({ subject }) => subject === place);
  const title = [subjectLink(place), trend && badge(trend.change), cluster.aside && badge("set aside"), quote(place)];
  return h("div", { class: "row subject" }, ranked({ subject: cluster.id }, title, cluster, [place], longest));
}

function themeRow(theme, index) {
  const longest = data.themes[0].share, names = theme.clusters.map((place, rank) => [rank > 0 && " · ", words(clusters[place].name)]);
  const title = [words(theme.name), h("small", { class: "members" }, `${counted(theme.clusters.length, "subject")}: `, names), quote(theme.clusters[0])];
  if (theme.clusters.length === 1) return h("div", { class: "alone" }, subjectRow(theme.clusters[0], longest));
  return h("details", { class: "theme", open: subjects.length <= OPEN_UP_TO },
    h("summary", { class: "row" }, ranked({ theme: index }, title, theme, theme.clusters, longest)),
    theme.clusters.map((place) => subjectRow(place, longest)));
}

// Show the rows that matter most, and the others on request. Paper gets them all.
function shortened(holder, isKept, noun) {
  const hidden = [...holder.querySelectorAll("tbody tr")].filter((_, rank) => !isKept(rank));
  if (hidden.length < 4) return holder;
  for (const row of hidden) row.classList.add("more");
  const onclick = ({ target }) => { hidden.forEach((row) => row.classList.remove("more")); target.remove(); };
  return [holder, h("button", { class: "expand", onclick }, `Show ${number(hidden.length)} more ${noun}`)];
}

function plainTable(label, titles, body) {
  const head = h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title))));
  return scrolling(label, h("table", { class: "list" }, head, h("tbody", {}, body.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))))));
}

const sections = {
  summary(section) {
    add(section, h("ul", {}, data.summary.map((parts) => h("li", {}, sentence(parts)))));
    return data.summary.length > 0;
  },
  clusters(section) {
    const longest = clusters[subjects[0]]?.share ?? 1, isFolded = data.themes.length > 0 && subjects.length > OPEN_UP_TO;
    const onclick = ({ target }) => {
      const open = target.textContent.startsWith("Open");
      for (const theme of section.querySelectorAll("details")) theme.open = open;
      target.textContent = open ? "Close all themes" : "Open all themes";
    };
    add(section,
      hint(
        data.themes.length > 0 ? "Themes and their subjects" : "Subjects", ", by their share of the texts",
        facts.isUpdate ? " in this file. clusters.csv counts all the files so far. " : ". ",
        timeline?.periods.length > 1 && `The line is that share by ${timeline.unit}. `,
        isFolded && h("button", { class: "expand", onclick }, "Open all themes"),
      ),
      data.themes.length ? data.themes.map(themeRow) : subjects.map((place) => subjectRow(place, longest)),
      listed.filter((place) => clusters[place].aside).map((place) => subjectRow(place, longest)),
    );
  },
  changes(section) {
    add(section, h("ul", { class: "lines" }, data.changes.map(({ cluster, name, change, detail }) =>
      h("li", {}, placeOf(cluster) < 0 ? words(name) : subjectLink(placeOf(cluster)), badge(change), " ", detail))));
    return data.changes.length > 0;
  },
  time(section) {
    if (!timeline) return false;
    const { unit, undated, earlier, endsEarly } = timeline;
    const body = data.trends.map(({ subject: place, change, since, share_before, share_now, source }) => {
      const subject = clusters[place].id;
      return [
        [subjectLink(place), badge(change), source && h("small", {}, sentence(source))], timeline.periods[since],
        link({ subject, before: since }, percent(share_before)), link({ subject, since }, percent(share_now)), sparkline([place]),
      ];
    });
    add(section,
      hint(body.length ? "These subjects' shares of the texts have changed by more than chance would explain, the clearest first." : "No subject's share of the texts has changed by more than chance would explain."),
      body.length > 0 && shortened(plainTable("Trends", ["Subject", "Since", "Before", "Now", ""], body), (rank) => rank < SHOWN_AT_FIRST, "trends"),
      h("h3", {}, `All texts per ${unit}`),
      hint(
        endsEarly && `The last ${unit} is not over, so its bar is pale. `,
        earlier > 0 && `This includes ${counted(earlier, "text")} of earlier files. `,
        undated > 0 && ["The chart leaves out ", link({ period: -1 }, counted(undated, "text")), " with no readable date."],
      ),
      volumeChart(addedUp([...clusters.keys()]), {}, 220),
    );
  },
  score(section) {
    if (!data.ratings) return false;
    const { name, overall, rated, mean, interval, impact } = data.ratings;
    const places = subjects.filter((place) => impact[place] !== null).sort((a, b) => impact[b] - impact[a]);
    const most = largest(places.map((place) => Math.abs(impact[place]))) || 1;
    const body = places.map((place) => {
      const pull = -impact[place], isClear = interval[place] !== null && Math.abs(mean[place] - overall) > interval[place];
      const style = `width: ${50 * Math.abs(pull) / most}%; ${pull < 0 ? "right" : "left"}: 50%; opacity: ${isClear ? 1 : 0.35}`;
      return [
        subjectLink(place), link({ subject: clusters[place].id, rated: 1 }, number(rated[place])),
        [mean[place].toFixed(2), interval[place] !== null && h("small", { class: "beside" }, ` ± ${interval[place].toFixed(2)}`)],
        `${pull < 0 ? "−" : "+"}${Math.abs(pull).toFixed(3)}`,
        h("div", { class: "pull" }, h("span", { style })),
      ];
    });
    const table = plainTable("Scores", ["Subject", "Texts", "Mean", "Effect", ""], body), half = SHOWN_AT_FIRST / 2;
    add(section,
      hint("The mean ", words(name), ` is ${overall.toFixed(2)}. A subject's effect is how far its texts move that mean. ± is the 95% interval of its own mean, and a pale bar could be chance.`),
      shortened(table, (rank) => rank < half || rank >= places.length - half, "subjects, with smaller effects"),
    );
  },
  breakdown(section) {
    add(section, hint("Each column gives the subjects' shares of one category's texts, under its total. ▲ and ▼ mark a share that is clearly above or below that of the other categories."));
    data.by.forEach((table, column) => {
      const cell = (place, code) => {
        const count = table.counts[place][code], share = table.shares[place][code], mark = table.marks[place][code];
        return [(count > 0 || mark !== 0) && percent(share) + ["\u00a0▼", "", "\u00a0▲"][mark + 1], mark > 0 ? 0.3 + share : 0];
      };
      const isKept = (rank) => rank < SHOWN_AT_FIRST || (rank < 2 * SHOWN_AT_FIRST && table.marks[subjects[rank]].some(Boolean));
      add(section, h("h3", {}, "By ", words(table.name)), shortened(crossTable(table, `by${column}`, subjects, cell), isKept, "subjects"));
    });
    return data.by.length > 0;
  },
  map() {
    const shown = data.map.length / 2;
    const sample = shown < facts.distinct ? `The map holds a random sample of ${number(shown)} of the ${number(facts.distinct)} distinct texts. ` : "";
    find("#map-hint").textContent = `Each dot is a text, and similar texts lie together. ${sample}Click the map, then scroll or pinch to zoom. Click a name to read its texts.`;
    find("#zoom-in").addEventListener("click", () => map.zoomBy(1.6));
    find("#zoom-out").addEventListener("click", () => map.zoomBy(1 / 1.6));
    find("#zoom-reset").addEventListener("click", () => map.show(null));
    find("#select").addEventListener("click", () => map.setSelecting(!map.isSelecting));
    find("#read-view").addEventListener("click", () => map.read([0, 0], [map.width, map.height]));
  },
  labels(section) {
    if (!data.labels) return false;
    const { counts, values, scores } = data.labels;
    const columns = new Set([...listed.map((place) => counts[place].indexOf(largest(counts[place]))), ...values.keys()]);
    const sizes = counts.map(sum), cell = (place, code) => [counts[place][code] > 0 && number(counts[place][code]), counts[place][code] / (sizes[place] || 1)];
    add(section,
      h("ul", { class: "lines" },
        h("li", {}, h("b", {}, `ACC ${scores.acc.toFixed(3)}`), " is the share of texts in the right subject, once each subject is matched to a different label."),
        h("li", {}, h("b", {}, ["nmi", "ami", "ari"].map((name) => `${name.toUpperCase()} ${scores[name].toFixed(3)}`).join(", ")), " measure how far subjects and labels agree, where 1 is fully.")),
      hint("The labels only score the result. Rows are subjects and columns are labels. A darker cell is a larger share of its row."),
      crossTable(data.labels, "label", listed, cell, [...columns]),
    );
  },
  about(section) {
    const separation = sum(subjects.map((place) => clusters[place].share * clusters[place].separation));
    add(section, h("ul", { class: "lines" }, [
      `Rows read: ${number(facts.rows)}. Distinct texts: ${number(facts.distinct)}.`,
      facts.empty && `Rows skipped because they have no text: ${number(facts.empty)}.`,
      ...data.notes,
      isSample && `To stay small, this page holds ${number(rows.text.length)} of the texts for reading and searching. Every figure above counts all of them.`,
      `Separation: ${percent(separation)} of a text's nearest neighbours are in its own subject. The higher that is, the more distinct the subjects are.`,
      `Covey found the subjects with the method ${facts.method}. Language: ${facts.language}.`,
      facts.masked && "E-mail addresses, phone and card numbers, keys and passwords are masked on this page. People's names are not.",
    ].map((line) => line && h("li", {}, line))));
    if (data.kWasGiven || data.kScores.k.length < 2) return;
    const ontoggle = once(() => add(why, kChart()));
    const why = h("details", { class: "values", ontoggle }, h("summary", {}, "Why this number of subjects"),
      hint("Each number of subjects is scored without labels, by how compact they are and how few neighbours they part. Covey takes the middle of the numbers that score near the best."));
    add(section, why);
  },
};
