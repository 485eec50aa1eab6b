//! The deepest rules that the limits allow are read and played on an ordinary stack.

use ludus::{Error, Variant};

/// That of a new thread, and in a release build that of WebAssembly.
const STACK: usize = if cfg!(debug_assertions) { 2 << 20 } else { 1 << 20 };

const TABLE: &str = r#"ludus 1
game "Deep"
conjecture "A test."
players south, north
board 2 by 4
pieces men
track course = row 1, row 2 leftward
setup place { put my men on first(course) }
move advance { for square in squares with my men; carry my men from square by 1 along course }
end late { when turn > 2; draw }
let same(x) = x
"#;

/// A path round it forks at every second step.
const RING: &str = "loop ring = a1, b1\nlink out from last(ring) to last(course)\n";

fn on_a_small_stack(work: impl FnOnce() + Send) {
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    let thread = std::thread::Builder::new().name(name).stack_size(STACK);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap());
}

fn play(files: &[(&str, &str)]) -> Result<(), Error> {
    let variant = Variant::from_texts(files)?;
    let game = variant.game(&[], &[])?;
    let mut play = game.start(1)?;
    while !play.is_over() {
        assert!(!play.legal_moves()?.is_empty());
        play.step_at_random()?;
    }
    assert_eq!(play.standing(), ludus::Standing::Drawn);
    play.scores().map(drop)
}

/// The rules are played at this depth.
fn deep(rules: String) {
    on_a_small_stack(|| {
        play(&[("deep.lud", &format!("{TABLE}{rules}"))]).unwrap_or_else(|it| panic!("{it}"))
    });
}

/// The rules are played at this depth, and refused at the next.
fn deepest(depth: usize, rules: impl Fn(usize) -> String + Sync) {
    on_a_small_stack(|| {
        let at =
            |depth| play(&[("deep.lud", &format!("{TABLE}{}", rules(depth)))]).map_err(|it| it.to_string());
        at(depth).unwrap_or_else(|refusal| panic!("{refusal}"));
        let refusal = at(depth + 1).unwrap_err();
        assert!(is_past_a_limit(&refusal), "{refusal}");
    });
}

fn is_past_a_limit(refusal: &str) -> bool {
    (refusal.starts_with("limit") || refusal.starts_with("too-deep")) && refusal.contains("[deep.lud:")
}

/// `pattern` within itself, with `core` for the innermost `$`.
fn nest(pattern: &str, core: &str, depth: usize) -> String {
    let (open, close) = pattern.split_once('$').unwrap();
    [open.repeat(depth), core.to_owned(), close.repeat(depth)].concat()
}

/// For each number from 1, `pattern` with that number for `#` and the one before for `@`.
fn lines(pattern: &str, count: usize) -> String {
    (1..=count)
        .map(|n| pattern.replace('#', &n.to_string()).replace('@', &(n - 1).to_string()) + "\n")
        .collect()
}

/// [`nest`] as the value of `deep`, in definitions of ten levels each.
fn defined(pattern: &str, core: &str, depth: usize) -> String {
    let tens = lines(&format!("let d# = {}", nest(pattern, "d@", 10)), depth / 10);
    format!("let d0 = {core}\n{tens}let deep = {}\n", nest(pattern, &format!("d{}", depth / 10), depth % 10))
}

/// A condition that holds, in the search for moves and in an effect.
fn asked(condition: &str) -> String {
    format!(
        "forbid veto {{ any move when not ({condition}) }}\nafter advance look {{ when {condition}; hold 1 }}\n"
    )
}

fn number(pattern: &str, depth: usize) -> String {
    defined(pattern, "turn", depth) + &asked("deep > -1000")
}

fn truth(pattern: &str, depth: usize) -> String {
    defined(pattern, "turn > 0", depth) + &asked("deep")
}

fn list(pattern: &str, depth: usize) -> String {
    defined(pattern, "[square(1, turn)]", depth) + &asked("count(deep) < 1000")
}

/// A test for each case: `name: depth, |depth| rules`.
macro_rules! deepest {
    ($($name:ident: $depth:literal, $rules:expr,)*) => {$(
        #[test]
        fn $name() {
            deepest($depth, $rules);
        }
    )*};
}

deepest! {
    brackets: 31, |n| asked(&nest("same($)", "turn > 0", n)),
    brackets_and_ifs: 31, |n| asked(&nest("(if $ then true else false)", "turn > 0", n)),
    operators: 125, |n| asked(&nest("$ + turn", "1", n).replacen('1', "0 < 1", 1)),
    prefixes: 125, |n| asked(&(nest("- $", "turn", n) + " < 1000")),
    blocks: 31, |n| format!("after advance inner {{ {} }}", nest("for x in [turn] { $ }", "hold 1", n)),
    loops: 63, |n| format!("after advance inner {{ for {} {{ hold 1 }} }}", nest("x in [turn], $", "x in hand", n)),
    branches: 64, |n| format!("after advance inner {{ {} }}", nest("if turn < 0 { hold 1 } else $", "{ hold 2 }", n)),
    conditions: 297, |n| format!("after advance inner {{\n{}hold 1 }}", lines("when turn < # + 5", n)),
    sums: 269, |n| number("(1 + $)", n),
    least: 269, |n| number("min($, 9)", n),
    choices: 269, |n| number("(if turn > 0 then $ else 0)", n),
    squares: 140, |n| number("row-of(square($, 1))", n),
    ranges: 140, |n| number("count(1 through $)", n),
    mapped: 140, |n| number("sum([turn] giving $)", n),
    views: 269, |n| number("($ of opponent)", n),
    arguments: 140, |n| number("same($ + 0)", n),
    junctions: 140, |n| truth("(turn < 0 or turn > 0 and $)", n),
    searches: 95, |n| truth("(count([a1] where $) > 0)", n),
    shown: 269, |n| truth("shown($, 5)", n),
    afterwards: 269, |n| defined("afterwards($)", "turn < 0", n) + "forbid veto { any move when deep }",
    narrowed: 266, |n| list("($ without men)", n),
    filtered: 218, |n| list("($ where turn > 0)", n),
    joined: 266, |n| list("[$, a1]", n),
    shortened: 266, |n| list("last(turn, $)", n),
    subtracted: 218, |n| list("([a1] without $)", n),
    definitions: 298, |n| format!("let d0 = turn\n{}score d{n}", lines("let d# = d@", n)),
    functions: 297, |n| format!("let d0(x) = x\n{}score d{n}(turn)", lines("let d#(x) = d@(x + 1)", n)),
    params: 299, |n| format!("{}param p{n} = 1", lines("param p@ = p#", n)),
    regions: 298, |n| format!("{}region r{n} = row 1", lines("region r@ = r#", n)),
    options: 299, |n| format!("move go {{ use s0 }}\n{}option last of s{n} {{ hold 1 }}", lines("option o# of s@ { use s# }", n)),
    steps: 199, |n| format!("step s0 {{ offer moves }}\n{}", lines("step s# after s@ { hold 1 }", n)),
    parameters: 438, |n| format!("let f({}x) = turn\nscore f({}1)", lines("x#,", n), lines("turn,", n)),
    questions: 31, |n| format!(
        "let q0 = turn > 0\n{}after advance look {{ when q{n}; hold 1 }}",
        lines("let q# = can(advance where q@)", n)
    ),
    clauses_that_ask_one_another: 63, |n| format!(
        "move m0 {{ when turn > 0 }}\n{}",
        lines("move m# { when can(m@) }", n)
    ),
    lists_passed_on: 44, |n| format!(
        "let f(x) = {}\n{}",
        nest("$ without men", "x", 20),
        list("f($)", n)
    ),
    lists_named_in_a_move: 47, |n| format!(
        "move go {{ let x0 = [square(1, turn)]\n{}for y in x{n} }}",
        lines(&format!("let x# = {}", nest("$ without men", "x@", 20)), n)
    ),
}

/// Operands are compiled before their kinds are checked, so even nonsense goes as deep as the limit.
#[test]
fn every_operation_is_refused_past_the_limit() {
    let functions =
        "count sum first last reversed opposite row-of".split(' ').map(|name| format!("{name}($)"));
    let pairs = "min first nth onward square shown"
        .split(' ')
        .flat_map(|it| [format!("{it}($, 1)"), format!("{it}(1, $)")]);
    let operators = "or is < * in where while giving with without through on".split(' ');
    let operations = operators.flat_map(|it| [format!("($ {it} 1)"), format!("(1 {it} $)")]);
    let others = [
        "($ of mover)",
        "(1 of $)",
        "(not $)",
        "(row $)",
        "($ leftward)",
        "[$]",
        "most(move, $)",
        "(if $ then 1 else 2)",
    ];
    for pattern in functions.chain(pairs).chain(operations).chain(others.map(String::from)) {
        let rules = format!("{TABLE}{}score deep", defined(&pattern, "turn", 320));
        on_a_small_stack(|| {
            let refusal = play(&[("deep.lud", &rules)]).unwrap_err().to_string();
            assert!(refusal.contains("nested too deeply"), "{pattern}: {refusal}");
        });
    }
}

#[test]
fn landings_that_lead_to_landings_are_refused() {
    let carry = "carry my men from a1 to b1";
    for (body, count) in [(carry.to_owned(), 200), (nest("if turn > 0 { $ }", carry, 30), 11)] {
        let rules = TABLE.to_owned() + &lines(&format!("on landing t# {{ {body} }}"), count);
        on_a_small_stack(|| {
            assert!(is_past_a_limit(&play(&[("deep.lud", &rules)]).unwrap_err().to_string()))
        });
    }
}

#[test]
fn the_longest_run_of_most() {
    deep("variable n = 0\nmove tick { when n < 199; set n to n + 1 }\nscore most(tick)".to_owned());
}

#[test]
fn the_path_with_most_forks() {
    deepest(200, |forks| format!("{RING}move far {{ carry my men from a1 by {} along ring }}", 2 * forks));
}

#[test]
fn what_is_wide_is_not_deep() {
    let items = format!("let wide = [{}turn]\n", lines("turn + #,", 3_000));
    let conditions = format!("move picky {{\n{}}}\n", lines("when turn < # + 5", 3_000));
    let effects = format!("after advance busy {{\n{}}}\n", lines("hold #", 3_000));
    let vetoes = lines("forbid v# { any advance when turn > # + 5 }", 3_000);
    deep([items, conditions, effects, vetoes, asked("turn in wide and sum(wide) > 0")].concat());
}

#[test]
fn readings_that_require_one_another() {
    let crux = r#"crux c@ "?" { default reading a "A" {}; reading b "B" { requires c# = b } }"#;
    let last = r#"crux c4000 "?" { default reading a "A" {}; reading b "B" {} }"#;
    deep(format!("{}{last}\nchoose c0 = b", lines(crux, 4_000)));
}

#[test]
fn the_deepest_line_in_the_deepest_file() {
    let line = format!("when {}", nest("(if $ then true else false)", "turn > 0", 32));
    let block = format!("after advance inner {{ {} }}", nest("if turn > 0 { $ }", &line, 31));
    let part = |rest: &str| format!("ludus 1\npart \"P\" of \"0.lud\"\n{rest}");
    let mut texts = vec![format!("{TABLE}include \"1.lud\"")];
    texts.extend((2..32).map(|next| part(&format!("include \"{next}.lud\""))).chain([part(&block)]));
    let names: Vec<_> = (0..texts.len()).map(|index| format!("{index}.lud")).collect();
    let files: Vec<_> = names.iter().zip(&texts).map(|(name, text)| (name.as_str(), text.as_str())).collect();
    on_a_small_stack(|| play(&files).unwrap_or_else(|it| panic!("{it}")));
}

#[test]
fn a_deep_corpus_file_is_refused() {
    let rules = format!("{TABLE}source book from \"book.toml\"");
    for pattern in ["[$]", "{ a = $ }", "{ a.a.a.a.a.a.a.a = $ }"] {
        for depth in [9, 79, 10_000] {
            let (value, key) = (nest(pattern, "1", depth), nest("a.$", "a", depth));
            let book = format!("ludus-corpus = 1\n[{key}]\n{key} = {value}\n");
            let files = [("deep.lud", rules.as_str()), ("book.toml", &book)];
            on_a_small_stack(|| assert!(play(&files).unwrap_err().to_string().contains("corpus")));
        }
    }
}

/// Each limit may be met within another. Such rules are played, or refused with a position.
fn played_or_refused(rules: String) {
    on_a_small_stack(|| {
        match play(&[("deep.lud", &format!("{TABLE}{rules}"))]).map_err(|it| it.to_string()) {
            Ok(()) => {}
            Err(refusal) => assert!(is_past_a_limit(&refusal), "{refusal}"),
        }
    });
}

#[test]
fn questions_at_the_bottom_of_sums() {
    let level = |n: usize| {
        let sums = defined("(turn - $)", &format!("(if can(m{}) then 1 else 0)", n - 1), 250);
        let own = sums.replace("let d", &format!("let m{n}d")).replace(" d", &format!(" m{n}d"));
        format!("{own}move m{n} {{ when m{n}deep > -1000 }}\n")
    };
    played_or_refused(format!("move m0 {{ when turn > 0 }}\n{}", (1..62).map(level).collect::<String>()));
}

#[test]
fn a_long_run_of_deep_moves() {
    let tick = nest("if turn > 0 { $ }", "set n to n + 1", 30);
    played_or_refused(format!("variable n = 0\nmove tick {{ when n < 199; {tick} }}\nscore most(tick)"));
}

#[test]
fn questions_that_are_each_at_the_end_of_many_forks_are_refused() {
    let asking = lines(
        "move m@ { carry my men from a1 by 398 along ring; when destination is last(course) or can(m#) }",
        30,
    );
    let rules = format!("{TABLE}{RING}{asking}move m30 {{ when turn > 0 }}");
    on_a_small_stack(|| {
        let refusal = play(&[("deep.lud", &rules)]).unwrap_err().to_string();
        assert!(is_past_a_limit(&refusal) && refusal.contains("too deeply"), "{refusal}");
    });
}
