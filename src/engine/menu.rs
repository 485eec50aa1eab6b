//! Where the legal moves depend only on which of a few squares are occupied, they are looked up.

use super::core::Core;
use super::hoist::must_be_judged_as_written;
use super::machine::Move;
use super::program::Lower;
use super::square_set::Order;
use super::state::Plane;
use super::values::Test;
use crate::compile::ir::{Expr, Header, List};

/// The table has an entry for each pattern of so many neighbouring squares.
const MOST_SQUARES: u32 = 8;

pub(super) struct Menu {
    plane: Plane,
    shift: u32,
    lists: Box<[Box<[Move]>]>,
    /// Whether the game is at a stage at which some veto can hold, if the form has any.
    is_in_doubt: Option<Test>,
}

impl Menu {
    /// None if they must be searched for.
    #[inline(always)]
    pub fn moves(&self, core: &mut Core) -> Option<&[Move]> {
        if self.is_in_doubt.as_ref().is_some_and(|is_in_doubt| is_in_doubt(core)) {
            return None;
        }
        let pattern = (core.state.position.squares(self.plane) >> self.shift) as usize;
        Some(&self.lists[pattern & (self.lists.len() - 1)])
    }
}

impl Lower<'_> {
    pub fn menu(&self, index: usize) -> Option<Menu> {
        let form = self.form(index);
        let [Header::Choose(_, among @ List::With { squares, .. })] = form.header.as_slice() else {
            return None;
        };
        let [word] = *self.square_set(among, Order::Matters)?.words else { return None };
        let (plane, region) = word.as_plain()?;
        let shift = region.trailing_zeros();
        let width = region.ilog2() + 1 - shift;
        let schedule = self.schedule(form);
        let some_veto_can_hold = Expr::either(form.vetoes.iter().map(|veto| schedule.stage_of(veto)));
        let is_conditional = !form.conditions.is_empty() || some_veto_can_hold == Expr::TRUE;
        if width > MOST_SQUARES
            || is_conditional
            || must_be_judged_as_written(self.game, form)
            || !self.always_has_one_path(form, form.motion.as_ref()?)
        {
            return None;
        }
        let is_in_doubt = (some_veto_can_hold != Expr::FALSE).then(|| self.test(&some_veto_can_hold));
        let squares = squares.constant()?;
        let list = |pattern: u64| {
            let occupied = squares.iter().filter(|square| pattern << shift >> (*square % 64) & 1 == 1);
            occupied.map(|square| Move::with(index as u16, 0, *square, 0)).collect()
        };
        Some(Menu { plane, shift, lists: (0..1 << width).map(list).collect(), is_in_doubt })
    }
}
