//! A game as the engine is to play it: the rules lowered to plain steps, then improved by passes.
//!
//! A part of a plan is worked out when it is asked for, since many questions are never put.

mod levels;
mod lower;
mod order;
mod passes;
mod print;
mod questions;
mod shape;
mod sieve;

use std::sync::Arc;

pub use lower::staged;
pub use order::in_order_of_search;
pub use passes::Passes;
pub use questions::QuestionFacts;
pub use shape::{
    Detail, Hazard, Leap, Menu, Op, Pairs, Reach, Search, SidePlan, Watch, form_bit, mentions_path,
};
pub use sieve::{squares_of, words_for};

use crate::compile::Game;
use crate::compile::ir::{Effect, Expr};
use shape::{Purpose, Setting};

pub struct Plan {
    pub game: Arc<Game>,
    pub watch: Watch,
    pub questions: Vec<QuestionFacts>,
    passes: Passes,
}

impl Plan {
    pub fn new(game: Arc<Game>, watch: Watch, passes: Passes) -> Self {
        Self { questions: questions::facts(&game), game, watch, passes }
    }

    fn setting(&self) -> Setting<'_> {
        Setting { game: &self.game, watch: self.watch, questions: &self.questions }
    }

    pub fn side(&self, player: usize) -> SidePlan {
        // Those who watch are told of the vetoes in the order of the rules.
        let is_watched = self.watch == Watch::Everything;
        let waiting = order::waiting_form(&self.game, player).filter(|_| !is_watched);
        let mut side = lower::side(&self.game, player, self.offered(player, is_watched, waiting), waiting);
        self.passes.improve_side(&mut side, self.setting());
        side
    }

    /// The search for each form's legal moves.
    pub fn offered(&self, player: usize, judges_every_veto: bool, waiting: Option<usize>) -> Vec<Search> {
        let search = |(form, after)| {
            self.search(player, form, Purpose::Offer { after, judges_every_veto }, &Expr::TRUE)
        };
        order::searched_before(&self.game, player, waiting).into_iter().enumerate().map(search).collect()
    }

    /// The searches for the moves that a `can` or `most` asks about.
    pub fn asked(&self, question: usize) -> Vec<Search> {
        let question = &self.game.questions[question];
        let purpose = Purpose::Answer { asker: question.asker };
        let search = |(form, wanted): &(usize, Expr)| self.search(question.player, *form, purpose, wanted);
        let is_hopeless = |op: &Op| matches!(op, Op::Require(Expr::Const(0)));
        question.forms.iter().map(search).filter(|search| !search.ops.iter().any(is_hopeless)).collect()
    }

    /// The search for everything that looks like a move of a form, legal or not.
    pub fn candidates(&self, player: usize, form: usize) -> Search {
        lower::search(self.setting(), player, form, Purpose::Explain, &Expr::TRUE)
    }

    fn search(&self, player: usize, form: usize, purpose: Purpose, wanted: &Expr) -> Search {
        let mut search = lower::search(self.setting(), player, form, purpose, wanted);
        self.passes.improve_search(&mut search, self.setting());
        search
    }

    /// What sets up the `position` of an example.
    pub fn opening(&self) -> Vec<Effect> {
        let mut effects = self.game.opening.as_ref().map_or_else(Vec::new, |opening| opening.effects.clone());
        lower::settle_selections(&mut effects, &self.game);
        effects
    }
}
