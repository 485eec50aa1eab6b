//! Playing a move that has been found.

use super::Builder;
use super::values::Number;
use crate::compile::Inspect;
use crate::compile::ir::{Effect, Expr, Form, Header, Motion, Slot, Way};
use crate::engine::event::Event;
use crate::engine::run::{Core, Move, MoveCode};
use crate::engine::state::{Lap, Layer, Position};
use crate::plan::{Detail, Watch, mentions_path};

/// Sows a whole pile, of which nothing is seen on its way.
#[inline(always)]
fn sow(core: &mut Core, layer: Layer, laps: &[Lap], origin: i32) {
    let (count, last) = core.state.position.sow(layer, origin, &laps[origin as usize]);
    core.burn(count as usize);
    core.changes += 1;
    core.describe([
        (Slot::ORIGIN, origin),
        (Slot::MOVING, count),
        (Slot::ARRIVING, 1),
        (Slot::DISTANCE, count),
        (Slot::DESTINATION, last),
        (Slot::PATH_END, 0),
        (Slot::HERE, last),
    ]);
}

impl Builder<'_> {
    /// Fills the slots of a form's header as they were when a move was found.
    pub(super) fn recall(&self, form: &Form) -> impl Fn(&mut Core, &Move) + Send + Sync + use<> {
        let line = |line: &Header| match line {
            Header::Choose(slot, _) => Some((*slot, None)),
            Header::Let(slot, value) => Some((*slot, Some(self.number(value)))),
            Header::When(_) => None,
        };
        let lines: Box<[(Slot, Option<Number>)]> = form.header.iter().filter_map(line).collect();
        #[inline(always)]
        move |core: &mut Core, chosen: &Move| {
            if let [(slot, None)] = *lines {
                return core.set(slot, chosen.choices[0]);
            }
            if let [(first, None), (second, None)] = *lines {
                core.set(first, chosen.choices[0]);
                return core.set(second, chosen.choices[1]);
            }
            let mut choices = chosen.choices.iter();
            for (slot, value) in &lines {
                let value =
                    value.as_ref().map_or_else(|| choices.next().copied().unwrap_or(0), |it| it.get(core));
                core.set(*slot, value);
            }
        }
    }

    pub(super) fn player_of(&self, form: &Form, laps: Option<&[Vec<u8>]>, blank: &Position) -> MoveCode {
        let recall = self.recall(form);
        if let (
            Some(laps),
            Some(Motion { pile, from: Expr::Slot(origin), .. }),
            [Effect::Planned, rest @ ..],
        ) = (laps, &form.motion, &form.effects[..])
        {
            let (layer, origin, rest) = (self.layer(*pile), *origin, self.block(rest, None));
            let laps: Box<[Lap]> =
                laps.iter().zip(0..).map(|(squares, origin)| blank.lap(layer, origin, squares)).collect();
            if matches!(form.header[..], [Header::Choose(slot, _)] if slot == origin) {
                return Box::new(move |core, chosen| {
                    core.set(origin, chosen.choices[0]);
                    sow(core, layer, &laps, chosen.choices[0]);
                    rest.run(core);
                });
            }
            return Box::new(move |core, chosen| {
                recall(core, chosen);
                sow(core, layer, &laps, core.get(origin));
                rest.run(core);
            });
        }
        let needs_path = self.watch > Watch::Nothing || form.mentions(mentions_path);
        let mut pathfinder = form.motion.as_ref().map(|motion| {
            let is_sown = matches!(motion.way, Way::Sow(_));
            self.pathfinder(motion, if needs_path || is_sown { Detail::Path } else { Detail::Destination })
        });
        let effects = self.block(&form.effects, form.motion.as_ref());
        if !needs_path
            && let Some(pathfinder) = pathfinder.take_if(|pathfinder| pathfinder.may_carry_at_once())
        {
            return Box::new(move |core, chosen| {
                recall(core, chosen);
                let branch = chosen.branch;
                if pathfinder.search_carry(core, move |core| core.get(Slot::BRANCH) == branch) {
                    effects.run(core);
                }
            });
        }
        let (reported, is_watched) =
            (if self.traces() { form.clauses.0.clone() } else { Vec::new() }, self.watch > Watch::Nothing);
        Box::new(move |core, chosen| {
            recall(core, chosen);
            if is_watched {
                *core.motion() = Default::default();
                reported.iter().for_each(|clause| core.report(Event::Applied(*clause)));
                core.clause = reported.first().copied().filter(|_| core.is_real()).unwrap_or(core.clause);
            }
            if pathfinder.as_ref().is_none_or(|pathfinder| pathfinder.plan(core, chosen.branch)) {
                effects.run(core);
            }
        })
    }
}
