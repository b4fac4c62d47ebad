//! Setting a book's options by name: rule levels, thresholds, flags and word lists.

use strum::VariantArray;

use crate::msg;
use crate::rules::rules;
use crate::story::{Entries, Free, Level, Options, Threshold};
use crate::text::{Message, name_key, numerals, words};

const STRICT_STYLE: &str = "strict_style";
const BANNED_WORDS: &str = "banned_words";
const STOP_WORDS: &str = "stop_words";
const EXACT_SCRIPT: &str = "exact_script";
const SEPARATE_REVIEWER: &str = "separate_reviewer";
const RETIRED_RULE: &str = "even-sentences";
const MAX_LIST_LEN: usize = 2000;

/// What there is to say about the options of one call.
#[derive(Default)]
pub struct Remarks {
    pub problems: Vec<Message>,
    pub notices: Vec<Message>,
}

pub fn set_option(options: &mut Options, name: &str, value: &Free, remarks: &mut Remarks) {
    let key = name_key(name);
    let is = |option: &str| name_key(option) == key;
    let path = format!("options.{name}");
    let given = value.to_string();
    let threshold = Threshold::VARIANTS.iter().copied().find(|known| is(known.as_str()));
    if is(RETIRED_RULE) || threshold.is_some_and(Threshold::is_retired) {
        return remarks.notices.push(msg!("option-retired", path = path));
    }
    // `banned_words` takes the words, or the level of the rule that looks for them.
    let problem = if is(BANNED_WORDS)
        && (matches!(value, Free::List(_)) || given.parse::<Level>().is_err())
    {
        set_words(&mut options.banned_words, path, &given)
    } else if let Some(rule) = rules().find(|rule| is(rule.name)) {
        set_level(options, rule.name, path, given)
    } else if let Some(threshold) = threshold {
        set_threshold(options, threshold, path, given)
    } else if is(STRICT_STYLE) {
        set_flag(&mut options.strict_style, path, given)
    } else if is(EXACT_SCRIPT) {
        set_flag(&mut options.exact_script, path, given)
    } else if is(SEPARATE_REVIEWER) {
        set_flag(&mut options.separate_reviewer, path, given)
    } else if is(STOP_WORDS) {
        set_words(&mut options.stop_words, path, &given)
    } else if let Free::Group(group) = value {
        // Replies show options grouped under `rules` and `figures`, so they may come back that way.
        return group.iter().for_each(|(name, value)| set_option(options, name, value, remarks));
    } else {
        let thresholds = Threshold::VARIANTS.iter().filter(|threshold| !threshold.is_retired());
        let names = rules()
            .map(|rule| rule.name)
            .chain([STRICT_STYLE, BANNED_WORDS, STOP_WORDS, EXACT_SCRIPT, SEPARATE_REVIEWER])
            .chain(thresholds.map(|threshold| threshold.as_str()));
        Some(msg!("arg-unknown", path = path, known = names.collect::<Vec<_>>().join(", ")))
    };
    remarks.problems.extend(problem);
}

/// Like the setters below, it returns what is wrong with `given`, if anything.
fn set_level(options: &mut Options, rule: &str, path: String, given: String) -> Option<Message> {
    let Ok(level) = words(&given).concat().replace("false", "off").parse() else {
        let choices = "off, info, warning, error";
        return Some(msg!("arg-not-a-choice", path = path, given = given, choices = choices));
    };
    options.rules.insert(rule.to_owned(), level);
    None
}

fn set_threshold(
    options: &mut Options,
    name: Threshold,
    path: String,
    given: String,
) -> Option<Message> {
    let number = numerals::number(&given).filter(|n| n.fract() == 0.0 && (0.0..1e6).contains(n));
    let Some(number) = number else {
        return Some(msg!(
            "arg-not-whole",
            path = path,
            given = given,
            min = 0_u32,
            max = 999_999_u32
        ));
    };
    options.figures.insert(name, number as u32);
    None
}

fn set_flag(flag: &mut bool, path: String, given: String) -> Option<Message> {
    *flag = match given.to_lowercase().as_str() {
        "true" | "on" => true,
        "false" | "off" => false,
        _ => {
            let choices = "true, false";
            return Some(msg!("arg-not-a-choice", path = path, given = given, choices = choices));
        }
    };
    None
}

fn set_words(list: &mut Vec<String>, path: String, given: &str) -> Option<Message> {
    let words = given.split([',', '，', '、', ';', '；', '\n']).map(str::trim);
    let words = words.filter(|word| !word.is_empty()).take(MAX_LIST_LEN + 1);
    *list = words.collect::<Entries>().as_slice().to_vec();
    (list.len() > MAX_LIST_LEN).then(|| msg!("too-many-words", path = path, limit = MAX_LIST_LEN))
}
