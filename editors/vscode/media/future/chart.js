// An icicle chart of a future: each row has what the row above holds, with widths by bytes.
// It is the page of `opaque-lsp futures --format html`, and the view of "Show Future".

/**
 * @typedef {{ file: string, line: number } | { uri: string, range: { start: { line: number } } }} Place
 * @typedef {{ text: string, location: Place | null, bytes: number | null }} Entry
 * @typedef {Entry & { type: string | null, remarks: string[], nodes: number[] }} Part
 * @typedef {Entry & { parts: Part[] }} State
 * @typedef {Entry & { unknown: string | null, depth: number, local: boolean, states: State[] }} Future
 * @typedef {{ roots: number[], nodes: Future[] }} Futures
 * @typedef {Entry & { part?: Part, future?: Future }} Item A value, a future, or a value that is one future.
 * @typedef {import("d3-hierarchy").HierarchyRectangularNode<Item>} Cell
 */

const ROW_HEIGHT = 44;
const MOST_ROWS = 12;
const MOST_MATCHES = 12;
/** The share of the width below which a cell is not drawn. */
const NARROWEST = 0.003;
/** The width of a value whose size is not known, in bytes. */
const NOMINAL_BYTES = 8;

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

/** @type {Futures} */
let futures = { roots: [], nodes: [] };
/** From the root down to the item that fills the width. @type {Item[]} */
let trail = [];
/** The await that is shown of a future, where that is not its largest. @type {Map<Future, State>} */
const chosen = new Map();
/** @type {Map<Cell, HTMLElement>} */
const buttons = new Map();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const rootList = make("select", { onchange: () => zoom(rootItems().slice(rootList.selectedIndex).slice(0, 1)) });
const awaitList = make("select", { onchange: chooseAwait });
const search = make("input", { type: "search", oninput: () => draw() });
const [rootLabel, awaitLabel] = [make("label", {}, "Future", rootList), make("label", {}, "Await", awaitList)];
const crumbs = make("nav", { ariaLabel: "Zoom" });
const chart = make("div", { className: "chart", role: "group", ariaLabel: "What the future holds" });
const details = make("div", { className: "details", ariaLive: "polite" });
const matches = make("ul");
const notice = make("p", { role: "status" });
const legend = Object.entries({ own: "your future", foreign: "a dependency's", value: "value", moved: "moved away" });
const keys = `Arrows move, Enter zooms in, Escape zooms out, / searches${editor ? ", O opens the source" : ""}.`;
const main = make(
  "main",
  {},
  make("div", { className: "bar" }, rootLabel, awaitLabel, make("label", {}, "Search", search)),
  crumbs,
  chart,
  details,
  matches,
  make("p", { className: "legend" }, ...legend.map(([className, text]) => make("span", { className }, text))),
  make("p", { className: "keys" }, keys),
);

/** Text with code between backticks. @param {string} text @returns {(Node | string)[]} */
function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));
}

/** @param {Entry} entry @returns {string} */
function size({ bytes }) {
  return bytes === null ? "size unknown" : `${bytes.toLocaleString("en")} ${bytes === 1 ? "byte" : "bytes"}`;
}

/** @param {Place} place @returns {string} */
function placeName(place) {
  return "file" in place
    ? `${place.file}:${place.line}`
    : `${decodeURIComponent(place.uri.split("/").at(-1) ?? "")}:${place.range.start.line + 1}`;
}

/** @param {number[]} indices @returns {Item[]} */
function futureItems(indices) {
  return indices.flatMap((index) => futures.nodes[index] ?? []).map((future) => ({ ...future, future }));
}

/** @returns {Item[]} */
function rootItems() {
  return futureItems(futures.roots);
}

/** @param {Future} future @returns {State | undefined} */
function stateOf(future) {
  const held = (/** @type {State} */ state) => state.parts.reduce((sum, part) => sum + (part.bytes ?? 0), 0);
  return chosen.get(future) ?? [...future.states].sort((one, other) => held(other) - held(one))[0];
}

/** @param {Item} item @param {State} [state] @returns {Item[]} */
function childrenOf({ future, part }, state = future && stateOf(future)) {
  const itemOf = (/** @type {Part} */ part) => {
    const [only, ...others] = futureItems(part.nodes);
    const isWhole = only && others.length === 0 && only.bytes === part.bytes;
    return { ...part, part, future: isWhole ? only.future : undefined };
  };
  return future ? (state?.parts ?? []).map(itemOf) : futureItems(part?.nodes ?? []);
}

/** @param {Item} top @returns {Cell[]} */
function layOut(top) {
  /** @type {Map<Item, { level: number, share: number }>} */
  const placed = new Map([[top, { level: 1, share: 1 }]]);
  const root = d3.hierarchy(top, (item) => {
    const { level, share } = placed.get(item) ?? { level: MOST_ROWS, share: 0 };
    const children = level < MOST_ROWS ? childrenOf(item) : [];
    // The futures in the variants of an enum overlap, so together they may be more than the whole.
    const sum = children.reduce((sum, child) => sum + (child.bytes ?? NOMINAL_BYTES), 0);
    const perByte = share / Math.max(item.bytes ?? 0, sum, 1);
    children.forEach((it) => placed.set(it, { level: level + 1, share: (it.bytes ?? NOMINAL_BYTES) * perByte }));
    return children.filter((child) => (placed.get(child)?.share ?? 0) >= NARROWEST);
  });
  root.each((node) => Object.assign(node, { value: placed.get(node.data)?.share }));
  /** @type {import("d3-hierarchy").PartitionLayout<Item>} */
  const partition = d3.partition();
  return partition
    .size([100, (root.height + 1) * ROW_HEIGHT])(root)
    .descendants();
}

/** @param {Item} item @returns {boolean} */
function isMatch({ text, part, future }) {
  const wanted = search.value.trim().toLowerCase();
  return wanted !== "" && [text, part?.type, future?.text].some((words) => words?.toLowerCase().includes(wanted));
}

/** @param {Cell} cell @returns {HTMLElement} */
function cellButton(cell) {
  const { data: item, x0, x1, y0 } = cell;
  const isMoved = item.part?.remarks.some((remark) => remark.startsWith("moved"));
  const kind = item.future ? (item.future.local ? "own" : "foreign") : isMoved ? "moved" : "value";
  const button = make(
    "button",
    {
      className: `cell ${kind}${isMatch(item) ? " found" : ""}`,
      tabIndex: cell.parent ? -1 : 0,
      onclick: () =>
        zoom([
          ...trail.slice(0, -1),
          ...cell
            .ancestors()
            .map((it) => it.data)
            .reverse(),
        ]),
      onfocus: () => describe(item),
      onmouseenter: () => describe(item),
      onkeydown: (event) => onKey(event, cell),
    },
    // A narrow cell has room for the name alone.
    make("span", {}, ...prose(item.text.replace(/^awaiting (the future of )?/, ""))),
    make("span", {}, size(item)),
  );
  Object.assign(button.style, { left: `${x0}%`, width: `${x1 - x0}%`, top: `${y0}px`, height: `${ROW_HEIGHT}px` });
  return button;
}

/** @param {KeyboardEvent} event @param {Cell} cell */
function onKey(event, cell) {
  const row = [...buttons.keys()].filter((other) => other.depth === cell.depth);
  const beside = (/** @type {number} */ step) => row[row.indexOf(cell) + step];
  const moves = { ArrowLeft: beside(-1), ArrowRight: beside(1), ArrowUp: cell.parent, ArrowDown: cell.children?.[0] };
  const move = Object.entries(moves).find(([key]) => key === event.key);
  if (move) {
    buttons.get(move[1] ?? cell)?.focus();
  } else if (event.key === "Escape") {
    zoom(trail.slice(0, Math.max(1, trail.length - 1)));
  } else if (event.key === "/") {
    search.focus();
  } else if (event.key === "o" && cell.data.location) {
    editor?.postMessage(cell.data.location);
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {Entry} entry @returns {(Node | string)[]} */
function withPlace({ text, location }) {
  if (!location) {
    return prose(text);
  }
  const name = placeName(location);
  const link = make("button", { className: "link", onclick: () => editor?.postMessage(location) }, name);
  return [...prose(text), " · ", editor ? link : name];
}

/** @param {Item} item */
function describe(item) {
  const { part, future } = item;
  const state = future && stateOf(future);
  const facts = [size(item), future && `depth ${future.depth}`, future?.unknown, ...(part?.remarks ?? [])];
  const lines = [
    withPlace(item),
    prose([part?.type && `\`${part.type}\``, ...facts].filter(Boolean).join(", ")),
    part && future ? withPlace({ ...future, text: `It is ${future.text}` }) : [],
    state ? withPlace({ ...state, text: `Shown where it ${state.text}` }) : [],
  ];
  details.replaceChildren(...lines.map((line) => make("p", {}, ...line)));
}

/** Looks at every await of every future below the root, the nearest first. */
function listMatches() {
  /** @type {{ path: Item[], states: [Future, State][] }[]} */
  const queue = search.value.trim() ? [{ path: trail.slice(0, 1), states: [] }] : [];
  const [seen, found] = [new Set(), new Map()];
  for (const { path, states } of queue) {
    const item = path.at(-1);
    if (!item || found.size === MOST_MATCHES) break;
    const name = `${item.text}, ${size(item)}${item.location ? ` · ${placeName(item.location)}` : ""}`;
    if (isMatch(item) && !found.has(name)) {
      const onclick = () => {
        states.forEach(([future, state]) => chosen.set(future, state));
        zoom(path);
      };
      found.set(name, make("li", {}, make("button", { className: "link", onclick }, ...prose(name))));
    }
    const { future } = item;
    if (future && !seen.has(future)) {
      seen.add(future);
      for (const state of future.states) {
        const below = childrenOf(item, state);
        below.forEach((child) => queue.push({ path: [...path, child], states: [...states, [future, state]] }));
      }
    } else if (!future) {
      childrenOf(item).forEach((child) => queue.push({ path: [...path, child], states }));
    }
  }
  matches.replaceChildren(...found.values(), ...(queue.length && !found.size ? [make("li", {}, "No match.")] : []));
}

function chooseAwait() {
  const future = trail.at(-1)?.future;
  const state = future?.states[awaitList.selectedIndex];
  if (future && state) chosen.set(future, state);
  draw();
}

/** @param {Entry[]} entries @param {Entry | undefined} current @returns {HTMLOptionElement[]} */
function options(entries, current) {
  return entries.map((entry) => {
    const label = [size(entry), entry.text.replaceAll("`", ""), entry.location && placeName(entry.location)];
    return make("option", { selected: entry === current }, label.filter(Boolean).join(" · "));
  });
}

function draw() {
  const top = trail.at(-1);
  main.hidden = !top;
  if (!top) return;
  awaitLabel.hidden = !top.future;
  awaitList.replaceChildren(...options(top.future?.states ?? [], top.future && stateOf(top.future)));
  const crumb = (/** @type {Item} */ item, /** @type {number} */ index) =>
    make("button", { className: "link", onclick: () => zoom(trail.slice(0, index + 1)) }, ...prose(item.text));
  crumbs.replaceChildren(...trail.map(crumb));
  buttons.clear();
  const cells = layOut(top);
  cells.forEach((cell) => buttons.set(cell, cellButton(cell)));
  chart.replaceChildren(...buttons.values());
  chart.style.height = `${Math.max(...cells.map((cell) => cell.y1))}px`;
  describe(top);
  listMatches();
}

/** @param {Item[]} path */
function zoom(path) {
  trail = path;
  draw();
  if (document.activeElement !== rootList) chart.querySelector("button")?.focus();
}

/** Keeps the zoom and the chosen awaits, as far as the new tree has them. @param {Futures | string} answer */
function show(answer) {
  notice.textContent = typeof answer === "string" ? answer : answer.roots.length ? "" : "There are no futures.";
  const picks = new Map([...chosen].map(([future, state]) => [future.text, future.states.indexOf(state)]));
  futures = typeof answer === "string" ? { roots: [], nodes: [] } : answer;
  chosen.clear();
  for (const future of futures.nodes) {
    const state = future.states[picks.get(future.text) ?? -1];
    if (state) chosen.set(future, state);
  }
  const before = trail;
  trail = rootItems().slice(0, 1);
  for (const { text } of before.slice(1)) {
    const next = trail
      .slice(-1)
      .flatMap((item) => childrenOf(item))
      .find((child) => child.text === text);
    if (!next) break;
    trail.push(next);
  }
  rootLabel.hidden = futures.roots.length < 2;
  rootList.replaceChildren(...options(rootItems(), undefined));
  draw();
}

document.body.append(notice, main);
if (editor) {
  window.addEventListener("message", (/** @type {MessageEvent<Futures | string>} */ event) => show(event.data));
  editor.postMessage("ready");
} else {
  show(JSON.parse(document.getElementById("data")?.textContent ?? ""));
}
