//! Phrases that pick out pieces: `my started men on here`.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::compiler::{Compiled, Compiler, Local};
use super::game::Kind;
use super::ir::{Expr, Extent, Piles, Selection};
use super::pieces::{Pile, PileId};
use super::value::Value;
use crate::diagnostic::{Code, Span, did_you_mean};
use crate::syntax::{self, Binary, ExprKind, Name};

/// Whose pieces a phrase means.
#[derive(Clone, Copy)]
enum Owner {
    Player(usize),
    Allies(usize),
    Enemies(usize),
}

impl<'a> Compiler<'a> {
    /// Whether the word is a noun for pieces, or a kind of them.
    pub fn names_pieces(&self, word: &str) -> bool {
        self.game.pieces.piles.iter().any(|pile| is_called(pile, word))
    }

    pub fn mark_bit(&self, word: &str) -> Option<u32> {
        self.game.pieces.marks.iter().position(|mark| mark == word).map(|index| 1 << index)
    }

    /// Where pieces could be meant, a noun for them comes before a param of the same name.
    pub fn value_or_pieces(&mut self, expr: &'a syntax::Expr) -> Compiled<Value> {
        match &expr.kind {
            ExprKind::Name(name) if self.local(&name.text).is_none() && self.names_pieces(&name.text) => {
                self.phrase(std::slice::from_ref(name)).map(Value::Pieces)
            }
            ExprKind::Binary(Binary::Of, left, right) => {
                self.nested(expr.span, |this| this.of(left, right, Self::value_or_pieces))
            }
            _ => self.value(expr),
        }
    }

    pub fn selection(&mut self, expr: &'a syntax::Expr) -> Compiled<Selection> {
        match self.value_or_pieces(expr)? {
            Value::Pieces(selection) => Ok(selection),
            other => self.mismatch("pieces", &other, expr.span),
        }
    }

    #[inline(never)]
    pub fn pieces_on(&mut self, pieces: &'a syntax::Expr, squares: &'a syntax::Expr) -> Compiled<Selection> {
        let (selection, place) = (self.selection(pieces), self.value(squares));
        self.narrowed((selection?, pieces.span), (place?, squares.span))
    }

    #[inline(never)]
    pub fn narrowed(&mut self, pieces: (Selection, Span), squares: (Value, Span)) -> Compiled<Selection> {
        let ((selection, span), (place, place_span)) = (pieces, squares);
        self.has_no_place(
            &selection.extent,
            span,
            "Say only once where they are, with `from` if the line has one.",
        )?;
        let extent = match place {
            Value::One(kind, _) if kind != Kind::Line => {
                Extent::Square(self.as_one(place, Kind::Square, place_span)?.into())
            }
            _ => Extent::Squares(self.as_many(place, Kind::Square, place_span)?.distinct().into()),
        };
        Ok(Selection { extent, ..selection })
    }

    pub fn has_no_place(&mut self, extent: &Extent, span: Span, help: &str) -> Compiled<()> {
        match extent {
            Extent::Everywhere => Ok(()),
            _ => self.fault(Code::WrongType, span, "these pieces have been given a place already", help),
        }
    }

    /// A selection that has neither a number nor a place.
    pub fn whole_piles(&mut self, selection: Selection, span: Span) -> Compiled<Piles> {
        if selection.amount.is_none() && selection.extent == Extent::Everywhere {
            return Ok(selection.piles);
        }
        let help =
            "Name the pieces alone. To ask for so many, write `squares where count(my men on it) > 1`.";
        self.fault(Code::WrongType, span, "pieces cannot have a number or a place here", help)
    }

    pub fn single_pile(&mut self, piles: &[PileId], span: Span) -> Compiled<PileId> {
        if let [pile] = piles {
            return Ok(*pile);
        }
        let phrases: Vec<_> = piles.iter().map(|pile| self.seen_phrase(*pile)).collect();
        let help = match phrases.as_slice() {
            [] => "Say whose they are, and of what kind.".to_owned(),
            _ => format!("Say which: `{}`.", phrases.join("` or `")),
        };
        self.fault(Code::AmbiguousPieces, span, "exactly one owner and kind of piece is needed here", help)
    }

    fn seen_phrase(&self, id: PileId) -> String {
        let players = &self.game.players;
        let whose = |player: usize| match players.len() {
            _ if player == self.scope.viewer => "my".to_owned(),
            2 => "enemy".to_owned(),
            _ => players[player].clone(),
        };
        self.game.pieces.phrase(id, &(0..players.len()).map(whose).collect::<Vec<_>>())
    }

    #[inline(never)]
    pub fn phrase(&mut self, words: &[Name]) -> Compiled<Selection> {
        let mut ids: Vec<PileId> = self.game.pieces.ids().collect();
        let (mut marks, mut is_named) = (0, false);
        for (index, word) in words.iter().enumerate() {
            let (pieces, text) = (&self.game.pieces, word.text.as_str());
            let is_last = index + 1 == words.len();
            let help = if self.names_pieces(text) {
                is_named = true;
                ids.retain(|id| is_called(pieces.pile(*id), text));
                "It does not go with the words before it. Shared pieces have no owner, and a pile is of one kind."
            } else if let Some(bit) = self.mark_bit(text).filter(|_| !is_last || is_named) {
                marks |= bit;
                continue;
            } else if let Some(owner) = self.owner(text).filter(|_| index == 0) {
                let is_meant = |found: usize| match owner {
                    Owner::Player(player) => found == player,
                    Owner::Allies(player) => self.game.are_allies(player, found),
                    Owner::Enemies(player) => !self.game.are_allies(player, found),
                };
                ids.retain(|id| pieces.pile(*id).owner.is_some_and(is_meant));
                "No such player has pieces of his own. Shared pieces are named without an owner."
            } else {
                return self.not_a_word_for_pieces(words, index);
            };
            if ids.is_empty() {
                return self.fault(
                    Code::NoSuchPieces,
                    word.span,
                    format!("`{text}` leaves no pieces to be meant"),
                    help,
                );
            }
        }
        Ok(Selection { piles: Piles { ids, marks }, extent: Extent::Everywhere, amount: None })
    }

    fn owner(&self, word: &str) -> Option<Owner> {
        if let Some(Local::Value(Value::One(Kind::Player, Expr::Const(player)))) = self.local(word) {
            return usize::try_from(*player).ok().map(Owner::Player);
        }
        let (viewer, players) = (self.scope.viewer, &self.game.players);
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        match players.iter().position(|player| player == word) {
            Some(player) => Some(Owner::Player(player)),
            None if is("my") => Some(Owner::Player(viewer)),
            None if is("opponent") => Some(Owner::Player((viewer + 1) % players.len().max(1))),
            None if is("our") => Some(Owner::Allies(viewer)),
            None if is("partner") => self.partner().map(Owner::Player),
            None => is("enemy").then_some(Owner::Enemies(viewer)),
        }
    }

    fn not_a_word_for_pieces<T>(&mut self, words: &[Name], index: usize) -> Compiled<T> {
        let Name { text, span } = &words[index];
        if self.game.pieces.piles.is_empty() && self.wants_constant() {
            return self.not_yet_known(*span);
        }
        let pieces = &self.game.pieces;
        let words = pieces.piles.iter().flat_map(|pile| pile.kind.iter().chain([&pile.noun]));
        let known: BTreeSet<&str> = words.map(String::as_str).collect();
        let others = pieces.marks.iter().chain(&self.game.players).map(String::as_str).chain(["my", "enemy"]);
        let help = match did_you_mean(text, known.iter().copied().chain(others)) {
            _ if matches!(self.local(text), Some(Local::Value(Value::One(Kind::Player, _)))) => {
                format!(
                    "Take that player's view instead: `count(my men) of {text}`, or `for each player {{ when mover is {text}; ... }}`."
                )
            }
            _ if matches!(self.find(text), Some((_, syntax::Rule::Store { .. }))) => {
                format!(
                    "`{text}` alone is the mover's. Another player's is `{text} of partner` or `{text} of opponent`."
                )
            }
            _ if ["here", "origin", "destination"].contains(&text.as_str()) => {
                format!("To ask what stands there, write `count(my men on {text}) > 0`.")
            }
            _ if index == 0
                && (self.local(text).is_some()
                    || matches!(self.find(text), Some((_, syntax::Rule::Param { .. })))) =>
            {
                format!("For so many pieces, write `{text} of ...`. Otherwise something is missing after it.")
            }
            Some(suggestion) => suggestion,
            None if known.is_empty() => "Declare the pieces first, as in `pieces men`.".to_owned(),
            None => format!(
                "Words in a row name pieces: `my`, `enemy` or a player, then any marks, then some of: {}.",
                known.iter().join(", ")
            ),
        };
        self.unknown("no owner, kind or piece", text, *span, help)
    }
}

fn is_called(pile: &Pile, word: &str) -> bool {
    pile.noun == word || pile.kind.as_deref() == Some(word)
}
