// The controls, made from what the server says. `change` sends a change, and is all that they can do.

import { button, dot, element, folded, heading, paragraph, row } from "./dom.js";
import { address } from "./server.js";

const SWITCHES = { flags: "Flags", goals_met: "Goals already met", privates: "Privates", options: "Optional rules" };

function choice(label, options, chosen, onChoose) {
  const select = element("select", { "aria-label": label, "data-key": label }, element("option", { value: "" }, label));
  select.append(...options.map(([value, words]) => element("option", { value, selected: value === chosen }, words)));
  select.onchange = () => select.value && onChoose(select.value);
  return select;
}

function field(label, onEnter, properties = {}) {
  const input = element("input", { placeholder: label, "aria-label": label, "data-key": label, ...properties });
  input.onchange = () => onEnter(input.value.trim());
  return input;
}

const activeFirst = (state) => [...state.companies].sort((one, other) => other.active - one.active);

export function companies(state, change) {
  return activeFirst(state).filter(({ runs }) => runs).map(({ id, name, color }) => {
    const made = button(`company ${id}`, [dot(color), id], () => change({ do: "company", company: id }), id === state.company);
    made.title = name;
    return made;
  });
}

export function controls(state, change) {
  const train = (name, there) => change({ do: "train", train: name, there });
  const switches = (kind) => row(state.switches[kind].map(({ name, words, on }) =>
    button(`${kind} ${name}`, words, () => change({ do: "switch", kind, name, there: !on }), on)));
  const [open, closed] = [["flags"], ["goals_met", "privates"]].map((kinds) => kinds.filter((kind) => state.switches[kind].length));
  return [
    heading(`Trains of ${state.company}`),
    row(
      state.trains.map((name, number) => button(`sell ${number}`, `${name} ✕`, () => train(name, false), true)),
      state.trains.length === 0 && element("span", { className: "quiet" }, "None yet."),
    ),
    row(
      element("span", { className: "quiet" }, "Add"),
      state.trainTypes.map((name) => button(`buy ${name}`, name, () => train(name, true))),
      state.anyTrain && field("Such as 6+2C", (name) => name && train(name, true)),
    ),
    heading("Phase"),
    row(state.phases.map((phase) => button(`phase ${phase}`, phase, () => change({ do: "phase", phase }), phase === state.phase))),
    ...open.flatMap((kind) => [heading(SWITCHES[kind]), switches(kind)]),
    ...closed.map((kind) => folded(SWITCHES[kind], switches(kind))),
  ];
}

export function settings(state, change, actions) {
  const title = choice("Start an empty map", state.titles.map((name) => [name, name]), null, (name) => change({ do: "title", title: name }));
  if (!state.title) return [paragraph("Which game are you playing?"), row(title)];
  const runs = state.runs.map(([action, words]) => [String(action), `${words} (action ${action})`]);
  const download = (path, words) => element("a", { className: "button", href: path, download: path }, words);
  const options = state.switches.options.map(({ name, words, on }) =>
    button(`option ${name}`, words, () => change({ do: "switch", kind: "options", name, there: !on }), on));
  return [
    heading(state.fullName),
    row(
      state.file && element("button", { "data-key": "save", onclick: actions.save, disabled: state.isSaved }, state.isSaved ? "Saved" : `Save to ${state.file}`),
      download("position.toml", "Download position"),
      download("board.svg", "Download picture"),
    ),
    row(
      field("Go to hex or place", actions.find),
      field("Cash, for the turn", (cash) => change({ do: "cash", cash }), { type: "number", min: 0, value: state.cash ?? "" }),
      state.anyCompany && field("Another company", (company) => company && change({ do: "company", company })),
      runs.length > 0 && choice("Go to a run", runs, String(state.action), (action) => change({ do: "run", action: Number(action) })),
      title,
    ),
    options.length > 0 && folded(SWITCHES.options, row(options)),
  ];
}

export function tilePictures(state, hex, tiles, change) {
  return element("div", { className: "tiles" }, tiles.map(({ tile, rotation }) => {
    const src = address("tile.svg", { tile, rotation, title: state.title, phase: state.phase });
    const picture = element("img", { loading: "lazy", alt: "", src });
    return button(`lay ${tile} ${rotation}`, [picture, `${tile} / ${rotation}`], () => change({ do: "lay", hex, tile, rotation }));
  }));
}

function city(state, view, { towards, holders, beside, isFull }, number, change) {
  const colors = Object.fromEntries(state.companies.map(({ id, color }) => [id, color]));
  const owners = [...new Set([...holders, state.company, ...activeFirst(state).map(({ id }) => id), "neutral"])];
  const chips = owners.map((company) => {
    const there = holders.includes(company);
    const toggle = () => change({ do: "token", hex: view.hex, city: number, company, there: !there });
    return button(`token ${number} ${company}`, [dot(colors[company] ?? "white"), company], toggle, there);
  });
  const where = view.cities.length > 1 ? ` in the city towards ${towards.join(" and ") || `no hex (city ${number})`}` : "";
  const strip = row(chips);
  strip.classList.add("strip");
  const counts = beside !== null && holders.length > 0 && row(
    element("span", { className: "quiet" }, "Beside the city, in no slot"),
    [...Array(holders.length + 1).keys()].map((count) =>
      button(`beside ${number} ${count}`, String(count), () => change({ do: "beside", hex: view.hex, city: number, count }), count === beside)),
  );
  return [heading(`Tokens${where}${isFull ? "; it is full, so another adds a slot" : ""}`), strip, counts];
}

export function hexPanel(state, view, color, change, actions) {
  const { hex } = view, colors = [...new Set(view.fitting.map((tile) => tile.color))];
  const shown = view.fitting.filter((tile) => !color || tile.color === color);
  const turned = element("div");
  const other = choice("Any other tile or rotation", view.others.map((name) => [name, name]), null, (tile) => actions.turn(tile, turned));
  return [
    row(
      element("h2", {}, view.heading),
      view.laid && button("lift", "Take tile off", () => change({ do: "lift", hex })),
      button("close", "Close", actions.close),
    ),
    ...view.cities.flatMap((each, number) => city(state, view, each, number, change)),
    colors.length > 1 && row(colors.map((each) => button(`color ${each}`, each, () => actions.filter(each), each === color))),
    tilePictures(state, hex, shown, change),
    row(
      view.closed !== null && button("closed", "Pass closed", () => change({ do: "closed", hex, there: !view.closed }), view.closed),
      view.markers.map(({ name, on }) => button(`marker ${name}`, `Marker: ${name}`, () => change({ do: "marker", hex, marker: name, there: !on }), on)),
    ),
    view.others.length > 0 && row(other),
    turned,
  ];
}

export function runPanel(run, assume) {
  return [
    ...run.doubts.map(({ words, so, notSo }) => row([
      paragraph(words, "note"),
      so && button(`assume ${so}`, "It is so", () => assume(so)),
      button(`assume ${notSo}`, so ? "It is not" : "The board is right", () => assume(notSo)),
    ])),
    ...run.routes.map(({ heading: words, color, stops }) =>
      element("p", {}, dot(color), " ", element("b", {}, words), element("br"), element("span", { className: "quiet" }, stops))),
    ...[...run.idle, ...run.lines].map((line) => paragraph(line)),
  ];
}

export function notesPanel(state, notes, actions) {
  const note = ({ words, hex }, number) => {
    const made = button(`note ${number}`, words, () => hex && actions.open(hex));
    made.className = "note";
    return made;
  };
  const all = notes.slips.map(note), faint = all.filter((_, number) => notes.slips[number].is_faint);
  return [
    notes.choices.length > 0 && heading("Choices"),
    row(notes.choices.map((run, number) => button(`choice ${number}`, run.words, () => actions.show(run)))),
    all.length > faint.length && heading("Worth a second look"),
    ...all.filter((each) => !faint.includes(each)),
    faint.length > 0 && folded("Other loose track ends", faint),
  ];
}

export function turnPanel(turn, actions) {
  if (!turn) return [row(button("turn", "Find the best turn", actions.ask))];
  const plans = (turn.plans ?? []).map((plan, number) =>
    row(paragraph(plan.words), button(`plan ${number}`, "Put it on the board", () => actions.carryOut(plan))));
  return [heading("Best turn"), ...plans, ...(turn.notes ?? [turn.error]).map((note) => paragraph(note, "quiet"))];
}
