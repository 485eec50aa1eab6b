//! Each diagnostic of joining files, choosing readings, compiling and playing.

use super::{SOUND, errors_in, snapshot};

super::cases! {
    unknown_name: added "let reach = cuont + nowere",
    unknown_function: added "let reach = cuont(my men)",
    unknown_clause: added "drop captrue",
    unknown_crux: added "choose pace = slow",
    unknown_reading: added "crux pace \"?\" { default reading slow \".\" {} }\nchoose pace = slwo",
    unknown_param: added "param length = 4\nset lenght = 5",
    unknown_set: added "move wait { use waiting }\noption idly of wiating { end turn }",
    name_of_another_move: added "move wait { let steps = 1 }\nforbid long { any move when steps > 2 }",
    throw_in_a_veto: added "forbid small { any landing when arriving > throw }",
    throw_of_another_move: added "move hurry { for throw in hand; spend throw; carry my men from a1 to b1 }\nforbid small { any landing when arriving > throw }",
    name_of_a_move_in_a_definition: added "let is-far = row-of(square) is 2\nforbid far { any advance when is-far }",
    name_like_a_built_in: added "forbid full { any landing when occupied or count(players) > player }",
    wrong_kind_of_clause: added "permit always { despite advance }",
    wrong_arguments: added "let a = nth(row 1)\nlet twice(n) = 2 * n\nlet b = twice(1, 2)",
    no_such_pieces: added "pieces stones shared\nlet a = 0\nscore count(my stones)",
    not_fixed: added "region held = squares with my men",
    not_a_choice: added "after advance pick { for square in row 1 }",
    bad_param: added "param length = 4 where length is odd",
    bad_board: changed "2 by 4" => "2 by 0",
    bad_label: added "labels letters { row 1 as \"A B C\"; row 2 as \"x y y z\" }",
    bad_track: added "store home\nlink off from last(course) to home",
    bad_throw_table: added "throw sticks with 2 lots of white or black {\n  2 white -> 2\n  0 black -> 3\n  3 white -> 1\n  1 green -> 1\n}",
    bad_notation: added "move wait { written \"no move\"; end turn }",
    bad_order_of_steps: added "turn play\nstep play { offer moves }\nstep rest { end turn }",
    bad_order_of_triggers: added "on landing a after b { hold 1 }\non landing b after a { hold 2 }",
    no_score: changed "winner mover" => "winner by score",
    circular_definition: added "let a = b + 1\nlet b = a + 1",
    circular_options: added "move wait { use idling }\noption longer of idling { use idling }",
    conflicting_changes: added "let reach = 1\ncrux a \"?\" { default reading x \".\" { replace let reach = 2 } }\ncrux b \"?\" {\n  default reading y \".\" {}\n  reading z \".\" { replace let reach = 3 }\n}",
    incompatible_readings: added "crux a \"?\" { default reading x \".\" { excludes b = y } }\ncrux b \"?\" { default reading y \".\" {} }",
    constant_overflow: added "param big = 2000000000 + 2000000000",
    constant_division_by_zero: added "param none = 0\nparam share = 6 / none",
    overflow_in_play: added "variable size = 2\nafter advance grow { set size to size * size * size * size * size * size }",
    division_by_zero_in_play: added "forbid odd { any move when 6 / count(hand) > 1 }",
    endless_loop: added "after advance spin { while true { another turn } }",
    endless_turn: added "step play { offer moves repeatedly }\nreplace move advance { another turn }",
    no_such_square: added "after advance hide { shift my men from destination to first(squares where false) }",
    no_such_player: added "after advance fine { hold count(my men) of first(players where count(hand) > 0) }",
    no_path: added "after advance push { carry my men from destination by 9 along course }",
    throw_not_held: added "after advance pay { spend 6 }",
    cannot_move: added "after advance push { carry enemy men from destination by 1 along course }",
}

#[track_caller]
fn files(name: &str, files: &[(&str, &str)]) {
    let shown =
        files.iter().filter(|(_, text)| *text != SOUND).map(|(name, text)| format!("[{name}]\n{text}"));
    snapshot(name, &shown.collect::<Vec<_>>().join("\n"), &errors_in(files));
}

fn variant(lines: &str) -> String {
    format!("ludus 1\nvariant \"V\" of \"race.lud\"\n{lines}\n")
}

#[test]
fn missing_file() {
    files(
        "missing_file",
        &[("v.lud", &variant("include \"parts/kings.lud\"\nlet a = from-that-file")), ("race.lud", SOUND)],
    );
}

#[test]
fn circular_files() {
    files(
        "circular_files",
        &[("v.lud", &variant("")), ("race.lud", "ludus 1\nvariant \"Race\" of \"v.lud\"\n")],
    );
}

#[test]
fn wrongly_included() {
    let lines = "include \"p.lud\"\ninclude \"p.lud\"\ninclude \"race.lud\"";
    files(
        "wrongly_included",
        &[("v.lud", &variant(lines)), ("p.lud", "ludus 1\npart \"P\" of \"v.lud\"\n"), ("race.lud", SOUND)],
    );
}

#[test]
fn stray_part() {
    files("stray_part", &[("p.lud", "ludus 1\npart \"P\" of \"race.lud\"\n"), ("race.lud", SOUND)]);
}

#[test]
fn closed_crux() {
    let crux = "crux pace \"?\" {\n  default reading slow \".\" {}\n  reading fast \".\" {}\n}\nfix pace = slow\nchoose pace = fast";
    files("closed_crux", &[("v.lud", &variant(crux)), ("race.lud", SOUND)]);
}

#[test]
fn unrelated_files_are_never_quoted() {
    let lines = "include \"secret.txt\"\ninclude \"secret.lud\"\nsource s from \"secret.toml\"";
    let secret = "password = \"swordfish\"\n";
    let texts = [
        ("v.lud", &*variant(lines)),
        ("race.lud", SOUND),
        ("secret.txt", secret),
        ("secret.lud", secret),
        ("secret.toml", secret),
    ];
    let errors = errors_in(&texts);
    assert!(!errors.contains("swordfish") && !errors.contains("password"), "{errors}");
    snapshot("unrelated_files", lines, &errors);
}

#[test]
fn a_file_in_ludiis_language_is_named_as_such() {
    files("ludii_file", &[("tab.lud", "(game \"Race\"\n  (players 2)\n)\n")]);
}
