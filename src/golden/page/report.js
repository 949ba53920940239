// Getting about the page: the filter, the keys, and the ticks that build an approving command.

const byId = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll(".scene")];
const rows = [...document.querySelectorAll(".row")];
const inspectors = new Map(cards.filter((card) => card.querySelector("img")).map((card) => [card, new Inspector(card)]));
const shownCards = () => cards.filter((card) => !card.hidden);
let current = null;

// The summary's links are in the order of the cards.
const entries = rows.map((row, i) => {
  const findings = cards[i]?.querySelectorAll(".causes, .error, .pick, .note") ?? [];
  return { row, card: cards[i], text: [row, ...findings].map((part) => part.textContent).join(" ").toLowerCase() };
});

function showPosition() {
  const shown = shownCards();
  const index = shown.indexOf(current);
  byId("position").textContent = index < 0 ? `${shown.length} to look at` : `${index + 1} of ${shown.length}`;
}

function applyFilter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const status = byId("status").value;
  for (const { row, card, text } of entries) {
    row.hidden = !words.every((word) => text.includes(word)) || (status !== "" && row.dataset.status !== status);
    if (card) card.hidden = row.hidden;
  }
  const passes = byId("summary").querySelector("details");
  if (passes) {
    passes.hidden = !passes.querySelector(".row:not([hidden])");
    passes.open = words.length > 0 || status !== "" || cards.length === 0;
  }
  byId("nothing").hidden = rows.length === 0 || rows.some((row) => !row.hidden);
  showPosition();
}

function choose(card) {
  current?.classList.remove("current");
  current = card ?? null;
  current?.classList.add("current");
  showPosition();
}

const isInView = (card) => {
  const box = card.getBoundingClientRect();
  return box.bottom > 2 * byId("toolbar").offsetHeight && box.top < innerHeight;
};

// The chosen card, until it has been scrolled away.
function cardAtHand() {
  if (current && !current.hidden && isInView(current)) return current;
  return shownCards().find(isInView);
}

function goBy(step) {
  const shown = shownCards();
  const from = cardAtHand();
  const isAhead = step > 0 && from !== current && from?.getBoundingClientRect().top > 2 * byId("toolbar").offsetHeight;
  const card = shown[Math.min(shown.indexOf(from) + (isAhead ? 0 : step), shown.length - 1)];
  choose(card);
  card?.focus({ preventScroll: true });
  if (card) card.scrollIntoView();
  else scrollTo(0, 0);
}

function showTicked() {
  const ticked = cards.filter((card) => card.querySelector(".tick input")?.checked);
  const bar = byId("ticked");
  bar.hidden = ticked.length === 0;
  bar.querySelector("span").textContent = `Approve ${ticked.length} ticked`;
  bar.querySelector("code").textContent =
    byId("approval").querySelector("code").textContent + ticked.map((card) => card.dataset.filter).join("");
  bar.querySelector("button").textContent = "Copy";
}

function addCopyButton(command) {
  const code = command.querySelector("code");
  const button = command.appendChild(element("button", ""));
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}

const withCard = (act) => () => {
  choose(cardAtHand());
  if (current) act(current);
};
const KEYS = {
  j: () => goBy(1),
  n: () => goBy(1),
  k: () => goBy(-1),
  p: () => goBy(-1),
  d: withCard((card) => inspectors.get(card)?.step(1)),
  D: withCard((card) => inspectors.get(card)?.step(-1)),
  x: withCard((card) => card.querySelector(".tick input")?.click()),
  o: () => document.body.classList.toggle("plain"),
  "/": () => byId("filter").focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.target === byId("filter")) {
    if (event.key === "Enter") goBy(1);
  } else if (KEYS[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

for (const status of new Set(rows.map((row) => row.dataset.status))) byId("status").add(new Option(status));
for (const control of [byId("filter"), byId("status")]) {
  control.addEventListener("input", () => {
    applyFilter();
    choose(null);
    scrollTo(0, 0);
  });
}
byId("next").addEventListener("click", () => goBy(1));
byId("previous").addEventListener("click", () => goBy(-1));
for (const card of cards) {
  card.addEventListener("focusin", () => choose(card));
  if (!card.dataset.filter) continue;
  card.querySelector("h2").appendChild(fromTemplate("tick")).addEventListener("change", showTicked);
}
document.querySelectorAll(".command").forEach(addCopyButton);
byId("toolbar").hidden = false;
applyFilter();

// A long report decodes only the pictures that are near the window.
const nearWindow = new IntersectionObserver(
  (seen) => {
    for (const { target } of seen.filter((entry) => entry.isIntersecting)) {
      nearWindow.unobserve(target);
      inspectors.get(target).load();
    }
  },
  { rootMargin: "1000px" },
);
for (const card of inspectors.keys()) nearWindow.observe(card);
