use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fluent_syntax::ast::Entry;

use super::*;
use crate::msg;

type Usage = BTreeMap<String, BTreeSet<String>>;

/// Each message of a catalogue, with its variables.
fn defined(source: &str) -> Usage {
    let resource =
        fluent_syntax::parser::parse(source).unwrap_or_else(|(_, errors)| panic!("{errors:?}"));
    let mut usage = Usage::new();
    for entry in resource.body {
        let Entry::Message(message) = entry else { continue };
        let tree = format!("{message:?}");
        let variables = tree.split("VariableReference { id: Identifier { name: \"").skip(1);
        let mut names: BTreeSet<_> =
            variables.map(|rest| rest.split('"').next().unwrap().to_owned()).collect();
        names.extend(message.attributes.iter().map(|attribute| format!(".{}", attribute.id.name)));
        assert!(
            usage.insert(message.id.name.to_owned(), names).is_none(),
            "{} twice",
            message.id.name
        );
    }
    usage
}

/// Each `msg!` in the source, with the names of its arguments.
fn used(folder: &Path, found: &mut Vec<(String, BTreeSet<String>)>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            used(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("tests.rs")
        {
            let source = std::fs::read_to_string(&path).unwrap();
            for (at, opening) in source.match_indices("msg!(") {
                let call = &source[at + opening.len()..];
                let mut depth = 1;
                let call_text = call.chars().map_while(|c| {
                    depth += i32::from(c == '(') - i32::from(c == ')');
                    (depth > 0).then_some(if depth == 1 { c } else { ' ' })
                });
                let call_text: String = call_text.collect();
                let names = call_text
                    .split(',')
                    .filter_map(|argument| Some(argument.split_once(" =")?.0.trim().to_owned()));
                found.push((call_text.split('"').nth(1).unwrap().to_owned(), names.collect()));
            }
        }
    }
}

#[test]
fn the_catalogues_agree_with_each_other_and_with_the_code() {
    let (english, chinese) = (defined(&english()), defined(&chinese()));
    for (key, names) in english.iter().chain(&chinese) {
        assert_eq!((english.get(key), chinese.get(key)), (Some(names), Some(names)), "{key}");
    }
    let mut calls = Vec::new();
    used(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut calls);
    for (key, given) in &calls {
        let wanted = english.get(key).unwrap_or_else(|| panic!("{key} has no message"));
        assert!(wanted.iter().filter(|name| !name.starts_with('.')).eq(given), "{key}");
    }
    for key in english.keys().filter(|key| !key.starts_with("word-")) {
        assert!(calls.iter().any(|(used, _)| used == key), "{key} is never used");
    }
}

#[test]
fn traditional_converts_the_message_and_not_the_authors_words() {
    let message = msg!("fact-loses", name = "沈砚", entry = msg!("label-relationships"));
    let said = Catalogue::of(Language::Traditional).say(&message, &str::to_owned);
    assert_eq!(said, "沈砚失去關係");
}

#[test]
fn the_wording_for_authors_names_no_tool_and_covers_every_finding_that_does() {
    let jargon = regex::Regex::new(r"webnovel_|WEBNOVEL_| --[a-z]|\b\w+=\w|deltas").unwrap();
    let (english, chinese) = (defined(AUTHORS_ENGLISH), defined(AUTHORS_CHINESE));
    assert_eq!(english, chinese);
    let base = defined(&super::english());
    for (key, names) in &english {
        assert!(
            base.get(key)
                .is_some_and(|all| names.iter().all(|it| all.contains(it) || it == ".hint")),
            "{key}"
        );
    }
    let findings = rules().flat_map(|rule| defined(rule.english).into_keys());
    for key in findings.chain(english.into_keys()) {
        for language in [Language::English, Language::Simplified] {
            for part in [None, Some("hint")] {
                let text = Catalogue::for_authors(language).format(&key, part, &[], &str::to_owned);
                assert!(!jargon.is_match(text.as_deref().unwrap_or_default()), "{key}: {text:?}");
            }
        }
    }
}
