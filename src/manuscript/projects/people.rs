//! Changes to people and things, from tools that have only free text for them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Project;
use super::fields::{pruned, text_of};
use crate::manuscript::{Entry, has_word};
use crate::story::Free;
use crate::text::{fold, name_key};

const DEATHS: &str = "死亡 死 死了 身亡 战死 阵亡 陨落 去世 故 牺牲 dead deceased died killed";
const RETURNS: &str = "假死 诈死 复活 复生 死而复生 还魂 未死 没死 并未死亡 生还 活着 还活着 存活 alive revived resurrected";
/// Fields, and labels in free text, that speak of the card's owner.
const ABOUT_LIFE: &str = "status state 状态 notes condition situation emotionalstate lifestatus lifestate life alive \
    currentstatus fate 生死 生死状态 存活状态 生命状态 当前状态 现状 结局";
const KIN: &str = "父 母 父亲 母亲 爹 娘亲 妻 妻子 丈夫 兄 兄长 哥 弟 姐 妹 儿子 女儿 爷爷 奶奶 师傅 师尊 恩师 双亲 \
    father mother parents wife husband brother sister";
const PEOPLE: &str =
    "person people character human npc antagonist villain 人物 角色 人 配角 男配 女配 反派 龙套";

/// True for 父亲 or 他的父亲. False for 沈砚的父亲, which says who the card's owner is.
fn names_a_relative(clause: &str) -> bool {
    KIN.split_whitespace().any(|kin| clause.ends_with(kin))
        && (!clause.contains('的') || clause.starts_with(['他', '她']))
}

/// Whether the card's owner is dead, by the last clause of `text` that says.
///
/// Only a clause that says nothing else counts, since 父亲已死 and 师父：已故 are about somebody else.
fn says_dead(text: &str) -> Option<bool> {
    const CLAUSE_ENDS: [char; 5] = [',', '、', '(', ')', ':'];
    let mut is_dead = None;
    for sentence in fold(text).split(['。', ';', '.', '\n']) {
        let mut is_under_other_label = false;
        for whole in sentence.split_inclusive(CLAUSE_ENDS) {
            let clause = whole.trim_end_matches(CLAUSE_ENDS).trim();
            if names_a_relative(clause) {
                break;
            }
            let dated = clause.strip_prefix('第').and_then(|rest| rest.split_once('章'));
            let undated = dated.map_or(clause, |(_, rest)| rest);
            let clause = undated.trim_start_matches(['已', '经', '后', ' ']);
            if !is_under_other_label && (has_word(DEATHS, clause) || has_word(RETURNS, clause)) {
                is_dead = Some(has_word(DEATHS, clause));
            }
            is_under_other_label = whole.ends_with(':')
                && !clause.is_empty()
                && !has_word(ABOUT_LIFE, &name_key(clause));
        }
    }
    is_dead
}

/// `None` if it is not a lead's role. The lower rank wins, since a 女主 often stands beside a 主角.
pub fn lead_rank(role: &str) -> Option<usize> {
    let role = name_key(role);
    ["主角 主人公 protagonist lead maincharacter", "男主 女主 男主角 女主角"]
        .iter()
        .position(|roles| has_word(roles, &role))
}

/// Whether an entity of this type is a person.
pub fn is_person(kind: &str) -> bool {
    let key = name_key(kind);
    has_word(PEOPLE, &key)
        || lead_rank(kind).is_some()
        || ["人物", "角色", "配角", "character"].iter().any(|end| key.ends_with(end))
}

impl Project<'_> {
    pub(super) fn appears(&mut self, chapter: u32, file: &str, name: &str) {
        self.delta(chapter, file, "characters", json!([{ "name": name }]));
    }

    /// Declares a term. `more` has its other fields. An unknown `kind` is left out.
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
        more["name"] = name.into();
        more["type"] = kind.filter(is_known).into();
        self.declare(chapter, file, term(&more));
    }

    /// Sets one field of a card. If the value does not suit the field, it goes to a free-text field.
    pub(super) fn set(&mut self, chapter: u32, file: &str, name: &str, field: &str, value: Value) {
        let Some(value) = pruned(value) else { return };
        let delta = |field: &str, value: &Value| {
            let person = json!({ "name": name, "patch": { field: value } });
            json!({ "deltas": { "characters": [person] } })
        };
        let field = field.strip_suffix(".current").unwrap_or(field);
        let is_read = Entry::is_readable(&delta(field, &value));
        let is_about_life = has_word(ABOUT_LIFE, &name_key(field));
        let is_status = is_read && has_word("status state 状态", &name_key(field));
        let free_text = text_of(&value).filter(|_| is_about_life && !is_status);
        match free_text.and_then(|text| says_dead(&text)) {
            Some(true) => {
                self.deaths.insert(name.to_owned());
                self.declare(chapter, file, delta("status", &"dead".into()));
            }
            Some(false) => {
                // `alive` leaves the missing as they are, but cannot undo a death of the same chapter.
                let was_dead = self.deaths.remove(name);
                let patch =
                    if was_dead { json!({ "status": "active" }) } else { json!({ "alive": true }) };
                let change = json!([{ "name": name, "reason": value, "patch": patch }]);
                self.delta(chapter, file, "characters", change);
            }
            None => {}
        }
        let free = format!("{}Note", field.replace('.', "_"));
        self.declare(chapter, file, delta(if is_read { field } else { &free }, &value));
    }

    /// Moves what has been declared of these people to the note, so that they get no cards.
    pub(super) fn forget(&mut self, file: &str, names: &BTreeSet<String>) {
        let is_theirs = |entry: &mut Entry| {
            let deltas = &entry.declaration.deltas;
            deltas.characters.iter().any(|person| names.contains(&person.name))
                || entry.declaration.pov.as_ref().is_some_and(|name| names.contains(name))
                || deltas.knowledge.iter().any(|knowledge| names.contains(&knowledge.who))
        };
        let mut taken = Vec::new();
        for (chapter, piece) in &mut self.chapters {
            let entries = piece.record.entries.extract_if(.., is_theirs);
            taken.extend(
                entries.map(|entry| format!(r#"{{"chapter":{chapter},"entry":{}}}"#, entry.source)),
            );
        }
        self.set_aside_text(file, taken.join("\n\n"));
        self.deaths.retain(|name| !names.contains(name));
    }

    /// Empties one field of a card, which `set` cannot do since it drops blanks. Returns whether it did.
    pub(super) fn clear(&mut self, chapter: u32, name: &str, field: &str) -> bool {
        let arguments = json!({ "deltas": { "characters": [{ "name": name }] } });
        let Some((mut entry, _)) = Entry::read(&arguments) else { return false };
        let Some(person) = entry.declaration.deltas.characters.first_mut() else { return false };
        match field {
            "items" => person.patch.items = Some(Vec::new()),
            "location" => person.patch.location = Some(String::new()),
            "condition" => person.patch.condition = Some(String::new()),
            "realm" => person.patch.realm = Some(String::new()),
            "role" => person.patch.role = Some(String::new()),
            "secret" => {
                drop(person.patch.details.insert(field.to_owned(), Free::Text(String::new())))
            }
            _ => return false,
        }
        self.record(chapter).map(|record| record.entries.push(entry)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_death_is_read_only_where_nothing_else_can_be_meant() {
        for text in [
            "死亡",
            "已死亡",
            "Deceased",
            "老剑客，第3章战死。",
            "已故（寒江渡）",
            "状态：死亡",
            "沈砚的师父，已故",
        ] {
            assert_eq!(says_dead(text), Some(true), "{text}");
        }
        for text in [
            "父亲已死",
            "师父：已故",
            "赵烈：已故",
            "父亲，已故；母亲健在",
            "不怕死",
            "presumed dead",
            "险些身亡",
        ] {
            assert_eq!(says_dead(text), None, "{text}");
        }
        for text in ["假死", "假死，已归来", "已死亡，后复活"] {
            assert_eq!(says_dead(text), Some(false), "{text}");
        }
    }
}
