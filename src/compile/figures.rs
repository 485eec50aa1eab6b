//! Regions, tracks and links, as each player has them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{Figure, Link, Pass, Square};
use super::compiler::{Compiled, Compiler, Purpose, Reported};
use super::game::Kind;
use super::ir::{List, NOWHERE};
use super::route::{Route, Stretch};
use super::value::Value;
use crate::apparatus::ClauseId;
use crate::diagnostic::{Code, Span};
use crate::syntax::{self, Name, Rule};

/// With a track's own way on, the ways out of a junction fill the bits of a word.
const MAX_LINKS: usize = 63;

#[derive(Clone)]
struct Drawn {
    squares: Arc<[i32]>,
    /// None for a region.
    stretch: Option<Stretch>,
    revisits: bool,
}

#[derive(Default)]
pub(super) struct Figures {
    drawn: FxHashMap<(ClauseId, usize), Compiled<Drawn>>,
    /// For each player, in the order of the board's tracks and links.
    tracks: Vec<Vec<Stretch>>,
    links: Vec<Vec<(i32, i32)>>,
    routes: FxHashMap<(usize, usize, bool), Arc<Route>>,
    pass_numbers: FxHashMap<Pass, i32>,
}

impl Figures {
    pub fn some_walk_passes_a_square_twice(&self) -> bool {
        self.routes.values().any(|route| route.passes_a_square_twice())
    }
}

impl<'a> Compiler<'a> {
    pub fn all_figures(&mut self) {
        let players = self.game.players.len();
        self.figures.tracks = vec![Vec::new(); players];
        self.figures.links = vec![Vec::new(); players];
        for (id, clause) in
            self.clauses().filter(|(_, it)| matches!(it.rule, Rule::Region(_) | Rule::Track { .. }))
        {
            let Ok(views) = self.in_every_view(|this| this.drawn(id, clause.name.span)) else { continue };
            let squares =
                views.iter().map(|view| view.squares.iter().map(|it| Square(*it as u32)).collect()).collect();
            let is_loop = matches!(clause.rule, Rule::Track { closed: true, .. });
            let figure = Figure { name: clause.name.text.clone(), clause: id, is_loop, squares };
            let board = &mut self.game.board;
            if views[0].stretch.is_some() { &mut board.tracks } else { &mut board.regions }.push(figure);
            self.figures.tracks.iter_mut().zip(views).for_each(|(tracks, view)| tracks.extend(view.stretch));
        }
        for (id, clause) in self.clauses() {
            let Rule::Link { from, to, condition } = &clause.rule else { continue };
            if self.at_most(MAX_LINKS, self.game.board.links.len() + 1, "links", clause.name.span).is_err() {
                break;
            }
            let views = (0..players)
                .map(|viewer| self.unit(viewer, Purpose::LinkEnd, |this| this.link_ends(from, to)));
            let Ok(views) = views.collect::<Compiled<Vec<_>>>() else { continue };
            let square = |place| Square(self.game.board.square_of_place(place) as u32);
            let ends = views.iter().map(|(from, to)| (square(*from), square(*to))).collect();
            let is_conditional = condition.is_some();
            self.game.board.links.push(Link {
                name: clause.name.text.clone(),
                clause: id,
                is_conditional,
                ends,
            });
            self.figures.links.iter_mut().zip(views).for_each(|(links, view)| links.push(view));
        }
    }

    /// A track is a list of places only where that matters: squares are quicker to work with.
    pub fn figure(&mut self, id: ClauseId, span: Span) -> Compiled<Value> {
        let drawn = self.drawn(id, span)?;
        Ok(match drawn.stretch {
            Some(Stretch { places, is_loop }) if drawn.revisits || self.scope.purpose == Purpose::LinkEnd => {
                self.charge(places.len() / 16, span)?;
                Value::Many(Kind::Place, List::Fixed { items: places.collect(), closed: is_loop })
            }
            stretch => Value::Many(
                Kind::Square,
                List::Fixed { items: drawn.squares, closed: stretch.is_some_and(|it| it.is_loop) },
            ),
        })
    }

    fn drawn(&mut self, id: ClauseId, span: Span) -> Compiled<Drawn> {
        let viewer = self.scope.viewer;
        if let Some(known) = self.figures.drawn.get(&(id, viewer)) {
            return known.clone();
        }
        let drawn =
            self.defining(id, span, |this| this.unit(viewer, Purpose::Constant, |this| this.draw(id)));
        self.figures.drawn.insert((id, viewer), drawn.clone());
        drawn
    }

    fn draw(&mut self, id: ClauseId) -> Compiled<Drawn> {
        let (written, closed) = match &self.clause(id).rule {
            Rule::Track { squares, closed } => (squares, Some(*closed)),
            Rule::Region(squares) => (squares, None),
            _ => return Err(Reported),
        };
        let mut squares = self.constant_list(written, Kind::Square)?;
        self.charge(squares.len() / 4, written.span)?;
        if squares.contains(&NOWHERE) {
            let help = "Check each `square(row, column)`: it must be on the board, for every player.";
            return self.fault(
                Code::OffTheBoard,
                written.span,
                "one of these squares is not on the board",
                help,
            );
        }
        let Some(is_loop) = closed else {
            let mut seen = FxHashSet::default();
            squares.retain(|square| seen.insert(*square));
            return Ok(Drawn { squares: squares.into(), stretch: None, revisits: false });
        };
        if squares.is_empty() {
            return self.fault(
                Code::BadTrack,
                written.span,
                "this track has no squares",
                "Give it at least one.",
            );
        }
        let (board, mut visits) = (&mut self.game.board, FxHashMap::<i32, u32>::default());
        let first = board.places.len() as i32;
        for square in &squares {
            let pass =
                Pass { track: id, nth: *visits.entry(*square).and_modify(|nth| *nth += 1).or_insert(1) };
            let number = self.figures.pass_numbers.entry(pass).or_insert_with(|| {
                board.passes.push(pass);
                board.passes.len() as i32
            });
            board.places.push(*square);
            board.pass_of_place.push(*number);
        }
        Ok(Drawn {
            revisits: visits.len() < squares.len(),
            squares: squares.into(),
            stretch: Some(Stretch { places: first..board.places.len() as i32, is_loop }),
        })
    }

    /// A mere square is taken on the track of the link's other end if it can be, or else on the first that has it.
    fn link_ends(&mut self, from: &'a syntax::Expr, to: &'a syntax::Expr) -> Compiled<(i32, i32)> {
        let [start, end] = [from, to].map(|end| {
            let kind = if self.any_one(end)?.0 == Kind::Place { Kind::Place } else { Kind::Square };
            Ok((kind, self.constant(end, kind)?))
        });
        let (start, end) = (start?, end?);
        let start = self.place_of(start, if end.0 == Kind::Place { end.1 } else { NOWHERE }, from.span)?;
        Ok((start, self.place_of(end, start, to.span)?))
    }

    fn place_of(&mut self, (kind, value): (Kind, i32), near: i32, span: Span) -> Compiled<i32> {
        let tracks = &self.figures.tracks[self.scope.viewer];
        let nearest_first = tracks.iter().filter(|track| track.places.contains(&near)).chain(tracks);
        let is_meant = |place: &i32| {
            value == if kind == Kind::Place { *place } else { self.game.board.square_of_place(*place) }
        };
        match nearest_first.flat_map(|track| track.places.clone()).find(is_meant) {
            Some(place) => Ok(place),
            None if self.figures.drawn.values().any(Result::is_err) => Err(Reported),
            None => self.fault(
                Code::BadTrack,
                span,
                "this is not on any track",
                "A link joins two places on the mover's tracks.",
            ),
        }
    }

    pub fn route(&mut self, track: &Name, backward: bool) -> Compiled<Arc<Route>> {
        let id = self.required_clause(track, ("track", |rule| matches!(rule, Rule::Track { .. })))?;
        let followed = self.game.board.tracks.iter().position(|track| track.clause == id).ok_or(Reported)?;
        let viewer = self.scope.viewer;
        if !self.figures.routes.contains_key(&(viewer, followed, backward)) {
            self.charge(self.game.board.places.len() / 16, track.span)?;
        }
        let (Figures { tracks, links, routes, .. }, board) = (&mut self.figures, &self.game.board);
        let build = || Route::new(&tracks[viewer], followed, &links[viewer], backward, board).into();
        Ok(routes.entry((viewer, followed, backward)).or_insert_with(build).clone())
    }
}
