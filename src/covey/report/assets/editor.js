// What `covey open` adds to the report. The server saves an edit, and the page is then loaded again.
let saved = data.editor; // the model's version, its last edit and the number of answers
let isBehind = false; // whether answers have changed the model since this page was made
const ticked = new Set();
const notice = h("p", { id: "notice", role: "status", dir: "auto" }, sessionStorage.getItem("notice"));
const undoButton = h("button", { id: "undo", onclick: () => edit({ kind: "undo" }) }, "Undo");
const reviewing = h("main", { id: "review", hidden: "" });
const button = (label, onclick, more = {}) => h("button", { onclick, ...more }, label);

async function post(path, body = {}) {
  document.body.inert = true;
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    return await (await fetch(path, request)).json();
  } catch {
    return { error: "Covey does not answer. Is `covey open` still running?", isLost: true };
  } finally {
    document.body.inert = false;
  }
}

function tell(message) {
  notice.textContent = message ?? "";
  undoButton.disabled = !saved.lastEdit;
  undoButton.title = saved.lastEdit ?? "";
}

function reload(message, view = route()) {
  sessionStorage.setItem("notice", message);
  history.replaceState(history.state, "", addressOf(view));
  location.reload();
}

async function edit(request, view) {
  const reply = await post("edit", { ...request, version: saved.version });
  if (reply.isLost) tell(reply.error);
  else reload(reply.error ?? reply.message, reply.error ? route() : view);
}

function field(label, value, action, list, submit) {
  const input = h("input", { "aria-label": label, placeholder: label, dir: "auto", value, list, required: "" });
  const onsubmit = (event) => { event.preventDefault(); submit(input.value); };
  return h("form", { onsubmit }, input, h("button", {}, action));
}

function subjectTools(place) {
  const { id: cluster, name, theme, aside, nearest } = clusters[place];
  const others = [...new Set([...nearest, ...listed])].filter((other) => other !== place);
  const onchange = ({ target }) => edit({ kind: "merge", clusters: [+target.value, cluster] }, { subject: target.value });
  return [
    field("Name", name, "Rename", false, (name) => edit({ kind: "rename", cluster, name })),
    !aside && field("Theme", theme, "Set theme", "theme-names", (name) => edit({ kind: "theme", clusters: [cluster], name })),
    h("select", { "aria-label": "Merge into", onchange }, h("option", {}, "Merge into…"),
      others.map((other) => h("option", { value: clusters[other].id }, clusters[other].name))),
    button("Split", () => edit({ kind: "split", cluster })),
    button(aside ? "Bring back" : "Set aside", () => edit({ kind: "aside", cluster, aside: !aside })),
  ];
}

function moveTo(name) {
  if (!ticked.size) return tell("Tick the texts to move first.");
  // A masked name is not the model's own, so a known subject goes by its id.
  edit({ kind: "move", texts: [...ticked], to: clusters.find((cluster) => cluster.name === name)?.id ?? name });
}

function showTicks() {
  for (const box of document.querySelectorAll("#texts .tick")) box.checked = ticked.has(+box.value);
  find("#ticked").textContent = ticked.size ? `${number(ticked.size)} ticked` : "";
}

function showTools(view) {
  const place = placeOf(view.subject), theme = data.themes[view.theme];
  const inside = theme?.clusters.map((own) => clusters[own].id);
  ticked.clear();
  find("#editing").replaceChildren(add(new DocumentFragment(),
    place >= 0 && subjectTools(place),
    place < 0 && theme && field("Name", theme.name, "Rename", false, (name) => edit({ kind: "theme", clusters: inside, name })),
    view.q && button("Search by meaning", () => go({ ...without(without(view, "q"), "all"), like: view.q })),
  ));
  find("#moving").replaceChildren(
    field("Subject, new or not", false, "Move ticked texts", "subject-names", moveTo),
    button("Tick all", () => { shownRows.forEach((row) => ticked.add(rows.text[row])); showTicks(); }),
    h("small", { id: "ticked" }),
  );
}

async function answer(isSame) {
  const reply = await post("edit", { kind: "answer", isSame, version: saved.version });
  isBehind = true;
  await showQuestion(reply.error ?? reply.message);
}

async function showQuestion(message = notice.textContent) {
  const reply = await post("question");
  if (reply.error) return tell(reply.error);
  saved = reply;
  tell(message);
  const side = ({ names, texts }, number) => h("div", {},
    h("h3", { dir: "auto" }, reply.isSplit ? `${names[0]}, part ${number + 1}` : names.join(" · ")), quotes(texts));
  reviewing.replaceChildren(h("section", {},
    h("p", {}, link({}, "← Overview")),
    h("h2", {}, reply.sides ? "Are these about one subject?" : "There is nothing left to ask."),
    reply.sides && [
      hint(`Question ${saved.answers + 1}. ${reply.isSplit ? "No splits this subject." : "Yes merges these subjects."} The most useful questions come first, so stop when you like.`),
      h("div", { class: "tools" },
        button("Yes, one subject", () => answer(true), { id: "yes", "aria-keyshortcuts": "y" }),
        button("No, different", () => answer(false), { id: "no", "aria-keyshortcuts": "n" }),
        h("small", {}, "or press Y or N")),
      h("div", { class: "sides" }, reply.sides.map(side)),
    ]));
}

let nearest = { query: null, ranks: new Map() };
async function showEditor() {
  const view = route(), isReview = "review" in view;
  reviewing.hidden = !isReview;
  if (isReview) {
    find("#overview").hidden = find("#reading").hidden = true;
    return showQuestion();
  }
  if (isBehind) return reload(notice.textContent);
  if ("like" in view && view.like !== nearest.query) {
    const { texts = [], error } = await post("search", { query: view.like });
    nearest = { query: view.like, ranks: new Map(texts.map((text, rank) => [text, rank])) };
    tell(error);
    show();
  }
  if (!isOverview(view)) showTools(view);
}

FILTERS.like = (query) => [(row) => query === nearest.query && nearest.ranks.has(rows.text[row]), `Like “${query}”`];
editing.rank = (row) => nearest.ranks.get(rows.text[row]);
editing.drawn = showTicks;
editing.tick = (row) => {
  const text = rows.text[row], onchange = ({ target }) => { ticked[target.checked ? "add" : "delete"](text); showTicks(); };
  return h("input", { type: "checkbox", class: "tick", value: text, "aria-label": `Tick row ${rows.number[row]}`, onchange });
};

const options = (id, names) => h("datalist", { id }, names.map((name) => h("option", { value: name })));
find("header").after(h("div", { id: "editor" }, link({ review: 1 }, "Answer questions"), undoButton, notice), reviewing);
find("#reading-title").after(h("div", { id: "editing", class: "tools" }));
find("#texts").before(h("div", { id: "moving", class: "tools" }));
add(document.body, options("theme-names", saved.themes), options("subject-names", listed.map((place) => clusters[place].name)));
tell(notice.textContent);
sessionStorage.removeItem("notice");
addEventListener("hashchange", () => setTimeout(showEditor));
addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey }) => {
  if (reviewing.hidden || document.body.inert || target.matches("input") || repeat || ctrlKey || metaKey) return;
  document.getElementById({ y: "yes", n: "no" }[key.toLowerCase()])?.click();
});
queueMicrotask(showEditor);
