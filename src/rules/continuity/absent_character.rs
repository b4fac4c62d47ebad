//! Someone who is dead, missing or departed speaks or acts in the present scene.

use std::collections::BTreeSet;

use crate::prose::{Certainty, Class, Role, Span, Tokens};
use crate::rules::prelude::*;
use crate::story::Status;

pub const RULE: Rule = Rule {
    name: "absent-character",
    severity: Severity::Error,
    reports: "Someone who is dead, missing or departed speaks or acts. It is an error only if they speak under their own name",
    misses: "Someone who is only acted upon, or who is called by a description. Whatever happens near a dream, a memory or a recording. A ghost is reported if the prose does not call it a ghost",
    thresholds: &[],
    english: "
absent-speaks = { $name } is { $status } but speaks here.
    .hint = Give the line to someone else, or make plain that it is a memory, a dream or a letter. If { $name } returns, declare status active with a reason and evidence that comes before the line. For a ghost who stays, waive this with untilChapter.
absent-acts = { $name } is { $status } but acts here.
    .hint = Give the action to someone else, or make plain that it is a memory or a dream. If { $name } returns, declare status active with a reason and evidence that comes before it. For a ghost who stays, waive this with untilChapter.
",
    chinese: "
absent-speaks = { $name }已{ $status }，却在这里开口说话。
    .hint = 请把这句话改由别人说，或写明是回忆、梦境、书信。若{ $name }确实回来了，请把 status 登记为 active，写明原因（reason），依据（evidence）要引这句话之前的原文。若是会反复现身的鬼魂，请豁免（waive），并用 untilChapter 注明到哪一章为止。
absent-acts = { $name }已{ $status }，却在这里现身行动。
    .hint = 请把这个动作改由别人做，或写明是回忆、梦境。若{ $name }确实回来了，请把 status 登记为 active，写明原因（reason），依据（evidence）要引这一句之前的原文。若是会反复现身的鬼魂，请豁免（waive），并用 untilChapter 注明到哪一章为止。
",
    check,
};

struct Sighting {
    person: EntityId,
    span: Span,
    certainty: Certainty,
    severity: Severity,
    speaks: bool,
}

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let mut statuses = submission.statuses();
    statuses.retain(|_, track| track.values().any(|status| *status != Status::Active));
    if statuses.is_empty() {
        return Vec::new();
    }
    let acting = submission
        .document
        .narration()
        .flat_map(|verb| verb.actors().filter_map(move |who| Some((verb, who.likely()?))));
    let actions = acting
        .filter(|(_, (person, _))| statuses.contains_key(person))
        .filter_map(|(verb, who)| action(submission, verb, who));
    let mut sightings: Vec<Sighting> = lines(submission).chain(actions).collect();
    sightings.sort_by_key(|seen| (seen.span.start, !seen.speaks));
    // Overlapping sightings are merged, so that a line and the verb of its tag count once.
    sightings.dedup_by(|next, kept| {
        let is_same = next.person == kept.person && next.span.start < kept.span.end;
        if is_same {
            kept.span.end = kept.span.end.max(next.span.end);
            kept.severity = kept.severity.min(next.severity);
        }
        is_same
    });
    let (mut findings, mut reported) = (Vec::new(), BTreeSet::new());
    for seen in sightings {
        let absence = statuses
            .get(&seen.person)
            .and_then(|track| track.conflict(&seen.span, |status| *status != Status::Active));
        // Somebody who is only away may call or write.
        let may_be_remote = |status| status != Status::Dead && is_remote(submission, &seen.span);
        let Some(absence) = absence.filter(|absence| !may_be_remote(absence.value)) else {
            continue;
        };
        // Once somebody is reported, later sightings through a pronoun add nothing.
        if !reported.insert(seen.person) && seen.certainty < Certainty::Named {
            continue;
        }
        let (name, status) = (submission.name(seen.person), absence.value);
        let message = if seen.speaks {
            msg!("absent-speaks", name = name, status = status)
        } else {
            msg!("absent-acts", name = name, status = status)
        };
        let finding = RawFinding::new(message)
            .about(seen.person)
            .quoting(submission.document.slice(&seen.span))
            .citing_fact(&absence.since, msg!("fact-status", name = name, status = status));
        findings.push(finding.at_most(seen.severity));
    }
    findings
}

/// Whether the speech at `span` comes with a telephone or a letter.
fn is_remote(submission: &Submission<'_>, span: &Span) -> bool {
    let first = submission.first_word_at(span);
    let speech = first.filter(|first| first.is_beside_quote() || first.sentence().has(Class::Say));
    speech.is_some_and(|first| {
        first.neighbours(3, 2).any(|word| word.is(Class::Remote) && word.is_narrated())
    })
}

fn lines(submission: &Submission<'_>) -> impl Iterator<Item = Sighting> {
    let document = submission.document;
    document.lines.iter().filter_map(|line| {
        let (person, certainty) = line.speaker?.likely()?;
        let first = document.first_word(document.sentences.get(line.sentences.start)?)?;
        // An unnamed answer to somebody who talks to a grave is not the dead person's.
        let is_in_tag = |word: Word<'_>| {
            word.is_narrated()
                && line.span.contains(&word.span.start)
                && word.named_person() == Some(person)
        };
        let has_entered = || {
            first.follows_entrance_of(person)
                || (line.tag.contains(Class::Voice)
                    && first.neighbours(1, line.sentences.len()).any(is_in_tag))
        };
        let is_there = certainty == Certainty::Named
            || (has_entered() && !first.is_near(Class::Mourning | Class::Die, 4, 2));
        let severity =
            submission.max_severity(&line.span, line.frame, certainty).filter(|_| is_there)?;
        Some(Sighting { person, span: line.span.clone(), certainty, severity, speaks: true })
    })
}

fn action(
    submission: &Submission<'_>,
    verb: Word<'_>,
    (person, certainty): (EntityId, Certainty),
) -> Option<Sighting> {
    // If the grave or the death is mentioned nearby, the writer has not forgotten it.
    let reach = if certainty == Certainty::Named { 1 } else { 3 };
    let mourns =
        verb.neighbours(reach, reach).any(|word| word.may_mourn(person) && word.is_narrated());
    let presented = verb.later_in_sentence().filter(|word| word.role == Role::Presented);
    let is_named = verb.before().chain(presented).any(|word| word.named_person() == Some(person));
    // "Ash smiled out of the photograph."
    let is_pictured = verb.after().any(|word| {
        word.is(Class::Replica)
            && word.is(Class::Report)
            && word.before().take(2).has(Class::Preposition)
    });
    // "…," Ash wrote.
    let is_quoted = verb.is(Class::Written) && verb.is_beside_quote();
    let is_there =
        !mourns && !is_quoted && !is_pictured && (is_named || verb.follows_entrance_of(person));
    let severity = submission
        .max_severity(&verb.span, verb.frame(), certainty)
        .filter(|_| is_there)?
        .max(Severity::Warning);
    let span = verb.sentence().span.clone();
    Some(Sighting { person, span, certainty, severity, speaks: false })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    fn dead(text: &str) -> Vec<Severity> {
        let name = ["Ash", "蓮司"].into_iter().find(|name| text.contains(name)).unwrap_or("赵烈");
        Scene::new(&RULE, &[name, "沈砚", "赵烈生", "Mara"])
            .earlier(status(Status::Dead))
            .severities(text)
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
            "“你还记得十年前的事吗？”赵烈问。",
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
    fn an_action_or_an_inferred_line_only_warns() {
        for text in [
            "赵烈拄着藤杖走进来。",
            "沈砚和赵烈走进院子。",
            "对面的赵烈头也不抬，拈起一枚黑子。",
            "来开门的是赵烈。他把灯举高了些。",
            "“赵烈，你怎么看？”\n“先撤。”",
            "Ash was polishing the glasses.",
            "赵烈把剑递给沈砚。",
            "门外传来赵烈的声音：“开门。”",
            "Ash handed Mara a cup.",
            "蓮司は湯呑みを取った。",
        ] {
            assert_eq!(dead(text), [Severity::Warning], "{text}");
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
            "沈砚在赵烈坐过的椅子上坐下。",
            "赵烈留下的刀还挂在墙上。",
            "赵烈从不说：“我怕。”",
            "刺客易了容，扮成那副模样。赵烈笑道：“贤弟。”",
            "\"Hello,\" said Ash the Younger.",
            "When they were small, Ash asked, \"How deep?\"",
            "赵烈曾说：“剑要直。”",
            "赵烈总是说：“剑要直。”",
            "赵烈说得没错，“剑要直。”",
            "沈砚又回到了七岁。“握稳。”赵烈说。",
            "\"Go,\" Ash liked to say.",
            "Ash was right: \"Never look back.\"",
            "\"Do not mourn me,\" Ash wrote.",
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
    fn a_title_may_be_somebody_else_s() {
        let scene = Scene::new(&RULE, &["师父", "苏晚"]).earlier(status(Status::Dead));
        assert_eq!(scene.severities("师父说：“走。”"), [Severity::Error]);
        assert_eq!(scene.severities("苏晚的师父说：“走。”"), []);
    }

    #[test]
    fn a_dream_that_may_still_be_going_on_only_warns() {
        let dream = "他做了个梦。\n山门还在。\n雪也还没化。\n";
        let (line, snow) = ("赵烈说：“回来了？”\n", "雪落在山门前的石阶上。\n".repeat(20));
        assert_eq!(dead(&format!("{dream}{line}")), []);
        assert_eq!(dead(&format!("{dream}{snow}{line}")), [Severity::Warning]);
        assert_eq!(dead(&format!("{dream}{snow}{line}{snow}他惊醒了。")), []);
        assert_eq!(dead(&format!("{dream}他惊醒了。\n{line}")), [Severity::Warning]);
        assert_eq!(dead(&format!("{dream}他惊醒了。\n{snow}{line}")), [Severity::Error]);
        assert_eq!(dead(&format!("{line}他坐起来，才知道是个梦。")), []);
    }

    #[test]
    fn the_departed_may_telephone_and_the_dead_may_not() {
        let severities = |state| {
            Scene::new(&RULE, &["赵烈"])
                .earlier(status(state))
                .severities("赵烈在电话里说：“我到了。”")
        };
        assert_eq!(
            (severities(Status::Departed), severities(Status::Dead)),
            (vec![], vec![Severity::Error])
        );
    }

    #[test]
    fn a_declared_flashback_only_warns() {
        let flashback = event(None, true);
        let scene = Scene::new(&RULE, &["赵烈"])
            .earlier(status(Status::Dead))
            .declare(flashback, "山门初建");
        assert_eq!(scene.severities("山门初建。赵烈说：“走。”"), [Severity::Warning]);
        assert_eq!(scene.severities("赵烈说：“走。”山门初建。"), [Severity::Error]);
    }

    #[test]
    fn status_changes_at_its_evidence() {
        let dying = Scene::new(&RULE, &["赵烈"]).declare(status(Status::Dead), "他咽了气");
        assert_eq!(dying.severities("赵烈说：“走。”他咽了气。"), []);
        assert_eq!(dying.severities("他咽了气。赵烈说：“走。”"), [Severity::Error]);

        assert_eq!(dying.severities("都当他咽了气。赵烈说：“走。”他咽了气。"), []);

        let missing = || Scene::new(&RULE, &["赵烈"]).earlier(status(Status::Missing));
        let returning = missing().declare(status(Status::Active), "他回来了");
        assert_eq!(returning.severities("他回来了。赵烈说：“走。”"), []);
        assert_eq!(returning.severities("赵烈说：“走。”他回来了。"), [Severity::Error]);
        assert_eq!(missing().declare(status(Status::Active), "").severities("赵烈说：“走。”"), []);
    }

    #[test]
    fn the_id_survives_edits_elsewhere() {
        let scene = Scene::new(&RULE, &["赵烈"]).earlier(status(Status::Dead));
        let id = |text| scene.findings(text).remove(0).id;
        assert_eq!(id("赵烈说：“走。”"), id("雪停了。赵烈说：“走。”\n没有人动。"));
        assert_ne!(id("赵烈说：“走。”"), id("赵烈说：“留下。”"));
    }

    #[test]
    fn a_stray_word_silences_nothing() {
        for text in [
            "城里来了个戏班。赵烈说：“走。”",
            "城裡來了個戲班。趙烈說：「走。」",
            "这口井是多年前挖的。赵烈说：“走。”",
            "多年前，这里还是一片荒滩。赵烈说：“走。”",
            "他披着三年前的蓑衣。赵烈说：“走。”",
            "柜上有一本相册。赵烈说：“走。”",
            "沈砚想起灶上还烧着水。赵烈说：“走。”",
            "沈砚想起那年的糗事，不禁笑了。赵烈说：“走。”",
            "赵烈说：“走。”沈砚这才回过神。",
            "赵烈说：“睡吧。”\n第二天醒来，雪停了。",
            "一切像做梦一样。赵烈说：“走。”",
            "他做了个梦。\n山门还在。\n\n***\n\n赵烈说：“走。”",
            "The barn had fallen in years ago. \"Go,\" Ash said.",
            "Mara remembered to lock up. \"Go,\" Ash said.",
            "この塔は百年前に建てられた。「行こう」と蓮司は言った。",
        ] {
            assert_eq!(dead(text).len(), 1, "{text}");
        }
    }

    #[test]
    fn a_show_or_a_recap_is_no_scene() {
        for text in [
            "戏班开了锣。赵烈喝道：“看枪！”台下一片叫好。",
            "沈砚点开那段录像。赵烈说：“走。”",
            "多年前，他们在渡口分手。赵烈说：“保重。”",
            "他做了个梦。\n\n***\n\n赵烈说：“走。”",
            "两天前，赵烈推开了这扇门。",
            "前情提要：\n赵烈冲出了城门。",
            "沈硯把經過捋了一遍。趙烈撬開庫房，跑了。",
            "- 赵烈推门进来",
            "赵烈写的那封信还在。",
            "赵烈来过这里。",
            "Two days ago Ash walked out of this door.",
            "Mara went over it again. Ash crossed the yard at nine.",
            "Ash grinned out of the photograph.",
            "三日前、蓮司はここで笑った。",
        ] {
            assert_eq!(dead(text), [], "{text}");
        }
    }

    #[test]
    fn an_action_is_known_by_its_form() {
        for text in [
            "赵烈正在田里薅秧。",
            "赵烈慢吞吞地嘬了一口。",
            "赵烈努了努嘴。",
            "赵烈带着几个人堵住了门。",
            "沈砚被赵烈一把拽了回来。",
            "跑进来的正是赵烈。",
            "沈砚刚要走，背后响起赵烈的声音：“慢着。”",
            "路边躺着几具尸体。赵烈蹲下身。",
            "Ash dropped his bag and sat down.",
        ] {
            assert_eq!(dead(text), [Severity::Warning], "{text}");
        }
    }
}
