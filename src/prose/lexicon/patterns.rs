//! The regular expressions that a language may have.

use serde::Deserialize;

/// Things that a word list cannot find. The expressions are matched against folded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    NotBut,
    Dash,
    TackedOnSimile,
    Fragments,
    Silence,
    MutedManner,
    BareOpener,
    Connective,
    Comma,
    FullStop,
    Exclamation,
    StockPhrase,
    AbstractNoun,
    ChapterReference,
    Planning,
    CastLabel,
    ForbiddenLabel,
    LengthLabel,
    ViewpointLabel,
    EventLabel,
    ScenesLabel,
    EmotionLabel,
    OpeningLabel,
    MiddleLabel,
    EndingLabel,
    BeatsLabel,
    DebtsLabel,
    HookLabel,
    OtherLabel,
    StyleGuide,
    FightScene,
    LoveScene,
    TalkScene,
    LoreScene,
    HighPointScene,
    AddressPrefix,
    SurnameSuffix,
    GivenNameSuffix,
}
