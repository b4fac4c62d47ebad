//! Repairs arguments whose meaning is clear, and reports all the other problems at once.

use serde_json::{Map, Value};

use super::keys::{Route, record_at, resolve};
use super::limits::Usage;
use super::paths::{child_path, without_indexes};
use super::scalars::shown;
use super::shape::{Field, Kind, Record, Shape};
use super::synonyms::SYNONYMS;
use crate::msg;
use crate::text::{Message, name_key, shorten};

pub const MAX_KEY_LEN: usize = 100;
/// Reading stops after this many problems.
pub const MAX_PROBLEMS: usize = 50;

pub type Object = Map<String, Value>;

#[derive(Debug, Default)]
pub struct Reader {
    /// The repaired arguments. They match the shape only if there are no problems.
    pub arguments: Object,
    pub notices: Vec<Message>,
    pub problems: Vec<Message>,
    /// The paths that `problems` name, which need not be reported as missing too.
    failed: Vec<String>,
    pub(super) usage: Usage,
}

pub fn read(shape: &Shape, mut arguments: Object) -> Reader {
    let mut read = Reader::default();
    arguments.retain(|key, value| read.is_within_limits(value, &shorten(key, MAX_KEY_LEN)));
    if let Some(record) = shape.record() {
        read.arguments = read.scope(record, Value::Object(arguments), "");
    }
    read
}

/// One object being filled, with those nested in it. Keys may move within it, and never out.
struct Scope<'s, 'p> {
    record: &'s Record,
    path: &'p str,
    filled: Object,
}

impl Scope<'_, '_> {
    fn path_to(&self, route: &[&Field]) -> String {
        route.iter().fold(self.path.to_owned(), |path, field| child_path(&path, &field.name))
    }
}

pub fn is_blank(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}

impl Reader {
    pub(super) fn notice(&mut self, notice: Message) {
        if self.notices.len() < MAX_PROBLEMS * 4 && !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    fn notice_move(&mut self, from: &str, to: &str) {
        if to != from {
            self.notice(msg!("arg-moved", path = without_indexes(from), to = without_indexes(to)));
        }
    }

    pub(super) fn problem(&mut self, path: &str, problem: Message) {
        if self.problems.len() < MAX_PROBLEMS {
            self.failed.push(path.to_owned());
            self.problems.push(problem);
        }
    }

    pub(super) fn scope(&mut self, record: &Record, value: Value, path: &str) -> Object {
        let mut scope = Scope { record, path, filled: Object::new() };
        self.fill(&mut scope, &[], value, path);
        self.require(record, &scope.filled, path);
        scope.filled
    }

    fn require(&mut self, record: &Record, filled: &Object, path: &str) {
        for field in &record.fields {
            let (value, inner) = (filled.get(&field.name), field.shape.record());
            if let Some((Value::Object(filled), inner)) = value.zip(inner) {
                self.require(inner, filled, &child_path(path, &field.name));
            } else if value.is_none() && field.required {
                let missing = child_path(path, &field.name);
                let problem = match &field.shape.kind {
                    Kind::Choice(choices) => {
                        msg!("arg-missing-choice", path = &missing, choices = choices.join(", "))
                    }
                    _ => msg!("arg-missing", path = &missing),
                };
                if !self.failed.iter().any(|failed| *failed == missing || failed == path) {
                    self.problem(&missing, problem);
                }
            }
        }
    }

    /// Reads `value`, which was sent at `from`, as the object at the end of `route`.
    fn fill<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        route: &[&'s Field],
        value: Value,
        from: &str,
    ) {
        self.descend(from, |read| read.fill_fields(scope, route, value, from));
    }

    fn fill_fields<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        route: &[&'s Field],
        value: Value,
        from: &str,
    ) {
        let record = record_at(scope.record, route);
        match (self.unpack(value, from), &record.primary) {
            (None | Some(Value::Null), _) => {}
            (Some(Value::Object(entries)), _) => {
                // Exact keys first, so that a guess never takes a field from its rightful value.
                let (exact, others): (Vec<_>, Vec<_>) =
                    entries.into_iter().partition(|(key, _)| record.field(key).is_some());
                for (key, value) in exact.into_iter().chain(others) {
                    self.place(scope, route, &key, value, from);
                }
            }
            (Some(Value::Array(parts)), _) if parts.iter().all(Value::is_object) => {
                self.notice(msg!("arg-read-as-object", path = without_indexes(from)));
                for part in parts {
                    self.fill(scope, route, part, from);
                }
            }
            (Some(blank), _) if is_blank(&blank) => {
                self.notice(msg!("arg-blank", path = without_indexes(from)))
            }
            (Some(bare), Some(primary)) => {
                let parent = scope.path_to(route);
                let to = without_indexes(&child_path(&parent, primary));
                self.notice(msg!("arg-moved", path = without_indexes(from), to = to));
                self.place(scope, route, primary, bare, &parent);
            }
            (Some(other), None) => {
                self.problem(from, msg!("arg-not-object", path = from, given = shown(&other)))
            }
        }
    }

    /// Puts one entry of the object at the end of `route` where it belongs, or refuses it.
    fn place<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        route: &[&'s Field],
        key: &str,
        value: Value,
        parent: &str,
    ) {
        if value.is_null() || self.problems.len() >= MAX_PROBLEMS {
            return;
        }
        let from = child_path(parent, &shorten(key, MAX_KEY_LEN));
        if key.chars().nth(MAX_KEY_LEN).is_some() {
            return self.problem(&from, msg!("arg-too-long", path = &from, limit = MAX_KEY_LEN));
        }
        let record = record_at(scope.record, route);
        let folded = if record.field(key).is_some() { String::new() } else { name_key(key) };
        let takes_any_key = record.takes_any_key();
        let wraps = |entries: &Object| {
            let is_field =
                |(key, value): (&String, _)| resolve(scope.record, route, key, value).is_some();
            SYNONYMS.wrappers.contains(&folded) || (!takes_any_key && entries.iter().any(is_field))
        };
        let named_wrapper = value.is_object() && SYNONYMS.wrappers.contains(&folded);
        let dotted =
            key.split_once('.').filter(|(outer, inner)| !outer.is_empty() && !inner.is_empty());
        // On a card, `title` is a field of the author's own, unless the card would have no name.
        let renames = |field: &Field| {
            let is_nameless =
                field.required && route.is_empty() && !scope.filled.contains_key(&field.name);
            takes_any_key && field.name == "name" && name_key(key) != "name" && !is_nameless
        };
        let target = resolve(scope.record, route, key, &value)
            .filter(|target| !named_wrapper && !target.last().is_some_and(|field| renames(field)));

        if let Some(target) = target {
            let to = scope.path_to(&target);
            self.notice_move(&from, &to);
            self.deliver(scope, &target, value, &to);
        } else if let Some((outer, inner)) = dotted {
            self.notice(msg!("arg-nested", path = without_indexes(&from)));
            self.place(scope, route, outer, Value::from_iter([(inner, value)]), parent);
        } else if value.as_object().is_some_and(wraps) {
            self.notice(msg!("arg-unwrapped", path = without_indexes(&from)));
            self.fill(scope, route, value, parent);
        } else if SYNONYMS.derived.contains(&folded) && !(scope.path.is_empty() && route.is_empty())
        {
            self.notice(msg!("arg-ignored", path = without_indexes(&from)));
        } else if let Some(rest) = record.rest.as_ref().and_then(|rest| record.field(rest)) {
            self.place(scope, &[route, &[rest]].concat(), key, value, parent);
        } else if record.open {
            let to = child_path(&scope.path_to(route), key);
            self.notice_move(&from, &to);
            if let Some(value) = self.custom_value(value, &to) {
                self.insert(scope, route, key, value, &to);
            }
        } else {
            self.problem(&from, record.unknown_key(&from));
        }
    }

    fn deliver<'s>(
        &mut self,
        scope: &mut Scope<'s, '_>,
        target: &Route<'s>,
        value: Value,
        path: &str,
    ) {
        let Some((field, route)) = target.split_last() else { return };
        if field.shape.record().is_some() {
            self.fill(scope, target, value, path);
        } else if let Some(value) = self.value(&field.shape, value, path) {
            self.insert(scope, route, &field.name, value, path);
        }
    }

    fn insert(
        &mut self,
        scope: &mut Scope<'_, '_>,
        route: &[&Field],
        key: &str,
        value: Value,
        path: &str,
    ) {
        let nested = route.iter().rev().fold((key.to_owned(), value), |inner, field| {
            (field.name.clone(), Value::from_iter([inner]))
        });
        if !combine(&mut scope.filled, nested) {
            self.problem(path, msg!("arg-twice", path = path));
        }
    }
}

/// Adds an entry, joining objects and lists. False if the key already has another value.
fn combine(object: &mut Object, (key, value): (String, Value)) -> bool {
    match (object.get_mut(&key), value) {
        (None, value) => object.insert(key, value).is_none(),
        (Some(Value::Object(known)), Value::Object(added)) => {
            added.into_iter().all(|entry| combine(known, entry))
        }
        (Some(known), value) if *known == value => true,
        (Some(Value::Array(known)), Value::Array(added)) => {
            known.extend(added);
            true
        }
        _ => false,
    }
}
