//! Finds "the squares of this region with such pieces" by a few operations on bits.

use crate::compile::ir::{Expr, Extent, List, Mesh, Piles, Reduction};
use crate::compile::{Inspect, NodeMut};
use crate::plan::shape::Setting;
use crate::plan::sieve::{LARGEST_CONDITION, Order, meshes_in_list, narrowed, sifted};

pub(super) fn run(node: NodeMut, setting: Setting) {
    let square_count = setting.game.board.square_count();
    let sift = |list: &mut List, order| {
        let looks_at_pieces = |mesh: &Mesh| matches!(mesh, Mesh::Holding { .. } | Mesh::Unless(_));
        if let Some(squares) =
            sifted(list, order, square_count).filter(|it| it.sieve.iter().any(looks_at_pieces))
        {
            *list = List::Sifted(squares);
        }
    };
    match node {
        NodeMut::List(list @ (List::With { .. } | List::Where { .. })) => {
            sift(list, Order::Matters);
            sift_before_judging(list, square_count);
        }
        NodeMut::Expr(Expr::Any(list)) => sift(list, Order::Ignored),
        NodeMut::Expr(Expr::Reduce(Reduction::Count, list, _)) if list.cannot_repeat() => {
            sift(list, Order::Ignored)
        }
        NodeMut::Expr(Expr::Count(piles, extent)) => {
            let squares = match &*extent {
                Extent::Everywhere if piles.marks != 0 => List::fixed(1..=square_count as i32),
                Extent::Squares(squares) if squares.cannot_repeat() => (**squares).clone(),
                _ => return,
            };
            let mut holding = List::with(squares, Piles { ids: piles.ids.clone(), marks: 0 }, true);
            sift(&mut holding, Order::Ignored);
            *extent = Extent::Squares(holding.into());
        }
        _ => {}
    }
}

/// A `where` that must be judged square by square may still begin by wanting certain pieces there.
fn sift_before_judging(list: &mut List, square_count: usize) {
    let List::Where { list, slot, condition } = list else { return };
    let Some(first) = condition.conjuncts().first().filter(|it| it.size() <= LARGEST_CONDITION) else {
        return;
    };
    let mut meshes = meshes_in_list(first, *slot, square_count);
    meshes.retain(|mesh| matches!(mesh, Mesh::Holding { .. }));
    if !meshes.is_empty()
        && let Some(squares) = sifted(list, Order::Matters, square_count)
    {
        **list = List::Sifted(narrowed(squares, meshes));
    }
}
