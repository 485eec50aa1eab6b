//! Judges each condition in the outermost loop that it can be.

use crate::compile::Inspect;
use crate::compile::ir::Expr;
use crate::plan::levels::Levels;
use crate::plan::questions::{asks, may_fail};
use crate::plan::shape::{Op, Search, Setting};
use crate::syntax::Stage;

pub(super) fn run(search: &mut Search, setting: Setting) {
    let levels = Levels::of_ops(&search.ops, setting);
    let mut by_level: Vec<Vec<Op>> = vec![Vec::new()];
    // The last level with a `when`, which may be there to protect what follows it.
    let mut guarded = 0;
    for op in std::mem::take(&mut search.ops) {
        let written = by_level.len() - 1;
        // Questions are dear, so they wait for the conditions before them. What may fail stays where it is.
        let earliest = |condition: &Expr, guarded: usize| match condition.mentions(may_fail) {
            true => written,
            false => {
                levels.of(condition).max(if condition.mentions(asks) { guarded } else { 0 }).min(written)
            }
        };
        match op {
            Op::Require(condition) => {
                for part in condition.conjuncts() {
                    let level = earliest(part, guarded);
                    guarded = guarded.max(level);
                    by_level[level].push(Op::Require(part.clone()));
                }
            }
            Op::Refuse(_, Expr::Const(0)) => {}
            // A motion always has a landing and a step, but it need not pass over anything.
            Op::Refuse(stage, condition)
                if stage == Stage::Move
                    || stage != Stage::Passing && levels.of(&condition) <= levels.walked() =>
            {
                by_level[earliest(&condition, guarded)].push(Op::Refuse(Stage::Move, condition));
            }
            test if test.is_test() => by_level[written].push(test),
            other => by_level.push(vec![other]),
        }
    }
    for ops in &mut by_level {
        ops.sort_by_cached_key(|op| matches!(op, Op::Refuse(_, condition) if condition.mentions(asks)));
    }
    search.ops = by_level.into_iter().flatten().collect();
}
