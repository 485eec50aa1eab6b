//! The declarations that give the state its shape: players, teams, pieces, marks and variables.

use super::MAX_PLAYERS;
use super::compiler::{Compiled, Compiler, Purpose};
use super::game::{Kind, Team, Variable};
use super::ir::Expr;
use super::pieces::Pile;
use super::value::Value;
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use crate::syntax::{self, Holder, Joining, Name, Rule, Splitting};

const MAX_PILES: usize = 128;
const MAX_MARKS: usize = 24;
/// Counts and variables in one position.
const MAX_CELLS: usize = 4_000_000;

impl<'a> Compiler<'a> {
    fn distinct(&mut self, names: &[Name]) -> Compiled<()> {
        for (index, name) in names.iter().enumerate() {
            if let Some(earlier) = names[..index].iter().find(|earlier| earlier.text == name.text) {
                let fault = Diagnostic::error(
                    Code::DuplicateName,
                    name.span,
                    format!("`{}` is listed twice", name.text),
                );
                return Err(self.report(fault.also(earlier.span, "first here").help("Rename one of them.")));
            }
        }
        Ok(())
    }

    pub fn at_most(&mut self, limit: usize, count: usize, things: &str, span: Span) -> Compiled<()> {
        if count <= limit {
            return Ok(());
        }
        self.fault(
            Code::Limit,
            span,
            format!("this makes {count} {things}"),
            format!("There may be at most {limit}."),
        )
    }

    pub fn players(&mut self) -> Compiled<()> {
        let Some((id, Rule::Players(names))) = self.find("players") else {
            if self.apparatus.is_incomplete() {
                return Err(self.give_up());
            }
            let (span, help) = (self.game.title_span, "Add one, such as `players south, north`.");
            return self.fault(Code::MissingClause, span, "this game has no `players` line", help);
        };
        self.at_most(MAX_PLAYERS, names.len(), "players", self.clause(id).span)?;
        self.game.players = names.iter().map(|name| name.text.clone()).collect();
        self.distinct(names)
    }

    pub fn teams(&mut self) -> Compiled<()> {
        let mut listed = Vec::new();
        for (_, clause) in self.clauses() {
            let Rule::Team(names) = &clause.rule else { continue };
            self.at_most(MAX_PLAYERS, names.len(), "players", clause.span)?;
            let members = names.iter().map(|name| self.player(name)).collect::<Compiled<_>>()?;
            listed.extend_from_slice(names);
            self.distinct(&listed)?;
            self.game.teams.push(Team { name: clause.name.text.clone(), members });
        }
        Ok(())
    }

    pub fn player(&mut self, name: &Name) -> Compiled<usize> {
        let players = &self.game.players;
        if let Some(player) = players.iter().position(|player| *player == name.text) {
            return Ok(player);
        }
        let help = did_you_mean(&name.text, players.iter().map(String::as_str))
            .unwrap_or_else(|| format!("The players are: {}.", players.join(", ")));
        self.unknown("no player", &name.text, name.span, help)
    }

    pub fn pieces(&mut self) -> Compiled<()> {
        for (_, clause) in self.clauses() {
            let span = clause.name.span;
            match &clause.rule {
                Rule::Pieces { shared, kinds } => {
                    let players = if *shared { 1 } else { self.game.players.len() };
                    let piles = self.game.pieces.piles.len() + players * kinds.len().max(1);
                    self.at_most(MAX_PILES, piles, "kinds of piece, counting each owner's apart", span)?;
                    self.at_most(
                        MAX_CELLS,
                        piles * self.game.board.square_count(),
                        "piles on the board",
                        span,
                    )?;
                    self.distinct(kinds)?;
                    let kinds =
                        kinds.iter().map(|it| Some(it.text.clone())).chain(kinds.is_empty().then_some(None));
                    for (player, kind) in itertools::iproduct!(0..players, kinds) {
                        let (owner, noun) = ((!shared).then_some(player), clause.name.text.clone());
                        self.game.pieces.piles.push(Pile { owner, noun, kind });
                    }
                }
                Rule::Mark { joining, splitting } => {
                    self.at_most(MAX_MARKS, self.game.pieces.marks.len() + 1, "marks", span)?;
                    let pieces = &mut self.game.pieces;
                    let bit_if = |holds: bool| u32::from(holds) << pieces.marks.len();
                    pieces.rules.joining_any |= bit_if(*joining == Joining::Any);
                    pieces.rules.joining_all |= bit_if(*joining == Joining::All);
                    pieces.rules.with_leavers |=
                        bit_if(matches!(splitting, Splitting::Both | Splitting::Leavers));
                    pieces.rules.with_stayers |=
                        bit_if(matches!(splitting, Splitting::Both | Splitting::Stayers));
                    pieces.marks.push(clause.name.text.clone());
                    let wording = clause.grounds.worded.as_ref().filter(|it| !it.text.is_empty());
                    self.game.mark_wordings.push(wording.map_or(&clause.name.text, |it| &it.text).clone());
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn variables(&mut self) {
        for (_, clause) in self.clauses() {
            if let Rule::Variable { holder, initial } = &clause.rule {
                self.declare_variable(clause, *holder, initial).ok();
            }
        }
    }

    fn declare_variable(
        &mut self,
        clause: &syntax::Clause,
        holder: Holder,
        initial: &'a syntax::Expr,
    ) -> Compiled<()> {
        let (name, wording) = (&clause.name, clause.grounds.worded.as_ref());
        let first = self.game.initial_values.len();
        let (kind, _) = self.before_play(|this| this.any_one(initial))?;
        if kind == Kind::Line {
            let help = "Keep one of its squares, and ask for the `lines through` that.";
            return self.fault(Code::WrongType, initial.span, "a variable cannot hold a line", help);
        }
        let value = |this: &mut Self, viewer| {
            this.unit(viewer, Purpose::Constant, |this| this.constant(initial, kind))
        };
        let values = match holder {
            Holder::Game => vec![value(self, 0)?],
            Holder::Player => {
                (0..self.game.players.len()).map(|viewer| value(self, viewer)).collect::<Compiled<_>>()?
            }
            Holder::Square => vec![value(self, 0)?; self.game.board.square_count() + 1],
        };
        self.at_most(MAX_CELLS, first + values.len(), "values of variables", name.span)?;
        self.game.initial_values.extend(values);
        let (name, words) = (name.text.clone(), wording.map(|it| it.text.clone()));
        self.game.variables.push(Variable { name, kind, holder, first, wording: words });
        let unfilled =
            |text: &str| text.replace("{value}", "").replace(holder.blank(), "").contains(['{', '}']);
        let Some(wording) = wording.filter(|it| unfilled(&it.text)) else { return Ok(()) };
        let help =
            "Only `{value}` can stand in braces, and `{player}` or `{square}` if there is a value for each.";
        self.fault(Code::BadNotation, wording.span, "a variable cannot be worded like this", help)
    }

    pub fn variable(&mut self, name: &str, square: Option<Expr>, span: Span) -> Compiled<Value> {
        self.only_in_play(span)?;
        let Some(&Variable { kind, holder, first, .. }) =
            self.game.variables.iter().find(|it| it.name == name)
        else {
            return Err(self.give_up());
        };
        let expr = match (holder, square) {
            (_, Some(square)) => Expr::SquareVariable { first, square: square.into() },
            (Holder::Player, _) => Expr::Variable(first + self.scope.viewer),
            _ => Expr::Variable(first),
        };
        Ok(Value::One(kind, expr))
    }
}
