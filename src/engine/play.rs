//! Playing a move that has been found.

use super::core::Core;
use super::event::Event;
use super::machine::Move;
use super::planner::{Detail, mentions_path};
use super::program::{Lower, Watch};
use super::values::Number;
use crate::compile::Inspect;
use crate::compile::ir::{Effect, Form, Header, Slot, Way};

pub(super) type Player = Box<dyn Fn(&mut Core, &Move) + Send + Sync>;

impl Lower<'_> {
    /// Fills the slots of a form's header as they were when a move was found.
    pub fn recall(&self, form: &Form) -> impl Fn(&mut Core, &Move) + Send + Sync + use<> {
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

    pub fn player_of(&self, form: &Form) -> Player {
        let recall = self.recall(form);
        let needs_path = self.watch > Watch::Nothing || form.mentions(mentions_path);
        if let (Some(motion), [Effect::Planned, rest @ ..], false) =
            (&form.motion, &form.effects[..], needs_path)
            && let Some(sowing) = self.plain_sowing(motion)
        {
            let rest = self.block(rest, None);
            if matches!(form.header[..], [Header::Choose(slot, _)] if slot == sowing.origin) {
                return Box::new(move |core, chosen| {
                    core.set(sowing.origin, chosen.choices[0]);
                    sowing.run(core, chosen.choices[0]);
                    rest.run(core);
                });
            }
            return Box::new(move |core, chosen| {
                recall(core, chosen);
                sowing.run(core, core.get(sowing.origin));
                rest.run(core);
            });
        }
        let mut planner = form.motion.as_ref().map(|motion| {
            let is_sown = matches!(motion.way, Way::Sow(_));
            self.planner(motion, if needs_path || is_sown { Detail::Path } else { Detail::Destination })
        });
        let effects = self.block(&form.effects, form.motion.as_ref());
        if !needs_path && let Some(planner) = planner.take_if(|planner| planner.may_carry_at_once()) {
            return Box::new(move |core, chosen| {
                recall(core, chosen);
                let branch = chosen.branch;
                if planner.search_carry(core, move |core| core.get(Slot::BRANCH) == branch) {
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
            if planner.as_ref().is_none_or(|planner| planner.plan(core, chosen.branch)) {
                effects.run(core);
            }
        })
    }
}
