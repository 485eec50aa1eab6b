//! Lists the files that `ludus init` writes, so that they are built into the program.
//!
//! A user's own transcriptions, overrides and saved games may lie in the same folders, and are left out.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut names = Vec::new();
    gather(&root, "variants", &mut names)?;
    for entry in fs::read_dir(root.join("corpus"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".toml") && !name.ends_with(".overrides.toml") && !name.starts_with('.') {
            names.push(format!("corpus/{name}"));
        }
    }
    names.sort();
    let entry = |name: &String| format!("({name:?}, include_str!({:?})),\n", root.join(name));
    let list = format!("&[\n{}]", names.iter().map(entry).collect::<String>());
    println!("cargo::rerun-if-changed=variants");
    println!("cargo::rerun-if-changed=corpus");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("bundle.rs"), list)
}

fn gather(root: &Path, folder: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if name.contains("/.") {
        } else if entry.file_type()?.is_dir() {
            gather(root, &name, names)?;
        } else if name.ends_with(".lud") || folder.ends_with("/snapshots") && name.ends_with(".txt") {
            names.push(name);
        }
    }
    Ok(())
}
