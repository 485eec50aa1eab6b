// @ts-check
// Opens a game, and keeps the page in step with its files.
/** @import { Crux } from "./answers.js" */

import { resetButton, showChoices, showRulebook } from "./choices.js";
import { listenToCompare, offerCruxes } from "./compare.js";
import { learnLanguages } from "./grounds.js";
import { field, fill, make, message, option, part } from "./page.js";
import { goTo, halt, listenToPlay, play } from "./play.js";
import { ask, troubleNotice } from "./server.js";
import { keep, sitAt, sitting, withPair } from "./sitting.js";

/** Milliseconds between looks at the files. */
const WATCH = 400;

/** @type {Crux[]} */
let cruxes = [];
let [revision, latest] = ["", 0];

/** @param {string} name */
function turnTo(name) {
  for (const tab of part("views").querySelectorAll("button")) {
    tab.setAttribute("aria-current", String(tab.value === name));
    part(tab.value).hidden = tab.value !== name;
  }
}

/** @param {string} crux */
function compare(crux) {
  offerCruxes(cruxes, crux);
  turnTo("compare");
  part("second").focus();
}

/** @param {unknown} error */
function showTrouble(error) {
  halt();
  const notice = troubleNotice(error);
  notice.append(resetButton(refresh) || "");
  fill("trouble", notice);
  part("bench").classList.add("is-stale");
}

async function refresh() {
  const turn = ++latest;
  halt();
  keep();
  const rules = await ask("rules", sitting.setup).catch((error) => {
    if (turn === latest) showTrouble(error);
  });
  if (!rules || turn !== latest) return;
  cruxes = rules.cruxes;
  document.title = `${rules.title}: ludus workbench`;
  fill("title", rules.title);
  const warnings = rules.warnings.map((warning) => make("pre", { tabindex: "0" }, warning));
  fill("trouble", warnings.length > 0 && make("details", {}, make("summary", {}, `Warnings (${warnings.length})`), ...warnings));
  learnLanguages(rules);
  showChoices(rules, { changed: refresh, compare });
  showRulebook(rules);
  offerCruxes(cruxes);
  await play();
  part("bench").classList.remove("is-stale");
  part("bench").hidden = false;
}

async function listGames() {
  const games = await ask("games", {});
  /** @type {Map<string, HTMLElement>} */
  const folders = new Map();
  for (const { file, title } of games) {
    const cut = file.lastIndexOf("/") + 1;
    const [label, name] = [file.slice(0, cut) || "./", file.slice(cut)];
    const group = folders.get(label) ?? make("optgroup", { label });
    group.append(option(file, title ? `${title} (${name})` : name, sitting.setup.file));
    folders.set(label, group);
  }
  fill("game", ...folders.values());
  return games;
}

/** Opens the file that the address names, or else the first. */
async function open() {
  latest++;
  halt();
  part("bench").hidden = true;
  const file = new URLSearchParams(location.hash.slice(1)).get("file") ?? field("game").value;
  field("game").value = file;
  fill("title", file);
  sitAt(file);
  revision = "";
  await look();
}

async function look() {
  const { file } = sitting.setup;
  if (!file) return;
  try {
    const found = await ask("revision", { file });
    if (found === revision || file !== sitting.setup.file) return;
    revision = found;
    await refresh();
  } catch (error) {
    if (revision !== "none") showTrouble(error);
    revision = "none";
  }
}

async function watch() {
  await look();
  setTimeout(watch, WATCH);
}

/** @type {(id: string, change: (input: HTMLInputElement) => void) => void} */
const onChange = (id, change) => part(id).addEventListener("change", () => change(field(id)));

for (const tab of part("views").querySelectorAll("button")) tab.addEventListener("click", () => turnTo(tab.value));
onChange("game", ({ value }) => (location.hash = new URLSearchParams({ file: value }).toString()));
onChange("throws", ({ value }) => {
  sitting.own_throws = value === "own";
  play();
});
onChange("tracks", ({ checked }) => {
  sitting.shows_tracks = checked;
  play();
});
onChange("seed", (input) => {
  if (!input.reportValidity()) return;
  sitting.seed = input.valueAsNumber;
  goTo([]);
});
listenToPlay();
listenToCompare((crux, reading, acts) => {
  sitting.setup.choose = withPair(sitting.setup.choose, crux, reading);
  goTo(acts, true);
  turnTo("play");
  refresh();
});
document.querySelector(".skip")?.addEventListener("click", (event) => {
  // Following the link would take the file's name out of the address.
  event.preventDefault();
  part("readings").focus();
});
addEventListener("hashchange", open);
addEventListener("focus", () => listGames().catch(showTrouble));

listGames().then(async (games) => {
  if (games.length === 0) fill("trouble", message("There is no game in this folder. `ludus init .` writes some into it."));
  await open();
  watch();
}, showTrouble);
