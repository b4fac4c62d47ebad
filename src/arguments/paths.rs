//! The paths that messages use to point at an argument.

pub fn child_path(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

/// `characters[].realm`, so that one notice serves a whole list.
pub fn without_indexes(path: &str) -> String {
    let mut parts = path.split('[');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |path, part| {
        format!("{path}[{}", part.trim_start_matches(|c: char| c.is_ascii_digit()))
    })
}
