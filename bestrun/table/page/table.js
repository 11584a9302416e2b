// Puts the page together: each new state redraws what it changes, and asks for the answers that are in view.

import { Answers } from "./answers.js";
import * as controls from "./controls.js";
import { button, byId, dot, fill, guardDoubleClicks, paragraph, row } from "./dom.js";
import { Gestures, dragTokens } from "./gestures.js";
import { HexPanel } from "./hex.js";
import { MapView } from "./map.js";
import { NoReply } from "./server.js";
import { Store } from "./store.js";

const TABS = { run: "Run", companies: "Companies", trains: "Trains", plans: "Plan", forecast: "Forecast", game: "Game" };
const MESSAGE_MS = 10000;

const store = new Store({ onState: show, onNews: (news) => tell(news, true), onError: complain, onBack: recover });
const map = new MapView();
const hexPanel = new HexPanel(store, map);
const openHex = (hex) => hexPanel.open(hex, "keyboard");
const answers = new Answers(store, map, openHex);
const fail = (error) => store.fail(error);

let tab = "run";
let messageTimer;
let controlsShow; // most taps change only the map

function tell(words, canUndo = false) {
  const undo = canUndo && button("take back", "Undo", () => store.change({ do: "undo" }));
  fill(byId("message"), row(paragraph(words), undo, button("hide message", "Close", () => {})));
  byId("message").hidden = false;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(hideMessage, MESSAGE_MS);
}

function hideMessage() {
  byId("message").hidden = true;
}

function complain(error) {
  if (error instanceof NoReply) answers.setStale(true);
  tell(error.message);
}

function recover() {
  hideMessage();
  showBoard();
}

function show(state, before) {
  const isNewBoard = state.revision !== before.revision || state.company !== before.company;
  if (state.title !== before.title) hexPanel.close();
  if (state.revision !== before.revision) hideMessage(); // its Undo would take back another change
  if (state.moment?.isLive && !before.moment?.isLive) markTab("plans");
  const { hexes, revision, canUndo, canRedo, isDue, news, ...shown } = state;
  byId("undo").disabled = !canUndo;
  byId("redo").disabled = !canRedo;
  if (JSON.stringify(shown) !== controlsShow) {
    controlsShow = JSON.stringify(shown);
    showControls(state);
  }
  if (isNewBoard) showBoard();
}

function showControls(state) {
  const question = controls.question(store);
  fill(byId("question"), question);
  byId("question").hidden = question.length === 0;
  if (!state.title) return;
  const trains = state.trains.map(({ words }) => words).join(", ");
  document.title = `${state.title}: ${state.company}`;
  fill(byId("company"), dot(state.companies.find(({ id }) => id === state.company).color), ` ${state.company}`);
  byId("standing").textContent = `Phase ${state.phase} · ${trains ? `Trains ${trains}` : "No train"}`;
  byId("moment").classList.toggle("edited", Boolean(state.moment?.isEdited));
  fill(byId("moment"), controls.moment(store));
  fill(byId("companies"), controls.companies(store));
  fill(byId("trains"), controls.trains(store));
  fill(byId("game"), controls.game(store, openHex));
}

function showBoard() {
  if (!store.state.title) return;
  answers.solve().catch(fail);
  map.show(store.state).catch(fail);
  hexPanel.refresh();
  askForTab();
}

function askForTab() {
  map.preview(null);
  if (tab === "plans") answers.findPlans().catch(fail);
  if (tab === "forecast") answers.findForecast().catch(fail);
}

function markTab(name) {
  tab = name;
  for (const id of Object.keys(TABS)) byId(id).classList.toggle("chosen", id === tab);
  fill(byId("tabs"), Object.entries(TABS).map(([id, words]) => button(`tab ${id}`, words, () => openTab(id), id === tab)));
}

function openTab(name) {
  hexPanel.close();
  markTab(name);
  askForTab();
}

new Gestures(map, { onPick: (hex, by) => hexPanel.open(hex, by), onLine: (hexes) => store.change({ do: "draw", hexes }) });
dragTokens(byId("companies"), map, (company, hex, city) => store.change({ do: "token", hex, city, company, there: true }));
guardDoubleClicks();
byId("undo").onclick = () => store.change({ do: "undo" });
byId("redo").onclick = () => store.change({ do: "redo" });
byId("alarm").onclick = () => openTab("run");
byId("message").onclick = hideMessage;
document.onkeydown = (event) => {
  const key = event.key.toLowerCase();
  if (key === "escape") hexPanel.close();
  if (!(event.ctrlKey || event.metaKey) || event.target.matches("input") || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  store.change({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
};
markTab(tab);
store.poll();
