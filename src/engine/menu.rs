//! Where the legal moves depend only on which of a few squares are occupied, they are looked up.

use super::machine::Move;
use super::program::Lower;
use super::square_set::Order;
use super::state::{Plane, Position};
use crate::compile::ir::{Header, List};

/// The table has an entry for each pattern of so many neighbouring squares.
const MOST_SQUARES: u32 = 8;

pub(super) struct Menu {
    plane: Plane,
    shift: u32,
    lists: Box<[Box<[Move]>]>,
}

impl Menu {
    #[inline(always)]
    pub fn moves(&self, position: &Position) -> &[Move] {
        &self.lists[(position.squares(self.plane) >> self.shift) as usize & (self.lists.len() - 1)]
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
        let is_unconditional = form.conditions.is_empty() && form.vetoes.is_empty();
        if width > MOST_SQUARES || !is_unconditional || !self.always_has_one_path(form, form.motion.as_ref()?)
        {
            return None;
        }
        let squares = squares.constant()?;
        let list = |pattern: u64| {
            let occupied = squares.iter().filter(|square| pattern << shift >> (*square % 64) & 1 == 1);
            occupied.map(|square| Move::with(index as u16, 0, *square, 0)).collect()
        };
        Some(Menu { plane, shift, lists: (0..1 << width).map(list).collect() })
    }
}
