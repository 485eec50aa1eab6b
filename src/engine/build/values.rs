//! Numbers as closures. Common shapes get a closure of their own.

use super::Builder;
use super::quick::Band;
use crate::compile::Verdict;
use crate::compile::ir::{Arithmetic, Expr, Extent, List, NOBODY, Piles, Reduction, Register, Slot};
use crate::diagnostic::Span;
use crate::engine::fault::Problem;
use crate::engine::run::{Code, Core, Test};
use crate::engine::state::{Cell, Hand, Layer, Position, Status};

pub(super) enum Number {
    /// A slot or a constant; the other is zero. With a fourth case, each reading would jump through a table.
    Plain(Slot, i32),
    /// In the cell so many after this one as the slot says.
    Word(Cell, Slot),
    Code(Code<i32>),
}

impl Number {
    pub fn constant(value: i32) -> Self {
        Number::Plain(Slot::UNUSED, value)
    }

    pub fn code(code: impl Fn(&mut Core) -> i32 + Send + Sync + 'static) -> Self {
        Number::Code(Box::new(code))
    }

    pub fn into_code(self) -> Code<i32> {
        if let Number::Code(code) = self { code } else { Box::new(move |core| self.get(core)) }
    }

    /// None if it must be worked out.
    #[inline(always)]
    pub fn at_once(&self, core: &Core) -> Option<i32> {
        match self {
            Number::Plain(slot, constant) => Some(core.get(*slot) | constant),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn get(&self, core: &mut Core) -> i32 {
        match self {
            Number::Plain(slot, constant) => core.get(*slot) | constant,
            Number::Word(first, slot) => core.state.position.number(first.plus(core.get(*slot))),
            Number::Code(code) => code(core),
        }
    }

    /// Hands on to `then` in the same closure.
    fn into_test(self, then: impl Fn(i32) -> bool + Send + Sync + 'static) -> Test {
        Box::new(move |core| then(self.get(core)))
    }
}

/// Counts the pieces of some piles on a square.
#[derive(Clone)]
pub(super) struct Counter {
    pub layers: Box<[Layer]>,
    pub marks: u32,
}

impl Counter {
    #[inline(always)]
    pub fn on(&self, position: &Position, square: i32) -> i32 {
        let count = |layer: &Layer| {
            let heap = position.heap(*layer, square);
            if heap.marks & self.marks == self.marks { heap.count } else { 0 }
        };
        if let [only] = &*self.layers { count(only) } else { self.layers.iter().map(count).sum() }
    }
}

impl Builder<'_> {
    pub(super) fn counter(&self, piles: &Piles) -> Counter {
        Counter { layers: piles.ids.iter().map(|pile| self.layer(*pile)).collect(), marks: piles.marks }
    }

    pub(super) fn number(&self, expr: &Expr) -> Number {
        match expr {
            Expr::Const(value) => Number::constant(*value),
            Expr::Slot(slot) => Number::Plain(*slot, 0),
            Expr::Register(register) => read_register(*register),
            Expr::Variable(index) => Number::Word(self.layout.variable(*index), Slot::UNUSED),
            Expr::SquareVariable { first, square } => {
                let (first, square) = (self.layout.variable(*first), self.number(square));
                Number::code(move |core| {
                    let square = square.get(core);
                    core.state.position.number(first.plus(square))
                })
            }
            &Expr::Bind { slot, ref value, ref body } => {
                let (value, body) = (self.number(value), self.number(body));
                Number::code(move |core| {
                    let value = value.get(core);
                    core.set(slot, value);
                    body.get(core)
                })
            }
            Expr::If { condition, then, otherwise } => {
                let (condition, then, otherwise) =
                    (self.test(condition), self.number(then), self.number(otherwise));
                Number::code(move |core| if condition(core) { then.get(core) } else { otherwise.get(core) })
            }
            Expr::Arithmetic(operation, left, right, span) => {
                self.arithmetic(*operation, left, right, span.0)
            }
            &Expr::Somebody(ref player, span) => {
                let player = self.number(player);
                Number::code(move |core| {
                    let player = player.get(core);
                    if player == NOBODY {
                        core.fail(Problem::Nobody, Some(span.0));
                    }
                    player
                })
            }
            Expr::Lookup(table, index) => {
                let (table, index) = (table.clone(), self.number(index));
                Number::code(move |core| table.get(index.get(core) as usize).copied().unwrap_or(0))
            }
            Expr::Count(piles, extent) => self.count(piles, extent),
            Expr::Reduce(reduction, list, span) => self.reduce(*reduction, list, span.0),
            Expr::Nth { list, n, wraps, missing } => self.nth(list, n, *wraps, *missing),
            Expr::Most { question, bound } => self.most(*question, bound),
            Expr::Afterwards { player, form, asker, value } => self.afterwards(*player, *form, *asker, value),
            Expr::Not(_)
            | Expr::And(_)
            | Expr::Or(_)
            | Expr::Compare(..)
            | Expr::Contains(..)
            | Expr::Any(_)
            | Expr::Marked(_)
            | Expr::Via(_)
            | Expr::Asking(_)
            | Expr::Shown(_)
            | Expr::Found { .. }
            | Expr::Can(_) => {
                let test = self.test(expr);
                Number::code(move |core| test(core).into())
            }
        }
    }

    fn arithmetic(&self, operation: Arithmetic, left: &Expr, right: &Expr, span: Span) -> Number {
        fn applying(
            left: Number,
            right: Number,
            span: Span,
            apply: impl Fn(i32, i32) -> Option<i32> + Send + Sync + 'static,
        ) -> Number {
            Number::code(move |core| {
                let (left, right) = (left.get(core), right.get(core));
                apply(left, right).unwrap_or_else(|| {
                    core.fail(
                        if right == 0 { Problem::DivisionByZero } else { Problem::Overflow },
                        Some(span),
                    );
                    0
                })
            })
        }
        let (left, right) = (self.number(left), self.number(right));
        match operation {
            Arithmetic::Add => applying(left, right, span, i32::checked_add),
            Arithmetic::Subtract => applying(left, right, span, i32::checked_sub),
            _ => applying(left, right, span, move |left, right| operation.apply(left, right)),
        }
    }

    fn count(&self, piles: &Piles, extent: &Extent) -> Number {
        let counter = self.counter(piles);
        let only = if let ([layer], 0) = (&*counter.layers, piles.marks) { Some(*layer) } else { None };
        let squares = match extent {
            Extent::Everywhere if let Some(layer) = only => return Number::Word(layer.total, Slot::UNUSED),
            Extent::Square(square) if let (Some(layer), Expr::Slot(slot)) = (only, &**square) => {
                return Number::Word(layer.heaps, *slot);
            }
            Extent::Square(square) if let (Some(layer), Some(square)) = (only, square.constant()) => {
                return Number::Word(layer.at(square), Slot::UNUSED);
            }
            Extent::Square(square) => {
                let square = self.number(square);
                return Number::code(move |core| {
                    let square = square.get(core);
                    counter.on(&core.state.position, square)
                });
            }
            Extent::Everywhere if piles.marks == 0 => {
                return Number::code(move |core| {
                    counter.layers.iter().map(|layer| core.state.position.number(layer.total)).sum()
                });
            }
            Extent::Squares(squares) if let (List::Sifted(squares), 0) = (&**squares, piles.marks) => {
                return self.square_set(squares).pieces(counter.layers);
            }
            Extent::Squares(squares) if let List::Table { rows, key } = &**squares => {
                let (rows, key) = (rows.clone(), self.number(key));
                return Number::code(move |core| {
                    let row = rows.get(key.get(core) as usize).map_or(&[][..], |row| row);
                    core.burn(row.len());
                    row.iter()
                        .fold(0, |sum, square| sum.saturating_add(counter.on(&core.state.position, *square)))
                });
            }
            _ => self.each(&self.squares_of(extent)),
        };
        Number::code(move |core| {
            let mut sum = 0_i32;
            squares(core, &mut |core, square| {
                sum = sum.saturating_add(counter.on(&core.state.position, square));
                false
            });
            sum
        })
    }

    pub(super) fn squares_of(&self, extent: &Extent) -> List {
        match extent {
            Extent::Everywhere => List::fixed(1..=self.layout.square_count as i32),
            Extent::Square(square) => List::Items(vec![(**square).clone()]),
            Extent::Squares(squares) => (**squares).clone(),
        }
    }

    pub(super) fn in_band(&self, value: &Expr, band: Band) -> Test {
        if let Expr::Arithmetic(Arithmetic::Modulo, number, divisor, _) = value
            && **divisor == Expr::Const(2)
        {
            return self.number(number).into_test(move |value| band.holds(value & 1));
        }
        self.number(value).into_test(move |value| band.holds(value))
    }

    pub(super) fn contains(&self, list: &List, item: &Expr, wanted: bool) -> Test {
        if let Some(items) = list.constant()
            && items.iter().all(|item| (0..1 << 20).contains(item))
        {
            let mut bits = vec![0_u64; items.iter().max().map_or(0, |max| *max as usize / 64 + 1)];
            items.iter().for_each(|item| bits[*item as usize / 64] |= 1 << (item % 64));
            let has =
                move |value: usize| bits.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1);
            return self.number(item).into_test(move |value| has(value as usize) == wanted);
        }
        let item = self.number(item);
        if let &List::Hand(player) = list {
            return Box::new(move |core| {
                let item = item.get(core);
                (core.state.position.held(Hand::of(player), item) > 0) == wanted
            });
        }
        let each = self.each(list);
        Box::new(move |core| {
            let item = item.get(core);
            each(core, &mut |_, found| found == item) == wanted
        })
    }

    fn reduce(&self, reduction: Reduction, list: &List, span: Span) -> Number {
        if let Some(throws) = self.throws(list) {
            return throws.reduce(reduction, span);
        }
        if let (Reduction::Min | Reduction::Max, List::Items(items)) = (reduction, list)
            && let [first, second] = items.as_slice()
        {
            let (first, second) = (self.number(first), self.number(second));
            return Number::code(move |core| {
                let (first, second) = (first.get(core), second.get(core));
                if reduction == Reduction::Min { first.min(second) } else { first.max(second) }
            });
        }
        if let (Reduction::Count, List::Sifted(squares)) = (reduction, list) {
            let set = self.square_set(squares);
            return Number::code(move |core| set.count(core));
        }
        let each = self.each(list);
        Number::code(move |core| {
            let mut so_far = None;
            each(core, &mut |core, item| {
                so_far = reduction.step(so_far, item);
                if so_far.is_none() {
                    core.fail(Problem::Overflow, Some(span));
                }
                so_far.is_none()
            });
            so_far.unwrap_or(0)
        })
    }
}

fn read_register(register: Register) -> Number {
    match register {
        Register::Thrown => Number::code(|core| core.state.position.cursor.thrown),
        Register::Again => Number::code(|core| core.state.position.cursor.again.into()),
        Register::Turn => Number::code(|core| core.state.progress.turn as i32),
        Register::Step => Number::code(|core| core.state.step() as i32),
        Register::Stuck => Number::code(|core| core.is_stuck.into()),
        Register::Repeated => Number::code(|core| core.is_repeated.into()),
        Register::Winner => Number::code(|core| match core.state.progress.status {
            Status::Finished { verdict: Verdict::Winner(player), .. } => player as i32,
            _ => NOBODY,
        }),
    }
}
