//! Sows a whole pile round a small circuit in one go, when nothing looks at the pieces on their way.

use crate::compile::ir::{Comparison, Effect, Expr, Form, Motion, Slot, Way};
use crate::compile::{Inspect, Route};
use crate::plan::shape::{Setting, SidePlan, Watch, mentions_path};
use crate::syntax::Stage;

pub(super) fn run(side: &mut SidePlan, Setting { game, watch, .. }: Setting) {
    if watch == Watch::Nothing && game.pieces.marks.is_empty() && !game.remembers_places {
        side.laps = side.rules.forms.iter().map(laps).collect();
    }
}

fn laps(form: &Form) -> Option<Vec<Vec<u8>>> {
    let (Some(motion), [Effect::Planned, ..]) = (&form.motion, &form.effects[..]) else { return None };
    let Motion { pile, amount: None, from: Expr::Slot(_), way: Way::Sow(walk), .. } = motion else {
        return None;
    };
    let is_origin = Expr::compare(Comparison::Equal, Expr::Slot(Slot::HERE), Expr::Slot(Slot::ORIGIN));
    let skips_origin = match walk.skips.as_slice() {
        [] => false,
        [(Stage::Step, guard)] if guard.condition == is_origin => true,
        _ => return None,
    };
    let Route { entry, nodes, is_circuit, .. } = &*walk.route;
    let is_plain = motion.on_landing.is_empty() && motion.becoming == *pile && !form.mentions(mentions_path);
    if !(is_plain && *is_circuit && entry.len().max(nodes.len()) <= 64) {
        return None;
    }
    let lap = |(origin, first): (usize, usize)| {
        let round =
            (first.max(1)..nodes.len()).chain(1..first).map(|node| nodes[nodes[node].next as usize].square);
        let lap: Vec<u8> =
            round.map(|it| it as u8).filter(|it| !(skips_origin && usize::from(*it) == origin)).collect();
        (!lap.is_empty()).then_some(lap)
    };
    entry.iter().map(|node| *node as usize).enumerate().map(lap).collect()
}
