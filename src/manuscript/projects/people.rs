//! Changes to people and things, from tools that have only free text for them.

use serde_json::{Value, json};

use super::Project;
use super::fields::{pruned, text_of};
use crate::manuscript::Entry;
use crate::text::{fold, name_key};

const DEATHS: [&str; 14] = [
    "死亡", "死", "死了", "身亡", "战死", "阵亡", "陨落", "去世", "故", "牺牲", "dead", "deceased",
    "died", "killed",
];

/// Only a clause that says nothing else counts, since 父亲已死 is about somebody else.
pub fn says_dead(text: &str) -> bool {
    fold(text).split([',', '。', ';', '、', '(', ')', '.', ':']).any(|clause| {
        let clause = clause.trim();
        let clause = clause
            .strip_prefix('第')
            .and_then(|rest| rest.split_once('章'))
            .map_or(clause, |(_, rest)| rest);
        DEATHS.contains(&clause.trim_start_matches(['已', '经', ' ']))
    })
}

pub fn is_lead(role: &str) -> bool {
    ["主角", "男主", "女主", "主人公", "protagonist", "lead", "maincharacter"]
        .contains(&name_key(role).as_str())
}

impl Project<'_, '_> {
    pub(super) fn appears(&mut self, chapter: u32, file: &str, name: &str) {
        self.delta(chapter, file, "characters", json!([{ "name": name }]));
    }

    /// `more` has its other fields. A kind that terms do not have is left out.
    pub(super) fn term(
        &mut self,
        chapter: u32,
        file: &str,
        name: &str,
        kind: Option<String>,
        mut more: Value,
    ) {
        let term = |term: &Value| json!({ "deltas": { "terms": [term] } });
        let is_known =
            |kind: &String| Entry::read(&term(&json!({ "name": name, "type": kind }))).is_some();
        (more["name"], more["type"]) = (name.into(), kind.filter(is_known).into());
        self.declare(chapter, file, term(&more));
    }

    /// Sets one field of a card. A field that cards have, with a value that they cannot, becomes a free one.
    pub(super) fn set(&mut self, chapter: u32, file: &str, name: &str, field: &str, value: Value) {
        let Some(value) = pruned(value) else { return };
        let delta = |field: &str, value: &Value| json!({ "deltas": { "characters": [{ "name": name, "patch": { field: value } }] } });
        let field = field.strip_suffix(".current").unwrap_or(field);
        let is_read = Entry::read(&delta(field, &value)).is_some_and(|(_, is_whole)| is_whole);
        let is_about_life =
            ["status", "state", "状态", "notes", "condition", "situation", "emotionalstate"]
                .contains(&name_key(field).as_str());
        let is_status = is_read && ["status", "state", "状态"].contains(&name_key(field).as_str());
        if is_about_life && !is_status && text_of(&value).is_some_and(|text| says_dead(&text)) {
            self.deaths.insert(name.to_owned());
            self.declare(chapter, file, delta("status", &"dead".into()));
        }
        let free = format!("{}Note", field.replace('.', "_"));
        self.declare(chapter, file, delta(if is_read { field } else { &free }, &value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_death_is_read_only_where_nothing_else_can_be_meant() {
        for text in ["死亡", "已死亡", "Deceased", "老剑客，第3章战死。", "已故（寒江渡）"]
        {
            assert!(says_dead(text), "{text}");
        }
        for text in ["父亲已死", "假死", "不怕死", "presumed dead", "险些身亡"] {
            assert!(!says_dead(text), "{text}");
        }
    }
}
