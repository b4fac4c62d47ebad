//! The fifteen habits that make prose sound like a machine's.

use crate::prose::Pattern;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "machine-tells",
    severity: Severity::Warning,
    reports: "One of fifteen habits of machine-sounding prose occurs more often than its threshold allows. Only `tell_sliced_speech` looks inside dialogue",
    misses: "The same habits in wordings that its patterns do not cover. Passing this rule says nothing about AI detectors",
    thresholds: &[
        (Threshold::TellNotBut, "Not X but Y"),
        (Threshold::TellThisMoment, "“in this moment”"),
        (Threshold::TellSenses, "Three senses in parallel"),
        (Threshold::TellAdjectives, "Three adjectives in a chain"),
        (Threshold::TellEpiphany, "An epiphany that closes a paragraph"),
        (Threshold::TellExplainedGesture, "A gesture explained straight away"),
        (Threshold::TellSummingUp, "A chained summing-up"),
        (Threshold::TellIndescribable, "“that indescribable kind of”"),
        (Threshold::TellSimiles, "Stacked similes"),
        (Threshold::TellRepeatedSubject, "One subject opening three sentences in a row"),
        (Threshold::TellQuestions, "A rhetorical question in the narration"),
        (Threshold::TellBracketedThought, "A paragraph of thought in brackets"),
        (Threshold::TellDashes, "A dash in the narration"),
        (Threshold::TellSlicedSpeech, "Speech sliced by a dash"),
        (Threshold::TellOneLiners, "Three one-sentence paragraphs in a row"),
    ],
    english: "
tell-overused = The chapter has { $count } × { $tell }, and the limit is { $cap }.
    .hint = Keep the best one, and rewrite the others plainly.
word-tell_not_but = not X but Y
word-tell_this_moment = “in this moment”
word-tell_senses = three senses in parallel
word-tell_adjectives = three adjectives in a chain
word-tell_epiphany = an epiphany that closes a paragraph
word-tell_explained_gesture = a gesture explained straight away
word-tell_summing_up = a chained summing-up
word-tell_indescribable = “that indescribable kind of”
word-tell_similes = stacked similes
word-tell_repeated_subject = one subject opening three sentences in a row
word-tell_questions = a rhetorical question in the narration
word-tell_bracketed_thought = a paragraph of thought in brackets
word-tell_dashes = a dash in the narration
word-tell_sliced_speech = speech sliced by a dash
word-tell_one_liners = three one-sentence paragraphs in a row
",
    chinese: "
tell-overused = { $tell }出现了 { $count } 次，上限是 { $cap } 次。
    .hint = 请留下最好的一处，其余改成平实的写法。
word-tell_not_but = “不是……而是……”
word-tell_this_moment = “这一刻”
word-tell_senses = 三种感官排比
word-tell_adjectives = 三个形容词连用
word-tell_epiphany = 段末顿悟
word-tell_explained_gesture = 动作之后立刻解释
word-tell_summing_up = 连环总结
word-tell_indescribable = “那种难以言喻的”
word-tell_similes = 比喻叠用
word-tell_repeated_subject = 同一主语连起三句
word-tell_questions = 叙述中的设问
word-tell_bracketed_thought = 整段括号里的心理活动
word-tell_dashes = 叙述中的破折号
word-tell_sliced_speech = 用破折号切碎对白
word-tell_one_liners = 连续三个单句成段
",
    check,
};

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let document = submission.document;
    let matches = |pattern| document.narrated_matches(pattern);
    let (dashes, sliced) = document.dashes();
    let tells = [
        (Threshold::TellNotBut, matches(Pattern::NotBut)),
        (Threshold::TellThisMoment, matches(Pattern::ThisMoment)),
        (Threshold::TellSenses, matches(Pattern::Senses)),
        (Threshold::TellAdjectives, matches(Pattern::Adjectives)),
        (Threshold::TellEpiphany, matches(Pattern::Epiphany)),
        (Threshold::TellExplainedGesture, matches(Pattern::ExplainedGesture)),
        (Threshold::TellSummingUp, matches(Pattern::SummingUp)),
        (Threshold::TellIndescribable, matches(Pattern::Indescribable)),
        (Threshold::TellSimiles, document.crowded_with(Pattern::Simile, 2)),
        (Threshold::TellRepeatedSubject, document.repeated_subjects()),
        (Threshold::TellQuestions, document.narrated_questions()),
        (Threshold::TellBracketedThought, document.bracketed_paragraphs()),
        (Threshold::TellDashes, dashes),
        (Threshold::TellSlicedSpeech, sliced),
        (Threshold::TellOneLiners, document.one_line_runs()),
    ];
    let findings = tells.into_iter().filter_map(|(tell, places)| {
        let (count, cap) = (places.len(), submission.cap(tell));
        let message = msg!("tell-overused", tell = tell, count = count, cap = cap);
        (count > cap).then(|| submission.finding_with_examples(message, &places, tell.as_str()))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn each_tell_is_found_under_the_strict_preset_and_one_slip_is_allowed_otherwise() {
        let samples = [
            "那不是风，而是脚步。那不是人，是影子。",
            "这一刻，潮来了。那一刻，船走了。",
            "她听见雨声，闻到土腥，看到远处的灯。",
            "那是一种冰冷的、潮湿的、陈旧的气味。",
            "雨停了。他忽然明白，家就在身后。",
            "她笑了笑，仿佛在说不要紧。",
            "而这，仅仅是开始。",
            "心里涌起一种难以言喻的酸楚。",
            "云仿佛棉絮，又好像羊群。",
            "他起身。他开门。他走了。",
            "路又在哪里？",
            "（原来如此。）",
            "风——雨——雪——都停了。",
            "“我——不——走。”",
            "雨停了。\n天亮了。\n船走了。",
        ];
        let strict = Scene::new(&RULE, &[]).set(|scene| scene.options.strict_style = true);
        for (text, (tell, _)) in samples.into_iter().zip(RULE.thresholds) {
            let found: Vec<_> = strict
                .findings(text)
                .into_iter()
                .map(|finding| finding.message.arguments[0].1.clone())
                .collect();
            assert_eq!(found, [(*tell).into()], "{text}");
        }
        Scene::new(&RULE, &[]).assert_quiet(&samples);
    }
}
