// Keeps the page in step with the server. Every state and answer has a revision, and an older one is never shown.

import { byId, fill } from "./dom.js";
import { MapView } from "./map.js";
import * as panels from "./panels.js";
import { get, post } from "./server.js";

const POLL_MS = 1000, MESSAGE_MS = 6000, NOTES_MS = 400, FADE_MS = 200;

let state = { revision: -1 };
let opened = null; // the hex whose panel is showing, and the colour that it keeps to
let changes = Promise.resolve();
let messageTimer, fadeTimer, mapShown;
let panelsShow; // most taps change only the map
const map = new MapView((hex, by) => open(hex, by).catch(complain));

function complain(error) {
  Object.assign(byId("message"), { textContent: error.message, hidden: false });
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (byId("message").hidden = true), MESSAGE_MS);
}

// One at a time, so that quick taps arrive in their order.
function change(what) {
  const panel = (what.do === "lay" || what.do === "lift") && opened;
  const done = (next) => {
    if (panel && opened === panel) close();
    show(next);
  };
  changes = changes.then(() => post("change", what)).then(done).catch(complain);
  return changes;
}

function show(next) {
  if (next.revision < state.revision) return;
  const isNew = next.revision > state.revision;
  if (next.title !== undefined && next.title !== state.title) close();
  state = isNew ? next : { ...state, ...next };
  // Asked for first, so that the server works while the panels are redrawn.
  if (isNew) Promise.all([solve(state.revision), (mapShown = map.show(state)), opened && refreshHex()]).catch(complain);
  const actions = { save: () => post("save", {}).then(show, complain), find: (name) => name && open(name, "keyboard").catch(complain) };
  const { hexes, revision, canUndo, canRedo, ...shown } = state, words = JSON.stringify(shown);
  if (words !== panelsShow) {
    panelsShow = words;
    fill(byId("settings"), panels.settings(state, change, actions));
    fill(byId("companies"), state.title ? panels.companies(state, change) : []);
    byId("companies").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
    fill(byId("controls"), state.title ? panels.controls(state, change) : []);
  }
  if (!isNew) return;
  document.title = state.title ? `${state.title}: ${state.company}` : "bestrun";
  [byId("undo").disabled, byId("redo").disabled] = [!state.canUndo, !state.canRedo];
  fill(byId("turn"), state.title ? panels.turnPanel(null, { ask: () => askForTurn().catch(complain) }) : []);
  fill(byId("notes"));
  setStale(Boolean(state.title));
}

function setStale(isStale) {
  for (const id of ["summary", "run"]) byId(id).classList.toggle("stale", isStale);
  // The routes fade only after a moment, since the next run is usually there first, and a map is slow to paint.
  clearTimeout(fadeTimer);
  if (isStale) fadeTimer = setTimeout(() => byId("routes").classList.add("stale"), FADE_MS);
  else byId("routes").classList.remove("stale");
  if (isStale) byId("verdict").textContent = "Working it out…";
}

// Asks until the server has time for it. Gives nothing if the board has changed meanwhile.
async function ask(revision, path, query) {
  while (revision === state.revision) {
    const answer = await get(path, query);
    if (answer.revision !== revision || revision !== state.revision) break;
    if (!answer.busy) return answer;
  }
  return null;
}

async function solve(revision) {
  if (!state.title) return showRun({ error: "" });
  for (let effort = 0, more = true; more; effort += 1) {
    const run = await ask(revision, "run", { effort });
    if (!run) return;
    showRun(run);
    byId("summary").dataset.revision = revision;
    if (effort === 0) showNotes(revision).catch(complain);
    more = run.more;
  }
}

function showRun(run) {
  setStale(false);
  byId("earnings").textContent = run.earnings ?? "";
  byId("verdict").textContent = run.error ?? (run.more ? `${run.verdict} Still looking…` : run.verdict);
  byId("summary").dataset.total = run.total ?? "";
  byId("routes").innerHTML = run.overlay ?? "";
  fill(byId("run"), run.routes ? panels.runPanel(run, (key) => change({ do: "assume", key })) : []);
}

// They cost many solves, so they wait for the map, and for a pause in the tapping.
async function showNotes(revision) {
  await mapShown;
  await new Promise((resolve) => setTimeout(resolve, NOTES_MS));
  const notes = await ask(revision, "notes");
  if (!notes?.slips) return;
  fill(byId("notes"), panels.notesPanel(state, notes, { open: (hex) => open(hex, "keyboard").catch(complain), show: showRun }));
  map.ring(notes.slips.filter((slip) => !slip.is_faint).map((slip) => slip.hex));
}

async function askForTurn() {
  fill(byId("turn"), panels.turnPanel({ notes: ["Working it out…"] }));
  const turn = await ask(state.revision, "turn");
  if (turn) fill(byId("turn"), panels.turnPanel(turn, { carryOut }));
}

function carryOut(plan) {
  for (const { kind, hex, tile, rotation, city } of plan.moves) {
    change(kind === "tile" ? { do: "lay", hex, tile, rotation } : { do: "token", hex, city, company: state.company, there: true });
  }
}

async function open(hex, by) {
  opened = { hex, color: null };
  const view = await refreshHex().catch((error) => {
    close();
    throw error;
  });
  if (!view) return;
  map.point(view.hex, by === "touch");
  document.querySelector("aside").scrollTop = 0;
  if (by === "keyboard") (byId("hex").querySelector(".tiles button") ?? byId("hex").querySelector("button")).focus();
}

async function refreshHex() {
  const [asked, revision] = [opened, state.revision];
  const view = await get("hex", { hex: asked.hex });
  if (opened !== asked || (revision !== state.revision && asked.isShown)) return null;
  const actions = {
    close,
    filter(color) {
      asked.color = asked.color === color ? null : color;
      draw();
    },
    async turn(tile, into) {
      const tiles = await get("rotations", { hex: view.hex, tile }).catch(complain);
      if (tiles) fill(into, tiles.length ? panels.tilePictures(state, view.hex, tiles, change) : "At no rotation does it stay on the map.");
    },
  };
  const draw = () => fill(byId("hex"), panels.hexPanel(state, view, asked.color, change, actions));
  draw();
  [asked.isShown, byId("hex").hidden, byId("general").hidden, byId("hex").dataset.hex] = [true, false, true, view.hex];
  return view;
}

function close() {
  if (byId("hex").contains(document.activeElement)) byId("map").focus({ preventScroll: true });
  [opened, byId("hex").hidden, byId("general").hidden] = [null, true, false];
}

// This is how a change in another tab arrives, and how the page finds a server that has been started again.
async function poll() {
  const next = await get("state", { since: state.revision }).catch(() => null);
  if (next && (next.revision > state.revision || next.isSaved !== state.isSaved)) show(next);
  setTimeout(poll, POLL_MS);
}

byId("undo").onclick = () => change({ do: "undo" });
byId("redo").onclick = () => change({ do: "redo" });
byId("message").onclick = () => (byId("message").hidden = true);
document.onkeydown = (event) => {
  const key = event.key.toLowerCase();
  if (key === "escape") close();
  if (!(event.ctrlKey || event.metaKey) || event.target.matches("input") || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  change({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
};
poll();
