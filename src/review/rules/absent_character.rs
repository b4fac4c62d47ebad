//! Someone who is dead, missing or departed speaks a line under their own name.

use crate::msg;
use crate::prose::{Frame, Line};
use crate::review::{Flag, Rule, Submission};
use crate::story::{Claim, EntityId, Established, Severity, Status};

pub const RULE: Rule = Rule {
    name: "absent-character",
    severity: Severity::Error,
    english: "
absent-speaks = { $name } is { $status } but speaks here.
    .hint = Give the line to someone else, or make plain that it is a memory, a dream or a letter. If { $name } returns, declare status active with a reason and evidence that comes before the line.
",
    chinese: "
absent-speaks = { $name }已{ $status }，却在这里开口说话。
    .hint = 把这句话交给别人，或写明是回忆、梦境、书信。若{ $name }确实回来了，请声明 status 为 active，附上 reason，evidence 取自这句话之前。
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<Flag> {
    let flashbacks = submission
        .facts
        .iter()
        .filter(|fact| matches!(fact.claim, Claim::Event { flashback: true, .. }));
    let first_flashback = flashbacks.map(|fact| fact.offset().unwrap_or(0)).min();
    let flag = |line: &Line<EntityId>| {
        let at_most = match line.frame {
            Frame::Suspended => return None,
            Frame::Present if first_flashback.is_none_or(|start| line.span.end <= start) => {
                Severity::Error
            }
            Frame::Present | Frame::Doubtful => Severity::Warning,
        };
        let (status, since) = absence(submission, line)?;
        let name = submission.name(line.speaker);
        let message = msg!("absent-speaks", name = name, status = status);
        let flag =
            Flag::new(Some(line.speaker), message, Some(submission.document.slice(&line.span)));
        Some(
            flag.because(&since, msg!("fact-status", name = name, status = status))
                .at_most(at_most),
        )
    };
    submission.document.lines.iter().filter_map(flag).collect()
}

/// Why the speaker cannot be there, unless some reading of the chapter's facts lets them.
fn absence(submission: &Submission<'_>, line: &Line<EntityId>) -> Option<(Status, Established)> {
    let card = submission.before.cards.get(&line.speaker);
    let mut state = card.and_then(|card| Some((card.status, card.status_since.clone()?)));
    for fact in submission.facts {
        let Claim::Status { character, status } = fact.claim else { continue };
        if character != line.speaker {
            continue;
        }
        // A quote that occurs more than once may mean any of its places.
        let text = submission.document.text;
        let evidence = fact
            .offset()
            .zip(fact.quote())
            .map(|(first, quote)| first..text.rfind(quote).unwrap_or(first) + quote.len());
        match evidence {
            Some(evidence) if evidence.start >= line.span.end => {}
            Some(evidence) if evidence.end <= line.span.start => {
                state = Some((status, submission.established_by(fact)));
            }
            // The change has no place, or happens in this very sentence: either state will do.
            _ if status == Status::Active => return None,
            _ => {}
        }
    }
    state.filter(|(status, _)| *status != Status::Active)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::scene::{FIRST, Scene};

    fn status(status: Status) -> Claim {
        Claim::Status { character: FIRST, status }
    }

    fn dead(text: &str) -> Vec<Severity> {
        let name = ["Ash", "蓮司"].into_iter().find(|name| text.contains(name)).unwrap_or("赵烈");
        Scene::with(&[name, "沈砚", "赵烈生", "Mara"])
            .earlier(status(Status::Dead))
            .severities(&RULE, text)
    }

    #[test]
    fn the_dead_may_not_speak() {
        for text in [
            "赵烈说：“走吧。”",
            "趙烈冷冷道：「走吧。」",
            "\"走吧。\"赵烈低声说。",
            "“走吧，”赵烈说，“天要亮了。”",
            "这时，赵烈推门进来，把刀往桌上一放：“走吧。”",
            "赵烈看着沈砚的眼睛，小声问道：\n“你怕吗？”",
            "沈砚问：“去哪？”\n赵烈慢条斯理地答道：“北边。”",
            "“你还记得那个梦吗？”赵烈问。",
            "赵烈：“走吧。”",
            "赵烈深吸一口气，目光一沉，缓缓道：“好。”",
            "桥头的**赵烈**死死盯着他，问：“谁？”",
            "\"Go,\" *Ash* said at once.",
            "\"Go,\" Ash said.",
            "‘Don’t go,’ whispered Captain Ash, turning away.",
            "Ash set down the cup and said, “Go.”",
            "Mara waited. Then Ash quietly asked: \"Why?\"",
            "「行こう」と蓮司は言った。",
            "蓮司さんが「行こう」と呟いた。",
        ] {
            assert_eq!(dead(text), [Severity::Error], "{text}");
        }
    }

    #[test]
    fn they_may_be_mourned_quoted_and_dreamed_of() {
        for text in [
            "沈砚跪在赵烈坟前，说：“我来了。”",
            "沈砚抱着赵烈，哭道：“别走。”",
            "赵烈倒在地上，有人喊道：“快来人！”",
            "赵烈的儿子说：“走吧。”",
            "赵烈旧部道：“走吧。”",
            "赵烈之子冷冷地说：“走吧。”",
            "赵烈生说：“走吧。”",
            "赵烈从不说：“我怕。”",
            "刺客易了容，扮成那副模样。赵烈笑道：“贤弟。”",
            "\"Hello,\" said Ash the Younger.",
            "When they were small, Ash asked, \"How deep?\"",
            "赵烈曾说：“剑要直。”",
            "临终前，赵烈说：“剑要直。”",
            "他想起那个雪夜。赵烈说：“剑要直。”",
            "梦里，赵烈笑道：“你长高了。”",
            "沈砚道：“赵烈说：‘剑要直。’”",
            "“赵烈说的。”沈砚道。",
            "“走吧。”\n赵烈的坟上落满了雪。",
            "\"Go,\" said Ash's son.",
            "\"Go,\" Ash had said.",
            "\"Go,\" Tom Ash said.",
            "\"Ash said so,\" Mara said.",
            "In the dream it was summer. \"Go,\" Ash said.",
            "Ash was gone and Mara said, \"Go.\"",
            "「行こう」と蓮司の息子は言った。",
            "かつて蓮司は「行こう」と言った。",
        ] {
            assert_eq!(dead(text), [], "{text}");
        }
    }

    #[test]
    fn a_dream_that_may_still_be_going_on_only_warns() {
        let dream = "他做了个梦。\n山门还在。\n雪也还没化。\n";
        assert_eq!(dead(&format!("{dream}赵烈说：“回来了？”")), [Severity::Warning]);
        assert_eq!(dead(&format!("{dream}他惊醒了。\n赵烈说：“回来了？”")), [Severity::Error]);
        assert_eq!(dead(&format!("{dream}赵烈说：“回来了？”\n他惊醒了。")), []);
        assert_eq!(dead("赵烈说：“回来了？”\n他坐起来，才知道是个梦。"), [Severity::Warning]);
    }

    #[test]
    fn a_declared_flashback_only_warns() {
        let flashback =
            Claim::Event { time: None, day: None, location: None, event: None, flashback: true };
        let scene =
            Scene::with(&["赵烈"]).earlier(status(Status::Dead)).declare(flashback, "山门初建");
        assert_eq!(scene.severities(&RULE, "山门初建。赵烈说：“走。”"), [Severity::Warning]);
        assert_eq!(scene.severities(&RULE, "赵烈说：“走。”山门初建。"), [Severity::Error]);
    }

    #[test]
    fn status_changes_at_its_evidence() {
        let dying = Scene::with(&["赵烈"]).declare(status(Status::Dead), "他咽了气");
        assert_eq!(dying.severities(&RULE, "赵烈说：“走。”他咽了气。"), []);
        assert_eq!(dying.severities(&RULE, "他咽了气。赵烈说：“走。”"), [Severity::Error]);

        assert_eq!(dying.severities(&RULE, "都说他咽了气。赵烈说：“走。”他咽了气。"), []);

        let missing = || Scene::with(&["赵烈"]).earlier(status(Status::Missing));
        let returning = missing().declare(status(Status::Active), "他回来了");
        assert_eq!(returning.severities(&RULE, "他回来了。赵烈说：“走。”"), []);
        assert_eq!(returning.severities(&RULE, "赵烈说：“走。”他回来了。"), [Severity::Error]);
        assert_eq!(
            missing().declare(status(Status::Active), "").severities(&RULE, "赵烈说：“走。”"),
            []
        );
    }

    #[test]
    fn the_id_survives_edits_elsewhere() {
        let scene = Scene::with(&["赵烈"]).earlier(status(Status::Dead));
        let id = |text| scene.findings(&RULE, text).remove(0).id;
        assert_eq!(id("赵烈说：“走。”"), id("雪停了。赵烈说：“走。”\n没有人动。"));
        assert_ne!(id("赵烈说：“走。”"), id("赵烈说：“留下。”"));
    }
}
