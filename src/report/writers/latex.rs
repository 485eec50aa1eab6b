//! A whole LaTeX document, from which a table can be copied as it stands.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::typeset::{Column, GUTTER, PAGE, Piece, Run, pieces};
use crate::report::document::{Document, Rank, Style};
use crate::report::phrases::framed;

const PREAMBLE: &str = r"% Written by ludus, for pdflatex, xelatex or lualatex. A table needs only array, booktabs and longtable.
\documentclass[10pt]{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{array,booktabs,longtable,iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\else
  % For Greek and the like, name a font that has it: \setmainfont{...}. Arabic needs babel or polyglossia too.
  \usepackage{fontspec}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.4em}
\setlength{\emergencystretch}{3em}
";

/// A letter that cannot be set is shown by its number, and not dropped or made an error.
const LETTERS: &str = r"\newcommand{\ludusletter}[2]{\ifPDFTeX
  \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{{\small[U+#2]}}\fi
\else
  \AtBeginDocument{\iffontchar\font`#1\else\ludusnumber{#1}{#2}\fi}
\fi}
\newcommand{\ludusnumber}[2]{\catcode`#1=\active{\lccode`~=`#1\lowercase{\gdef~}{{\small[U+#2]}}}}
";

pub fn latex(document: &Document) -> String {
    let body = pieces(document).iter().map(piece).join("\n");
    let letters: BTreeSet<_> = body.chars().filter(|it| !it.is_ascii()).collect();
    let letters: String =
        letters.iter().map(|it| format!("\\ludusletter{{{it}}}{{{:04X}}}\n", u32::from(*it))).collect();
    let letters = framed(LETTERS, &letters, "");
    format!("{PREAMBLE}{letters}\\begin{{document}}\n\n{body}\n\\end{{document}}\n")
}

fn piece(piece: &Piece) -> String {
    match piece {
        Piece::Heading { rank, text } => {
            let command = match rank {
                Rank::Title => "section",
                Rank::Section => "subsection",
                Rank::Subsection => "subsubsection",
            };
            format!("\\{command}*{{{}}}\n", escape(text))
        }
        Piece::Paragraph { depth: 0, label: None, runs } => format!("{}\n", text(runs)),
        Piece::Paragraph { depth, label, runs } => {
            let margin = (depth + usize::from(label.is_some())) as f64 * 1.5;
            let label: String =
                label.iter().map(|it| format!("\\noindent\\llap{{{}\\ }}", escape(it))).collect();
            format!("{{\\leftskip={margin}em {label}{}\\par}}\n", text(runs))
        }
        Piece::Fixed { lines } => {
            let lines = lines
                .iter()
                .map(|line| format!("\\mbox{{}}{}", escape(line).replace(' ', "\\ ")))
                .join("\\\\\n");
            format!("{{\\ttfamily\\footnotesize\\frenchspacing\\raggedright\n{lines}\\par}}\n")
        }
        Piece::Table { columns, rows } => table(columns, rows),
    }
}

fn text(runs: &[Run]) -> String {
    let run = |Run { text, style }: &Run| match style {
        None => escape(text),
        Some(Style::Raised) => format!("\\textsuperscript{{{}}}", escape(text)),
        Some(Style::Strong) => format!("\\textbf{{{}}}", escape(text)),
        Some(Style::Quoted) => format!("\\emph{{{}}}", escape(text)),
    };
    runs.iter().map(run).collect()
}

fn table(columns: &[Column], rows: &[Vec<String>]) -> String {
    let column = |it: &Column| match it {
        Column { wraps: false, is_numeric, .. } => if *is_numeric { "r" } else { "l" }.to_owned(),
        Column { width, is_numeric, .. } => {
            let (side, share) = (if *is_numeric { "left" } else { "right" }, *width as f64 / PAGE as f64);
            format!(">{{\\ragged{side}\\arraybackslash}}p{{{share:.3}\\linewidth}}")
        }
    };
    let cell = |(cell, column): (&String, &Column)| match cell.strip_prefix('-') {
        Some(rest) if column.is_numeric && !rest.is_empty() => format!("$-${}", escape(rest)),
        _ => escape(cell),
    };
    let row = |cells: &Vec<String>| format!("{} \\\\\n", cells.iter().zip(columns).map(cell).join(" & "));
    format!(
        "{{\\small\\setlength{{\\tabcolsep}}{{{:.4}\\linewidth}}\n\\begin{{longtable}}{{@{{}}{}@{{}}}}\n\
         \\toprule\n{}\\midrule\n\\endhead\n\\bottomrule\n\\endfoot\n{}\\end{{longtable}}}}\n",
        GUTTER as f64 / 2.0 / PAGE as f64,
        columns.iter().map(column).join(""),
        row(&rows[0]),
        rows[1..].iter().map(row).join("")
    )
}

/// Text that is set as itself, wherever it stands.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (sign, next) in text.chars().chain([' ']).tuple_windows() {
        match sign {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', sign]),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '`' => escaped += r"\textasciigrave{}",
            '"' => escaped += r"\textquotedbl{}",
            '\'' => escaped += r"\textquotesingle{}",
            // At the start of a row these would belong to the command that ended the last.
            '[' | '*' if escaped.is_empty() => escaped.extend(['{', sign, '}']),
            // Two of these make a ligature.
            '-' | '<' | '>' | ',' if next == sign => {
                escaped.extend([sign].into_iter().chain(r"\kern0pt ".chars()))
            }
            _ => escaped.push(sign),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_does_not_become_a_command() {
        let escaped = super::escape(r"[1] \input{x} 5% a&b --set ^~");
        assert_eq!(
            escaped,
            r"{[}1] \textbackslash{}input\{x\} 5\% a\&b -\kern0pt -set \textasciicircum{}\textasciitilde{}"
        );
    }
}
