//! InkOS's hooks. Its JSON is trusted over the table that shows it.

use serde_json::{Value, json};

use crate::manuscript::projects::Project;
use crate::manuscript::projects::fields::Fields;
use crate::manuscript::projects::markdown::{plain, rows};
use crate::manuscript::{Result, has_word};
use crate::story::Outcome;
use crate::text::{fold, name_key, pattern};

const PAID: &str = "resolved closed paid done 已回收 回收 已解决";
const DROPPED: &str = "abandoned dropped cancelled 已放弃 废弃";

pattern!(
    TIMING,
    r"^(?:.{0,6}[章卷].{0,3}|待定|未定|[近中远后]期|tbd|(?:vol(?:ume)?|ch(?:apters?)?)\W*\d.*|\w+-(?:term|burn|arc)|[\W\d]*)$"
);

const TABLE: &str = "story/pending_hooks.md";

pub fn read(project: &mut Project<'_>) -> Result<()> {
    let mut hooks = project.json("story/state/hooks.json")?.objects("hooks");
    let table = project.tables(TABLE)?;
    if hooks.is_empty() {
        hooks.extend(rows(&table).into_iter().map(|(_, row)| row));
    }
    if hooks.is_empty() {
        plant_listed(project, &table);
    }
    for hook in hooks {
        plant(project, hook);
    }
    Ok(())
}

fn plant(project: &mut Project<'_>, mut hook: Fields) {
    let whole = hook.clone();
    let id = hook.line(&["hookId", "hook_id"]);
    let mut note = hook.line(&["notes", "备注"]);
    // The column for the payoff often has only its timing, and one name must not stand for two hooks.
    let is_timing = |text: &String| TIMING.is_match(&fold(text));
    let mut is_new =
        |text: &String| project.threads.find(Some(name_and_reason(text).0), None).is_none();
    let mut payoff = hook.line(&["expectedPayoff", "预期回收", "expected_payoff"]);
    let name = (payoff.take_if(|text| !is_timing(text) && is_new(text)))
        .or_else(|| note.take_if(|text| is_new(text)))
        .or(id.filter(is_new));
    hook.put("expectedPayoff", payoff);
    let Some(name) = name else { return project.set_aside(TABLE, whole) };
    let start = hook.number(&["startChapter", "起始章节", "start_chapter"]).unwrap_or(0);
    let advanced = hook.number(&["lastAdvancedChapter", "最近推进", "last_advanced"]);
    let status = name_key(&hook.text(&["status", "状态"]).unwrap_or_default());
    let outcome = [(PAID, Outcome::Paid), (DROPPED, Outcome::Dropped)]
        .into_iter()
        .find_map(|(words, outcome)| has_word(words, &status).then_some(outcome));
    let last = project.last_chapter();
    let closed = outcome.map(|outcome| (advanced.unwrap_or(last), outcome));
    let (name, reason) = name_and_reason(&name);
    project.thread(name, start, note.or(reason), advanced, closed);
    project.set_aside(TABLE, json!({ name: Value::from(hook) }));
}

/// The parts of `[new] name || reason`.
fn name_and_reason(text: &str) -> (&str, Option<String>) {
    let (name, reason) =
        text.split_once("||").map_or((text, None), |(name, rest)| (name, Some(rest)));
    (name.trim_start_matches("[new]").trim(), reason.map(|reason| reason.trim().to_owned()))
}

/// Older files have lists, of which only the one under `open:` starts a hook.
fn plant_listed(project: &mut Project<'_>, text: &str) {
    let (mut is_open, last) = (false, project.last_chapter());
    for line in text.lines().map(plain) {
        match line.strip_prefix("- ") {
            Some(item) if is_open && item.chars().count() > 1 => {
                let (name, reason) = name_and_reason(item);
                project.thread(name, last, reason, None, None);
            }
            None if line.ends_with([':', '：']) => is_open = line.starts_with("open"),
            _ => {}
        }
    }
}
