//! What Cargo cannot check inside one crate.

use std::fs;
use std::path::{Path, PathBuf};

/// What each module may import, besides `text`.
const IMPORTS: [(&str, &[&str]); 26] = [
    ("admission", &["story"]),
    ("text", &[]),
    ("durable", &[]),
    ("story", &[]),
    ("prose", &[]),
    ("brief", &[]),
    ("craft", &["story"]),
    ("arguments", &["story"]),
    ("manuscript", &["story", "craft", "arguments"]),
    ("review", &["story", "prose"]),
    ("wording", &["review"]),
    ("settings", &["story"]),
    ("remote", &["settings"]),
    ("chain", &["story", "durable"]),
    ("projection", &["story", "prose", "durable"]),
    ("search", &["story", "prose", "durable"]),
    ("workspace", &["story", "durable"]),
    ("accounts", &["story", "durable"]),
    (
        "library",
        &[
            "story",
            "prose",
            "review",
            "craft",
            "chain",
            "durable",
            "projection",
            "search",
            "workspace",
            "accounts",
            "remote",
            "settings",
            "manuscript",
        ],
    ),
    (
        "mcp",
        &[
            "voice",
            "library",
            "story",
            "prose",
            "brief",
            "craft",
            "wording",
            "settings",
            "remote",
            "arguments",
            "manuscript",
            "instance",
        ],
    ),
    ("voice", &["library", "wording"]),
    ("clients", &[]),
    (
        "web",
        &[
            "library",
            "story",
            "prose",
            "accounts",
            "craft",
            "manuscript",
            "voice",
            "admission",
            "clients",
            "instance",
        ],
    ),
    ("instance", &["chain"]),
    (
        "ctl",
        &[
            "clients",
            "library",
            "mcp",
            "settings",
            "accounts",
            "instance",
            "story",
            "wording",
            "remote",
            "craft",
            "manuscript",
        ],
    ),
    (
        "server",
        &[
            "admission",
            "web",
            "library",
            "mcp",
            "settings",
            "accounts",
            "instance",
            "manuscript",
            "story",
        ],
    ),
];

const WITHOUT_IO: [&str; 7] = ["text", "story", "prose", "brief", "craft", "review", "wording"];

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The source under `path`, without its tests.
fn source(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| source(&entry.unwrap().path())).collect();
    }
    let is_code =
        path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs");
    let text = if is_code { fs::read_to_string(path).unwrap() } else { String::new() };
    text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
}

#[test]
fn modules_import_only_what_they_may() {
    for entry in project("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "bin"].contains(&module) {
            continue;
        }
        let (_, allowed) = IMPORTS.iter().find(|(name, _)| *name == module).expect(module);
        let source = source(&path);
        for rest in source.split("crate::").skip(1) {
            let group = rest.strip_prefix('{').map(|group| group.split('}').next().unwrap());
            for imported in
                group.unwrap_or(rest).split(',').take(if group.is_some() { usize::MAX } else { 1 })
            {
                let imported =
                    imported.trim().split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(
                    [module, "text", "msg"].contains(&imported) || allowed.contains(&imported),
                    "{module} imports {imported}"
                );
            }
        }
        let does_io = ["std::fs", "std::io", "rusqlite", "tokio", "::now()"]
            .iter()
            .any(|word| source.contains(word));
        assert!(!(does_io && WITHOUT_IO.contains(&module)), "{module} does I/O");
    }
}
