//! What a book sets for itself about its rules, its workflow and its search.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Level, is_false, vocabulary};

/// The book's own rule levels and thresholds, where they differ from the defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: BTreeMap<String, Level>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub figures: BTreeMap<Threshold, u32>,
    /// Uses the strictest style limits, which even good human prose often exceeds.
    #[serde(default, skip_serializing_if = "is_false")]
    pub strict_style: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub banned_words: Vec<String>,
    /// Words that a search drops from a query.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stop_words: Vec<String>,
    /// A search tells Simplified from Traditional characters.
    #[serde(default, skip_serializing_if = "is_false")]
    pub exact_script: bool,
    /// A verdict must come from another token than the text.
    #[serde(default, skip_serializing_if = "is_false")]
    pub separate_reviewer: bool,
}

/// Holds even if the book sets a larger batch.
const MAX_CATCH_UP_BATCH: u32 = 50;

impl Options {
    pub fn is_off(&self, rule: &str) -> bool {
        self.rules.get(rule) == Some(&Level::Off)
    }

    pub fn threshold(&self, threshold: Threshold) -> u32 {
        let preset = threshold.strict().filter(|_| self.strict_style);
        self.figures.get(&threshold).copied().or(preset).unwrap_or(threshold.usual())
    }

    /// How many imported chapters are caught up on at once.
    pub fn catch_up_batch(&self) -> u32 {
        self.threshold(Threshold::CatchUpBatch).clamp(1, MAX_CATCH_UP_BATCH)
    }
}

macro_rules! thresholds {
    ($($name:ident $(= $usual:literal $(or $strict:literal)?)?;)*) => {
        vocabulary!(
            /// A number that a book may set for itself. The rules that use each say what it means.
            Threshold { $($name),* }
        );

        impl Threshold {
            fn default_value(self) -> Option<u32> {
                match self { $(Self::$name => None$(.or(Some($usual)))?),* }
            }

            /// Its value under `strict_style`, if that differs.
            pub fn strict(self) -> Option<u32> {
                match self { $(Self::$name => None$($(.or(Some($strict)))?)?),* }
            }
        }
    };
}

impl Threshold {
    pub fn usual(self) -> u32 {
        self.default_value().unwrap_or(0)
    }

    /// Whether no rule uses it any more.
    pub fn is_retired(self) -> bool {
        self.default_value().is_none()
    }
}

// A name without a value is retired. It keeps its place, because a repair must write a record that
// has it byte for byte as it was.
thresholds! {
    QuestRun = 5;
    QuestGap = 5;
    FireGap = 10;
    ConstellationGap = 15;
    QuestShare = 60;
    FireShare = 20;
    ConstellationShare = 20;
    DueSoon = 3;
    PartCountdown = 10;
    PartSummaryLines = 15;
    VolumeChapters = 65;
    OutlineBatch = 5;
    ReportEvery = 10;
    ReviewRounds = 3;
    AuditBatch = 20;
    AuditWords = 5000;
    EvidenceChars = 8000;
    CatchUpBatch = 8;
    ChequeGrace = 5;
    SuspenseAging = 40;
    SuspenseIdle = 50;
    QuestionsKept = 3;
    PayoffEvery = 5;
    HookRunLength = 3;
    UnseenMention = 30;
    UnseenReintroduce = 60;
    LengthLeast = 80;
    LengthMost = 120;
    RetoldShare = 30;
    ReusedLength = 40;
    DriftEvery = 30;
    DriftSentence = 35;
    DriftSpread = 45;
    DriftParagraph = 40;
    DriftPunctuation = 30;
    DriftDialogue = 12;
    SentenceVariation;
    PetPhraseUses = 15;
    StockPhraseCap = 10 or 2;
    AbstractChains = 2 or 0;
    TellNotBut = 1;
    TellThisMoment;
    TellSenses;
    TellAdjectives;
    TellEpiphany;
    TellExplainedGesture;
    TellSummingUp;
    TellIndescribable;
    TellSimiles = 1 or 0;
    TellRepeatedSubject;
    TellQuestions;
    TellBracketedThought;
    TellDashes = 5 or 2;
    TellSlicedSpeech;
    TellOneLiners;
    TellFragments = 1 or 0;
    TellSilences = 2 or 1;
    TellMutedManner = 2 or 1;
    TellOpeners = 4 or 2;
    TellConnectives = 4;
    TellCommas = 120;
    TellExclamations = 1;
    TellHabits = 3;
    DailyWords = 0;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_options_with_retired_names_are_written_back_unchanged() {
        let stored = r#"{"rules":{"even-sentences":"off"},"figures":{"sentence_variation":20,"tell_not_but":2,"tell_senses":3,"tell_dashes":8,"tell_one_liners":9}}"#;
        let options: Options = serde_json::from_str(stored).unwrap();
        assert_eq!(options.threshold(Threshold::TellDashes), 8);
        assert_eq!(serde_json::to_string(&options).unwrap(), stored);
    }
}
