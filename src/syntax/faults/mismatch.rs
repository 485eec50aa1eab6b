//! A line that the grammar does not accept. A mend is suggested only if the mended line parses.

use super::expected::{PLACES, contents, in_words, keyword, listed};
use super::slips::foreign_sign;
use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::syntax::forms::{FORMS, fits, keyword_of};
use crate::syntax::grammar::{Mismatch, Rule as R, match_line};
use crate::syntax::layout::{JOINING_WORDS, Line, Token, TokenKind};

/// In tokens. Each trial parses the line again, so long lines are not experimented on.
const LONGEST_TRIAL: usize = 200;

pub fn mismatch(block: R, line: &Line, mismatch: &Mismatch) -> Diagnostic {
    let case = Case { block, tokens: &line.tokens, at: mismatch.at, expected: &mismatch.expected };
    let diagnoses = [
        Case::foreign_sign,
        Case::unfinished_line,
        Case::misplaced_line,
        Case::stray_chooser,
        Case::misspelt_keyword,
        Case::unknown_opening,
        Case::missing_quotes,
        Case::joining_word,
        Case::stray_not,
        Case::missing_separator,
    ];
    diagnoses.iter().find_map(|diagnose| diagnose(&case)).unwrap_or_else(|| case.unexpected())
}

/// After a stray comma, `end last-man { ... }` on the next line passes for a phrase with grounds. That it is
/// not indented gives it away.
pub fn swallowed_declaration(block: R, line: &Line) -> Option<Diagnostic> {
    let indent = line.tokens[0].indent?;
    let is_flush = |token: &Token| token.indent.is_some_and(|other| other <= indent);
    let is_declaration = matches!(block, R::in_file | R::in_reading | R::in_under) && line.block.is_some();
    if !is_declaration || !line.tokens[1..].iter().any(is_flush) {
        return None;
    }
    Case { block, tokens: &line.tokens, at: 0, expected: &[] }.unfinished_line()
}

struct Case<'a> {
    block: R,
    tokens: &'a [Token],
    at: usize,
    expected: &'a [R],
}

impl Case<'_> {
    fn found(&self) -> Option<&Token> {
        self.tokens.get(self.at)
    }

    /// The token at fault, or the last one if the line ends too soon.
    fn span(&self) -> Span {
        self.tokens[self.at.min(self.tokens.len() - 1)].span
    }

    fn accepts(&self, tokens: &[Token]) -> bool {
        (1..LONGEST_TRIAL).contains(&tokens.len()) && match_line(self.block, tokens).is_ok()
    }

    /// Where the line fails with `text` in place of the tokens in `range`, if it still does.
    fn fails_with(&self, range: std::ops::Range<usize>, text: &str) -> Option<usize> {
        if self.tokens.len() >= LONGEST_TRIAL {
            return Some(0);
        }
        let mut tokens = self.tokens.to_vec();
        let kind = TokenKind::Word;
        let word = Token { kind, text: text.to_owned(), spaced: true, ..tokens[0].clone() };
        tokens.splice(range, [word]);
        match_line(self.block, &tokens).err().map(|mismatch| mismatch.at)
    }

    fn opening(&self) -> &Token {
        let replaces = self.tokens.len() > 1 && self.tokens[0].is_word(&["replace"]);
        &self.tokens[usize::from(replaces)]
    }

    fn place(&self) -> Option<&'static str> {
        let accepts = |block: R| block != self.block && match_line(block, self.tokens).is_ok();
        if self.block == R::in_crux && accepts(R::in_reading) {
            return Some("inside one of the readings");
        }
        PLACES.iter().find(|(block, _)| accepts(*block)).map(|(_, place)| *place)
    }

    /// How a line with this opening word is written here.
    fn model(&self, opening: &str) -> String {
        let is_model =
            |form: &&&str| keyword_of(form).eq_ignore_ascii_case(opening) && fits(form, self.block);
        let models: Vec<String> = FORMS.iter().filter(is_model).map(|form| format!("`{form}`")).collect();
        match listed(&models) {
            Some(models) => format!("Such a line is written like {models}."),
            None => contents(self.block).to_owned(),
        }
    }

    fn foreign_sign(&self) -> Option<Diagnostic> {
        // The grammar may have taken the sign for a known one, and stopped just after it.
        let just_before = self.at.checked_sub(1).filter(|at| self.tokens[*at].is_sign(&["."]));
        foreign_sign(self.tokens, self.at).or_else(|| foreign_sign(self.tokens, just_before?))
    }

    /// A line that ends in an operator, and so has swallowed the next.
    fn unfinished_line(&self) -> Option<Diagnostic> {
        let mut breaks = (1..self.tokens.len().min(LONGEST_TRIAL))
            .filter(|at| self.tokens[*at].indent.is_some() && !self.accepts(&self.tokens[..*at]));
        let next = breaks.find(|at| self.accepts(&self.tokens[*at..]))?;
        let last = &self.tokens[next - 1];
        let message = format!("this line breaks off after `{}`", last.text);
        let help = match last.text.as_str() {
            ":" => "What belongs to a declaration goes in braces, `{ ... }`, not after a colon.",
            _ => "Finish the line, or remove its last word or sign.",
        };
        let fault = Diagnostic::error(Code::UnfinishedLine, last.span, message).help(help);
        Some(fault.also(self.tokens[next].span, "so this was read as part of it"))
    }

    fn misplaced_line(&self) -> Option<Diagnostic> {
        let place = self.place().filter(|_| self.at == 0)?;
        let advice = format!("This line belongs {place}. Move it, or check the braces above it.");
        Some(cannot_stand(&self.tokens[0]).help(advice).help(contents(self.block)))
    }

    fn stray_chooser(&self) -> Option<Diagnostic> {
        let is_offer = self.tokens[0].is_word(&["offer"]) && self.block == R::in_step;
        let word = self.tokens.iter().take(self.at + 1).find(|it| is_offer && it.is_word(&["by", "to"]))?;
        let help = "To let another player choose, write `offer MOVES by NAME`, before any `repeatedly` or `otherwise`. \
            The name is one word: `opponent`, `partner`, a player, or a `let` that says who.";
        let message = "this does not say rightly who chooses";
        Some(Diagnostic::error(Code::SyntaxError, word.span.to(self.span()), message).help(help))
    }

    /// Looks before the fault too: in `take men form here`, `form` passes for part of a phrase.
    fn misspelt_keyword(&self) -> Option<Diagnostic> {
        let keywords: Vec<String> = self.expected.iter().copied().filter_map(keyword).collect();
        let suspects = self.tokens.iter().enumerate().take(self.at + 1).rev().take(LONGEST_TRIAL);
        let mut suspects =
            suspects.filter(|(_, token)| token.kind == TokenKind::Word && !token.is_word(JOINING_WORDS));
        suspects.find_map(|(at, token)| {
            let expected = closest(&token.text, keywords.iter().map(String::as_str));
            let any = JOINING_WORDS.iter().copied().chain(["lots", "dice", "winner", "refused", "moves"]);
            let mut candidates = expected.into_iter().chain(closest(&token.text, any));
            let meant = candidates.find(|meant| {
                at == self.at && expected == Some(meant) || self.fails_with(at..at + 1, meant).is_none()
            })?;
            let message = format!("`{}` is not a word that can stand here", token.text);
            let fault = Diagnostic::error(Code::UnknownKeyword, token.span, message);
            Some(fault.help(format!("Did you mean `{meant}`?")))
        })
    }

    fn unknown_opening(&self) -> Option<Diagnostic> {
        let first = self.opening();
        if self.found() != Some(first) {
            return None;
        }
        if FORMS.iter().any(|form| first.is_word(&[keyword_of(form)])) {
            return Some(cannot_stand(first).help(contents(self.block)));
        }
        let (message, help) = match first.kind {
            TokenKind::String => (
                "a line cannot begin with a string".to_owned(),
                "Join it to the line above, or put `note` or `says` before it.",
            ),
            _ => (
                format!("a line here cannot begin with `{}`", first.text),
                match self.tokens.get(1) {
                    Some(second) if second.is_sign(&["="]) => {
                        "To name a value write `let NAME = ...`; to change a variable, `set NAME to ...`."
                    }
                    Some(second) if second.is_word(&["wins", "loses"]) => {
                        "To say who wins, write `winner mover` or `winner opponent`."
                    }
                    _ => "If this line is a remark, put `#` before it.",
                },
            ),
        };
        Some(
            Diagnostic::error(Code::UnknownKeyword, first.span, message)
                .help(contents(self.block))
                .help(help),
        )
    }

    fn missing_quotes(&self) -> Option<Diagnostic> {
        let found = self.found().filter(|found| found.kind == TokenKind::Word)?;
        if !self.expected.contains(&R::string) {
            return None;
        }
        let rest = self.tokens[self.at..].iter().take_while(|token| token.kind != TokenKind::String);
        let span = rest.fold(found.span, |span, token| span.to(token.span));
        let after_name = self.tokens[..self.at].last().is_some_and(|before| before.kind == TokenKind::Word);
        if self.at > 1 && after_name && self.tokens[self.at..].iter().any(|t| t.kind == TokenKind::String) {
            return Some(name_with_space(found.span));
        }
        let fault = Diagnostic::error(Code::MissingQuotes, span, "these words need quotation marks");
        Some(fault.help(self.model(&self.opening().text)))
    }

    fn joining_word(&self) -> Option<Diagnostic> {
        let word = self.found().filter(|found| found.is_word(JOINING_WORDS))?;
        if !self.expected.contains(&R::name) || self.fails_with(self.at..self.at + 1, "x").is_some() {
            return None;
        }
        let message = format!("`{}` joins expressions, so it cannot name a value", word.text);
        let help = format!("Choose another name, such as `the-{}`.", word.text);
        Some(Diagnostic::error(Code::ReservedWord, word.span, message).help(help))
    }

    /// The grammar takes the `not` of "does not pay" for the start of `not in`, and stops after it.
    fn stray_not(&self) -> Option<Diagnostic> {
        let word =
            self.tokens[..self.at].last().filter(|it| it.is_word(&["not"]) && self.expected == [R::In])?;
        let help = match self.block {
            R::in_claim => {
                "A claim states what should hold, as `expect keep-home pays`; ludus says if it fails."
            }
            _ => "Put it first, as in `not can(advance)`, or write `is not` or `not in`.",
        };
        Some(Diagnostic::error(Code::SyntaxError, word.span, "`not` cannot stand here").help(help))
    }

    fn missing_separator(&self) -> Option<Diagnostic> {
        let (found, before) = (self.found()?, self.tokens[..self.at].last()?);
        let goes_on = |fault: usize| fault > self.at + 1 && self.tokens.len() > self.at + 1;
        if self.expected.contains(&R::comma) && self.fails_with(self.at..self.at, ",").is_none_or(goes_on) {
            let fault =
                Diagnostic::error(Code::MissingComma, before.span.to(found.span), "a comma is missing");
            return Some(fault.help(match self.tokens.get(self.at + 1) {
                Some(next) if found.text == "to" => {
                    format!("A move is one word, such as `{}-{}`.", before.text, next.text)
                }
                _ => format!("Write `{}, {}`.", before.text, found.text),
            }));
        }
        // The keyword of a second statement may have passed for part of a phrase.
        let divides = |at: &usize| self.accepts(&self.tokens[..*at]) && self.accepts(&self.tokens[*at..]);
        if let Some(second) = (1..=self.at).rev().take(LONGEST_TRIAL).find(divides) {
            let second = &self.tokens[second];
            let help = format!("Begin a new line at `{}`, or put `;` before it.", second.text);
            let message = "two statements stand on one line";
            return Some(Diagnostic::error(Code::SyntaxError, second.span, message).help(help));
        }
        let are_words = before.kind == TokenKind::Word && found.kind == TokenKind::Word;
        let is_one_name = self.at > 1 && are_words && !found.is_word(JOINING_WORDS);
        (is_one_name && self.fails_with(self.at - 1..self.at + 1, "x").is_none())
            .then(|| name_with_space(found.span))
    }

    fn unexpected(&self) -> Diagnostic {
        let expected = in_words(self.expected);
        let (message, label) = match self.found() {
            None => (format!("this line ends too soon: {expected} should follow"), "after this"),
            Some(found) if found.kind == TokenKind::String => {
                (format!("expected {expected}, but found a string"), "")
            }
            Some(found) => (format!("expected {expected}, but found `{}`", found.text), ""),
        };
        let fault = Diagnostic::error(Code::SyntaxError, self.span(), message).label(label);
        fault.help(self.model(&self.opening().text)).maybe_help(
            self.place()
                .filter(|_| self.block == R::in_file)
                .map(|place| format!("As it stands, the line belongs {place}.")),
        )
    }
}

fn cannot_stand(opening: &Token) -> Diagnostic {
    Diagnostic::error(Code::MisplacedLine, opening.span, format!("`{}` cannot stand here", opening.text))
}

fn name_with_space(second_word: Span) -> Diagnostic {
    Diagnostic::error(Code::SyntaxError, second_word, "a name cannot have a space in it")
        .help("Join its words with hyphens, as in `king-safety`.")
}
