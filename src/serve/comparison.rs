//! Two readings of a crux: their clauses, the game in which they part, and their figures.

use std::sync::{Mutex, TryLockError};

use serde::{Deserialize, Serialize};

use super::effort::affords;
use super::setup::{Settled, Setup};
use super::{Answer, Shelf, Trouble};
use crate::agents::AgentSpec;
use crate::apparatus::grounds::ClauseNote;
use crate::engine::DEFAULT_MAX_TURNS;
use crate::report::compare::{Report, Story};
use crate::report::figures::CAVEAT;
use crate::report::simulate::fault_diagnostic;
use crate::report::svg::{Diagram, Drawing};
use crate::running::pool;
use crate::session::Act;
use crate::study::command::command_words;
use crate::study::compare::{Contender, compare};
use crate::study::measures::Measure;
use crate::study::parting::{Fact, Parting, Relation};
use crate::study::runner::{Halt, Runner, Stopped};
use crate::study::simulate::{DEFAULT_SEED, Plan};

const MAX_GAMES: u32 = 10_000;
/// Each is played under both readings for the figures, and again in search of a parting.
const PLAYINGS_OF_A_GAME: u32 = 4;

#[derive(Deserialize)]
pub(super) struct CompareRequest {
    setup: Setup,
    crux: String,
    readings: [String; 2],
    games: u32,
}

#[derive(Serialize)]
pub(super) struct Compared {
    sides: [Side; 2],
    parting: Option<PartingGame>,
    /// In how many games no difference was found. None too if the rules are the same.
    alike_in: Option<u64>,
    /// The measures that the second reading clearly raises, and those that it clearly lowers.
    raises: Vec<String>,
    lowers: Vec<String>,
    /// All that it changes, in words.
    effects: String,
    rough_warning: Option<String>,
    plots: Vec<(String, Drawing)>,
    has_one_game: bool,
    caveat: &'static str,
    command: String,
}

#[derive(Serialize)]
struct Side {
    name: String,
    /// The clauses that the other does not have.
    clauses: Vec<ClauseNote>,
}

#[derive(Serialize)]
struct PartingGame {
    turn: u32,
    #[serde(flatten)]
    story: Story,
    acts: Vec<Act>,
    /// After so many of the acts the two still show the same position.
    agreed: usize,
    branches: [Branch; 2],
}

#[derive(Serialize)]
struct Branch {
    board: Drawing,
    responsible: Vec<ClauseNote>,
}

/// Plays one comparison at a time, on threads of its own.
pub(super) struct Comparer(Mutex<rayon::ThreadPool>);

impl Comparer {
    pub fn new() -> std::io::Result<Self> {
        Ok(Self(Mutex::new(pool(None)?)))
    }

    pub fn compare(&self, shelf: &Shelf, request: &CompareRequest) -> Answer<Compared> {
        let pool = match self.0.try_lock() {
            Ok(pool) => pool,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return Err(Trouble::new("Another comparison is still being played. Try again shortly."));
            }
        };
        let settled = request.setup.settle(shelf)?;
        let apparatus = settled.apparatus();
        let contenders = [request.contender(&settled, 0)?, request.contender(&settled, 1)?];
        let command = request.command(&settled);
        let is_affordable =
            |it: &Contender| affords(&it.game, request.games.saturating_mul(PLAYINGS_OF_A_GAME));
        if !(1..=MAX_GAMES).contains(&request.games) || !contenders.iter().all(is_affordable) {
            return Err(Trouble::new(format!(
                "The workbench plays from 1 to {MAX_GAMES} games, and no more than take about a minute. \
                 Ask for fewer, or run this in a terminal: `{command}`"
            )));
        }
        let plans = contenders.each_ref().map(|contender| {
            let agents = vec![AgentSpec::Random; contender.game.players.len()];
            let plan = Plan::new(request.games.into(), DEFAULT_SEED, agents, DEFAULT_MAX_TURNS);
            Plan { measures: Measure::further(apparatus).collect(), ..plan }
        });
        let comparison = compare(&contenders, &plans, Runner::new(&*pool, &())).map_err(|halt| {
            let Halt::Fault(fault) = halt else { return Trouble::new(Stopped.to_string()) };
            let choices = &contenders[fault.rule_set].choices;
            Trouble::in_rules(apparatus, &[fault_diagnostic(apparatus, choices, DEFAULT_MAX_TURNS, &fault)])
        })?;
        let report =
            Report { contenders: &contenders, plans: &plans, comparison: &comparison, left_out: &[] };
        Ok(Compared::of(&report, command))
    }
}

impl CompareRequest {
    fn contender<'a>(&self, settled: &'a Settled, side: usize) -> Answer<Contender<'a>> {
        let apparatus = settled.apparatus();
        let reading = apparatus.find_reading(apparatus.find_crux(&self.crux)?, &self.readings[side])?;
        let choices = apparatus.adjust(&settled.choices, &[&settled.wanted[..], &[reading]].concat());
        let choices = choices.map_err(|conflict| {
            Trouble::new(format!(
                "{}. Choose another reading of that crux.",
                conflict.diagnostic(apparatus).message
            ))
        })?;
        Contender::of_reading(apparatus, choices, reading)
            .map_err(|faults| Trouble::in_rules(apparatus, &faults))
    }

    /// What gives the same figures in a terminal.
    fn command(&self, settled: &Settled) -> String {
        let rules = command_words(settled.apparatus(), &settled.choices);
        let Self { crux, readings: [first, second], games, .. } = self;
        format!("ludus compare {rules} --crux {crux} --readings {first},{second} --games {games}")
    }
}

impl Compared {
    fn of(report: &Report, command: String) -> Self {
        let (pair, rival) = ([&report.contenders[0], &report.contenders[1]], &report.comparison.rivals[0]);
        let side = |side: usize| {
            let own = pair[side].clauses_not_in(pair[1 - side]);
            let clauses = own.into_iter().map(|id| ClauseNote::of(pair[side].apparatus, id)).collect();
            Side { name: pair[side].name.clone(), clauses }
        };
        let [raises, lowers] = rival.raises_and_lowers();
        Self {
            sides: [0, 1].map(side),
            parting: match &rival.relation {
                Relation::Parting(parting) => Some(PartingGame::of(pair, parting)),
                _ => None,
            },
            alike_in: if let Relation::NoDifference { games } = rival.relation { Some(games) } else { None },
            raises,
            lowers,
            effects: report.effects(1),
            rough_warning: report.rough_warning(),
            plots: report.plots().into_iter().map(|plot| (plot.title().to_owned(), plot)).collect(),
            has_one_game: report.comparison.summaries.iter().any(|summary| summary.is_exact),
            caveat: CAVEAT,
            command,
        }
    }
}

impl PartingGame {
    fn of(pair: [&Contender; 2], parting: &Parting) -> Self {
        let branch = |side: usize| {
            let (view, contender) = (&parting.views[side], pair[side]);
            let moves: Vec<_> = view.own_moves.iter().map(|own| own.info.clone()).collect();
            let disputed = view.facts.iter().filter_map(|fact| match fact {
                Fact::Pieces { square, .. } | Fact::Mark { square, .. } => Some(*square),
                _ => None,
            });
            let (marked, title) = (disputed.collect::<Vec<_>>(), format!("Under {}", contender.name));
            Branch {
                board: Diagram::new(&contender.game, &title)
                    .position(&view.state)
                    .moves(&moves)
                    .marked(&marked)
                    .draw(),
                responsible: view
                    .responsible
                    .iter()
                    .map(|id| ClauseNote::of(contender.apparatus, *id))
                    .collect(),
            }
        };
        Self {
            turn: parting.turn,
            story: Story::of(pair, parting),
            acts: parting.acts.clone(),
            agreed: parting.agreed().len(),
            branches: [0, 1].map(branch),
        }
    }
}
