//! Each floor of `src/` uses only those above it, and a front end sees the core only through `api`.

use std::fs;
use std::path::Path;

/// From the top. `docs/architecture.md` says what each is for.
const FLOORS: &[&str] = &[
    "diagnostic",
    "input",
    "wording",
    "syntax",
    "formatting",
    "corpus",
    "apparatus",
    "compile",
    "plan",
    "engine",
    "agents",
    "session",
    "study",
    "report",
    "api",
    "library",
    // The front ends.
    "disk",
    "running",
    "edition",
    "lsp",
    "serve",
    "cli",
];

/// The first name of each path that starts from the crate's root, in a module so many levels below it.
fn named_from_root(code: &str, depth: usize) -> Vec<&str> {
    let upward = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(code.split(&upward).skip(1));
    paths.flat_map(first_names).collect()
}

/// `a` of `a::b`, and `a` and `d` of `{a::{b, c}, d}`.
fn first_names(path: &str) -> Vec<&str> {
    let (mut starts, mut nesting) = (Vec::new(), 0);
    for (at, sign) in path.char_indices() {
        nesting += i32::from(sign == '{') - i32::from(sign == '}');
        match (nesting, sign) {
            (0, _) => break,
            (1, '{' | ',') => starts.push(path[at + 1..].trim_start()),
            _ => {}
        }
    }
    let names = [path].into_iter().chain(starts);
    names.filter_map(|it| it.split(|sign: char| !sign.is_alphanumeric() && sign != '_').next()).collect()
}

/// What a file or folder uses of the floors that are barred to it. Tests and comments may name anything.
fn trespasses(path: &Path, depth: usize, barred: &[&str]) -> Vec<String> {
    let is_for_tests = |name: &str| {
        let folder = path.parent().unwrap();
        let parents = [folder.join("mod.rs"), folder.with_extension("rs")].map(fs::read_to_string);
        parents.iter().flatten().any(|text| {
            ["test", "any(test, fuzzing)"]
                .iter()
                .any(|it| text.contains(&format!("#[cfg({it})]\nmod {name};")))
        })
    };
    if is_for_tests(path.file_stem().unwrap().to_str().unwrap()) {
        return Vec::new();
    }
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        return entries
            .flat_map(|it| trespasses(&it, depth + usize::from(!it.ends_with("mod.rs")), barred))
            .collect();
    }
    if path.extension().is_none_or(|it| it != "rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let text = text.replace("#[cfg(test)]\n", "#[cfg(test)] ");
    let lines = text.lines().take_while(|line| *line != "#[cfg(test)] mod tests {");
    let code: String = lines
        .filter(|line| !["//", "#[cfg(test)]"].iter().any(|it| line.trim_start().starts_with(it)))
        .collect();
    let lower = named_from_root(&code, depth).into_iter().filter(|name| barred.contains(name));
    lower.map(|name| format!("{} uses {name}", path.display())).collect()
}

#[test]
fn no_floor_uses_a_lower_one_and_no_front_end_goes_behind_the_api() {
    let mut found = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if !["lib", "main"].contains(&name) && !name.starts_with('.') {
            let floor = FLOORS.iter().position(|it| *it == name);
            let floor = floor.unwrap_or_else(|| panic!("give `{name}` its place among the floors"));
            let api = FLOORS.iter().position(|it| *it == "api").unwrap();
            let behind_the_api = if floor > api && name != "library" { &FLOORS[..api] } else { &[] };
            found.extend(trespasses(&path, 1, &[behind_the_api, &FLOORS[floor + 1..]].concat()));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_way_of_naming_a_floor_is_seen() {
    let code =
        "use crate::{cli, serve::{a, b}, lsp}; crate::report::c(); use super::d; use super::super::study;";
    let names: Vec<_> = named_from_root(code, 2).into_iter().filter(|name| !name.is_empty()).collect();
    assert_eq!(names, ["cli", "serve", "lsp", "report", "study"]);
}
