// The controls that change the game, made from what the server says of it.

import { button, choice, dot, element, field, folded, label, paragraph, row } from "./dom.js";
import { address } from "./server.js";

function switches(store, kind) {
  const toggle = ({ name, words, on }) => button(`${kind} ${name}`, words, () => store.change({ do: "switch", kind, name, there: !on }), on);
  return store.state[kind].length > 0 && row(store.state[kind].map(toggle));
}

const foldedSwitches = (store, kind, words) => store.state[kind].length > 0 && folded(words, switches(store, kind));

export function companies(store) {
  const { state } = store;
  const chip = ({ id, name, color, isInPlay }) => {
    const made = button(`company ${id}`, [dot(color), id], () => store.choose(id), id === state.company);
    made.dataset.company = id;
    return Object.assign(made, { title: name, className: isInPlay ? "" : "idle" });
  };
  const listed = state.companies.filter(({ runs }) => runs);
  if (state.moment) listed.sort((one, other) => other.isInPlay - one.isInPlay);
  return [
    paragraph("Tap a company for its run, or drag it to a city for a token.", "quiet"),
    element("div", { className: "tray" }, listed.map(chip)),
    state.anyCompany && row(field("Another company", (company) => company && store.choose(company))),
  ];
}

export function trains(store) {
  const { state } = store;
  const set = (train, there) => store.change({ do: "train", train, there });
  const phase = (name) => button(`phase ${name}`, name, () => store.change({ do: "phase", phase: name }), name === state.phase);
  return [
    row(label("Phase"), state.phases.map(phase)),
    row(label("Add"), state.trainsOnOffer.map(({ train, words }) => button(`buy ${train}`, words, () => set(train, true)))),
    row(
      label(state.trains.length ? "Has" : "It has no train."),
      state.trains.map(({ train, words }, number) => button(`sell ${number}`, `${words} ✕`, () => set(train, false), true)),
    ),
    switches(store, "flags"),
    row(
      field("Cash, for the plan", (cash) => store.change({ do: "cash", cash }), { type: "number", min: 0, value: state.cash ?? "" }),
      state.anyTrain && field("A train such as 6+2C", (name) => name && set(name, true)),
    ),
    foldedSwitches(store, "goals_met", "Goals already met"),
    foldedSwitches(store, "privates", "Privates"),
  ];
}

function newGame(store) {
  const mayReplace = (what) => !store.state.title || confirm(`Put ${what} in place of this board?`);
  const start = (title) => mayReplace(`an empty map of ${title}`) && store.change({ do: "title", title });
  const link = field("Link to a live game", () => {});
  const follow = () => link.value.trim() && mayReplace("that game") && store.fetchGame({ link: link.value });
  link.addEventListener("keydown", (event) => event.key === "Enter" && follow());
  return [
    row(choice("Start an empty map", store.state.titles.map((name) => [name, name]), start)),
    row(link, button("follow", "Follow", follow)),
  ];
}

export function game(store, openHex) {
  const { state } = store;
  const download = (path, words) => element("a", { className: "button", href: address(path, store.query), download: path }, words);
  const save = button("save", state.isSaved ? "Saved" : "Save", () => store.save());
  const runs = state.moment?.runs.map(([action, words]) => [action, `${words} (action ${action})`]) ?? [];
  return [
    row(element("h2", {}, state.fullName)),
    row(Object.assign(save, { disabled: state.isSaved }), download("position.toml", "Download position"), download("board.svg", "Download picture")),
    paragraph(state.file || "Save makes a new file, in the folder where bestrun was started.", "quiet"),
    row(
      field("Go to hex or place", (name) => name && openHex(name)),
      runs.length > 0 && choice("Go to a run", runs, (action) => store.change({ do: "go", action: Number(action) })),
    ),
    ...newGame(store),
    foldedSwitches(store, "options", "Optional rules"),
  ];
}

// What must be answered before there is a board to show.
export function question(store) {
  if (store.state.mustChoose) {
    const board = (name, words) => button(`board ${name}`, words, () => store.change({ do: "board", board: name }));
    return [
      element("h2", {}, "Which board?"),
      paragraph("The file has been edited, and the table has changes that were never saved to it."),
      row(board("file", "The file's board"), board("table", "The table's board")),
    ];
  }
  if (store.state.title) return [];
  return [element("h2", {}, "Which game are you playing?"), paragraph("Tap a board in, or follow a game on 18xx.games."), ...newGame(store)];
}

// Which moment of a recorded game is shown, and the way to others.
export function moment(store) {
  const { moment: shown, hasMovedOn } = store.state;
  if (!shown) return [];
  const go = (key, words, actions) => {
    const made = button(key, words, () => store.change({ do: "go", action: actions[0] }));
    return Object.assign(made, { disabled: actions.length === 0 });
  };
  const refresh = shown.isLive && button("refresh", "Refresh", () => store.fetchGame({ now: true }));
  if (shown.isEdited) {
    const words = `From: ${shown.words}${hasMovedOn ? " The game has moved on since." : ""}`;
    return [element("p", {}, element("b", {}, "What-if. "), words), row(go("as played", "Back to the real board", [shown.action]), refresh)];
  }
  const isNow = shown.isLive && shown.action === null;
  return [
    element("p", {}, element("b", {}, isNow ? "Live. " : "As played. "), shown.words),
    row(
      go("earlier turn", "‹ Turn", shown.turn.earlier),
      go("earlier run", "‹ Run", shown.run.earlier),
      go("later run", "Run ›", shown.run.later),
      go("later turn", "Turn ›", shown.turn.later),
      shown.isLive && !isNow && go("now", "Now", [null]),
      refresh,
    ),
  ];
}
