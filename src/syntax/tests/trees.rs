use super::*;

fn expression(text: &str) -> Option<Expr> {
    let file = crate::syntax::parser::meaning(&format!("ludus 1\ngame \"G\"\nlet x = {text}\n"))?;
    match file.items.as_slice() {
        [Item::Clause(Clause { rule: Rule::Let { value, .. }, .. })] => Some(value.clone()),
        _ => None,
    }
}

/// An expression with every grouping made plain.
fn grouped(expr: &Expr) -> String {
    let all = |exprs: &[Expr]| exprs.iter().map(grouped).collect::<Vec<_>>().join(", ");
    match &expr.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Fraction { numerator, denominator } => format!("{numerator}/{denominator}"),
        ExprKind::Name(name) => name.text.clone(),
        ExprKind::Phrase(names) => format!("<{}>", texts(names).join(" ")),
        ExprKind::Call { function, arguments } => format!("{}({})", function.text, all(arguments)),
        ExprKind::Question { asking, moves, condition, bound } => {
            let [condition, bound] = [condition, bound].map(|part| part.as_deref().map(grouped));
            let (condition, bound) = (condition.unwrap_or_default(), bound.unwrap_or_default());
            format!("{asking:?}({}|{condition}|{bound})", texts(moves).join(" "))
        }
        ExprKind::List(items) => format!("[{}]", all(items)),
        ExprKind::Unary(operator, operand) => format!("({operator:?} {})", grouped(operand)),
        ExprKind::Binary(operator, left, right) => {
            format!("({} {operator:?} {})", grouped(left), grouped(right))
        }
        ExprKind::If { condition, then, otherwise } => {
            format!("(if {} {} {})", grouped(condition), grouped(then), grouped(otherwise))
        }
    }
}

fn texts(words: &[Word]) -> Vec<&str> {
    words.iter().map(|word| word.text.as_str()).collect()
}

fn rule(clause: &str) -> Rule {
    match sound(&game(clause)).items.as_slice() {
        [Item::Clause(clause)] => clause.rule.clone(),
        other => panic!("not one clause: {other:?}"),
    }
}

#[track_caller]
fn alike(one: &str, other: &str) {
    assert_eq!(sound(&game(one)), sound(&game(other)));
}

#[test]
fn operators_bind_as_the_manual_says() {
    let cases = [
        ("1 + 2 * 3 - 4", "((1 Add (2 Multiply 3)) Subtract 4)"),
        ("length-1 - 1", "(length-1 Subtract 1)"),
        ("-3 mod n", "((Negate 3) Modulo n)"),
        ("not a is b and c or d", "(((Not (a Equal b)) And c) Or d)"),
        ("a is not b", "(a NotEqual b)"),
        ("a not in b", "(Not (a In b))"),
        ("n + 1 is not odd", "(Not (IsOdd (n Add 1)))"),
        ("2 of my men on row 1 leftward", "((2 Of <my men>) On (Leftward (Row 1)))"),
        ("4 stones on store of opponent", "((4 Of stones) On (store Of opponent))"),
        ("a of b of c", "((a Of b) Of c)"),
        ("x in squares with my men", "(x In (squares With <my men>))"),
        ("1 through n - 1 without [2, 3]", "((1 Through (n Subtract 1)) Without [2, 3])"),
        ("a where b or c giving d", "((a Where (b Or c)) Giving d)"),
        ("if a then 1 else if b then 2 else 3 + 4", "(if a 1 (if b 2 (3 Add 4)))"),
        ("can(start or all)", "Can(start all||)"),
        ("most(move where tab in spent, 3)", "Most(|(tab In spent)|3)"),
        ("[0.55, 99%, 2.5 %]", "[55/100, 99/100, 25/1000]"),
        ("once AND any-time Or start-first", "((once And any-time) Or start-first)"),
        ("[A, I, step, throw, or-else]", "[A, I, step, throw, or-else]"),
    ];
    for (text, expected) in cases {
        assert_eq!(grouped(&expression(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn a_lone_expression_must_be_whole() {
    for text in ["", "1 +", "1; 2", "(1", "\"1\""] {
        assert!(expression(text).is_none(), "{text}");
    }
}

#[test]
fn spans_cover_what_was_written() {
    let text = game("replace let ἀρχή = (1 +\n  2) * 3 { note “x” } # end");
    let [Item::Replace(clause)] = &parsed(&text).0.items[..] else { panic!() };
    let Rule::Let { value, .. } = &clause.rule else { panic!() };
    assert_eq!(&text[clause.span.range()], "let ἀρχή = (1 +\n  2) * 3 { note “x” }");
    assert_eq!(&text[clause.name.span.range()], "ἀρχή");
    assert_eq!(&text[value.span.range()], "(1 +\n  2) * 3");
    assert_eq!(&text[clause.grounds.notes[0].span.range()], "“x”");
}

#[test]
fn lines_run_on() {
    alike("let a = b\n  # why\n  and c\n  or d", "let a = b and c or d");
    alike("let a =\n if b\n then c +\n 1\n else f(\n1\n)", "let a = if b then c + 1 else f(1)");
    alike("let a = b\n  while c\n  giving d", "let a = b while c giving d");
    alike(
        "setup s { let a = b\n while c\n and d { hold 1 } }",
        "setup s { let a = b; while c and d { hold 1 } }",
    );
    alike("setup s\n{\nif a { hold 1 }\nelse { hold 2 }\n}", "setup s { if a { hold 1 } else { hold 2 } }");
    alike("cite a.b \"one\n    two\"\n  emending \"x\"", "cite a.b \"one two\" emending \"x\"");
    alike("forbid f { any move\n when a }", "forbid f { any move when a }");
    alike("move m { sow men\n from a\n along t\n when b }", "move m { sow men from a along t; when b }");
    alike("forbid f { any move when a and\n b }", "forbid f { any move when a and b }");
}

#[test]
fn clauses_and_readings_may_be_called_anything() {
    for name in ["along", "all", "none", "landing", "first", "without", "from", "or", "in", "row"] {
        let text = format!(
            "crux {name} \"?\" {{\n cite hyde.{name}\n default reading {name} \"!\" {{\n requires {name} = {name}\n \
             drop {name}\n option {name} of {name} {{\n use {name}\n hold 1 }} }} }}\nchoose {name} = {name}\nview same"
        );
        let file = sound(&game(&text));
        let [Item::Crux(crux), Item::Choose(choice), Item::Clause(_)] = &file.items[..] else { panic!() };
        assert_eq!([&crux.name.text, &crux.readings[0].name.text, &choice.reading.text], [name; 3]);
    }
}

#[test]
fn a_final_where_or_without_belongs_to_the_clause() {
    let Rule::Param { value, condition: Some(condition) } = rule("param step = 13 where step is odd") else {
        panic!()
    };
    assert_eq!([grouped(&value), grouped(&condition)], ["13", "(IsOdd step)"]);
    let Rule::Board { shape: Shape::Grid { columns, .. }, without: Some(gaps) } =
        rule("board 3 by n + 1 without [a1]")
    else {
        panic!()
    };
    assert_eq!([grouped(&columns), grouped(&gaps)], ["(n Add 1)", "[a1]"]);
}

#[test]
fn a_throw_table_keeps_its_parts_apart() {
    let text = "throw b with n dice of faces weighted weights { total 2 -> 10, called ten, again; otherwise -> total }";
    let Rule::Throw(ThrowTable { count, device: Device::Dice { faces, weights }, rows }) = rule(text) else {
        panic!()
    };
    assert_eq!([&count, &faces, &weights.unwrap()].map(grouped), ["n", "faces", "weights"]);
    assert_eq!((&rows[0].fall, &rows[1].fall), (&Fall::Total(2), &Fall::Otherwise));
    assert_eq!(rows[0].again.as_ref().map(grouped).unwrap(), "true");
    assert_eq!((&rows[0].called.as_ref().unwrap().text[..], &rows[1].again), ("ten", &None));
}

#[test]
fn several_variables_are_several_fors() {
    alike("move m { for x in A where x > 1, y in B }", "move m { for x in A where x > 1; for y in B }");
    alike("setup s { for x in A, y in B { hold x } }", "setup s { for x in A { for y in B { hold x } } }");
    alike("setup s { if a {} else if b {} else {} }", "setup s { if a {} else { if b {} else {} } }");
}

#[test]
fn targets_name_a_stage_and_moves() {
    let Rule::Forbid(targets) = rule("forbid f { any move when x; any start or b; any landing of a or b }")
    else {
        panic!()
    };
    let found: Vec<_> = targets.iter().map(|target| (target.stage, texts(&target.moves))).collect();
    let expected =
        [(Stage::Move, vec![]), (Stage::Move, vec!["start", "b"]), (Stage::Landing, vec!["a", "b"])];
    assert_eq!(found, expected);
}

#[test]
fn a_notation_may_hold_any_sign() {
    let text = game(
        "example \"e\" {\n play m-o, m*3, +2,\n  place:A, 17, m-o/2, (x, out, y*\n expect moves\n play out }",
    );
    let [Item::Example(script)] = &sound(&text).items[..] else { panic!() };
    let actions: Vec<_> = script.lines.iter().map(|line| &line.action).collect();
    let [ScriptAction::Play(moves), ScriptAction::Expect(expected), ScriptAction::PlayOut] = actions[..]
    else {
        panic!()
    };
    assert_eq!(texts(moves), ["m-o", "m*3", "+2", "place:A", "17", "m-o/2", "(x", "out", "y*"]);
    assert_eq!(*expected, Expectation::Moves(Vec::new()));
}

#[test]
fn a_faulty_declaration_leaves_its_neighbours() {
    let text = game(
        "move bad { carry }\ncrux c \"?\" {\n  reading 1\n  reading r \"!\" {\n    let x = )\n    let y = 1\n  }\n}\n\
         move open {\n  hold 1\nview same",
    );
    let (file, faults) = parsed(&text);
    assert_eq!(faults.len(), 4, "{faults:?}");
    let [Item::Crux(crux), Item::Clause(open), Item::Clause(view)] = &file.items[..] else { panic!() };
    assert_eq!((crux.readings.len(), crux.readings[0].items.len()), (1, 1));
    assert_eq!([&open.name.text, &view.name.text], ["open", "view"]);
    assert_eq!(texts(&file.unread), ["move", "bad", "carry", "reading", "let", "x"]);
}
