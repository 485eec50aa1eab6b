//! Paths as editors name them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use serde_json::Value;

/// Some editors leave spaces, brackets or accents unescaped, and know a file only by their own spelling.
#[derive(Default)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    /// Makes the URI of a message's document a proper one.
    pub fn mend(&mut self, params: &mut Value) {
        let Some(Value::String(uri)) = params.pointer_mut("/textDocument/uri") else { return };
        let mut proper = String::new();
        for (at, byte) in uri.bytes().enumerate() {
            let digits = uri.as_bytes().get(at + 1..at + 3);
            let is_escape = byte == b'%' && digits.is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit));
            // In the name of a file, `?` and `#` are letters like any other.
            let is_divider = b"?#".contains(&byte) && !uri.starts_with("file:");
            push_escaped(&mut proper, byte, is_escape || is_divider || b"!$&'()*+,;=@".contains(&byte));
        }
        if proper != *uri {
            self.0.insert(proper.clone(), std::mem::replace(uri, proper));
        }
    }

    /// Puts the editor's own spellings back into a message.
    pub fn restore(&self, message: &mut Value) {
        if let Some(Value::String(uri)) = message.get_mut("uri")
            && let Some(spelling) = self.0.get(uri)
        {
            uri.clone_from(spelling);
        }
        match message {
            Value::Array(parts) => parts.iter_mut().for_each(|part| self.restore(part)),
            Value::Object(parts) => parts.values_mut().for_each(|part| self.restore(part)),
            _ => {}
        }
    }
}

fn push_escaped(uri: &mut String, byte: u8, is_allowed: bool) {
    if is_allowed || byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
        uri.push(byte.into());
    } else {
        uri.push_str(&format!("%{byte:02X}"));
    }
}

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
    path.bytes().for_each(|byte| push_escaped(&mut uri, byte, false));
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
