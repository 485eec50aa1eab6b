//! Running the product as a user would.

use std::path::Path;
use std::process::Command;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.exits(0).stdout).unwrap()
    }
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ludus"));
    command.current_dir(folder).env("NO_COLOR", "1").env("LUDUS_CACHE", "");
    command
}

pub fn ludus_in(folder: &Path, arguments: &[&str]) -> Output {
    let output = command(folder).args(arguments).output().unwrap();
    Output {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs `ludus` in the repository.
pub fn ludus(arguments: &[&str]) -> Output {
    ludus_in(repository(), arguments)
}

/// A folder of a user's files, removed after the test.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the bundled variants and corpus.
    pub fn furnished() -> Self {
        let desk = Self::empty();
        desk.ludus(&["init", "."]).exits(0);
        desk
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn ludus(&self, arguments: &[&str]) -> Output {
        ludus_in(self.path(), arguments)
    }
}
