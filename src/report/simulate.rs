//! The report of `simulate`.

use std::io::{self, Write};

use serde::Serialize;

use super::figures::{self, write_wrapped};
use super::provenance::{Provenance, as_map, write_conjectures};
use super::table::{Markdown, Table};
use crate::apparatus::grounds::conjectures;
use crate::apparatus::{Apparatus, Choices};
use crate::compile::Game;
use crate::diagnostic::Diagnostic;
use crate::study::command::{agent_list, command_words, run_command};
use crate::study::measures::Measure;
use crate::study::parallel::GameFault;
use crate::study::simulate::{Plan, SkillGames, Summary};
use crate::study::statistics::Estimate;
use crate::syntax::Rule;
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
    pub fn new(apparatus: &Apparatus, game: &Game, plan: &Plan, summary: &Summary) -> Self {
        let (mut endings, mut measures) = (Vec::new(), Vec::new());
        for (measure, sample) in &summary.samples {
            match measure {
                Measure::Ending(id) => endings.push((apparatus.clause_name(*id).to_owned(), sample.total())),
                _ => measures.push((measure.name(apparatus), sample.estimate())),
            }
        }
        let active = game.clauses.iter().filter(|id| can_apply(&apparatus.clause(**id).rule));
        let clauses = active.filter_map(|id| {
            let used = summary.clause_use(*id)?;
            Some(ClauseFigures {
                name: apparatus.clause_name(*id).to_owned(),
                times: used.times,
                games: used.games,
            })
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

/// Whether such a clause acts in play, as against declaring something.
fn can_apply(rule: &Rule) -> bool {
    use Rule::{End, Forbid, Link, Move, Option, Permit, Skip, Step, Trigger};
    matches!(rule, Link { .. } | Step { .. } | Move { .. } | Option { .. } | Trigger { .. })
        || matches!(rule, Forbid(_) | Skip(_) | Permit { .. } | End(_))
}

pub struct Report<'a> {
    pub apparatus: &'a Apparatus,
    pub choices: &'a Choices,
    pub game: &'a Game,
    pub plan: &'a Plan,
    pub summary: &'a Summary,
}

impl Report<'_> {
    pub fn json(&self, arguments: &[String]) -> impl Serialize {
        #[derive(Serialize)]
        struct Json {
            #[serde(flatten)]
            provenance: Provenance,
            #[serde(flatten)]
            figures: Figures,
        }
        let Plan { agents, seed, max_turns, .. } = self.plan;
        let provenance = Provenance::new(arguments, self.apparatus, self.choices, self.game)
            .with_play(agents, *seed, *max_turns);
        Json { provenance, figures: self.figures() }
    }

    fn figures(&self) -> Figures {
        Figures::new(self.apparatus, self.game, self.plan, self.summary)
    }

    /// A row for each figure, unrounded.
    pub fn csv(&self) -> Table {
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
            push(measure.name(self.apparatus), sample.estimate());
        }
        clauses.into_iter().for_each(|it| push(format!("{} applies", it.name), self.summary.share(it.games)));
        table
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        let out = &mut Markdown::new(out);
        writeln!(out, "{}", conditions(self.plan))?;
        self.tables().iter().try_for_each(|table| out.table(table))?;
        self.write_warning(out)
    }

    fn write_warning(&self, out: &mut dyn Write) -> io::Result<()> {
        let rough = self.summary.samples.iter().filter(|(measure, sample)| {
            self.is_shown(*measure)
                && sample.estimate().is_some_and(|it| it.is_rough && it.interval.is_some())
        });
        let warning = figures::rough_warning(rough.map(|(measure, _)| measure.name(self.apparatus)));
        warning.map_or(Ok(()), |warning| writeln!(out).and_then(|()| write_wrapped(out, "", &warning)))
    }

    fn is_shown(&self, measure: Measure) -> bool {
        measure.means_something(self.game) || self.plan.measures.contains(&measure)
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let rules = command_words(self.apparatus, self.choices);
        write_wrapped(out, "", &format!("{} ({rules})", self.apparatus.title()))?;
        writeln!(out, "{}", conditions(self.plan))?;
        for table in self.tables() {
            writeln!(out)?;
            table.write_text(out, "  ")?;
        }
        self.write_warning(out)?;
        write_remarks(out, "", &rules, self.plan, self.summary)?;
        write_conjectures(out, &conjectures(self.apparatus, self.choices))
    }

    fn tables(&self) -> Vec<Table> {
        let found = self.figures();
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
                measures.push([
                    measure.name(self.apparatus),
                    mean,
                    interval,
                    measure.description(self.apparatus),
                ]);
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
    let agents = agent_list(&plan.agents);
    format!("{games}, seed {}, agents {agents}, turn limit {limit}.{}", plan.seed, skill.unwrap_or_default())
}

/// What a reader must know before trusting the figures. `whose` is empty, or such as ` under immune`.
pub fn write_remarks(
    out: &mut dyn Write,
    whose: &str,
    rules: &str,
    plan: &Plan,
    summary: &Summary,
) -> io::Result<()> {
    if summary.is_exact {
        writeln!(out)?;
        let remark = "are the same game, since no throw or choice had an alternative. Its figures are exact.";
        write_wrapped(out, "", &format!("All the games{whose} {remark}"))?;
    }
    let unfinished = [
        (summary.first_stalled, Measure::Stalled, "stalled"),
        (summary.first_capped, Measure::Capped, "reached the turn limit"),
    ];
    for (first, measure, fate) in unfinished {
        let Some(first) = first else { continue };
        writeln!(out)?;
        let games = counted(summary.count(measure), "game");
        write_wrapped(
            out,
            "",
            &format!("{games}{whose} {fate}; length and balance leave those out. The first:"),
        )?;
        writeln!(out, "  {}", run_command(rules, plan.seed, first, &plan.agents, plan.max_turns))?;
    }
    Ok(())
}

/// The fault, with the command that plays the game in which it arose.
pub fn fault_diagnostic(
    apparatus: &Apparatus,
    choices: &Choices,
    max_turns: u32,
    fault: &GameFault,
) -> Diagnostic {
    let rules = command_words(apparatus, choices);
    let command = run_command(&rules, fault.seed, fault.game_number, &fault.agents, max_turns);
    fault.fault.diagnostic().help(format!("To see it happen: {command}"))
}
