//! The report of `simulate`.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::document::{Document, Medium, Table};
use super::provenance::{Provenance, as_map};
use super::{Report, figures};
use crate::study::RuleSet;
use crate::study::command::run_command;
use crate::study::measures::Measure;
use crate::study::simulate::{ClauseUse, Plan, SkillGames, Summary};
use crate::study::statistics::Estimate;

use crate::wording::{counted, thousands};

/// The figures of one rule set, as JSON holds them.
#[derive(Serialize)]
pub struct Figures {
    games: u64,
    #[serde(serialize_with = "as_map")]
    wins: Vec<(String, u64)>,
    draws: u64,
    no_winner: u64,
    stalled: u64,
    capped: u64,
    moves: u64,
    turns: Length,
    all_games_alike: bool,
    #[serde(serialize_with = "as_map")]
    endings: Vec<(String, u64)>,
    #[serde(serialize_with = "as_map")]
    measures: Vec<(String, Option<Estimate>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skill_trial: Option<SkillGames>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clauses: Vec<ClauseFigures>,
}

/// Of finished games.
#[derive(Serialize)]
struct Length {
    mean: Option<f64>,
    sd: Option<f64>,
}

#[derive(Serialize)]
struct ClauseFigures {
    name: String,
    times: u64,
    games: u64,
}

impl Figures {
    pub fn new(RuleSet { apparatus, game, .. }: &RuleSet, plan: &Plan, summary: &Summary) -> Self {
        let (mut endings, mut measures) = (Vec::new(), Vec::new());
        for (measure, sample) in &summary.samples {
            match measure {
                Measure::Ending(id) => endings.push((apparatus.clause_name(*id).to_owned(), sample.total())),
                _ => measures.push((measure.name(apparatus), sample.estimate())),
            }
        }
        let active = game.clauses.iter().filter(|id| apparatus.clause(**id).rule.acts());
        let clauses = active.filter_map(|id| {
            let ClauseUse { times, games } = summary.clause_use(*id)?;
            Some(ClauseFigures { name: apparatus.clause_name(*id).to_owned(), times, games })
        });
        let draws = summary.count(Measure::Draws);
        Self {
            games: summary.games,
            wins: game.players.iter().cloned().zip(summary.wins.iter().copied()).collect(),
            draws,
            no_winner: summary.count(Measure::Finished) - draws - summary.wins.iter().sum::<u64>(),
            stalled: summary.count(Measure::Stalled),
            capped: summary.count(Measure::Capped),
            moves: summary.moves,
            turns: Length {
                mean: summary.estimate(Measure::Turns).map(|it| it.value),
                sd: summary.sample(Measure::Turns).and_then(|it| it.deviation()),
            },
            all_games_alike: summary.is_exact,
            endings,
            measures,
            skill_trial: plan.skill_trial(),
            clauses: clauses.collect(),
        }
    }
}

pub struct SimulationReport<'a> {
    pub rules: RuleSet<'a>,
    pub plan: Plan,
    pub summary: Summary,
}

impl Report for SimulationReport<'_> {
    fn compose(&self, document: &mut Document, medium: Medium) {
        let apparatus = self.rules.apparatus;
        if medium == Medium::Terminal {
            document.paragraph(0, &format!("{} ({})", apparatus.title(), self.rules.command_words()));
        }
        document.line(&conditions(&self.plan));
        for table in self.tables() {
            document.gap().table(2, table);
        }
        let rough = self.summary.samples.iter().filter(|(measure, sample)| {
            self.is_shown(*measure)
                && sample.estimate().is_some_and(|it| it.is_rough && it.interval.is_some())
        });
        if let Some(warning) = figures::rough_warning(rough.map(|(measure, _)| measure.name(apparatus))) {
            document.gap().paragraph(0, &warning);
        }
        if medium == Medium::Terminal {
            add_remarks(document, "", &self.rules, &self.plan, &self.summary);
            document.conjectures(&self.rules.conjectures());
        }
    }

    fn json(&self, arguments: &[String]) -> Value {
        Provenance::new(arguments, &self.rules).with_play(&self.plan).above(&self.figures())
    }

    fn data(&self) -> Table {
        let mut table = Table::new(["measure", "mean", "low", "high", "games", "seed"]);
        let mut push = |name: String, estimate: Option<Estimate>| {
            let [mean, low, high] = figures::raw(estimate);
            let games = estimate.map_or(0, |it| it.games).to_string();
            table.push([name, mean, low, high, games, self.plan.seed.to_string()]);
        };
        let Figures { wins, clauses, .. } = self.figures();
        wins.into_iter()
            .for_each(|(player, wins)| push(format!("won by {player}"), self.summary.share(wins)));
        for (measure, sample) in &self.summary.samples {
            push(measure.name(self.rules.apparatus), sample.estimate());
        }
        clauses.into_iter().for_each(|it| push(format!("{} applies", it.name), self.summary.share(it.games)));
        table
    }
}

impl SimulationReport<'_> {
    fn figures(&self) -> Figures {
        Figures::new(&self.rules, &self.plan, &self.summary)
    }

    fn is_shown(&self, measure: Measure) -> bool {
        measure.means_something(&self.rules.game) || self.plan.measures.contains(&measure)
    }

    fn tables(&self) -> Vec<Table> {
        let (found, apparatus) = (self.figures(), self.rules.apparatus);
        let shown = |estimate: Option<Estimate>| match estimate {
            Some(estimate) => [figures::value(&estimate), figures::interval(&estimate)],
            None => ["-".to_owned(), String::new()],
        };
        let mut results = Table::new(["result", "games", "share", "95% interval"]);
        let wins = found.wins.iter().map(|(player, wins)| (format!("{player} wins"), *wins));
        let others = [("drawn", found.draws), ("stalled", found.stalled), ("capped", found.capped)];
        let no_winner = (found.no_winner > 0).then_some(("no winner", found.no_winner));
        let others = no_winner.into_iter().chain(others).map(|(name, games)| (name.to_owned(), games));
        let endings = found.endings.iter().map(|(name, games)| (format!("ended by {name}"), *games));
        for (name, games) in wins.chain(others).chain(endings) {
            let [share, interval] = shown(self.summary.share(games));
            results.push([name, thousands(games), share, interval]);
        }

        let mut measures = Table::new(["measure", "mean", "95% interval", "what it counts"]);
        for (measure, sample) in &self.summary.samples {
            use Measure::{Capped, Draws, Ending, Finished, Stalled};
            if !matches!(measure, Draws | Stalled | Capped | Finished | Ending(_)) && self.is_shown(*measure)
            {
                let [mean, interval] = shown(sample.estimate());
                measures.push([measure.name(apparatus), mean, interval, measure.description(apparatus)]);
            }
        }

        let mut clauses = Table::new(["clause", "times a game", "share of games", "95% interval"]);
        for clause in &found.clauses {
            let [share, interval] = shown(self.summary.share(clause.games));
            let times = format!("{:.2}", clause.times as f64 / found.games as f64);
            clauses.push([clause.name.clone(), times, share, interval]);
        }
        [results, measures].into_iter().chain((!found.clauses.is_empty()).then_some(clauses)).collect()
    }
}

/// `1,000 games, seed 1, agents random,random, turn limit 10,000.`
pub fn conditions(plan: &Plan) -> String {
    let skill = plan.skill_trial().map(|SkillGames { games, iterations }| {
        format!(" Skill: {} of search:{iterations} against random.", counted(games, "game"))
    });
    let (games, limit) = (counted(plan.games, "game"), thousands(plan.max_turns.into()));
    let agents = plan.agents.iter().join(",");
    format!("{games}, seed {}, agents {agents}, turn limit {limit}.{}", plan.seed, skill.unwrap_or_default())
}

/// What a reader must know before trusting the figures. `whose` is empty, or such as ` under immune`.
pub fn add_remarks(document: &mut Document, whose: &str, rules: &RuleSet, plan: &Plan, summary: &Summary) {
    if summary.is_exact {
        let remark = "are the same game, since no throw or choice had an alternative. Its figures are exact.";
        document.gap().paragraph(0, &format!("All the games{whose} {remark}"));
    }
    let unfinished = [
        (summary.first_stalled, Measure::Stalled, "stalled"),
        (summary.first_capped, Measure::Capped, "reached the turn limit"),
    ];
    for (first, measure, fate) in unfinished {
        let Some(first) = first else { continue };
        let games = counted(summary.count(measure), "game");
        document
            .gap()
            .paragraph(0, &format!("{games}{whose} {fate}; length and balance leave those out. The first:"));
        let command = run_command(&rules.command_words(), plan.seed, first, &plan.agents, plan.max_turns);
        document.line(&format!("  {command}"));
    }
}
