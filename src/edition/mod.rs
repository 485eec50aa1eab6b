//! The published edition.
