//! Expressions and lists.

use super::{Outcome, Reference, Stop};
use crate::compile::ir::{
    Arithmetic, Comparison, Expr, Extent, List, NOBODY, Piles, Reduction, Register, Slot,
};

fn fitted(number: i64) -> Outcome<i32> {
    number.try_into().map_err(|_| Stop::Fault)
}

pub(super) fn distinct(items: Vec<i32>) -> Vec<i32> {
    items
        .iter()
        .enumerate()
        .filter(|(at, item)| !items[..*at].contains(item))
        .map(|(_, item)| *item)
        .collect()
}

impl Reference<'_> {
    pub(super) fn holds(&mut self, condition: &Expr) -> Outcome<bool> {
        Ok(self.value(condition)? != 0)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Outcome<i32> {
        self.tire()?;
        Ok(match expr {
            Expr::Const(value) => *value,
            Expr::Found { .. } => unreachable!("only in a plan"),
            Expr::Slot(slot) => self.get(*slot),
            Expr::Register(Register::Thrown) => self.world.thrown,
            Expr::Register(Register::Again) => self.world.again.into(),
            Expr::Register(Register::Turn) => self.turn as i32,
            Expr::Register(Register::Step) => self.step.map_or(-1, |step| step as i32),
            Expr::Register(Register::Stuck) => self.is_stuck.into(),
            Expr::Register(Register::Repeated) => self.is_repeated.into(),
            Expr::Register(Register::Winner) => unreachable!("only measures ask who has won"),
            Expr::Variable(cell) => self.world.table.variables[*cell],
            Expr::SquareVariable { first, square } => {
                let square = self.value(square)? as usize;
                self.world.table.variables[first + square]
            }
            Expr::Bind { slot, value, body } => {
                self.bind(*slot, value)?;
                self.value(body)?
            }
            Expr::Not(inner) => (!self.holds(inner)?).into(),
            Expr::And(parts) => (!self.any_is(parts, false)?).into(),
            Expr::Or(parts) => self.any_is(parts, true)?.into(),
            Expr::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.value(branch)?
            }
            Expr::Compare(comparison, left, right) => {
                let order = self.value(left)?.cmp(&self.value(right)?);
                i32::from(match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::NotEqual => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::LessOrEqual => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::GreaterOrEqual => order.is_ge(),
                })
            }
            Expr::Arithmetic(operation, left, right, _) => {
                let (left, right) = (i64::from(self.value(left)?), i64::from(self.value(right)?));
                let quotient = || (left as f64 / right as f64).floor() as i64;
                fitted(match operation {
                    Arithmetic::Add => left + right,
                    Arithmetic::Subtract => left - right,
                    Arithmetic::Multiply => left * right,
                    Arithmetic::Divide | Arithmetic::Modulo if right == 0 => return Err(Stop::Fault),
                    Arithmetic::Divide => quotient(),
                    Arithmetic::Modulo => left - right * quotient(),
                })?
            }
            Expr::Somebody(player, _) => {
                Some(self.value(player)?).filter(|it| *it != NOBODY).ok_or(Stop::Fault)?
            }
            Expr::Lookup(table, index) => table.get(self.value(index)? as usize).copied().unwrap_or(0),
            Expr::Count(piles, extent) => {
                self.squares(extent)?.iter().map(|square| self.count(piles, *square)).sum()
            }
            Expr::Contains(list, item) => {
                let item = self.value(item)?;
                self.items(list)?.contains(&item).into()
            }
            Expr::Any(list) => (!self.items(list)?.is_empty()).into(),
            Expr::Reduce(reduction, list, _) => {
                let items = self.items(list)?.into_iter().map(i64::from);
                fitted(match reduction {
                    Reduction::Count => items.len() as i64,
                    Reduction::Sum => items.sum(),
                    Reduction::Min => items.min().unwrap_or(0),
                    Reduction::Max => items.max().unwrap_or(0),
                })?
            }
            Expr::Nth { list, n, wraps, missing } => {
                let (n, items) = (self.value(n)?, self.items(list)?);
                let mut counted = items.iter().cycle().take(if *wraps { usize::MAX } else { items.len() });
                usize::try_from(n - 1)
                    .ok()
                    .and_then(|before| counted.nth(before))
                    .copied()
                    .unwrap_or(*missing)
            }
            Expr::Marked(marks) => (self.get(Slot::MARKS) as u32 & marks != 0).into(),
            Expr::Via(link) => self.frame().path.iter().any(|step| step.link == Some(*link)).into(),
            Expr::Asking(bit) => (self.asking & bit != 0).into(),
            Expr::Can(question) => self.can(*question)?.into(),
            Expr::Most { question, bound } => {
                let bound = self.value(bound)?;
                self.most(*question, bound)?
            }
            // A search that might have run out of tries has been given up as too slow.
            Expr::Shown(condition) => self.value(condition)?,
            Expr::Afterwards { player, form, asker, value } => {
                self.afterwards(*player, *form, *asker, value)?
            }
        })
    }

    pub(super) fn bind(&mut self, slot: Slot, value: &Expr) -> Outcome<()> {
        let value = self.value(value)?;
        self.set(slot, value);
        Ok(())
    }

    fn any_is(&mut self, conditions: &[Expr], wanted: bool) -> Outcome<bool> {
        for condition in conditions {
            if self.holds(condition)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn count(&self, piles: &Piles, square: i32) -> i32 {
        let present = piles.ids.iter().filter_map(|pile| self.world.table.piles.get(&(*pile, square)));
        present
            .filter(|pile| pile.marks & piles.marks == piles.marks)
            .map(|pile| pile.pieces.len() as i32)
            .sum()
    }

    pub(super) fn squares(&mut self, extent: &Extent) -> Outcome<Vec<i32>> {
        match extent {
            Extent::Everywhere => Ok((1..=self.game.board.square_count() as i32).collect()),
            Extent::Square(square) => Ok(vec![self.value(square)?]),
            Extent::Squares(squares) => self.items(squares),
        }
    }

    /// Each item of a list, with what an expression comes to for it.
    fn judged(&mut self, list: &List, slot: Slot, expr: &Expr) -> Outcome<Vec<(i32, i32)>> {
        let items = self.items(list)?;
        let judge = |item| {
            self.set(slot, item);
            Ok((item, self.value(expr)?))
        };
        items.into_iter().map(judge).collect()
    }

    pub(super) fn items(&mut self, list: &List) -> Outcome<Vec<i32>> {
        self.tire()?;
        Ok(match list {
            List::Fixed { items, .. } => items.to_vec(),
            List::Sifted(_) => unreachable!("only in a plan"),
            List::Items(items) => items.iter().map(|item| self.value(item)).collect::<Outcome<_>>()?,
            List::Concat(lists) => {
                lists.iter().map(|list| self.items(list)).collect::<Outcome<Vec<_>>>()?.concat()
            }
            List::Range(low, high) => {
                let range = self.value(low)?..=self.value(high)?;
                range.map(|item| self.tire().map(|()| item)).collect::<Outcome<_>>()?
            }
            List::Hand(player) => self.world.table.hands[*player].clone(),
            List::Path => self.frame().path.iter().map(|step| step.square).collect(),
            List::Sown => {
                self.frame().path.iter().filter(|step| !step.is_skipped).map(|step| step.square).collect()
            }
            List::Starts { pile, square, route, only } => {
                let square = self.value(square)?;
                let mut nodes = self.starts(route, *pile, square);
                if let Some(pass) = only {
                    let only = route.start(square, self.value(pass)?) as i32;
                    nodes.retain(|node| *node == only);
                }
                nodes
            }
            List::With { squares, piles, wanted } => self
                .items(squares)?
                .into_iter()
                .filter(|it| (self.count(piles, *it) > 0) == *wanted)
                .collect(),
            List::Where { list, slot, condition } => {
                self.judged(list, *slot, condition)?.iter().filter(|it| it.1 != 0).map(|it| it.0).collect()
            }
            List::While { list, slot, condition } => self
                .judged(list, *slot, condition)?
                .iter()
                .take_while(|it| it.1 != 0)
                .map(|it| it.0)
                .collect(),
            List::Map { list, slot, value } => {
                self.judged(list, *slot, value)?.iter().map(|it| it.1).collect()
            }
            List::Reversed(list) => self.items(list)?.into_iter().rev().collect(),
            List::Distinct(list) => distinct(self.items(list)?),
            List::Kept([name, _]) => self.frame().lists[&name.0].clone(),
            List::First(n, list) => {
                let n = self.value(n)?.max(0) as usize;
                self.items(list)?.into_iter().take(n).collect()
            }
            List::Onward { from, items, closed } => {
                let from = self.value(from)?;
                let Some(at) = items.iter().position(|item| *item == from) else { return Ok(Vec::new()) };
                [&items[at..], if *closed { &items[..at] } else { &[] }].concat()
            }
            List::Table { rows, key } => {
                rows.get(self.value(key)? as usize).map_or(Vec::new(), |row| row.to_vec())
            }
            List::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.items(branch)?
            }
            List::Bind { slot, value, list } => {
                self.bind(*slot, value)?;
                self.items(list)?
            }
        })
    }
}
