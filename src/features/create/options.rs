//! Reading a book's options by their names: rule levels, figures, flags and lists of words.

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
const MAX_LIST_LEN: usize = 2000;

pub fn set_option(options: &mut Options, name: &str, value: &Free, problems: &mut Vec<Message>) {
    let (key, path, given) = (name_key(name), format!("options.{name}"), value.to_string());
    // `banned_words` takes the words, or the level of the rule that looks for them.
    let is_ban = key == name_key(BANNED_WORDS)
        && (matches!(value, Free::List(_)) || given.parse::<Level>().is_err());
    let rule = rules().find(|rule| name_key(rule.name) == key && !is_ban);
    let figure = Threshold::VARIANTS.iter().find(|figure| name_key(figure.as_str()) == key);
    match (rule, figure, value) {
        (Some(rule), ..) => match words(&given).concat().replace("false", "off").parse() {
            Ok(level) => drop(options.rules.insert(rule.name.to_owned(), level)),
            Err(_) => problems.push(msg!(
                "arg-not-a-choice",
                path = path,
                given = given,
                choices = "off, info, warning, error"
            )),
        },
        (_, Some(figure), _) => {
            match numerals::number(&given).filter(|n| n.fract() == 0.0 && (0.0..1e6).contains(n)) {
                Some(number) => drop(options.figures.insert(*figure, number as u32)),
                None => problems.push(msg!(
                    "arg-not-whole",
                    path = path,
                    given = given,
                    min = 0_u32,
                    max = 999_999_u32
                )),
            }
        }
        _ if key == name_key(STRICT_STYLE) => {
            problems.extend(set_flag(&mut options.strict_style, path, given));
        }
        _ if key == name_key(EXACT_SCRIPT) => {
            problems.extend(set_flag(&mut options.exact_script, path, given));
        }
        _ if key == name_key(SEPARATE_REVIEWER) => {
            problems.extend(set_flag(&mut options.separate_reviewer, path, given));
        }
        _ if is_ban => problems.extend(set_words(&mut options.banned_words, path, &given)),
        _ if key == name_key(STOP_WORDS) => {
            problems.extend(set_words(&mut options.stop_words, path, &given));
        }
        // As they are shown: grouped under `rules` and `figures`.
        (.., Free::Group(group)) => {
            group.iter().for_each(|(name, value)| set_option(options, name, value, problems))
        }
        _ => {
            let names = rules()
                .map(|rule| rule.name)
                .chain([STRICT_STYLE, BANNED_WORDS, STOP_WORDS, EXACT_SCRIPT, SEPARATE_REVIEWER])
                .chain(Threshold::VARIANTS.iter().map(|figure| figure.as_str()));
            problems.push(msg!(
                "arg-unknown",
                path = path,
                known = names.collect::<Vec<_>>().join(", ")
            ));
        }
    }
}

/// Returns the problem, if there is one.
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

/// Returns the problem, if there is one.
fn set_words(list: &mut Vec<String>, path: String, given: &str) -> Option<Message> {
    let words = given.split([',', '，', '、', ';', '；', '\n']).map(str::trim);
    let words = words.filter(|word| !word.is_empty()).take(MAX_LIST_LEN + 1);
    *list = words.collect::<Entries>().as_slice().to_vec();
    (list.len() > MAX_LIST_LEN).then(|| msg!("too-many-words", path = path, limit = MAX_LIST_LEN))
}
