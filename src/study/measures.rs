//! What can be measured in a game.

use super::statistics::Scale;
use crate::apparatus::{Apparatus, ClauseId};
use crate::compile::Game;
use crate::diagnostic::did_you_mean;
use crate::engine::Watch;
use crate::syntax::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Turns,
    Moves,
    FirstPlayerWins,
    Draws,
    Stalled,
    Capped,
    Finished,
    Choices,
    Captures,
    LeadChanges,
    Skill,
    /// One of [`Apparatus::measures`].
    Declared(usize),
    /// The share of games that this clause ends.
    Ending(ClauseId),
    /// Of the advice that the game was compiled with.
    Advice(Aspect),
}

/// An *occasion* is a choice among moves of which some go against the advice and some do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// Shares of the games of a duel: those won by its follower, and by the player after him.
    FollowerWins,
    OppositeWins,
    /// Shares of the occasions: those on which it was followed, and on which a random move would follow it.
    Followed,
    ByChance,
    /// In a game.
    Occasions,
}

/// Each with its name and what it counts.
pub const BUILT_IN: [(Measure, &str, &str); 11] = [
    (Measure::Turns, "turns", "turns in a finished game"),
    (Measure::Moves, "moves", "moves in a finished game"),
    (Measure::FirstPlayerWins, "first-player-wins", "finished games won by the first player"),
    (Measure::Draws, "draws", "games drawn"),
    (Measure::Stalled, "stalled", "games left with no move and no rule"),
    (Measure::Capped, "capped", "games stopped by the turn limit"),
    (Measure::Finished, "finished", "games ended by the rules"),
    (Measure::Choices, "choices", "legal moves at each move"),
    (Measure::Captures, "captures", "pieces taken in a game"),
    (Measure::LeadChanges, "lead-changes", "changes of lead in a game"),
    (Measure::Skill, "skill", "games that search wins against random play"),
];

impl Measure {
    /// A measure that the file declares, or one that is built in.
    pub fn find(apparatus: &Apparatus, name: &str) -> Result<Self, String> {
        let declared = (0..apparatus.measures.len()).map(Self::Declared);
        let known: Vec<_> =
            declared.chain(BUILT_IN.map(|it| it.0)).map(|it| (it, it.name(apparatus))).collect();
        known.iter().find(|(_, known)| known == name).map(|(measure, _)| *measure).ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|(_, name)| name.as_str()).collect();
            let help = did_you_mean(name, names.iter().copied())
                .unwrap_or_else(|| format!("The measures are: {}.", names.join(", ")));
            format!("there is no measure called `{name}`. {help}")
        })
    }

    /// Those that cost nothing to take, and then the endings.
    pub fn basic(apparatus: &Apparatus, game: &Game) -> Vec<Self> {
        let free =
            BUILT_IN.into_iter().map(|it| it.0).filter(|it| !matches!(it, Self::LeadChanges | Self::Skill));
        let endings = game.clauses.iter().filter(|id| matches!(apparatus.clause(**id).rule, Rule::End(_)));
        free.chain(endings.map(|id| Self::Ending(*id))).collect()
    }

    /// Those that slow play a little: changes of lead, and the file's own.
    pub fn further(apparatus: &Apparatus) -> impl Iterator<Item = Self> + use<> {
        [Self::LeadChanges].into_iter().chain((0..apparatus.measures.len()).map(Self::Declared))
    }

    pub fn name(self, apparatus: &Apparatus) -> String {
        match self {
            Self::Declared(index) => apparatus.measures[index].name.text.clone(),
            Self::Ending(clause) => format!("ended by {}", apparatus.clause_name(clause)),
            Self::Advice(Aspect::FollowerWins) => "follower-wins".to_owned(),
            Self::Advice(Aspect::OppositeWins) => "opposite-wins".to_owned(),
            Self::Advice(Aspect::Followed) => "followed".to_owned(),
            Self::Advice(Aspect::ByChance) => "by-chance".to_owned(),
            Self::Advice(Aspect::Occasions) => "occasions".to_owned(),
            _ => BUILT_IN.iter().filter(|it| it.0 == self).map(|it| it.1).collect(),
        }
    }

    /// Whether one of the file's own, among these, has taken its name.
    pub fn is_hidden(self, mut among: impl Iterator<Item = Self>, apparatus: &Apparatus) -> bool {
        let is_own = |measure| matches!(measure, Self::Declared(_));
        !is_own(self) && among.any(|it| is_own(it) && it.name(apparatus) == self.name(apparatus))
    }

    pub fn description(self, apparatus: &Apparatus) -> String {
        match self {
            Self::Declared(index) => apparatus.measures[index].description.text.clone(),
            Self::Ending(_) => "games ended by this clause".to_owned(),
            _ => BUILT_IN.iter().filter(|it| it.0 == self).map(|it| it.2).collect(),
        }
    }

    pub fn scale(self) -> Scale {
        match self {
            Self::Turns | Self::Moves | Self::Choices | Self::Captures => Scale::Amount,
            Self::LeadChanges | Self::Declared(_) | Self::Advice(Aspect::Occasions) => Scale::Amount,
            _ => Scale::Share,
        }
    }

    /// How closely a program must watch for all of these.
    pub fn watch(measures: &[Self]) -> Watch {
        let has_declared = measures.iter().any(|it| matches!(it, Self::Declared(_)));
        if has_declared { Watch::Measures } else { Watch::Nothing }
    }
}
