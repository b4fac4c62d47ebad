//! Finds the problems that keep a story spec from being approved.

use super::{Form, sections};
use crate::msg;
use crate::text::{Language, Message, fold, name_key, shorten};

const QUESTIONS: [&str; 5] = ["待定问题", "未决问题", "开放问题", "待澄清", "openquestions"];
const CHECKLIST: [&str; 3] = ["清单", "自查", "checklist"];
/// These start an answer, on the question's line or on one of their own.
const ANSWERS: [&str; 3] = ["答:", "答案:", "answer:"];
const SETTLED: [&str; 3] = ["→", "->", "[x]"];
const TICKS: [&str; 3] = ["[x]", "[✓]", "[√]"];
const UNDECIDED: [&str; 7] =
    ["[待定", "【待定", "(待定", ":待定", "[tbd", ": tbd", "[needs clarification"];
const NOTHING: [&str; 5] = ["无", "没有", "暂无", "none", "na"];
const MAX_QUOTE_LEN: usize = 60;

pub fn spec_problems(text: &str, language: Language) -> Vec<Message> {
    let has = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let quoted =
        |line: &str| shorten(line.trim_start_matches(['-', '*', ' ', '[', ']']), MAX_QUOTE_LEN);
    let template = Form::Spec.text(language);
    let required: Vec<_> =
        sections(&template).iter().skip(1).map(|(heading, _)| name_key(heading)).collect();
    let (mut problems, mut has_checklist) = (Vec::new(), false);
    for (heading, body) in sections(text) {
        let (key, body) = (name_key(heading), &text[body]);
        if has(&key, &QUESTIONS) {
            for (question, whole) in items(body) {
                let folded = fold(&whole);
                let is_settled = has(&folded, &ANSWERS)
                    || has(&folded, &SETTLED)
                    || NOTHING.contains(&&*name_key(&whole));
                if !is_settled {
                    problems.push(msg!("spec-question", line = quoted(question)));
                }
            }
        } else if has(&key, &CHECKLIST) {
            for (line, _) in items(body) {
                has_checklist = true;
                if !has(&fold(line), &TICKS) {
                    problems.push(msg!("spec-unticked", line = quoted(line)));
                }
            }
        } else if required.contains(&key) && Form::Spec.is_unfilled(body) {
            problems.push(msg!("spec-blank", heading = heading));
        }
    }
    let undecided = text.lines().filter(|line| has(&fold(line), &UNDECIDED));
    problems.extend(undecided.map(|line| msg!("spec-question", line = quoted(line))));
    problems.extend((!has_checklist).then(|| msg!("spec-no-checklist")));
    problems.dedup();
    problems
}

/// Each list item or question, as its first line and its whole text.
fn items(body: &str) -> Vec<(&str, String)> {
    let mut items: Vec<(&str, String)> = Vec::new();
    for line in body.lines() {
        let is_answer = ANSWERS
            .iter()
            .any(|word| fold(line).trim_start_matches(['-', '*', ' ']).starts_with(word));
        let starts = line.starts_with(['-', '*', '+'])
            || line.starts_with(|c: char| c.is_ascii_digit())
            || line.ends_with(['?', '？']);
        match items.last_mut() {
            Some((_, whole)) if is_answer || !starts => whole.push_str(line),
            _ if starts => items.push((line, line.to_owned())),
            _ => {}
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(questions: &str, checklist: &str) -> Vec<&'static str> {
        let text = format!(
            "## 核心\n渡船少年要查明师父的死因。\n## 待定问题\n{questions}\n## 自查清单\n{checklist}"
        );
        spec_problems(&text, Language::Simplified).iter().map(|problem| problem.key).collect()
    }

    #[test]
    fn questions_need_answers_and_the_checklist_its_ticks() {
        for answered in
            ["", "- 无", "- 谁是凶手？答：城主", "1. 谁是凶手？\n   - 答：城主", "- [X] 凶手是城主"]
        {
            assert_eq!(problems(answered, "- [x] 结局已定"), [""; 0], "{answered}");
        }
        for open in
            ["- 谁是凶手？", "谁是凶手？", "- [ ] 凶手", "- 凶手？答：待定", "- 甲？答：是\n- 乙？"]
        {
            assert_eq!(problems(open, "- [x] 结局已定"), ["spec-question"], "{open}");
        }
        assert_eq!(problems("", "- [x] 结局已定\n- [ ] 读者已定"), ["spec-unticked"]);
        assert_eq!(problems("", ""), ["spec-no-checklist"]);
    }
}
