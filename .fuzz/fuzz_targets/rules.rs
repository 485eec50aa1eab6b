//! Parses any text, compiles it under each reading, and plays a short game. Errors are fine; panics are not.

#![no_main]

use ludus::{Error, Variant};

/// The text may be a variant of this game.
const TABLE: &str = include_str!("../../tests/language/table.lud");

fn play(variant: &Variant, readings: &[(&str, &str)]) -> Result<(), Error> {
    let game = variant.game(readings, &[])?.with_max_turns(20);
    let mut play = game.start(1)?;
    for step in 0..60 {
        if step % 8 == 0 {
            play.legal_moves()?;
        }
        play.step_at_random()?;
    }
    play.scores().map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Ok(variant) = Variant::from_texts(&[("fuzzed.lud", &text), ("table.lud", TABLE)]) else { return };
    play(&variant, &[]).ok();
    for (crux, readings) in variant.cruxes().into_iter().take(2) {
        readings.into_iter().take(3).for_each(|reading| drop(play(&variant, &[(crux, reading)])));
    }
});
