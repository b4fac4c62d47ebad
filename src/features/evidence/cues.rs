//! The marks of a sentence that another could contradict. The patterns are in `cues.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType};
use regex::Regex;
use serde::Deserialize;

use crate::prose::compile_pattern;
use crate::text::{Language, fold_in_place};

pub type Cues = EnumSet<Cue>;

#[derive(Debug, PartialOrd, Ord, Deserialize, EnumSetType)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Number,
    /// A length of time, or an age.
    Duration,
    /// A day or a season.
    Time,
    /// It speaks of something earlier in the story, or before it.
    Recall,
    /// A first time, or a thing that never happened.
    First,
    /// A name or an occupation.
    Identity,
    Kin,
    Body,
    Death,
    Rank,
    Money,
    Possession,
    Place,
    /// Who knows what.
    Knowledge,
    /// A line of a status panel.
    Panel,
    Colour,
    Speech,
    /// A question, a simile or a guess, which states nothing.
    Unreal,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Source {
    numeral: String,
    cues: BTreeMap<Cue, String>,
}

/// One regex for each cue. A set of them all has so many states that it is several times slower.
pub struct CueFinder(Vec<(Cue, Regex)>);

impl CueFinder {
    pub fn of(language: Language) -> &'static Self {
        static CHINESE: LazyLock<CueFinder> = LazyLock::new(|| CueFinder::read("zh"));
        static ENGLISH: LazyLock<CueFinder> = LazyLock::new(|| CueFinder::read("en"));
        static JAPANESE: LazyLock<CueFinder> = LazyLock::new(|| CueFinder::read("ja"));
        match language {
            Language::Simplified | Language::Traditional => &CHINESE,
            Language::English => &ENGLISH,
            Language::Japanese => &JAPANESE,
        }
    }

    /// A file that does not parse gives no cues. The test below catches that.
    fn read(language: &str) -> Self {
        let mut sources: BTreeMap<String, Source> =
            toml::from_str(include_str!("cues.toml")).unwrap_or_default();
        let Source { numeral, cues } = sources.remove(language).unwrap_or_default();
        let compile = |(cue, pattern): (Cue, String)| {
            Some((cue, compile_pattern(&pattern.replace('#', &numeral))?))
        };
        Self(cues.into_iter().filter_map(compile).collect())
    }

    pub fn cues(&self, sentence: &str) -> Cues {
        let folded = fold_in_place(sentence);
        self.0
            .iter()
            .filter(|(_, pattern)| pattern.is_match(&folded))
            .map(|(cue, _)| *cue)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_every_cue() {
        use Cue::*;
        for (language, sentence) in [
            (Language::Traditional, "他記得父親在碼頭待了七年。"),
            (Language::English, "He remembered his father's seven years on the docks."),
            (Language::Japanese, "父が港で七年働いたのを覚えている。"),
        ] {
            let finder = CueFinder::of(language);
            assert_eq!(finder.0.len(), Cues::all().len());
            assert_eq!(finder.cues(sentence), Number | Duration | Recall | Kin, "{sentence}");
        }
        assert_eq!(CueFinder::of(Language::Simplified).cues("风吹着河面。"), Cues::empty());
    }
}
