//! Finds the tool calls that a text mentions, and checks them against the real schemas.

use serde_json::{Deserializer, Map, Value};

use super::tools::TOOLS;
use crate::arguments::read;
use crate::i18n::TOOL_PREFIX;
use crate::msg;
use crate::text::Message;

const SHELL_PREFIX: &str = "webnovelctl call ";

pub struct Mention {
    pub tool: String,
    /// Includes arguments that the server would accept only after repairing them.
    pub problems: Vec<Message>,
}

/// A mention is a tool's name, perhaps followed by `key=value` words or a JSON object.
pub fn calls_in(text: &str) -> Vec<Mention> {
    let starts = text.split(TOOL_PREFIX).skip(1).chain(text.split(SHELL_PREFIX).skip(1));
    let mentions = starts.filter_map(|rest| {
        let name = rest.split(|c: char| !c.is_ascii_lowercase() && c != '_').next()?;
        let is_tool = !name.is_empty() && !name.starts_with(TOOL_PREFIX);
        is_tool.then(|| Mention {
            tool: name.to_owned(),
            problems: problems(name, &rest[name.len()..]),
        })
    });
    mentions.collect()
}

fn problems(name: &str, rest: &str) -> Vec<Message> {
    let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) else {
        return vec![msg!("mention-unknown", tool = format!("{TOOL_PREFIX}{name}"))];
    };
    let object = rest.trim_start_matches([' ', '\'']);
    if object.starts_with('{') {
        return match Deserializer::from_str(object).into_iter::<Map<String, Value>>().next() {
            Some(Ok(arguments)) => {
                let read = read(&tool.shape, arguments);
                [read.problems, read.notices].concat()
            }
            _ => vec![msg!("mention-broken", tool = format!("{TOOL_PREFIX}{name}"))],
        };
    }
    let line = rest.split(['\n', '`', '"', '，', '。', '；', '）']).next().unwrap_or_default();
    let words = line.strip_prefix(' ').into_iter().flat_map(|line| line.split(' '));
    let pairs = words.map_while(|word| word.split_once('='));
    pairs
        .filter_map(|(key, value)| {
            tool.shape.problem_with(key, value.trim_end_matches([',', '.', ';', ')']))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_tool_argument_or_value_is_found() {
        let faults =
            |text| calls_in(text).iter().map(|call| call.problems.len()).collect::<Vec<_>>();
        assert_eq!(faults("`webnovel_query kind=term name=…`, then webnovel_next."), [0, 0]);
        assert_eq!(faults(r#"webnovelctl call commit '{"chapter": 0}'"#), [0]);
        for wrong in [
            "webnovel_write",
            "webnovel_query type=term",
            "webnovel_query kind=glossary",
            r#"webnovel_commit {"chapter": 1, "deltas": {"summary": "x"}}"#,
            r#"webnovelctl call commit '{"chapter": }'"#,
        ] {
            assert_eq!(faults(wrong), [1], "{wrong}");
        }
    }
}
