//! Results as people and programs read them.

pub mod check;
pub mod claims;
pub mod compare;
pub mod coverage;
pub mod figures;
pub mod provenance;
pub mod rulebook;
pub mod show;
pub mod simulate;
pub mod svg;
pub mod sweep;
pub mod table;
