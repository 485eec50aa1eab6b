//! Attaching an invented transcription.

use serde_json::json;

use super::{CRY, INDEX, MOVING, SAFETY, attach, desk, game, report, text_of, transcription};

#[test]
fn reports_passages_and_quotations() {
    let desk = desk(
        "cite anon.safety \"non potest capi\"\ncite anon.cry \"Victor ... et tabulam\"\n\
         cite anon.moving \"calculum suum\" emending \"calculum fuum\"",
    );
    insta::assert_snapshot!(attach(&desk, &["anon.txt"]).exits(0).stdout);
    assert_eq!(text_of(&report(&desk, &[]), "safety"), "Rex in urbe non poteſt capi, milites verò poſſunt.");
}

#[test]
fn a_dropped_non_is_caught_on_either_side() {
    let misquoting = desk("cite anon.safety \"in urbe potest capi\"");
    assert!(attach(&misquoting, &["anon.txt"]).exits(1).stderr.contains("in urbe non poteſt capi"));
    let miscopied =
        desk("cite anon.safety \"urbe non potest\"").with("anon.txt", transcription().replace("non ", ""));
    assert!(attach(&miscopied, &["anon.txt"]).exits(1).stderr.contains("misquotation"));
}

#[test]
fn an_emendation_holds_for_a_sound_transcription_too() {
    let desk = desk("cite anon.moving \"calculum suum\" emending \"calculum fuum\"")
        .with("sound.txt", transcription().replace("fuum", "suum"));
    assert_eq!(report(&desk, &["anon.txt"])["quotations"]["emended"], 1);
    assert_eq!(report(&desk, &["sound.txt"])["quotations"]["verified"], 1);
}

#[test]
fn accepted_differences_outlast_reattaching_and_excuse_nothing_else() {
    let desk = desk("cite anon.moving \"calculum suum\"");
    attach(&desk, &["anon.txt"]).exits(1);
    assert_eq!(report(&desk, &["--accept-differences"])["quotations"]["accepted"], 1);
    assert_eq!(report(&desk, &["anon.txt"])["quotations"]["accepted"], 1);
    attach(&desk.with("other.lud", game("cite anon.moving \"calculum tuum\"")), &[]).exits(1);
}

#[test]
fn a_source_can_be_attached_in_parts() {
    let desk = desk("").with("first.txt", MOVING).with("rest.txt", [SAFETY, CRY].concat());
    assert_eq!(report(&desk, &["first.txt"])["unaligned"], json!(["safety", "cry"]));
    assert_eq!(report(&desk, &["rest.txt"])["unaligned"], json!([]));
}

#[test]
fn a_fuller_transcription_supplies_a_lost_passage() {
    let desk = desk("").with("full.txt", [MOVING, SAFETY, "Ecce forma tabulae nostrae.\n", CRY].concat());
    assert_eq!(text_of(&report(&desk, &["full.txt"]), "figure"), "Ecce forma tabulae nostrae.");
}

#[test]
fn a_passage_with_garbled_opening_words_is_placed_by_its_neighbours() {
    let desk = desk("").with("anon.txt", transcription().replace("Rex in urbe", "Kcz m wbc"));
    assert!(text_of(&report(&desk, &["anon.txt"]), "safety").as_str().unwrap().starts_with("Kcz m wbc non"));
}

#[test]
fn nothing_is_lost_by_attaching_again_or_detaching() {
    let corrected = transcription().replace("fuum", "suum");
    let desk = desk("");
    attach(&desk, &["anon.txt"]).exits(0);
    let desk = desk.with("anon.txt", &corrected).with("letter.txt", "Dear colleague, I enclose the proofs.");
    attach(&desk, &["anon.txt"]).exits(0);
    assert!(attach(&desk, &["letter.txt"]).exits(1).stderr.contains("no passage"));
    assert!(text_of(&report(&desk, &[]), "moving").as_str().unwrap().contains("suum"));

    desk.ludus(&["corpus", "detach", "corpus/anon.toml"]).exits(0);
    assert!(attach(&desk, &[]).exits(2).stderr.contains("nothing is attached"));
    let kept = std::fs::read_dir(desk.path().join("corpus/attached/anon")).unwrap();
    let kept: Vec<String> = kept.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(kept.contains(&transcription()) && kept.contains(&corrected));
}

#[test]
fn inline_text_verifies_without_a_transcription() {
    let index = INDEX.replace("kind = \"lost\"", "kind = \"rule\"\ntext = \"Ecce forma tabulae.\"");
    let check =
        |lines| desk(lines).with("corpus/anon.toml", &index).ludus(&["corpus", "coverage", "game.lud"]);
    check("cite anon.figure \"forma tabulae\"").exits(0);
    check("cite anon.figure \"forma tabellae\"").exits(1);
}

#[test]
fn overrides_replace_and_sign_a_translation_and_link_pages() {
    let index = INDEX
        .replace("language = \"la\"", "model-made = true")
        .replace("kind = \"rule\"", "kind = \"rule\"\ntranslation = \"Ours.\"");
    let overrides = "ludus-corpus = 1\ntranslator = \"Me\"\nfacsimile = \"https://example.org/{page}\"\n\
                     facsimile-offset = 10\n[[passage]]\nid = \"safety\"\ntranslation = \"Mine\\u001b.\"";
    let desk = desk("").with("corpus/anon.toml", index).with("corpus/anon.overrides.toml", overrides);
    let report = report(&desk, &["anon.txt"]);
    let (ours, mine) = (&report["passages"][0], &report["passages"][1]);
    assert_eq!(ours["translation"]["model_made"], true);
    assert_eq!(
        mine["translation"],
        json!({"text": "Mine�.", "rendering": "translation", "by": "Me", "model_made": false})
    );
    assert_eq!(mine["facsimile"], "https://example.org/13");
}

#[test]
fn files_saved_by_windows_give_the_same_result() {
    let windows = |text: &str| -> Vec<u8> {
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let saved = desk("").with("corpus/anon.toml", windows(INDEX)).with("anon.txt", windows(&transcription()));
    assert_eq!(report(&saved, &["anon.txt"]), report(&desk(""), &["anon.txt"]));
    assert!(attach(&saved.with("anon.docx", b"PK\x03\x04"), &["anon.docx"]).exits(1).stderr.contains("Word"));
}

#[test]
fn an_unrelated_file_is_never_shown() {
    let private = "diary = \"private words\" and more";
    let desk = desk("source a from \"diary.toml\"\nsource b from \"diary.txt\"\nsource c from \"link.toml\"")
        .with("diary.toml", private)
        .with("diary.txt", format!("ludus-corpus = 1\n{private}"))
        .with("corpus/anon.overrides.toml", private)
        .with("corpus/attached/anon/alignment.json", "{\"ludus-attachment\": \"private words\"}");
    #[cfg(unix)]
    std::os::unix::fs::symlink("diary.txt", desk.path().join("link.toml")).unwrap();
    let output = desk.ludus(&["corpus", "coverage", "game.lud"]).exits(1);
    assert!(output.stderr.contains("not-a-corpus"));
    assert!(!output.stderr.contains("private words") && !output.stdout.contains("private words"));
}
