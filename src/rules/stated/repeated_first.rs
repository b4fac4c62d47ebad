//! Something that happens once happens again.

use super::{conflict, sure_history};
use crate::rules::prelude::*;
use crate::statements::{Dated, Topic};

pub const RULE: Rule = Rule {
    name: "repeated-first",
    severity: Severity::Warning,
    reports: "Someone meets a person for the first time, or is told by the system that they gain a named skill or title, and did so in an earlier chapter",
    misses: "A first meeting or a discovery that the prose does not call the first",
    thresholds: &[],
    english: "
met-again = { $name } meets { $what } for the first time here, and did so before.
    .hint = Write it as a second meeting.
introduced-again = { $name } is introduced as a stranger here, and was introduced before.
    .hint = Write them as somebody who is known.
gained-again = { $name } gains “{ $what }” here, and gained it before.
    .hint = Give this one another name, or write it as an upgrade.
",
    chinese: "
met-again = { $name }在这里第一次见到{ $what }，可前文已经写过两人初见。
    .hint = 请改成再次见面。
introduced-again = { $name }在这里像是初次登场，可前文已经介绍过了。
    .hint = 请按已经认识的人来写。
gained-again = { $name }在这里获得“{ $what }”，可前文已经获得过了。
    .hint = 请换一个名称，或写成升级。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let check = |(new, before): (&Dated, &[Dated])| {
        let old = sure_history(new, before).next().filter(|old| old.chapter != new.chapter)?;
        let message = match new.meaning.as_str() {
            "meeting" => msg!("met-again", name = &new.subject, what = &new.value),
            "introduction" => msg!("introduced-again", name = &new.value),
            // The narration often recalls what was gained.
            _ if new.is_notice => msg!("gained-again", name = &new.subject, what = &new.value),
            _ => return None,
        };
        Some(conflict(message, new, old))
    };
    submission.stated(Topic::First).filter_map(check).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::Scene;

    fn after(earlier: &str) -> Scene {
        Scene::new(&RULE, &["沈砚"]).told(earlier)
    }

    #[test]
    fn what_happens_first_happens_once() {
        let meeting = "沈砚笑了。沈砚笑了。这是他第一次见到苏晚。";
        assert_eq!(after(meeting).keys(meeting), ["met-again"]);
        after(meeting).assert_quiet(&[
            "沈砚笑了。他想起第一次见到苏晚的那天。",
            "沈砚笑了。他第一次见到苏晚哭。",
        ]);
        let skill = "【恭喜宿主习得技能「踏浪步」】";
        assert_eq!(after(skill).keys(skill), ["gained-again"]);
        after(skill).assert_quiet(&["沈砚笑了。他学会了「踏浪步」，走得很快。"]);
        let stranger = "沈砚笑了。沈砚笑了。那人名叫赵烈。";
        assert_eq!(after(stranger).keys(stranger), ["introduced-again"]);
    }
}
