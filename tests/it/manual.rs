//! The rule reference is written from the registry. `UPDATE_MANUAL=1 cargo test manual` rewrites it.

use std::fmt::Write;
use std::fs;

use strum::VariantArray;
use webnoveld::rules::{GROUPS, rules};
use webnoveld::story::Threshold;

use crate::architecture::project;

const GENERATED: &str =
    "<!-- Generated from here on, from src/rules: UPDATE_MANUAL=1 cargo test manual -->\n";

fn reference() -> String {
    let current = fs::read_to_string(project("docs/reference/rule-reference.md")).unwrap();
    let mut page = current.split_once(GENERATED).unwrap().0.to_owned() + GENERATED;
    page += "\nThe Level column gives the highest level of a rule's findings. [Rules](rules.md) says how to change levels and thresholds.\n\
        Where a threshold has two defaults, the second applies under `strict_style`.\n";
    for group in GROUPS {
        writeln!(
            page,
            "\n## {}\n\n| Rule | Level | It reports when | It cannot see |\n|---|---|---|---|",
            group.title
        )
        .unwrap();
        for rule in group.rules {
            writeln!(
                page,
                "| `{}` | {} | {} | {} |",
                rule.name, rule.severity, rule.reports, rule.misses
            )
            .unwrap();
        }
        let mut table = String::new();
        for rule in group.rules {
            for (threshold, meaning) in rule.thresholds {
                let strict = threshold.strict().map(|strict| format!(", {strict}"));
                let default = format!("{}{}", threshold.usual(), strict.unwrap_or_default());
                writeln!(table, "| `{threshold}` | {default} | `{}` | {meaning} |", rule.name)
                    .unwrap();
            }
        }
        if !table.is_empty() {
            page += "\n| Threshold | Default | Rule | Meaning |\n|---|---|---|---|\n";
            page += &table;
        }
    }
    page
}

#[test]
fn the_reference_is_current_and_every_threshold_is_explained() {
    let path = project("docs/reference/rule-reference.md");
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(&path, reference()).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == reference(),
        "run UPDATE_MANUAL=1 cargo test manual"
    );
    let pages = ["docs/reference/rules.md", "docs/reference/workflow.md"]
        .map(|page| fs::read_to_string(project(page)).unwrap());
    let manual = reference() + &pages.concat();
    for threshold in Threshold::VARIANTS.iter().filter(|threshold| !threshold.is_retired()) {
        assert!(manual.contains(&format!("`{threshold}`")), "{threshold}");
        assert!(
            rules().all(|rule| rule.name.replace('-', "_") != threshold.as_str()),
            "{threshold} is a rule too"
        );
    }
}

#[test]
fn every_rule_file_is_registered() {
    let files =
        walkdir::WalkDir::new(project("src/rules")).min_depth(2).into_iter().map(Result::unwrap);
    let stems = files
        .filter(|file| file.file_type().is_file())
        .map(|file| file.path().file_stem().unwrap().to_str().unwrap().replace('_', "-"));
    let mut files: Vec<_> = stems.filter(|stem| stem != "mod").collect();
    let mut registered: Vec<_> = rules().map(|rule| rule.name).collect();
    files.sort();
    registered.sort_unstable();
    assert_eq!(files, registered);
}
