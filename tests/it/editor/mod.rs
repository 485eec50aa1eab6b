//! `ludus fmt` and `ludus lsp`.

mod formatting;
mod protocol;
