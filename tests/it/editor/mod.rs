//! `ludus fmt` and `ludus lsp`.

mod formatting;
mod neovim;
mod protocol;
