//! The report of `simulate`.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::document::{Document, Medium, Table};
use super::provenance::{Provenance, as_map};
use super::{Report, figures, players};
use crate::compile::Game;
use crate::study::RuleSet;
use crate::study::command::run_command;
use crate::study::measures::Measure;
use crate::study::simulate::{ClauseUse, Plan, SkillGames, Summary};
use crate::study::statistics::{Count, Estimate};
use crate::study::strength::Strength;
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strength: Vec<Strength>,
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
    #[serde(skip)]
    count: Count,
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
            let ClauseUse { times, games: count } = summary.clause_use(*id)?;
            Some(ClauseFigures {
                name: apparatus.clause_name(*id).to_owned(),
                times,
                games: count.hits,
                count,
            })
        });
        Self {
            games: summary.games,
            wins: wins(game, summary).map(|(side, wins)| (side.to_owned(), wins.hits)).collect(),
            draws: summary.count(Measure::Draws),
            no_winner: summary.no_winner.hits,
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
            strength: summary.strengths.clone(),
        }
    }
}

/// Of each team, and each player who has none.
fn wins<'a>(game: &'a Game, summary: &'a Summary) -> impl Iterator<Item = (&'a str, &'a Count)> {
    game.captains().map(|player| (game.name_of_side(player), &summary.wins[player]))
}

pub struct SimulationReport<'a> {
    pub rules: RuleSet<'a>,
    pub plan: Plan,
    pub summary: Summary,
}

impl Report for SimulationReport<'_> {
    fn compose(&self, document: &mut Document, medium: Medium) {
        let apparatus = self.rules.apparatus;
        document.paragraph(0, &format!("{} ({})", apparatus.title(), self.rules.command_words()));
        document.line(&conditions(&self.plan));
        for table in self.tables() {
            document.gap().table(2, table);
        }
        let rough = self.summary.samples.iter().filter(|(measure, sample)| {
            self.is_shown(*measure)
                && sample.estimate().is_some_and(|it| it.is_rough && it.interval.is_some())
        });
        document.apart(figures::rough_warning(rough.map(|(measure, _)| measure.name(apparatus))));
        document.strengths(&self.summary.strengths).apart(self.plan.skill_trial().map(|_| players::SKILL));
        if medium == Medium::Terminal {
            add_remarks(document, "", &self.rules, &self.plan, &self.summary);
            document.conjectures(&self.rules.conjectures());
        }
    }

    fn json(&self, arguments: &[String]) -> Value {
        Provenance::new(arguments, &self.rules).with_play(&self.plan).above(&self.figures())
    }

    fn random_play(&self, arguments: &[String]) -> Option<Vec<String>> {
        (self.plan.is_random() && self.summary.had_choices()).then(|| arguments.to_vec())
    }

    fn data(&self) -> Table {
        let mut table = Table::new(["measure", "mean", "low", "high", "games", "seed"]);
        let mut push = |name: String, estimate: Option<Estimate>| {
            let [mean, low, high] = figures::raw(estimate);
            let games = estimate.map_or(0, |it| it.games).to_string();
            table.push([name, mean, low, high, games, self.plan.seed.to_string()]);
        };
        for (side, wins) in wins(&self.rules.game, &self.summary) {
            push(format!("won by {side}"), self.summary.share(wins));
        }
        for (measure, sample) in &self.summary.samples {
            push(measure.name(self.rules.apparatus), sample.estimate());
        }
        for clause in self.figures().clauses {
            push(format!("{} applies", clause.name), self.summary.share(&clause.count));
        }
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
        let Summary { no_winner, samples, .. } = &self.summary;
        let counted = |name: String, count: &Count| (name, count.hits, self.summary.share(count));
        let measured =
            |name: &str, it: Measure| (name.to_owned(), self.summary.count(it), self.summary.estimate(it));
        let wins =
            wins(&self.rules.game, &self.summary).map(|(side, it)| counted(format!("{side} wins"), it));
        let no_winner = (no_winner.hits > 0).then(|| counted("no winner".to_owned(), no_winner));
        let others = [("drawn", Measure::Draws), ("stalled", Measure::Stalled), ("capped", Measure::Capped)];
        let endings = samples.iter().map(|it| it.0).filter(|it| matches!(it, Measure::Ending(_)));
        let others = others.map(|(name, it)| measured(name, it)).into_iter();
        let endings = endings.map(|it| measured(&it.name(apparatus), it));
        for (name, games, estimate) in wins.chain(no_winner).chain(others).chain(endings) {
            let [share, interval] = shown(estimate);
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
            let [share, interval] = shown(self.summary.share(&clause.count));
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
