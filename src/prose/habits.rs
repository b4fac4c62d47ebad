//! Counts the habits of machine-sounding prose. The rules decide how many are too many.

use serde::Serialize;

use super::lexicon::{Lexicon, Pattern};
use super::{Length, Span, quotes};
use crate::text::{Argument, Language, is_cjk, is_letter, pattern};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Habit {
    NotBut,
    Dashes,
    Similes,
    Fragments,
    Silences,
    MutedManner,
    Openers,
    FewConnectives,
    FewCommas,
    NoExclamation,
}

impl Habit {
    /// Whether the habit is to have too little of what is counted.
    pub fn is_lack(self) -> bool {
        matches!(self, Self::FewConnectives | Self::FewCommas | Self::NoExclamation)
    }

    fn pattern(self) -> Pattern {
        match self {
            Self::NotBut => Pattern::NotBut,
            Self::Dashes => Pattern::Dash,
            Self::Similes => Pattern::TackedOnSimile,
            Self::Fragments => Pattern::Fragments,
            Self::Silences => Pattern::Silence,
            Self::MutedManner => Pattern::MutedManner,
            Self::Openers => Pattern::BareOpener,
            Self::FewConnectives => Pattern::Connective,
            Self::FewCommas => Pattern::Comma,
            Self::NoExclamation => Pattern::Exclamation,
        }
    }

    /// People do speak in fragments, and do begin with "but".
    fn skips_speech(self) -> bool {
        matches!(self, Self::Fragments | Self::Silences | Self::Openers)
    }
}

impl From<Habit> for Argument {
    fn from(habit: Habit) -> Self {
        Self::Word(format!("habit_{}", <&str>::from(habit)))
    }
}

/// A chapter made ready for counting. It needs no parse, so many chapters can be counted in one call.
pub struct HabitCounter<'a> {
    folded: &'a str,
    lexicon: &'static Lexicon,
    narration: Narration,
    /// In CJK characters. An English word counts as two.
    pub length: u32,
}

impl<'a> HabitCounter<'a> {
    /// `folded` comes from `fold_in_place`.
    pub fn new(folded: &'a str, language: Language) -> Self {
        let length = match language {
            Language::English => Length::of(folded, language).bare.saturating_mul(2),
            _ => folded.chars().filter(|&c| is_cjk(c)).count() as u32,
        };
        let narration = Narration::of(folded, language);
        Self { folded, lexicon: Lexicon::of(language), narration, length }
    }

    /// Where the text has what `habit` counts. `None` if the language has no pattern for it.
    pub fn places(&self, habit: Habit) -> Option<Vec<Span>> {
        let regex = self.lexicon.pattern(habit.pattern())?;
        let text = if habit.skips_speech() { &self.narration.text } else { self.folded };
        let places = regex.find_iter(text).map(|found| {
            // A match may begin with the stop of the sentence before, and end with a space.
            let (at, matched) = (found.start(), found.as_str().trim_end());
            let span = at + matched.find(is_letter).unwrap_or(0)..at + matched.len();
            if habit.skips_speech() { self.narration.in_chapter(span) } else { span }
        });
        Some(places.collect())
    }

    pub fn full_stops(&self) -> usize {
        let regex = self.lexicon.pattern(Pattern::FullStop);
        regex.map_or(0, |regex| regex.find_iter(self.folded).count())
    }
}

/// A chapter without its quotes and its 【system messages】.
struct Narration {
    text: String,
    /// Where each piece starts in `text`, and in the chapter.
    starts: Vec<(usize, usize)>,
}

impl Narration {
    fn of(chapter: &str, language: Language) -> Self {
        pattern!(BRACKETED, "【[^【】]*】");
        let mut left_out = quotes::find(chapter, language);
        left_out.extend(BRACKETED.find_iter(chapter).map(|found| found.range()));
        left_out.sort_by_key(|span| span.start);
        left_out.push(chapter.len()..chapter.len());
        let (mut text, mut starts, mut from) = (String::new(), Vec::new(), 0);
        for span in left_out {
            if from < span.start {
                starts.push((text.len(), from));
                text.push_str(&chapter[from..span.start]);
            }
            from = from.max(span.end);
        }
        Self { text, starts }
    }

    fn in_chapter(&self, span: Span) -> Span {
        let shift = |at: usize| {
            let before = &self.starts[..self.starts.partition_point(|(start, _)| *start <= at)];
            before.last().map_or(0, |(start, in_chapter)| in_chapter - start)
        };
        span.start + shift(span.start)..span.end + shift(span.end.saturating_sub(1))
    }
}

#[cfg(test)]
mod tests {
    use super::Habit::*;
    use super::*;
    use crate::text::{fold_in_place, to_traditional};

    fn found(habit: Habit, text: &str) -> Vec<&str> {
        let folded = fold_in_place(text);
        let places = HabitCounter::new(&folded, Language::guess(text)).places(habit).unwrap();
        places.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn each_chinese_habit_is_counted_in_both_scripts() {
        let samples = [
            (NotBut, "那不是风，而是脚步。“不是我，是他。”他不是本地人。", 2),
            (Dashes, "门开了——是船夫。“你——”他顿住──又说。\n————\n", 2),
            (Similes, "雾散了，像一匹布。像谁呢？他长得像父亲，仿佛一个模子。", 2),
            (Fragments, "　　雨停了。天亮了。船走了。\n灯灭了。\n人散了。\n“走。快走。”", 1),
            (Silences, "他沉默了。她没有立刻回答，也没说话。“你怎么没开口？”", 3),
            (MutedManner, "她的声音不大，脚步很稳，语气平静。天很冷。", 3),
            (Openers, "但船没来。然后雨停了。但是他还在等，然后睡了。“但我不走。”", 2),
            (FewConnectives, "不过他毕竟来了，于是说：“这样也好。”", 4),
            (FewCommas, "潮来了，船走了,剩下1,000斤盐。", 2),
            (NoExclamation, "“快！”他喊!", 2),
        ];
        for (habit, text, count) in samples {
            assert_eq!(found(habit, text).len(), count, "{text}");
            assert_eq!(found(habit, &to_traditional(text)).len(), count, "{text}");
        }
    }

    #[test]
    fn english_and_japanese_have_patterns_of_their_own() {
        let samples = [
            (NotBut, "It wasn't rain. It was spray. She was not there.", 1),
            (Dashes, "The door opened—the ferryman. \"You—\"", 1),
            (Similes, "Fog lifted, like a sheet. She looked like a ghost.", 1),
            (
                Fragments,
                "Rain stopped. Dawn came. No boat.\n\"Go. Now.\" he said. \"Go.\" She left.",
                1,
            ),
            (Silences, "He said nothing. \"You didn't answer.\"", 1),
            (MutedManner, "Her voice was flat. \"No,\" he said softly.", 2),
            (Openers, "But no boat came. Then it rained, but not for long.", 2),
            (NotBut, "風ではなかった。足音だった。", 1),
            (Dashes, "戸が開いた――船頭だ。「お前――」", 1),
            (Silences, "彼は何も言わなかった。", 1),
        ];
        for (habit, text, count) in samples {
            assert_eq!(found(habit, text).len(), count, "{text}");
        }
        assert_eq!(HabitCounter::new("雨だ。", Language::Japanese).places(FewCommas), None);
    }

    #[test]
    fn a_place_in_the_narration_is_a_span_of_the_chapter() {
        let text = "【任务：“他没说话。”】“好。”他没回头。「走吧。」但船没来。";
        assert_eq!(found(Silences, text), ["没回头"]);
        assert_eq!(found(Openers, text), ["但船"]);
        assert_eq!(
            found(Fragments, "No boat. No lamp. He sat, and waited."),
            ["No boat. No lamp."]
        );
        assert_eq!(found(Fragments, text), ["他没回头。「走吧。」但船没来。"]);
    }
}
