//! What a report says of those who played its games.

use itertools::Itertools;

use super::document::{Document, Table};
use super::figures;
use crate::agents::AgentSpec;
use crate::agents::skilled::{Effort, Score};
use crate::input::printable;
use crate::study::command::quoted;
use crate::study::reproduce::{DROPPED_OPTIONS, without_options};
use crate::study::strength::{Strength, Trial};
use crate::wording::{counted, thousands};

/// Why the measure `skill` is not the last word.
pub const SKILL: &str = "The measure skill rests on a short search, which plays long games badly and may miss the skill \
                         that there is. `--agents skilled,random` is the stronger test.";

/// For the head of a report on random play. `arguments` are those of its command, if it has one.
pub(super) fn random_play(arguments: &[String]) -> Document {
    let mut document = Document::default();
    let warning = "Play is random here, and good players may find otherwise.";
    let kept = without_options(arguments, &[DROPPED_OPTIONS, &["--agents", "--shard"]].concat());
    if kept.is_empty() {
        document.paragraph(0, &format!("{warning} The agent `skilled` shows how they play."));
    } else {
        let command = format!("  ludus {} --agents skilled", kept.iter().map(|it| quoted(it)).join(" "));
        document.paragraph(0, &format!("{warning} For skilled play:")).line(&printable(&command));
    }
    document
}

/// `98.2% of 500 games (96.1% to 99.3%)`, and those that nobody won.
fn winnings(trial: &Trial) -> String {
    let Some(share) = trial.share() else { return "none".to_owned() };
    let Score { drawn, unfinished, .. } = trial.score;
    let others = [(drawn, "drawn"), (unfinished, "unfinished")].into_iter().filter(|(games, _)| *games > 0);
    let others: String =
        others.map(|(games, fate)| format!("; {} {fate}", thousands(games.into()))).collect();
    format!(
        "{} of {} ({}{others})",
        figures::value(&share),
        counted(share.games, "game"),
        figures::interval(&share)
    )
}

fn harder(strength: &Strength) -> String {
    match strength.agent.parse() {
        Ok(AgentSpec::Skilled(Effort(effort))) if effort < Effort::GREATEST.0 => {
            format!(" `--agents skilled:{}` learns longer.", Effort::GREATEST.0.min(3 * effort))
        }
        _ => String::new(),
    }
}

const LUCK: &str =
    "Intervals allow for the luck of learning, and nothing is called clear unless all these learners agree.";

/// `5 players`
fn number(strength: &Strength) -> String {
    counted(strength.learners as u64, "player")
}

/// Of the players of one rule set.
fn strength(strength: &Strength) -> String {
    let Strength { agent, against_greedy, against_half_learnt, .. } = strength;
    if strength.games_learnt_from == 0 {
        return format!("`{agent}` had nothing to learn, since nobody had a choice.");
    }
    let (games, harder) = (counted(strength.games_learnt_from, "game"), harder(strength));
    let learnt =
        format!("`{agent}` learnt from about {games} against itself, for each of {}.", number(strength));
    if strength.seats == 1 {
        return format!("{learnt} In trials it won {}.{harder}", winnings(against_greedy));
    }
    let growth = match strength.is_improving {
        true => "so it was still improving",
        false => "which leaves it open whether it was still improving",
    };
    let Score { won, lost, .. } = against_half_learnt.score;
    format!(
        "{learnt} Against `greedy` it won {}. Against itself when half learnt it won {} and lost {}, {growth}.{harder}",
        winnings(against_greedy),
        counted(won.into(), "game"),
        thousands(lost.into()),
    )
}

/// Of the players of one rule set or of many, in a paragraph for each agent.
pub fn strengths<'a>(all: impl IntoIterator<Item = &'a Strength>) -> Vec<String> {
    let all = all.into_iter().collect_vec();
    let of_agent = |agent: &String| {
        let own = all.iter().copied().filter(|it| it.agent == *agent).collect_vec();
        if own.iter().all_equal() {
            return strength(own[0]);
        }
        let shares = own.iter().filter_map(|it| it.against_greedy.share());
        let shares =
            shares.sorted_by(|a, b| a.value.total_cmp(&b.value)).map(|it| figures::value(&it)).collect_vec();
        let at = |index: usize| shares.get(index).map_or("-", String::as_str);
        let improving = own.iter().filter(|it| it.is_improving).count();
        let improving = if improving == 0 { "none".to_owned() } else { improving.to_string() };
        format!(
            "`{agent}` learnt {} for each of {} sets of rules. Against `greedy` it won from {} to {} of its games, and {} \
             at the median. It was clearly still improving under {improving} of them.{}",
            number(own[0]),
            own.len(),
            at(0),
            at(shares.len().saturating_sub(1)),
            at(shares.len() / 2),
            harder(own[0]),
        )
    };
    let luck = (!all.is_empty()).then(|| LUCK.to_owned());
    all.iter().map(|it| &it.agent).unique().map(of_agent).chain(luck).collect()
}

impl Document {
    /// Nothing, unless there were skilled players.
    pub fn strengths<'a>(&mut self, all: impl IntoIterator<Item = &'a Strength>) -> &mut Self {
        self.apart(Some(strengths(all).join(" ")).filter(|text| !text.is_empty()))
    }
}

/// A row for each rule set, by its name.
pub fn table<'a>(all: impl Iterator<Item = (&'a str, &'a Strength)>) -> Table {
    let mut table = Table::new(["players of", "won against greedy", "still improving"]);
    for (name, strength) in all {
        table.push([
            name,
            &winnings(&strength.against_greedy),
            if strength.is_improving { "yes" } else { "not clearly" },
        ]);
    }
    table
}
