//! Throw tables: every fall covered once, with its exact chance.

use std::collections::BTreeMap;

use super::compiler::{Compiled, Compiler, Local, Reported, gather};
use super::game::Kind;
use super::throw_table::{Fall, Odds, Throw, ThrowTable};
use super::value::Value;
use crate::apparatus::{ClauseId, ParamValue};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{self, Device, Name, Rule, ThrowRow};

const MAX_THROWN: i32 = 32;

/// Each total, or each number of lots showing the first face, with its weight.
type Weights = BTreeMap<i32, u128>;

impl<'a> Compiler<'a> {
    pub fn throw_tables(&mut self) {
        for (id, clause) in self.clauses() {
            let Rule::Throw(written) = &clause.rule else { continue };
            match self.before_play(|this| this.throw_table(id, written)) {
                Ok(table) => self.game.throws.push(table),
                Err(Reported) => {
                    let names = written.rows.iter().flat_map(|row| &row.called);
                    self.throw_names.extend(names.map(|name| (name.text.as_str(), Err(Reported))));
                }
            }
        }
    }

    fn bad_table<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Compiled<T> {
        self.fault(Code::BadThrowTable, span, message, help)
    }

    fn throw_table(&mut self, id: ClauseId, table: &'a syntax::ThrowTable) -> Compiled<ThrowTable> {
        let name = &self.clause(id).name;
        let count = self.constant(&table.count, Kind::Number)?;
        if !(1..=MAX_THROWN).contains(&count) {
            let help = format!("There may be from 1 to {MAX_THROWN}.");
            return self.bad_table(table.count.span, format!("{count} lots or dice cannot be thrown"), help);
        }
        let single = self.faces(&table.device)?;
        let weights = self.sums(&single, count, name.span)?;
        let describe = |fall: i32| match &table.device {
            Device::Lots { faces, .. } => format!("{fall} {}", faces[0].text),
            Device::Dice { .. } => format!("total {fall}"),
        };
        let rows = self.rows_by_fall(table, count, &weights)?;
        let row_of = |fall: &i32| rows.get(&Some(*fall)).or(rows.get(&None)).copied();
        let missing: Vec<_> = weights
            .keys()
            .filter(|fall| row_of(fall).is_none())
            .take(8)
            .map(|fall| describe(*fall))
            .collect();
        if !missing.is_empty() {
            let message = format!("nothing says what is thrown with: {}", missing.join(", "));
            let help = format!("Add a row such as `{} -> 1`, or end with `otherwise -> ...`.", missing[0]);
            return self.bad_table(name.span, message, help);
        }
        let total = weights.values().sum();
        let falls = gather(weights.iter().map(|(fall, weight)| {
            let row = row_of(fall).ok_or(Reported)?;
            let throw = self.scoped(|this| this.throw_of(row, &table.device, *fall, count))?;
            let called = row.called.as_ref().map(|name| name.text.clone());
            Ok(Fall { description: describe(*fall), throw, called, odds: Odds::new(*weight, total) })
        }))?;
        Ok(ThrowTable::new(name.text.clone(), id, falls, &weights.into_values().collect::<Vec<_>>()))
    }

    /// The weights of one lot or die.
    fn faces(&mut self, device: &'a Device) -> Compiled<Weights> {
        match device {
            Device::Lots { chance: None, .. } => Ok([(0, 1), (1, 1)].into()),
            Device::Lots { chance: Some(chance), .. } => {
                let value = self.number_or_fraction(chance)?;
                let (above, below) = match value {
                    ParamValue::Whole(number) => (number.into(), 1),
                    ParamValue::Fraction { numerator, denominator } => (numerator, denominator),
                };
                if !(0..=below).contains(&above) {
                    let help = "It lies between 0 and 1, as in `0.5` or `50%`.";
                    return self.bad_table(chance.span, format!("a chance cannot be {value}"), help);
                }
                let odds = Odds::new(above as u128, below as u128);
                Ok([(0, odds.denominator - odds.numerator), (1, odds.numerator)].into())
            }
            Device::Dice { faces, weights } => {
                let values = self.constant_list(faces, Kind::Number)?;
                let given = weights
                    .as_ref()
                    .map_or(Ok(vec![1; values.len()]), |it| self.constant_list(it, Kind::Number))?;
                if given.len() != values.len()
                    || given.iter().any(|it| *it < 0)
                    || given.iter().all(|it| *it == 0)
                {
                    let help = "Give at least one face and, after `weighted`, a whole number for each: none negative, not all 0.";
                    let span = weights.as_ref().unwrap_or(faces).span;
                    return self.bad_table(span, "these faces and weights do not make a die", help);
                }
                let mut single = Weights::new();
                for (face, weight) in values.into_iter().zip(given) {
                    *single.entry(face).or_default() += weight as u128;
                }
                Ok(single)
            }
        }
    }

    fn sums(&mut self, single: &Weights, count: i32, span: Span) -> Compiled<Weights> {
        let extreme = single.keys().map(|face| i64::from(*face).abs()).max().unwrap_or(0) * i64::from(count);
        if single.values().sum::<u128>().checked_pow(count as u32).is_none() || extreme > i32::MAX.into() {
            let help = "Use fewer lots or dice, smaller numbers, or a chance with fewer digits.";
            return self.fault(
                Code::Limit,
                span,
                "the odds of this table are too fine to work out exactly",
                help,
            );
        }
        let mut sums = single.clone();
        for _ in 1..count {
            self.charge(sums.len().saturating_mul(single.len()), span)?;
            let mut next = Weights::new();
            for ((sum, weight), (face, factor)) in itertools::iproduct!(&sums, single) {
                *next.entry(sum + face).or_default() += weight * factor;
            }
            sums = next;
        }
        Ok(sums)
    }

    /// `otherwise` is the row of None.
    fn rows_by_fall(
        &mut self,
        table: &'a syntax::ThrowTable,
        count: i32,
        weights: &Weights,
    ) -> Compiled<BTreeMap<Option<i32>, &'a ThrowRow>> {
        let mut rows = BTreeMap::new();
        gather(table.rows.iter().map(|row| {
            let fall = self.fall_of(row, &table.device, count)?;
            if fall.is_some_and(|fall| !weights.contains_key(&fall)) {
                return self.bad_table(
                    row.span,
                    "this fall cannot happen",
                    "Correct its number, or remove the row.",
                );
            }
            let Some(earlier) = rows.insert(fall, row) else { return Ok(()) };
            let fault = Diagnostic::error(Code::BadThrowTable, row.span, "this fall has a row already");
            Err(self.report(fault.also(earlier.span, "the same fall").help("Remove or correct one of them.")))
        }))?;
        Ok(rows)
    }

    fn fall_of(&mut self, row: &ThrowRow, device: &Device, count: i32) -> Compiled<Option<i32>> {
        use syntax::Fall::{Otherwise, Showing, Total};
        let help = match (&row.fall, device) {
            (Otherwise, _) => return Ok(None),
            (Total(total), Device::Dice { .. }) => return Ok(Some(*total)),
            (Showing { count: n, face }, Device::Lots { faces, .. }) if face.text == faces[0].text => {
                return Ok(Some(*n));
            }
            (Showing { count: n, face }, Device::Lots { faces, .. }) if face.text == faces[1].text => {
                return Ok(Some(count.saturating_sub(*n)));
            }
            (_, Device::Lots { faces: [first, second], .. }) => {
                format!(
                    "Count one of the two faces: `1 {} -> ...` or `1 {} -> ...`.",
                    first.text, second.text
                )
            }
            (_, Device::Dice { .. }) => "Dice are read by their sum: `total 7 -> ...`.".to_owned(),
        };
        self.bad_table(row.span, "this row does not describe a fall of this table", help)
    }

    fn throw_of(&mut self, row: &'a ThrowRow, device: &'a Device, fall: i32, count: i32) -> Compiled<Throw> {
        let names = match device {
            Device::Lots { faces: [first, second], .. } => {
                vec![(first.text.as_str(), fall), (&second.text, count - fall)]
            }
            Device::Dice { .. } => vec![("total", fall)],
        };
        for (name, value) in names {
            self.scope.locals.push((name, Local::Value(Value::known(Kind::Number, value))));
        }
        let value = self.constant(&row.value, Kind::Number)?;
        let again = row.again.as_ref().map_or(Ok(0), |again| self.constant(again, Kind::Truth))? != 0;
        if let Some(Name { text, span }) = &row.called
            && self.throw_names.insert(text, Ok(value)).is_some_and(|earlier| earlier.ok() != Some(value))
        {
            let message = format!("`{text}` is the name of throws of different values");
            return self.bad_table(*span, message, "Give each value a name of its own.");
        }
        Ok(Throw { value, again })
    }
}
