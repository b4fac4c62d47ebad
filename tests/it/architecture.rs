//! Which module may import which. Cargo cannot check that inside one crate.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

/// What each module may import, besides `text`. Each names only modules above it, so there is no cycle.
/// `store` and `features` stand for all of their parts.
const LAYERS: [(&str, &str); 26] = [
    ("text", ""),
    ("platform", ""),
    ("story", ""),
    ("prose", ""),
    ("statements", "story prose"),
    ("clients", ""),
    ("http", ""),
    ("admission", "story"),
    ("guide", "story"),
    ("arguments", "story"),
    ("settings", "story"),
    ("remote", "settings"),
    ("manuscript", "story statements guide arguments"),
    ("rules", "story prose statements"),
    ("i18n", "story prose rules"),
    ("store/accounts", "platform story"),
    ("store/chain", "platform story"),
    ("store/projection", "platform story prose statements"),
    ("store/search", "platform story prose"),
    ("store/workspace", "platform story"),
    ("book", "platform story prose settings remote rules i18n store"),
    ("features", "story prose statements guide manuscript rules i18n store book"),
    ("library", "platform story settings rules store book features"),
    (
        "mcp",
        "platform http story prose guide arguments settings remote manuscript rules i18n features library",
    ),
    (
        "web",
        "platform http story prose statements clients admission guide manuscript rules i18n store/accounts features library",
    ),
    (
        "programs",
        "platform http story clients admission guide settings remote manuscript i18n store/accounts features library mcp web",
    ),
];

/// A feature may import those before it.
const FEATURES: &str = "declare stated query documents search memory history contradictions \
    evidence check outdated impact review brief recap create transfer workflow commit catch_up correct revise doctor status dashboard editor publish";

const WITHOUT_IO: [&str; 7] = ["text", "story", "prose", "statements", "guide", "rules", "i18n"];

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

struct SourceFile {
    /// Such as `features/brief/budget`.
    module: String,
    /// Without its tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let root = project("src");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter_map(|path| {
        let name = path.strip_prefix(&root).unwrap().to_str()?.strip_suffix(".rs")?;
        let module = name.trim_end_matches("/mod").to_owned();
        let is_skipped = ["lib", "store", "features"].contains(&module.as_str())
            || module.starts_with("bin/")
            || module.ends_with("/tests");
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.to_owned();
        (!is_skipped).then_some(SourceFile { module, code })
    });
    files.collect()
}

/// The part of `module` that the tables name.
fn unit(module: &str) -> String {
    let depth = if module.starts_with("store/") || module.starts_with("features/") { 2 } else { 1 };
    module.split('/').take(depth).collect::<Vec<_>>().join("/")
}

/// The units that a file reaches through `crate::` or `super::`.
fn imports(file: &SourceFile, paths: &Regex) -> BTreeSet<String> {
    let mut units = BTreeSet::new();
    for found in paths.captures_iter(&file.code) {
        let mut base: Vec<_> = file.module.split('/').collect();
        match found[1].matches("super").count() {
            0 => base.clear(),
            steps => base.truncate(base.len() - steps),
        }
        base.extend(found[2].split("::").filter(|part| !part.is_empty()));
        for name in found[3].trim_matches(['{', '}']).split(',').map(str::trim) {
            let path = [&base[..], &[&name.replace("::", "/")]].concat().join("/");
            units.extend((!name.is_empty()).then(|| unit(&path)));
        }
    }
    units
}

fn may_import(from: &str, to: &str) -> bool {
    let rank = |unit: &str| {
        let name = unit.strip_prefix("features/")?;
        Some(FEATURES.split(' ').position(|feature| feature == name).expect(name))
    };
    if let (Some(from), Some(to)) = (rank(from), rank(to)) {
        return to <= from;
    }
    let layer = match from {
        "server" | "ctl" => "programs",
        _ if rank(from).is_some() => "features",
        _ => from,
    };
    let (_, allowed) = LAYERS.iter().find(|(name, _)| *name == layer).expect(layer);
    let mut allowed = allowed.split(' ').chain([from, "text", "msg"]);
    allowed.any(|name| to == name || to.starts_with(&format!("{name}/")))
}

#[test]
fn modules_import_only_what_they_may() {
    let paths = Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\{[^;]*\}|\w+)").unwrap();
    let (mut count, mut forbidden) = (0, Vec::new());
    for file in source_files() {
        for imported in imports(&file, &paths) {
            count += 1;
            if !may_import(&unit(&file.module), &imported) {
                forbidden.push(format!("{} imports {imported}", file.module));
            }
        }
    }
    assert_eq!(forbidden, [""; 0]);
    assert!(count > 1000, "{count}");
}

#[test]
fn the_table_has_no_cycle() {
    for (index, (layer, allowed)) in LAYERS.iter().enumerate() {
        for name in allowed.split_whitespace() {
            let is_above = LAYERS[..index].iter().any(|(above, _)| above.starts_with(name));
            assert!(is_above, "{layer} names {name}");
        }
    }
}

/// A method needs no import, so methods added from elsewhere could hide a cycle.
#[test]
fn a_type_has_methods_only_in_its_own_module() {
    let blocks = Regex::new(r"(?m)^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{").unwrap();
    let types = Regex::new(r"(?:struct |enum |vocabulary!\((?:\s*(?:///|#).*)*\s*)(\w+)").unwrap();
    let files = source_files();
    let named = |file: &SourceFile, pattern: &Regex| -> Vec<_> {
        let found = pattern.captures_iter(&file.code);
        found.map(|found| (unit(&file.module), found[1].to_owned())).collect()
    };
    let defined: BTreeSet<_> = files.iter().flat_map(|file| named(file, &types)).collect();
    let extended: BTreeSet<_> = files.iter().flat_map(|file| named(file, &blocks)).collect();
    assert!(extended.contains(&("book".into(), "Reader".into())));
    let is_defined = |name: &String| defined.iter().any(|(_, other)| other == name);
    assert_eq!(extended.difference(&defined).find(|(_, name)| is_defined(name)), None);
}

#[test]
fn data_parsing_and_rules_do_no_io() {
    for file in source_files().iter().filter(|file| WITHOUT_IO.contains(&&*unit(&file.module))) {
        for word in ["std::fs", "std::io", "rusqlite", "tokio", "::now()"] {
            assert!(!file.code.contains(word), "{} uses {word}", file.module);
        }
    }
}
