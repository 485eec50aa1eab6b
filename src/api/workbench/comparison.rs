//! Two readings of a crux: their clauses, the game in which they part, and their figures.

use serde::{Deserialize, Serialize};

use super::Setup;
use super::effort::{Clock, affords};
use crate::api::compare::Lineup;
use crate::api::{self, Error, Result, Sampling};
use crate::apparatus::Apparatus;
use crate::apparatus::grounds::ClauseNote;
use crate::report::compare::figure::branch_board;
use crate::report::compare::{Story, notes};
use crate::report::figures::CAVEAT;
use crate::report::svg::Drawing;
use crate::session::Act;
use crate::study::RuleSet;
use crate::study::command::command_words;
use crate::study::parting::Parting;
use crate::study::runner::Runner;

const MAX_GAMES: u32 = 10_000;
/// Each is played under both readings for the figures, and again in search of a parting.
const PLAYINGS_OF_A_GAME: u32 = 4;

#[derive(Deserialize)]
pub struct CompareRequest {
    pub setup: Setup,
    crux: String,
    readings: [String; 2],
    games: u32,
}

#[derive(Serialize)]
pub struct Compared {
    summary: Vec<String>,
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

pub fn compare(
    apparatus: &Apparatus,
    request: &CompareRequest,
    runner: Runner,
    now: Clock,
) -> Result<Compared> {
    let CompareRequest { setup, crux, readings: readings @ [first, second], games } = request;
    let (chosen, id) = (setup.settle(apparatus)?.0, apparatus.find_crux(crux)?);
    let readings = readings.iter().map(|name| apparatus.find_reading(id, name)).collect::<Result<_, _>>()?;
    let Lineup { contenders, left_out } = Lineup::of(&chosen, id, readings)?;
    if let Some((_, why)) = left_out.first() {
        return Err(Error::Request(format!("{why}. Choose another reading of that crux.")));
    }
    let rules = command_words(apparatus, &chosen.choices);
    let command = format!("ludus compare {rules} --crux {crux} --readings {first},{second} --games {games}");
    let is_affordable = |it: &RuleSet| affords(&it.game, games.saturating_mul(PLAYINGS_OF_A_GAME), now);
    if !(1..=MAX_GAMES).contains(games) || !contenders.iter().all(is_affordable) {
        return Err(Error::Request(format!(
            "The workbench plays from 1 to {MAX_GAMES} games, and no more than take about a minute. \
             Ask for fewer, or run this in a terminal: `{command}`"
        )));
    }
    let request =
        api::CompareRequest { sampling: Sampling::of_random_games((*games).into()), rival_seed: None };
    let report = request.compare(contenders, runner)?;
    let (pair, rival) = ([&report.contenders[0], &report.contenders[1]], &report.rivals[0]);
    let side = |own: &RuleSet, other| Side {
        name: own.name.clone(),
        clauses: notes(own, &own.clauses_not_in(other)),
    };
    let [raises, lowers] = rival.raises_and_lowers();
    let plots = report.telling_rows().into_iter().map(|row| report.plot(&row).draw());
    Ok(Compared {
        summary: report.summary(),
        sides: [side(pair[0], pair[1]), side(pair[1], pair[0])],
        parting: rival.relation.parting().map(|parting| PartingGame::of(pair, parting)),
        alike_in: rival.relation.alike_in(),
        raises,
        lowers,
        effects: report.effects(1),
        rough_warning: report.rough_warning(),
        plots: plots.map(|plot| (plot.title().to_owned(), plot)).collect(),
        has_one_game: report.has_one_game(),
        caveat: CAVEAT,
        command,
    })
}

impl PartingGame {
    fn of(pair: [&RuleSet; 2], parting: &Parting) -> Self {
        let story = Story::of(pair, parting);
        let branches = [0, 1].map(|side| Branch {
            board: branch_board(pair, parting, side, &story),
            responsible: notes(pair[side], &parting.views[side].responsible),
        });
        Self {
            turn: parting.turn,
            story,
            acts: parting.acts.clone(),
            agreed: parting.agreed().len(),
            branches,
        }
    }
}
