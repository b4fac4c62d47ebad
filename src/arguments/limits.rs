//! Limits on the size of one call. They also apply to JSON that is unpacked from strings.

use serde_json::{Map, Value};

use super::paths::without_indexes;
use super::reader::Reader;
use crate::msg;

const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 100_000;

/// How much of the limits a call has used.
#[derive(Debug, Default)]
pub struct Usage {
    values: usize,
    /// How many objects are being read, one inside another.
    depth: usize,
}

impl Reader {
    /// Adds `count` values to the total. Returns false, with a problem, if that is over the limit.
    pub(super) fn count_values(&mut self, count: usize, path: &str) -> bool {
        let fits = self.usage.values + count <= MAX_VALUES;
        if fits {
            self.usage.values += count;
        } else {
            self.refuse_as_too_many(path);
        }
        fits
    }

    /// Runs `read` one level deeper, unless that is too deep. Checking the depth of the call as
    /// sent is not enough, because its strings may hold more JSON.
    pub(super) fn descend(&mut self, path: &str, read: impl FnOnce(&mut Self)) {
        if self.usage.depth > MAX_DEPTH {
            return self.refuse_as_too_deep(path);
        }
        self.usage.depth += 1;
        read(self);
        self.usage.depth -= 1;
    }

    pub(super) fn is_within_limits(&mut self, value: &Value, path: &str) -> bool {
        let (mut level, before) = (vec![value], self.usage.values);
        for _ in 0..MAX_DEPTH {
            if !self.count_values(level.len(), path) {
                // Undo the count, so that the other arguments are not refused too.
                self.usage.values = before;
                return false;
            }
            let items = level.iter().filter_map(|value| value.as_array()).flatten();
            let fields = level.iter().filter_map(|value| value.as_object()).flat_map(Map::values);
            level = items.chain(fields).collect();
        }
        if !level.is_empty() {
            self.refuse_as_too_deep(path);
        }
        level.is_empty()
    }

    /// A list or an object that was sent as JSON inside a string. `None` if that is refused.
    pub(super) fn unpack(&mut self, value: Value, path: &str) -> Option<Value> {
        let Some(text) = value.as_str().and_then(json_in) else { return Some(value) };
        if text.matches(',').nth(MAX_VALUES).is_some() {
            self.refuse_as_too_many(path);
            return None;
        }
        match serde_json::from_str(text) {
            Ok(inner) => {
                self.notice(msg!("arg-unpacked", path = without_indexes(path)));
                self.is_within_limits(&inner, path).then_some(inner)
            }
            Err(error) => {
                self.problem(path, msg!("arg-broken-json", path = path, cause = error.to_string()));
                None
            }
        }
    }

    fn refuse_as_too_many(&mut self, path: &str) {
        self.problem(path, msg!("arg-too-many-values", path = path, limit = MAX_VALUES));
    }

    fn refuse_as_too_deep(&mut self, path: &str) {
        self.problem(path, msg!("arg-too-deep", path = path, limit = MAX_DEPTH));
    }
}

/// `text` without its code fence, if it is meant as an object or a list. `[draft] notes` is not.
fn json_in(text: &str) -> Option<&str> {
    let text = text.trim();
    let fenced = text.strip_prefix("```json").and_then(|text| text.strip_suffix("```"));
    let text = fenced.map_or(text, str::trim);
    let is_list = text
        .strip_prefix('[')
        .is_some_and(|rest| rest.ends_with(']') || rest.trim_start().starts_with(['{', '"']));
    (is_list || text.starts_with('{')).then_some(text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::arguments::{Shape, read};
    use crate::story::deltas::Deltas;

    fn problems(deltas: &Value) -> Vec<&'static str> {
        let read = read(&Shape::of::<Deltas>(), deltas.as_object().unwrap().clone());
        read.problems.iter().map(|problem| problem.key).collect()
    }

    #[test]
    fn strings_inside_strings_count_towards_the_depth() {
        // Each of the two keys is misplaced inside the other, and is moved back out.
        let wrap = |inner: Value, _| json!({ "world": { "foreshadowing": inner } });
        let pack = |inner: Value, _| (0..4).fold(Value::from(inner.to_string()), wrap);
        let packed = |layers: u8| (0..layers).fold(json!({ "world": { "rules": ["潮"] } }), pack);
        assert_eq!(problems(&packed(1)), [""; 0]);
        assert_eq!(problems(&packed(3)), ["arg-too-deep"]);
    }

    #[test]
    fn the_parts_of_a_split_string_count_as_values() {
        let cast = |people: usize, aliases: usize| {
            let person = json!({ "name": "沈砚", "patch": { "aliases": "a,".repeat(aliases) } });
            json!({ "characters": vec![person; people] })
        };
        assert_eq!(problems(&cast(1, 5000)), [""; 0]);
        assert_eq!(problems(&cast(1, 6000)), ["arg-too-many"]);
        assert_eq!(problems(&cast(25, 4000)), ["arg-too-many-values"]);
    }
}
