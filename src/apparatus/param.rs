//! The value of a param.

use std::fmt;
use std::str::FromStr;

use crate::syntax::{Expr, ExprKind, Unary};

const MAX_DECIMALS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamValue {
    Whole(i32),
    Fraction { numerator: i64, denominator: i64 },
}

impl ParamValue {
    /// The value of a number written out, such as `9`, `-1` or `0.55`.
    pub fn from_literal(expr: &Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::Number(number) => Some(Self::Whole(*number)),
            &ExprKind::Fraction { numerator, denominator } => Some(Self::Fraction { numerator, denominator }),
            ExprKind::Unary(Unary::Negate, inner) => match inner.kind {
                ExprKind::Number(number) => Some(Self::Whole(number.checked_neg()?)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Whole(number) => f64::from(number),
            Self::Fraction { numerator, denominator } => numerator as f64 / denominator as f64,
        }
    }
}

impl FromStr for ParamValue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let parsed = || {
            if let Ok(number) = text.parse() {
                return Some(Self::Whole(number));
            }
            if let Some((above, below)) = text.split_once('/') {
                let (numerator, denominator) = (above.parse::<u32>().ok()?, below.parse::<u32>().ok()?);
                let fraction =
                    Self::Fraction { numerator: numerator.into(), denominator: denominator.into() };
                return (denominator > 0).then_some(fraction);
            }
            let (digits, scale) = text.strip_suffix('%').map_or((text, 1), |digits| (digits, 100));
            let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
            let numerator = format!("{whole}{decimals}").parse::<u32>().ok()?.into();
            (decimals.len() <= MAX_DECIMALS && digits.len() < text.len() + decimals.len())
                .then(|| Self::Fraction { numerator, denominator: scale * 10_i64.pow(decimals.len() as u32) })
        };
        parsed().ok_or_else(|| format!("`{text}` is not a number such as 13, 0.55, 55% or 3/5"))
    }
}

/// Writes what [`FromStr`] reads back as the same value.
impl fmt::Display for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Whole(number) => write!(f, "{number}"),
            Self::Fraction { numerator, denominator } => {
                match (1..=MAX_DECIMALS).find(|decimals| 10_i64.pow(*decimals as u32) == denominator) {
                    Some(decimals) => write!(f, "{:.decimals$}", self.as_f64()),
                    None => write!(f, "{numerator}/{denominator}"),
                }
            }
        }
    }
}

/// A JSON number where one is exact, and otherwise a string such as `"1/3"`.
impl serde::Serialize for ParamValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Whole(number) => serializer.serialize_i32(number),
            Self::Fraction { .. } if self.to_string().contains('/') => serializer.collect_str(self),
            Self::Fraction { .. } => serializer.serialize_f64(self.as_f64()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ParamValue;

    #[test]
    fn reads_back_what_it_writes() {
        for (text, written) in [("13", "13"), ("-2", "-2"), ("0.55", "0.55"), ("55%", "0.55"), ("1/3", "1/3")]
        {
            assert_eq!(text.parse::<ParamValue>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn refuses_what_is_no_number() {
        for text in ["", "x", "1/0", "0,5", "3000000000", "0.1234567"] {
            assert!(text.parse::<ParamValue>().is_err(), "{text}");
        }
    }
}
