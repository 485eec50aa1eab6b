//! The grammar's rules, in a scholar's words.

use itertools::Itertools;

use crate::syntax::grammar::Rule as R;

/// The word that a rule stands for, if it is a keyword.
pub fn keyword(rule: R) -> Option<String> {
    let name = format!("{rule:?}");
    match rule {
        R::EOI => None,
        R::HalfTurn => Some("half-turn".to_owned()),
        R::QuarterTurn => Some("quarter-turn".to_owned()),
        _ => name.starts_with(char::is_uppercase).then(|| name.to_lowercase()),
    }
}

fn description(rule: R) -> Option<String> {
    let words = match rule {
        R::name | R::any_name => "a name",
        R::passage_name => "the name of a passage",
        R::notation => "a move or throw",
        R::string => "words in quotation marks",
        R::number => "a whole number",
        R::expression | R::operand | R::prefix => "a value or condition",
        R::arrow => "`->`",
        R::close_round => "`)`",
        R::close_square => "`]`",
        R::colon => "`:`",
        R::comma => "a comma",
        R::dot => "a full stop",
        R::equals => "`=`",
        R::EOI => "the end of the line",
        // That an expression might have gone on is seldom what the author needs to hear.
        _ => return keyword(rule).map(|word| format!("`{word}`")),
    };
    Some(words.to_owned())
}

/// "`from`, a comma or the end of the line"
pub fn in_words(expected: &[R]) -> String {
    let rules = expected.iter().copied().sorted_by_key(|rule| (*rule == R::EOI, keyword(*rule).is_none()));
    let descriptions: Vec<String> = rules.filter_map(description).dedup().collect();
    listed(&descriptions).unwrap_or_else(|| "something else".to_owned())
}

pub fn listed(alternatives: &[String]) -> Option<String> {
    Some(match alternatives.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    })
}

/// Where the lines of each kind of block stand. Of those that accept a line, the first is named.
pub const PLACES: &[(R, &str)] = &[
    (R::in_file, "at the top level of the file, outside any braces"),
    (R::in_crux, "directly inside a `crux`"),
    (R::in_reading, "directly inside a `reading`"),
    (R::in_effects, "inside a `move`, `step`, trigger or `end`"),
    (R::in_move, "directly inside a `move` or `option`"),
    (R::in_forbid, "inside a `forbid`, `skip` or `advice`"),
    (R::in_permit, "inside a `permit`"),
    (R::in_step, "directly inside a `step`"),
    (R::in_example, "inside an `example` or `snapshot`"),
    (R::in_measure, "inside a `measure`"),
    (R::in_claim, "inside a `claim`"),
    (R::in_throw, "inside a `throw`"),
];

/// What a block holds, for a line that is nothing of the kind.
pub fn contents(block: R) -> &'static str {
    match block {
        R::in_file | R::in_under => {
            "A line here begins a declaration, such as `board`, `move`, `forbid`, `end` or `crux`."
        }
        R::in_crux => "A crux holds `doubt`, `weight`, grounds such as `cite`, and each `reading`.",
        R::in_reading => "A reading holds grounds such as `cite`, clauses, and `replace`, `drop` or `set`.",
        R::in_grounds => "These braces hold only grounds, such as `cite`, `inferred` or `says`.",
        R::in_labels => "Labels are written `row 1 from \"A\"` or `row 2 as \"p q r\"`.",
        R::in_throw => "A row is written `1 white -> 1, again`, `total 2 -> 10` or `otherwise -> 4`.",
        R::in_step => "A step holds `throw NAME`, `offer moves`, or effects such as `spend` and `go to`.",
        R::in_move => "A line of a move begins with a word such as `for`, `when`, `spend` or `carry`.",
        R::in_forbid => "A veto is written `any move when CONDITION` or `any landing when CONDITION`.",
        R::in_permit => "A permit is written `despite VETO when CONDITION`.",
        R::in_example => "An example holds `choose`, `set`, `position`, `throw`, `play` and `expect`.",
        R::in_measure => "A measure holds lines such as `on capture add taken`.",
        R::in_claim => "A claim holds grounds, `agents`, `choose`, `set` and one `expect`.",
        _ => "A line here begins with a word such as `when`, `if`, `put`, `take`, `set` or `winner`.",
    }
}
