//! Paths as editors name them.

use std::path::{Path, PathBuf};

use lsp_types::Uri;

/// A buffer that was never saved gets a name in the current folder.
pub fn to_path(uri: &Uri) -> PathBuf {
    let path = uri.path().as_estr().decode().into_string_lossy();
    let host = uri.authority().map(|authority| authority.host().as_str()).unwrap_or_default();
    let has_drive = path.starts_with('/') && path.get(2..3) == Some(":");
    PathBuf::from(match host {
        "" | "localhost" if has_drive => path[1..].to_owned(),
        "" | "localhost" => path.into_owned(),
        share => format!("//{share}{path}"),
    })
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let mut uri = match path.bytes().take_while(|byte| *byte == b'/').count() {
        0 => "file:///",
        1 => "file://",
        _ => "file:",
    }
    .to_owned();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri.push_str(&format!("%{byte:02X}"));
        }
    }
    uri.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_every_platform_survive_the_trip() {
        let cases = [
            ("/games/T\u{e1}b #2.lud", "file:///games/T%C3%A1b%20%232.lud"),
            ("c:/My Games/tab.lud", "file:///c:/My%20Games/tab.lud"),
            ("//server/share/tab.lud", "file://server/share/tab.lud"),
        ];
        for (path, uri) in cases {
            assert_eq!(from_path(Path::new(path)).unwrap().as_str(), uri);
            assert_eq!(to_path(&uri.parse().unwrap()), Path::new(path));
        }
        assert_eq!(to_path(&"file:///c%3A/tab.lud".parse().unwrap()), Path::new("c:/tab.lud"));
    }
}
