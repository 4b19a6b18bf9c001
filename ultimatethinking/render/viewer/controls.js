// The pointer and the keyboard.

function listen(target, type, handle) {
  target.addEventListener(type, (event) => app.session && handle(event));
}

function showTab(name) {
  document.body.dataset.tab = name;
  if (name === "overview") app.choose(null);
}

function search(query) {
  const overviewHidesMatches = byId("tabs").firstElementChild.offsetWidth > 0; // on a phone
  if (query && document.body.dataset.tab === "overview" && overviewHidesMatches) {
    showTab("timeline");
  }
  app.search(query);
}

function goTo(id) {
  if (app.session.get(id)) app.choose(id);
}

function goToPremise() {
  goTo(app.spotlight?.cause ?? app.session.premisesOf(app.chosen).at(-1));
}

function goBack() {
  if (app.chosen) app.choose(null);
  else search("");
}

function leaveSide() {
  if (!app.chosen) return goBack();
  const candidates = [app.timeline.rows.get(app.chosen), app.graph.cards.get(app.chosen)];
  for (const element of candidates) {
    element?.focus({ preventScroll: true }); // a hidden one takes no focus
    if (element === document.activeElement) return;
  }
  goBack();
}

function showKeys() {
  showTab("overview");
  app.side.pane.querySelector(".keyboard").scrollIntoView({ block: "nearest" });
}

function focusSearch() {
  byId("search").focus();
  byId("search").select();
}

/** With no match in this session, Enter opens the first in another. */
function goToNextMatch(event) {
  const onSessionPage = document.body.dataset.page === "session";
  if (onSessionPage && app.matches.size) app.step(event.shiftKey ? -1 : 1, { wrap: true });
  else document.querySelector("a.hit")?.click();
}

const COMMANDS = new Map([
  ["ArrowDown", () => app.step(1)],
  ["j", () => app.step(1)],
  ["ArrowUp", () => app.step(-1)],
  ["k", () => app.step(-1)],
  ["ArrowLeft", goToPremise],
  ["ArrowRight", () => goTo(app.session.dependentsOf(app.chosen)[0])],
  ["Home", () => goTo([...app.matches][0])],
  ["End", () => goTo([...app.matches].at(-1))],
  ["Escape", goBack],
  ["r", () => app.side.pane.focus()],
  ["w", () => app.chosen && app.side.toggleWide()],
  ["?", showKeys],
  ["/", focusSearch],
  ["+", () => app.graph.zoomBy(ZOOM.step)],
  ["=", () => app.graph.zoomBy(ZOOM.step)],
  ["-", () => app.graph.zoomBy(1 / ZOOM.step)],
  ["0", () => app.graph.zoomBy()],
]);

const SEARCH_COMMANDS = new Map([
  ["Enter", goToNextMatch],
  ["Escape", () => (search(""), byId("search").blur())],
]);

const GRIP_COMMANDS = new Map([
  ["ArrowLeft", () => app.side.resize(app.side.pane.offsetWidth + SIDE_WIDTH.step)],
  ["ArrowRight", () => app.side.resize(app.side.pane.offsetWidth - SIDE_WIDTH.step)],
]);

/** What a key does where the focus is. With no command, the key is left to the browser. */
function commandFor(key, target) {
  const onSessionPage = document.body.dataset.page === "session";
  if (target.id === "search") {
    const steps = onSessionPage && ["ArrowUp", "ArrowDown"].includes(key);
    return (steps ? COMMANDS : SEARCH_COMMANDS).get(key);
  }
  if (target.closest("input, #sessions[open]")) return null;
  if (!onSessionPage) return key === "/" ? focusSearch : null;
  if (target.id === "grip" && GRIP_COMMANDS.has(key)) return GRIP_COMMANDS.get(key);
  if (target.closest("#side")) {
    if (["ArrowUp", "ArrowDown", "Home", "End"].includes(key)) return null;
    if (key === "Escape") return leaveSide;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (direction && app.side.overflowing.length) return () => app.side.scrollSideways(direction);
  }
  return COMMANDS.get(key);
}

listen(document, "keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const command = commandFor(key, target);
  if (!command) return;
  event.preventDefault();
  const before = app.chosen;
  command(event);
  if (app.chosen === before) return;
  // The focus follows the choice, so that Enter and Tab go on from there.
  if (target.matches(".card")) app.graph.cards.get(app.chosen)?.focus({ preventScroll: true });
  if (target.matches(".row")) app.timeline.rows.get(app.chosen)?.focus({ preventScroll: true });
});

listen(document, "click", ({ target }) => {
  const { id, tab, close, widen } = target.closest("button")?.dataset ?? {};
  if (id) app.choose(id);
  if (tab) showTab(tab);
  if (close !== undefined) app.choose(null);
  if (widen !== undefined) app.side.toggleWide();
});

listen(byId("search"), "input", ({ target }) => search(target.value));
listen(byId("progress"), "click", () => showTab("overview"));
listen(byId("zoom-in"), "click", () => app.graph.zoomBy(ZOOM.step));
listen(byId("zoom-out"), "click", () => app.graph.zoomBy(1 / ZOOM.step));
listen(byId("zoom-fit"), "click", () => app.graph.zoomBy());
// The graph's frame changes with the window and with the side pane, but not with its scrollbars.
new ResizeObserver(() => app.graph.refit()).observe(byId("graph"));
byId("theme").addEventListener("click", switchTheme);

listen(app.side.grip, "pointerdown", (down) => {
  const { grip, pane } = app.side;
  const edge = down.clientX + pane.offsetWidth;
  down.preventDefault(); // or dragging would select text
  grip.setPointerCapture(down.pointerId);
  grip.onpointermove = (move) => app.side.resize(edge - move.clientX);
  grip.onlostpointercapture = () => (grip.onpointermove = null);
});

// A mouse drags the graph, and a click on its background lets go of the choice.
listen(app.graph.pane, "pointerdown", (down) => {
  const { pane } = app.graph;
  const onScrollbar =
    down.target === pane && (down.offsetX >= pane.clientWidth || down.offsetY >= pane.clientHeight);
  if (down.pointerType !== "mouse" || down.button || onScrollbar || down.target.closest(".card")) {
    return;
  }
  const [left, top] = [pane.scrollLeft + down.clientX, pane.scrollTop + down.clientY];
  pane.setPointerCapture(down.pointerId);
  pane.onpointermove = (move) => pane.scrollTo(left - move.clientX, top - move.clientY);
  pane.onpointerup = (up) => {
    if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 4) app.choose(null);
  };
  pane.onlostpointercapture = () => (pane.onpointermove = pane.onpointerup = null);
});
