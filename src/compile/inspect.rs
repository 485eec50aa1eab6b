//! Looking through compiled rules for what they mention, and rewriting them.

use super::ir::{
    Action, Effect, Ending, Expr, Extent, Form, Guard, Header, List, Mesh, Motion, Selection, Side, Spot,
    Squares, Step, Tally, Veto, Walk, Way,
};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr),
    List(&'a List),
    Effect(&'a Effect),
}

pub enum NodeMut<'a> {
    Expr(&'a mut Expr),
    List(&'a mut List),
    Effect(&'a mut Effect),
}

pub struct Looking<'v>(pub &'v mut dyn FnMut(Node));
pub struct Rewriting<'v>(pub &'v mut dyn FnMut(NodeMut));

impl Looking<'_> {
    pub fn on(&mut self, part: &(impl Inspect + ?Sized)) -> &mut Self {
        part.show(self);
        self
    }
}

impl Rewriting<'_> {
    pub fn on(&mut self, part: &mut (impl Inspect + ?Sized)) -> &mut Self {
        part.offer(self);
        self
    }
}

pub trait Inspect {
    fn show(&self, walk: &mut Looking);

    fn offer(&mut self, walk: &mut Rewriting);

    /// Shows the visitor every expression, list and effect, outermost first.
    fn visit(&self, visitor: &mut dyn FnMut(Node)) {
        self.show(&mut Looking(visitor));
    }

    /// Lets the rewriter change each of them, innermost first.
    fn rewrite(&mut self, rewriter: &mut dyn FnMut(NodeMut)) {
        self.offer(&mut Rewriting(rewriter));
    }

    fn mentions(&self, wanted: impl Fn(Node) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |node| found = found || wanted(node));
        found
    }

    fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size
    }
}

/// Implements [`Inspect`] from one account of a type's parts, which serves for looking and for rewriting.
macro_rules! parts {
    ($(for<$item:ident>)? [$type:ty] $(as $node:ident)?, |$walk:ident, $this:pat_param| $body:expr) => {
        impl$(<$item: Inspect>)? $crate::compile::Inspect for $type {
            fn show(&self, $walk: &mut $crate::compile::Looking) {
                $($walk.0(Node::$node(self));)?
                let $this = self;
                $body;
            }

            fn offer(&mut self, rewriting: &mut $crate::compile::Rewriting) {
                let ($this, $walk) = (&mut *self, &mut *rewriting);
                $body;
                $(rewriting.0(NodeMut::$node(self));)?
            }
        }
    };
}
pub(crate) use parts;

parts!(for<T> [[T]], |walk, items| IntoIterator::into_iter(items).fold(&mut *walk, |walk, it| walk.on(it)));
parts!(for<T> [Vec<T>], |walk, items| IntoIterator::into_iter(items).fold(&mut *walk, |walk, it| walk.on(it)));
parts!(for<T> [Option<T>], |walk, item| IntoIterator::into_iter(item).fold(&mut *walk, |walk, it| walk.on(it)));
parts!(for<T> [(crate::syntax::Stage, T)], |walk, (_, item)| walk.on(item));

impl<T: Inspect> Inspect for Box<T> {
    fn show(&self, walk: &mut Looking) {
        T::show(self, walk);
    }

    fn offer(&mut self, walk: &mut Rewriting) {
        T::offer(self, walk);
    }
}

parts!([Expr] as Expr, |walk, expr| match expr {
    Expr::Const(_) | Expr::Slot(_) | Expr::Register(_) | Expr::Variable(_) => walk,
    Expr::Marked(_) | Expr::Via(_) | Expr::Asking(_) | Expr::Can(_) | Expr::Found { .. } => walk,
    Expr::SquareVariable { square: inner, .. }
    | Expr::Not(inner)
    | Expr::Shown(inner)
    | Expr::Somebody(inner, _)
    | Expr::Lookup(_, inner)
    | Expr::Most { bound: inner, .. }
    | Expr::Afterwards { value: inner, .. } => walk.on(inner),
    Expr::Bind { value: left, body: right, .. }
    | Expr::Compare(_, left, right)
    | Expr::Arithmetic(_, left, right, _) => walk.on(left).on(right),
    Expr::And(parts) | Expr::Or(parts) => walk.on(parts),
    Expr::If { condition, then, otherwise } => walk.on(condition).on(then).on(otherwise),
    Expr::Count(_, extent) => walk.on(extent),
    Expr::Contains(list, value) | Expr::Nth { list, n: value, .. } => walk.on(list).on(value),
    Expr::Any(list) | Expr::Reduce(_, list, _) => walk.on(list),
});

parts!([List] as List, |walk, list| match list {
    List::Fixed { .. } | List::Hand(_) | List::Path | List::Sown | List::Kept(_) => walk,
    List::Items(items) => walk.on(items),
    List::Concat(lists) => walk.on(lists),
    List::Range(low, high) => walk.on(low).on(high),
    List::With { squares: list, .. } | List::Reversed(list) | List::Distinct(list) => walk.on(list),
    List::Where { list, condition: value, .. }
    | List::While { list, condition: value, .. }
    | List::Map { list, value, .. }
    | List::First(value, list)
    | List::Bind { value, list, .. } => walk.on(list).on(value),
    List::Onward { from, .. } | List::Table { key: from, .. } => walk.on(from),
    List::Starts { square, only, .. } => walk.on(square).on(only),
    List::If { condition, then, otherwise } => walk.on(condition).on(then).on(otherwise),
    List::Sifted(squares) => walk.on(squares),
});

parts!([Effect] as Effect, |walk, effect| match effect {
    Effect::Planned | Effect::GoTo(_) | Effect::WinnerByScore | Effect::Conclude(_) => walk,
    Effect::Clause(_, body) => walk.on(body),
    Effect::Let(_, value) | Effect::Record(_, value, _) | Effect::NextTurn(value) | Effect::Winner(value) =>
        walk.on(value),
    Effect::If { condition, then, otherwise } => walk.on(condition).on(then).on(otherwise),
    Effect::For { among, body, .. } => walk.on(among).on(body),
    Effect::While { condition, body, .. } => walk.on(condition).on(body),
    Effect::Keep(_, list) | Effect::Spend { throws: list, .. } | Effect::Hold { throws: list, .. } =>
        walk.on(list),
    Effect::Motion(motion) => walk.on(motion),
    Effect::Put { amount, squares, pass, .. } => walk.on(amount).on(squares).on(pass),
    Effect::Transfer { pieces, to, .. } => walk.on(pieces).on(to),
    Effect::Change { pieces, .. } | Effect::Mark { pieces, .. } => walk.on(pieces),
    Effect::Set { variable, value } => walk.on(variable).on(value),
});

parts!([Mesh], |walk, mesh| match mesh {
    Mesh::Among(_) | Mesh::Holding { .. } => walk,
    Mesh::Table(value, _) | Mesh::When(value) | Mesh::Each(_, value) => walk.on(value),
    Mesh::Unless(sieve) => walk.on(sieve),
});

parts!([Extent], |walk, extent| match extent {
    Extent::Everywhere => walk,
    Extent::Square(square) => walk.on(square),
    Extent::Squares(squares) => walk.on(squares),
});

parts!([Way], |walk, way| match way {
    Way::To(spot) => walk.on(spot),
    Way::Carry(distance, along) => walk.on(distance).on(along),
    Way::Sow(along) => walk.on(along),
    Way::Slide(..) => walk,
});

parts!([Header], |walk, line| match line {
    Header::Choose(_, among) => walk.on(among),
    Header::Let(_, value) => walk.on(value),
    Header::When(guard) => walk.on(guard),
});

parts!([Action], |walk, action| match action {
    Action::Throw(_) => walk,
    Action::Offer { chooser, otherwise, .. } => walk.on(chooser).on(otherwise),
    Action::Effects(effects) => walk.on(effects),
});

parts!([Squares], |walk, Squares { sieve, .. }| walk.on(sieve));
parts!([Selection], |walk, Selection { extent, amount, .. }| walk.on(extent).on(amount));
parts!([Spot], |walk, Spot { square, pass }| walk.on(square).on(pass));
parts!([Guard], |walk, Guard { condition, .. }| walk.on(condition));
parts!([Walk], |walk, Walk { links, skips, .. }| walk.on(links).on(skips));
parts!([Veto], |walk, Veto { guard, permits, .. }| walk.on(guard).on(permits));
parts!([Step], |walk, Step { guard, action, .. }| walk.on(guard).on(action));
parts!([Ending], |walk, Ending { guard, effects }| walk.on(guard).on(effects));
parts!([Tally], |walk, Tally { amount, .. }| walk.on(amount));
parts!([Motion], |walk, Motion { amount, from, way, on_landing, .. }| {
    walk.on(amount).on(from).on(way).on(on_landing)
});
parts!([Form], |walk, Form { header, motion, conditions, vetoes, effects, .. }| {
    walk.on(header).on(motion).on(conditions).on(vetoes).on(effects)
});
parts!([Side], |walk, side| {
    let Side { setup, on_turn_start, on_turn_end, on_throw, steps, forms, endings, score, tallies, probes } =
        side;
    walk.on(setup).on(on_turn_start).on(on_turn_end).on(on_throw).on(steps).on(forms).on(endings);
    walk.on(score).on(tallies).on(probes)
});
