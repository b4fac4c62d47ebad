//! Someone uses a limb or a faculty that their condition rules out.

use std::collections::BTreeMap;

use crate::prose::Class::*;
use crate::prose::{Certainty, Document, Frame, Impairment, Line, Span, Who};
use crate::rules::prelude::*;
use crate::rules::track::Track;

pub const RULE: Rule = Rule {
    name: "injury",
    severity: Severity::Error,
    reports: "Someone uses a hand or leg, walks, sees, hears, speaks or draws on their inner force, although their `condition` rules that out. It is an error only if the sentence names both the person and the limb",
    misses: "Conditions that name no limb or faculty, such as a fever, and most actions that only imply two hands",
    thresholds: &[],
    english: "
injury-ignored = { $name } does something here that their condition rules out: { $condition }
    .hint = Rewrite the action so that it fits the injury. If the injury has healed, declare an empty condition, with evidence from before this sentence. Otherwise waive this.
",
    chinese: "
injury-ignored = { $name }在这里的举动与伤情不符：{ $condition }
    .hint = 请照伤情改写这个动作。若伤已经好了，请把 condition 登记为空，依据（evidence）要引这一句之前的原文。若是有意这样写，请豁免（waive）。
",
    check,
};

type Conditions = BTreeMap<EntityId, Track<(String, Impairment)>>;

/// A place where somebody uses their body.
struct BodyUse<'a> {
    who: (EntityId, Certainty),
    span: Span,
    frame: Frame,
    /// The limb or the verb, or `None` for a line of speech.
    word: Option<Word<'a>>,
}

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let document = submission.document;
    let read =
        |condition: &str| (condition.to_owned(), Impairment::read(condition, document.language));
    let mut conditions: Conditions = submission.attributes(Attribute::Condition, read);
    conditions.retain(|_, track| track.values().any(|(_, impairment)| !impairment.is_empty()));
    if conditions.is_empty() {
        return Vec::new();
    }
    let is_declared = conditions.values().any(Track::has_changes);
    let limbs = document.narrated(Left | Right | Both).filter_map(limb_use);
    let verbs = document
        .narrated(Grip | Walk | Run | See | Hear | Say | Exert)
        .filter(|verb| !verb.is(Exert) || verb.exerts_force())
        .filter_map(|verb| faculty_use(verb, is_declared));
    let lines = document.lines.iter().filter_map(|line| voice_use(document, line));
    limbs
        .chain(verbs)
        .chain(lines)
        .filter_map(|used| conflict(submission, &conditions, &used))
        .collect()
}

fn conflict(
    submission: &Submission<'_>,
    conditions: &Conditions,
    used: &BodyUse<'_>,
) -> Option<RawFinding> {
    let (person, certainty) = used.who;
    let state =
        conditions.get(&person)?.conflict(&used.span, |(_, impairment)| match used.word {
            Some(limb) if limb.is(Left | Right | Both) => impairment.rules_out(limb),
            Some(verb) => verb.is(impairment.actions),
            None => impairment.actions.contains(Say),
        })?;
    let severity = submission.max_severity(&used.span, used.frame, certainty)?;
    let (name, condition) = (submission.name(person), &state.value.0);
    let fact = msg!("fact-field", name = name, field = Attribute::Condition, value = condition);
    let finding = RawFinding::new(msg!("injury-ignored", name = name, condition = condition))
        .about(person)
        .quoting(submission.document.slice(&used.span));
    Some(finding.citing_fact(&state.since, fact).at_most(severity))
}

/// `None` if the prose mentions a prosthesis, or says that the attempt failed.
fn use_at(word: Word<'_>, who: Who<EntityId>, limit: Certainty) -> Option<BodyUse<'_>> {
    let (person, certainty) =
        who.likely().filter(|_| !word.is_near(Prosthesis, 2, 2) && !word.is_near(Failure, 0, 1))?;
    Some(BodyUse {
        who: (person, certainty.min(limit)),
        span: word.sentence().span.clone(),
        frame: word.frame(),
        word: Some(word),
    })
}

fn limb_use(limb: Word<'_>) -> Option<BodyUse<'_>> {
    let is_plain =
        limb.clause().has(Grip) && limb.is_at_work() && !limb.is_near(Idle | Damage, 1, 1);
    let limit = if is_plain { Certainty::Named } else { Certainty::Inferred };
    use_at(limb, limb.owner()?, limit)
}

fn faculty_use(verb: Word<'_>, is_declared: bool) -> Option<BodyUse<'_>> {
    // If the disability is mentioned nearby, the writer has not forgotten it. That does not hold in
    // a chapter that declares a change, where the mention may describe the healing.
    let is_known = !is_declared && verb.is_near(Lame | Blind | Deaf | Mute, 3, 3);
    let is_tag = verb.is(Say) && verb.is_beside_quote();
    let who = if verb.is(See | Hear) { verb.perceiver() } else { verb.doer() };
    use_at(verb, who.filter(|_| verb.is_unaided() && !is_known && !is_tag)?, Certainty::Inferred)
}

fn voice_use<'a>(document: &Document<'_, EntityId>, line: &Line<EntityId>) -> Option<BodyUse<'a>> {
    let near = document.around(line.sentences.start, 2, line.sentences.len() + 1);
    let is_aloud =
        near.is_disjoint(Sensed | Written) && line.tag.is_disjoint(Prosthesis | Think | Failure);
    let (person, _) = line.speaker?.likely().filter(|_| is_aloud)?;
    Some(BodyUse {
        who: (person, Certainty::Inferred),
        span: line.span.clone(),
        frame: line.frame,
        word: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;
    use crate::text::Language;

    fn hurt(condition: &str) -> Scene {
        let name = match Language::guess(condition) {
            Language::English => "Ash",
            Language::Japanese => "蓮司",
            _ => "沈砚",
        };
        let injury = attribute(FIRST, Attribute::Condition, condition);
        Scene::new(&RULE, &[name, "赵烈"]).earlier(injury)
    }

    #[test]
    fn a_maimed_hand_grips_nothing() {
        let scene = hurt("右手被废");
        assert_eq!(scene.severities("沈砚右手握紧了剑。"), [Severity::Error]);
        scene.assert_reports(&["沈砚退了半步。他双手捧起那只碗。", "沈砚抬起右手，抓住了缰绳。"]);
        scene.assert_quiet(&[
            "赵烈右手握紧了剑，看着沈砚。",
            "沈砚左手握紧了剑。",
            "沈砚的右手垂在身侧。",
            "赵烈按住沈砚的右手。",
            "沈砚想用右手握剑。",
        ]);
        hurt("left arm in a sling").assert_reports(&["Ash caught the rope with his left hand."]);
        hurt("left arm in a sling")
            .assert_quiet(&["Ash caught the rope with his right hand.", "Ash's left arm ached."]);
        hurt("右腕を失っている").assert_reports(&["蓮司は右手で剣を抜いた。"]);
    }

    #[test]
    fn faculties_are_lost_whole() {
        hurt("双目失明").assert_reports(&["沈砚看清了信封上的字。"]);
        hurt("双目失明").assert_quiet(&["沈砚什么也看不见。", "沈砚放出神识，看清了来人。"]);
        hurt("左眼失明").assert_quiet(&["沈砚看清了来人。"]);
        hurt("deaf").assert_reports(&["Ash heard the latch lift."]);
        hurt("哑了，不能说话").assert_reports(&["沈砚喊道：“快走！”"]);
        hurt("哑了，不能说话").assert_quiet(&["沈砚打着手语：“快走。”"]);
        hurt("双腿瘫痪").assert_reports(&["沈砚快步走下台阶。"]);
        hurt("左腿骨折").assert_reports(&["沈砚转身就跑。"]);
        hurt("左腿骨折").assert_quiet(&["沈砚慢慢走进屋。"]);
        hurt("右臂已断，装了义肢").assert_quiet(&["沈砚右手握紧了剑。"]);
    }

    #[test]
    fn someone_healed_may_fight_from_there_on() {
        let healed =
            hurt("右手被废").declare(attribute(FIRST, Attribute::Condition, ""), "经脉接续");
        healed.assert_quiet(&["经脉接续。沈砚右手握紧了剑。"]);
        healed.assert_reports(&["沈砚右手握紧了剑。经脉接续。"]);
    }

    #[test]
    fn a_lost_limb_is_known_in_any_wording() {
        for condition in [
            "少了一条左胳膊",
            "左边胳膊没了",
            "左小臂被咬掉",
            "只剩右臂",
            "沒有左手",
            "左臂齊肩而斷",
        ] {
            hurt(condition).assert_reports(&[
                "沈砚左手提着灯。",
                "沈硯搓了搓雙手。",
                "沈砚挥了挥左手。",
            ]);
            hurt(condition).assert_quiet(&[
                "沈砚右手提着灯。",
                "沈砚摸了摸左臂。",
                "沈砚挣脱了那双手。",
            ]);
        }
        for condition in
            ["has only his right arm", "left arm taken off at the elbow", "no left hand"]
        {
            hurt(condition).assert_reports(&["Ash waved his left hand.", "Ash folded his arms."]);
            hurt(condition).assert_quiet(&["Ash waved his right hand."]);
        }
        hurt("独臂").assert_reports(&["沈砚双手接过信。"]);
        hurt("独臂").assert_quiet(&["沈砚左手接过信。"]);
        hurt("one-armed").assert_reports(&["Ash rubbed his hands."]);
        hurt("隻腕である").assert_reports(&["蓮司は両手で刀を握った。"]);
    }

    #[test]
    fn a_lesser_loss_rules_out_less() {
        hurt("右手被废").assert_quiet(&["沈砚抬起右手看了看。"]);
        hurt("右手断了两根手指").assert_quiet(&["沈砚右手按住桌面。"]);
        hurt("瞎了一只眼").assert_quiet(&["沈砚看清了来人。"]);
        hurt("灵力不稳").assert_quiet(&["沈砚催动灵力。"]);
        hurt("丹田被废").assert_reports(&["沈砚催动灵力。"]);
        hurt("cannot walk").assert_quiet(&["Ash walked the boy through the sums."]);
    }
}
