//! Looking through compiled rules for what they mention.

use super::ir::{Effect, Expr, Extent, Form, Header, List, Motion, Selection, Spot, Way};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr),
    List(&'a List),
    Effect(&'a Effect),
}

pub type Visitor<'v> = &'v mut dyn FnMut(Node);

pub trait Inspect {
    /// Shows the visitor every expression, list and effect, outermost first.
    fn visit(&self, visitor: Visitor);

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

macro_rules! visit {
    ($visitor:ident: $($part:expr),+) => {{ $($part.visit($visitor);)+ }};
}

impl<T: Inspect> Inspect for [T] {
    fn visit(&self, visitor: Visitor) {
        self.iter().for_each(|item| item.visit(visitor));
    }
}

impl<T: Inspect> Inspect for Option<T> {
    fn visit(&self, visitor: Visitor) {
        self.as_slice().visit(visitor);
    }
}

impl Inspect for Expr {
    fn visit(&self, visitor: Visitor) {
        visitor(Node::Expr(self));
        match self {
            Expr::Const(_) | Expr::Slot(_) | Expr::Register(_) | Expr::Variable(_) => {}
            Expr::Marked(_) | Expr::Via(_) | Expr::Asking(_) | Expr::Can(_) => {}
            Expr::SquareVariable { square: inner, .. }
            | Expr::Not(inner)
            | Expr::Shown(inner)
            | Expr::Somebody(inner, _)
            | Expr::Lookup(_, inner)
            | Expr::Most { bound: inner, .. }
            | Expr::Afterwards { value: inner, .. } => inner.visit(visitor),
            Expr::Bind { value: left, body: right, .. }
            | Expr::Compare(_, left, right)
            | Expr::Arithmetic(_, left, right, _) => visit!(visitor: left, right),
            Expr::And(parts) | Expr::Or(parts) => parts.visit(visitor),
            Expr::If { condition, then, otherwise } => visit!(visitor: condition, then, otherwise),
            Expr::Count(_, extent) => extent.visit(visitor),
            Expr::Contains(list, value) | Expr::Nth { list, n: value, .. } => visit!(visitor: list, value),
            Expr::Any(list) | Expr::Reduce(_, list, _) => list.visit(visitor),
        }
    }
}

impl Inspect for List {
    fn visit(&self, visitor: Visitor) {
        visitor(Node::List(self));
        match self {
            List::Fixed { .. } | List::Hand(_) | List::Path | List::Sown | List::Kept(_) => {}
            List::Items(items) => items.visit(visitor),
            List::Concat(lists) => lists.visit(visitor),
            List::Range(low, high) => visit!(visitor: low, high),
            List::With { squares: list, .. } | List::Reversed(list) | List::Distinct(list) => {
                list.visit(visitor)
            }
            List::Where { list, condition: value, .. }
            | List::While { list, condition: value, .. }
            | List::Map { list, value, .. }
            | List::First(value, list)
            | List::Bind { value, list, .. } => visit!(visitor: list, value),
            List::Onward { from, .. } => from.visit(visitor),
            List::Starts { square, only, .. } => visit!(visitor: square, only),
            List::If { condition, then, otherwise } => visit!(visitor: condition, then, otherwise),
        }
    }
}

impl Inspect for Extent {
    fn visit(&self, visitor: Visitor) {
        match self {
            Extent::Everywhere => {}
            Extent::Square(square) => square.visit(visitor),
            Extent::Squares(squares) => squares.visit(visitor),
        }
    }
}

impl Inspect for Selection {
    fn visit(&self, visitor: Visitor) {
        visit!(visitor: self.extent, self.amount);
    }
}

impl Inspect for Spot {
    fn visit(&self, visitor: Visitor) {
        visit!(visitor: self.square, self.pass);
    }
}

impl Inspect for Effect {
    fn visit(&self, visitor: Visitor) {
        visitor(Node::Effect(self));
        match self {
            Effect::Planned | Effect::GoTo(_) | Effect::WinnerByScore | Effect::Conclude(_) => {}
            Effect::Clause(_, body) => body.visit(visitor),
            Effect::Let(_, value)
            | Effect::Record(_, value, _)
            | Effect::NextTurn(value)
            | Effect::Winner(value) => {
                value.visit(visitor);
            }
            Effect::If { condition, then, otherwise } => visit!(visitor: condition, then, otherwise),
            Effect::For { among, body, .. } => visit!(visitor: among, body),
            Effect::While { condition, body, .. } => visit!(visitor: condition, body),
            Effect::Keep(_, list) => list.visit(visitor),
            Effect::Motion(motion) => motion.visit(visitor),
            Effect::Spend { throws, .. } | Effect::Hold { throws, .. } => throws.visit(visitor),
            Effect::Put { amount, squares, pass, .. } => visit!(visitor: amount, squares, pass),
            Effect::Transfer { pieces, to, .. } => visit!(visitor: pieces, to),
            Effect::Change { pieces, .. } | Effect::Mark { pieces, .. } => pieces.visit(visitor),
            Effect::Set { variable, value } => visit!(visitor: variable, value),
        }
    }
}

impl Inspect for Motion {
    fn visit(&self, visitor: Visitor) {
        visit!(visitor: self.amount, self.from, self.on_landing);
        match &self.way {
            Way::To(spot) => spot.visit(visitor),
            Way::Carry(distance, _) => distance.visit(visitor),
            Way::Sow(_) => {}
        }
        if let Some(walk) = self.way.walk() {
            let guards = walk.links.iter().chain(walk.skips.iter().map(|(_, guard)| guard));
            guards.for_each(|guard| guard.condition.visit(visitor));
        }
    }
}

impl Inspect for Form {
    fn visit(&self, visitor: Visitor) {
        for line in &self.header {
            match line {
                Header::Choose(_, among) => among.visit(visitor),
                Header::Let(_, value) => value.visit(visitor),
                Header::When(guard) => guard.condition.visit(visitor),
            }
        }
        let of_vetoes = self.vetoes.iter().flat_map(|veto| veto.permits.iter().chain([&veto.guard]));
        self.conditions.iter().chain(of_vetoes).for_each(|guard| guard.condition.visit(visitor));
        visit!(visitor: self.motion, self.effects);
    }
}
